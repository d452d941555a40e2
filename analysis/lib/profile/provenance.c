#include "analysis/lib/profile/provenance.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/printer.h"

static void add_sorted(struct strings *list, const char *text)
{
    if (strings_contain(list, text))
        return;
    strings_add(list, text);
    for (char **item = &list->items[list->count - 1];
         item > list->items && strcmp(item[-1], *item) > 0; item--) {
        char *later = item[-1];
        item[-1] = *item;
        *item = later;
    }
    if (list->count > QOSPROF_PROVENANCE_LIMIT) {
        free(list->items[--list->count]);
        list->items[list->count] = NULL;
    }
}

static void read_list(struct fields *fields, const json_t *document, const char *key,
                      struct strings *list)
{
    const json_t *texts = json_object_get(document, key);

    if (!field_is_absent(document, key) && !json_is_array(texts))
        fields_reject(fields, key, texts, "an array of strings");
    for (size_t i = 0; i < json_array_size(texts) && !fields->failed; i++) {
        const json_t *text = json_array_get(texts, i);
        if (json_is_string(text))
            add_sorted(list, json_string_value(text));
        else
            fields_reject(fields, key, text, "only strings");
    }
}

void provenance_read(struct fields *fields, const json_t *document, struct provenance *provenance)
{
    read_list(fields, document, "compilers", &provenance->compilers);
    read_list(fields, document, "options", &provenance->options);
}

void provenance_merge(struct provenance *provenance, const struct provenance *other)
{
    for (size_t i = 0; i < other->compilers.count; i++)
        add_sorted(&provenance->compilers, other->compilers.items[i]);
    for (size_t i = 0; i < other->options.count; i++)
        add_sorted(&provenance->options, other->options.items[i]);
}

void provenance_write(const struct provenance *provenance, struct printer *printer)
{
    if (provenance->compilers.count > 0) {
        printer_member(printer, "compilers", json_texts(&provenance->compilers));
        printer_member(printer, "options", json_texts(&provenance->options));
    }
}

void provenance_free(struct provenance *provenance)
{
    strings_free(&provenance->compilers);
    strings_free(&provenance->options);
}
