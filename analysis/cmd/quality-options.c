/* Flags become the members of a model file, so that one reader checks both. */
#include "analysis/cmd/quality-options.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"

/* Any other bytes would be changed on their way into JSON, and then name another file. */
static bool set_text(json_t *object, const char *key, const char *text, struct error *error)
{
    return !text || json_object_set_new(object, key, json_string(text)) == 0 ||
           error_set(error, "found '%s', expected UTF-8 text", text);
}

static bool set_number(json_t *object, const char *key, const char *flag, const char *text,
                       struct error *error)
{
    double number = 0;
    if (!text)
        return true;
    bool is_negative = *text == '-' && starts_with(flag, "at-");
    bool is_fraction = strcmp(flag, "max-loss") == 0;
    if (!(is_fraction ? options_read_fraction : options_read_number)(flag, text + is_negative,
                                                                     &number, error))
        return false;
    json_object_set_new(object, key, json_real(is_negative ? -number : number));
    return true;
}

static json_t *list_in(json_t *object, const char *key)
{
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static bool set_weights(json_t *criterion, const char *list, struct error *error)
{
    bool ok = true;
    for (const char *next = list; ok && next; next = strchr(next, ','), next += next != NULL) {
        char *word = xstrndup(next, strcspn(next, ","));
        double weight = 0;
        ok = options_read_number("weights", word + strspn(word, " "), &weight, error);
        json_array_append_new(list_in(criterion, "weights"), json_real(weight));
        free(word);
    }
    return ok;
}

static void set_columns(json_t *criterion, const struct strings *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        const char *column = columns->items[i];
        bool is_number = *column && !column[strspn(column, "0123456789")];
        json_array_append_new(list_in(criterion, "column"),
                              is_number ? json_integer(strtoll(column, NULL, 10))
                                        : json_text(column));
    }
}

static bool describe_criterion(const struct quality_options *options, json_t *criterion,
                               struct error *error)
{
    const struct {
        const char *key;
        const char *text;
    } texts[] = {
        {"metric", options->metric},   {"from", options->from},
        {"decode", options->decode},   {"measure", options->measure},
        {"match", options->match},     {"json_path", options->json_path},
        {"decimal", options->decimal}, {"better", options->better},
        {"against", options->against},
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!set_text(criterion, texts[i].key, texts[i].text, error))
            return false;
    set_columns(criterion, &options->columns);
    return set_weights(criterion, options->weights, error) &&
           set_number(criterion, "at_least", "at-least", options->at_least, error) &&
           set_number(criterion, "at_most", "at-most", options->at_most, error) &&
           set_number(criterion, "max_change", "max-change", options->max_change, error);
}

/* Reads the criterion as a model of its own, so that a mistake is named as the user wrote it. The
 * cause starts with the member's key. */
static bool check_criterion(json_t *criterion, struct error *cause)
{
    static const char place[] = "criteria[0].";
    json_t *alone = json_pack("{s:[O, {}]}", "criteria", criterion);
    struct model model;
    struct error error;
    bool ok = model_read(&model, alone, &error) || !starts_with(error.message, place) ||
              error_set(cause, "%s", error.message + strlen(place));
    model_free(&model);
    json_decref(alone);
    return ok;
}

static bool blame_flag(struct error *error)
{
    struct error cause = *error;
    for (char *c = cause.message; *c && *c != ':'; c++)
        if (*c == '_')
            *c = '-';
    return error_set(error, "--%s", cause.message);
}

static bool add_flags(const struct quality_options *options, json_t *criteria, struct error *error)
{
    json_t *criterion = json_object();
    bool ok = describe_criterion(options, criterion, error) &&
              (check_criterion(criterion, error) || blame_flag(error));

    if (json_object_size(criterion) == 0 && !options->file && options->criteria.count == 0)
        json_object_set_new(criterion, "metric", json_string("numbers"));
    if (json_object_size(criterion) > 0)
        json_array_append(criteria, criterion);
    json_decref(criterion);
    return ok;
}

static bool add_criterion(const char *text, json_t *criteria, struct error *error)
{
    json_error_t fault;
    json_t *criterion = json_loads(text, JSON_REJECT_DUPLICATES, &fault);

    json_array_append_new(criteria, criterion);
    if (!json_is_object(criterion))
        return error_set(error, "--criterion: found '%s' (%s), expected a JSON object", text,
                         criterion ? "an array" : fault.text);
    return check_criterion(criterion, error) || error_prefix(error, "--criterion");
}

static bool add_options(const struct quality_options *options, json_t *definition,
                        struct error *error)
{
    json_t *criteria = list_in(definition, "criteria");
    bool ok = set_number(definition, "max_loss", "max-loss", options->max_loss, error) &&
              add_flags(options, criteria, error);

    for (size_t i = 0; ok && i < options->criteria.count; i++)
        ok = add_criterion(options->criteria.items[i], criteria, error);
    for (size_t i = 0; ok && i < options->validators.count; i++) {
        json_t *validator = json_object();
        ok = set_text(validator, "command", options->validators.items[i], error) &&
             set_text(validator, "from", options->from, error);
        json_array_append_new(list_in(definition, "validators"), validator);
    }
    return ok;
}

static json_t *load_file(const char *path, struct error *error)
{
    json_t *definition = document_load(path, MODEL_FORMAT, MODEL_VERSION, error);
    struct model model = {0};

    if (definition && !model_read(&model, definition, error)) {
        error_prefix(error, "%s", path);
        json_decref(definition);
        definition = NULL;
    }
    model_free(&model);
    return definition;
}

bool model_from_options(const struct quality_options *options, struct model *model,
                        struct error *error)
{
    json_t *definition = options->file ? load_file(options->file, error) : json_object();
    bool ok = definition && add_options(options, definition, error) &&
              model_read(model, definition, error);
    json_decref(definition);
    return ok;
}
