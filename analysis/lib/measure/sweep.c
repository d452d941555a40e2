#include "analysis/lib/measure/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/trial/trial.h"

bool parameter_value_read(const char *word, double *value)
{
    char *end;

    *value = strtod(word, &end);
    return end > word && !*end && !word[strspn(word, "+-.0123456789eE")] && isfinite(*value);
}

static struct swept_parameter *add_parameter(struct sweep *sweep, char *name)
{
    struct swept_parameter *parameter = &sweep->parameters[sweep->parameter_count++];

    parameter->name = name;
    parameter->placeholder = xformat("{%s}", name);
    return parameter;
}

static bool read_values(struct swept_parameter *parameter, const char *list, struct error *error)
{
    double value;

    for (const char *next = list;; next++) {
        next += strspn(next, " ");
        char *word = xstrndup(next, strcspn(next, ","));
        strings_add_owned(&parameter->words, word);
        if (!parameter_value_read(word, &value))
            return error_set(error, "found '%s' among the values of %s, expected a number", word,
                             parameter->name);
        next += strlen(word);
        if (!*next)
            return true;
    }
}

static bool read_parameter(struct sweep *sweep, char *const *command, const char *word,
                           struct error *error)
{
    size_t length = strcspn(word, "={}");

    if (length == 0 || word[length] != '=')
        return error_set(error, "found '%s', expected NAME=VALUE,VALUE...", word);
    if (sweep->parameter_count == SWEEP_PARAMETER_LIMIT)
        return error_set(error, "found more than %d parameters", SWEEP_PARAMETER_LIMIT);

    struct swept_parameter *parameter = add_parameter(sweep, xstrndup(word, length));
    for (const struct swept_parameter *other = sweep->parameters; other < parameter; other++)
        if (strcmp(other->name, parameter->name) == 0)
            return error_set(error, "found %s twice, expected all its values at once", other->name);
    if (!strcmp(parameter->placeholder, INPUT_PLACEHOLDER) ||
        !strcmp(parameter->placeholder, OUTPUT_PLACEHOLDER))
        return error_set(error, "%s has another meaning; use another name", parameter->placeholder);
    if (!read_values(parameter, word + length + 1, error))
        return false;

    parameter->follows_inputs = !command_mentions(command, parameter->placeholder);
    if (parameter->follows_inputs && parameter->words.count != sweep->variant_count)
        return error_set(error, "expected %s in the command, or a value of %s for each --input",
                         parameter->placeholder, parameter->name);
    return true;
}

static void add_input_sizes(struct sweep *sweep)
{
    struct strings sizes = {0};
    struct stat status;

    for (size_t i = 0; i < sweep->parameter_count; i++)
        if (sweep->parameters[i].follows_inputs ||
            strcmp(sweep->parameters[i].name, INPUT_SIZE_PARAMETER) == 0)
            return;
    for (size_t i = 0; i < sweep->inputs->count; i++)
        if (stat(sweep->inputs->items[i], &status) == 0 && S_ISREG(status.st_mode))
            strings_add_owned(&sizes, xformat("%lld", (long long)status.st_size));
    if (sizes.count < 2 || sizes.count < sweep->inputs->count) {
        strings_free(&sizes);
        return;
    }
    struct swept_parameter *parameter = add_parameter(sweep, xstrdup(INPUT_SIZE_PARAMETER));
    parameter->words = sizes;
    parameter->follows_inputs = true;
}

bool sweep_plan(struct sweep *sweep, char *const *command, const struct strings *parameters,
                const struct strings *inputs, struct error *error)
{
    *sweep = (struct sweep){.inputs = inputs, .variant_count = inputs->count ? inputs->count : 1};
    if (inputs->count > 0 && !command_mentions(command, INPUT_PLACEHOLDER))
        return error_set(error, "found --input, expected " INPUT_PLACEHOLDER " in the command");
    if (inputs->count == 0 && command_mentions(command, INPUT_PLACEHOLDER))
        return error_set(error, "found " INPUT_PLACEHOLDER " in the command, expected --input");
    for (size_t i = 0; i < parameters->count; i++)
        if (!read_parameter(sweep, command, parameters->items[i], error))
            return error_prefix(error, "--param");
    add_input_sizes(sweep);
    for (size_t i = 0; i < sweep->parameter_count; i++)
        if (!sweep->parameters[i].follows_inputs && sweep->variant_count <= SWEEP_VARIANT_LIMIT)
            sweep->variant_count *= sweep->parameters[i].words.count;
    return sweep->variant_count <= SWEEP_VARIANT_LIMIT ||
           error_set(error, "found more than %d combinations of --input and --param",
                     SWEEP_VARIANT_LIMIT);
}

/* A variant's number has a digit for the input, and then one for each other parameter. */

const char *sweep_input(const struct sweep *sweep, size_t variant)
{
    return sweep->inputs->count ? sweep->inputs->items[variant % sweep->inputs->count] : NULL;
}

const char *sweep_word(const struct sweep *sweep, size_t variant, size_t parameter)
{
    const struct swept_parameter *wanted = &sweep->parameters[parameter];

    if (!wanted->follows_inputs) {
        variant /= sweep->inputs->count ? sweep->inputs->count : 1;
        for (const struct swept_parameter *other = sweep->parameters; other < wanted; other++)
            variant /= other->follows_inputs ? 1 : other->words.count;
    }
    return wanted->words.items[variant % wanted->words.count];
}

char *sweep_describe(const struct sweep *sweep, size_t variant)
{
    struct text text = {0};

    if (sweep->inputs->count)
        text_format(&text, " with %s", sweep_input(sweep, variant));
    for (size_t i = 0; i < sweep->parameter_count; i++)
        if (!sweep->parameters[i].follows_inputs)
            text_format(&text, "%s %s=%s", text.length ? "," : " with", sweep->parameters[i].name,
                        sweep_word(sweep, variant, i));
    return text_take(&text);
}

void sweep_free(struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->parameter_count; i++) {
        free(sweep->parameters[i].name);
        free(sweep->parameters[i].placeholder);
        strings_free(&sweep->parameters[i].words);
    }
}
