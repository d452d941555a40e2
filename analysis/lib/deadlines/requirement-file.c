/* The file of requirements that a project keeps. */
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "analysis/lib/deadlines/requirement.h"

static double read_confidence(struct fields *fields, const json_t *document)
{
    json_t *value = json_object_get(document, "confidence");
    double confidence = DEFAULT_CONFIDENCE;
    struct error error;

    if (field_is_absent(document, "confidence"))
        return confidence;

    char *text =
        json_is_string(value) ? xstrdup(json_string_value(value)) : json_encode(json_incref(value));
    if (!confidence_parse(text, &confidence, &error))
        fields_fail(fields, "confidence", "%s", error.message);
    free(text);
    return confidence;
}

static void read_sentence(struct fields *fields, const json_t *sentences, size_t index,
                          struct requirements *list)
{
    const json_t *sentence = json_array_get(sentences, index);
    char *place = xformat("requirements[%zu]", index);
    struct error error;

    if (!json_is_string(sentence))
        fields_reject(fields, place, sentence, "a string such as \"95% of frame within 33ms\"");
    else if (!requirements_parse(list, json_string_value(sentence), &error))
        fields_fail(fields, place, "%s", error.message);
    free(place);
}

static void read_sentences(struct fields *fields, const json_t *document, struct requirements *list)
{
    const json_t *sentences = json_object_get(document, "requirements");
    size_t count = json_array_size(sentences);

    if (!json_is_array(sentences))
        fields_reject(fields, "requirements", sentences, "an array of strings");
    else if (count == 0 || count > REQUIREMENT_LIMIT)
        fields_fail(fields, "requirements", "found %zu, expected from 1 to %d", count,
                    REQUIREMENT_LIMIT);
    for (size_t i = 0; i < count && !fields->failed; i++)
        read_sentence(fields, sentences, i, list);
}

bool requirements_load(struct requirements *list, const char *path, struct error *error)
{
    json_t *document = document_load(path, REQUIREMENTS_FORMAT, REQUIREMENTS_VERSION, error);
    struct fields fields = {.error = error};
    size_t first = list->count;

    if (!document)
        return false;
    REFUSE_UNKNOWN(&fields, document, "format", "version", "requirements", "confidence", "strict");
    double confidence = read_confidence(&fields, document);
    bool is_strict = field_flag(&fields, document, "strict");
    read_sentences(&fields, document, list);
    for (size_t i = first; i < list->count; i++) {
        list->items[i].confidence = confidence;
        list->items[i].is_strict = is_strict;
    }
    json_decref(document);
    return !fields.failed || error_prefix(error, "%s", path);
}
