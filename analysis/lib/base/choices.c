#include "analysis/lib/base/choices.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

void choices_offer(struct choices *choices, const char *name)
{
    for (size_t i = 0; i < choices->count && i < COUNT_OF(choices->first); i++)
        if (strcmp(choices->first[i], name) == 0)
            return;
    nearest_name_offer(&choices->nearest, name);
    if (choices->count < COUNT_OF(choices->first))
        choices->first[choices->count] = name;
    choices->count++;
}

bool choices_refuse(const struct choices *choices, const char *kind, const char *owner,
                    struct error *error)
{
    struct text text = {0};

    text_format(&text, "found the %s '%.200s'", kind, choices->nearest.typed);
    if (choices->nearest.name)
        text_format(&text, " (did you mean '%.200s'?)", choices->nearest.name);
    text_format(&text, ", expected one %s: %s", owner, choices->count ? "" : "there is none");
    for (size_t i = 0; i < choices->count && i < COUNT_OF(choices->first); i++)
        text_format(&text, "%s'%.100s'", i ? ", " : "", choices->first[i]);
    if (choices->count > COUNT_OF(choices->first))
        text_append(&text, " and others");
    error_set(error, "%s", text.data);
    free(text.data);
    return false;
}

void choices_refuse_unknown(struct fields *fields, const json_t *record, const char *const *known)
{
    const char *key;
    const json_t *value;

    json_object_foreach((json_t *)record, key, value)
    {
        struct choices choices = {.nearest.typed = key};
        struct error error;
        size_t i = 0;
        while (known[i] && strcmp(key, known[i]) != 0)
            choices_offer(&choices, known[i++]);
        if (known[i] || strcmp(key, "comment") == 0)
            continue;
        choices_offer(&choices, "comment");
        choices_refuse(&choices, "unknown field", "of these", &error);
        fields_fail(fields, key, "%s", error.message);
        return;
    }
}
