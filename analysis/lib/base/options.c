#include "analysis/lib/base/options.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/table.h"
#include "runtime/common/duration.h"
#include "runtime/common/spelling.h"

enum {
    HELP_COLUMN = 24
};

static const struct option_spec help_option = {'h', "help", NULL, OPTION_FLAG, 0, "show this help"};

static bool is_long_form(const char *word, const char *name)
{
    size_t length = strcspn(word + 2, "=");
    return word[1] == '-' && length == strlen(name) && strncmp(word + 2, name, length) == 0;
}

static const char *alias_of(const struct usage *usage, const struct option_spec *option)
{
    for (const struct option_alias *row = usage->aliases; row && row->alias; row++)
        if (strcmp(row->name, option->name) == 0)
            return row->alias;
    return NULL;
}

static bool names_option(const struct usage *usage, const char *word,
                         const struct option_spec *option)
{
    const char *alias = alias_of(usage, option);

    if (word[1] != '-')
        return word[1] == option->letter && (word[2] == '\0' || option->kind != OPTION_FLAG);
    return is_long_form(word, option->name) || (alias && is_long_form(word, alias));
}

static const struct option_spec *find_option(const struct usage *usage, const char *word)
{
    for (const struct option_spec *option = usage->options; option->name; option++)
        if (names_option(usage, word, option))
            return option;
    return names_option(usage, word, &help_option) ? &help_option : NULL;
}

static void refuse_unknown(const struct usage *usage, const char *word, struct error *error)
{
    const char *name = word + strspn(word, "-");
    char *typed = xstrndup(name, strcspn(name, "="));
    struct nearest_name nearest = {.typed = typed};

    for (const struct option_spec *option = usage->options; option->name; option++)
        nearest_word_offer(&nearest, option->name);
    nearest_word_offer(&nearest, help_option.name);
    if (nearest.name)
        error_set(error, "unknown option '%s' (did you mean '--%s'?)", word, nearest.name);
    else
        error_set(error, "unknown option '%s'", word);
    free(typed);
}

static const char *attached_value(const char *word)
{
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;

    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

/* The character checks keep out what strtod and strtoull also take: signs, hexadecimal, "nan". */
static bool parse_number(const char *value, const char *ending, double *number)
{
    char *end;
    *number = strtod(value, &end);
    return strspn(value, "0123456789.") > 0 && !strpbrk(value, "xX") && end > value &&
           strcmp(end, ending) == 0 && isfinite(*number);
}

bool options_read_number(const char *name, const char *value, double *number, struct error *error)
{
    return parse_number(value, "", number) ||
           error_set(error, "--%s: found '%s', expected a number such as 0.25, not below 0", name,
                     value);
}

bool options_read_fraction(const char *name, const char *value, double *number, struct error *error)
{
    if (parse_number(value, "%", number)) {
        *number /= 100;
        return true;
    }
    return parse_number(value, "", number) ||
           error_set(error, "--%s: found '%s', expected a fraction such as 0.25 or 25%%", name,
                     value);
}

static bool read_seconds(const char *name, const char *value, double *seconds, struct error *error)
{
    uint64_t time_ns;

    if (parse_number(value, "", seconds))
        return true;
    /* With no unit, span_to_duration would take what is left, such as "5 ", for nanoseconds. */
    if (!strchr(value, 's') || !span_to_duration(span_of(value), &time_ns))
        return error_set(error, "--%s: found '%s', expected seconds, or a time such as 500ms", name,
                         value);
    *seconds = (double)time_ns / 1e9;
    return true;
}

static bool parse_count(const char *value, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(value, &end, 10);
    return strspn(value, "0123456789") > 0 && !*end && errno == 0;
}

static bool store(const struct option_spec *option, const char *value, void *settings,
                  struct error *error)
{
    void *field = (char *)settings + option->offset;

    if (option->kind == OPTION_FLAG) {
        *(bool *)field = true;
        return !value || error_set(error, "--%s takes no value, found '%s'", option->name, value);
    }
    if (!value)
        return error_set(error, "--%s needs a value (%s)", option->name, option->value);

    if (option->kind == OPTION_NUMBER)
        return options_read_number(option->name, value, field, error);
    if (option->kind == OPTION_FRACTION)
        return options_read_fraction(option->name, value, field, error);
    if (option->kind == OPTION_SECONDS)
        return read_seconds(option->name, value, field, error);
    if (option->kind == OPTION_COUNT)
        return parse_count(value, field) ||
               error_set(error, "--%s: found '%s', expected a whole number, not below 0",
                         option->name, value);
    if (option->kind == OPTION_LIST)
        strings_add(field, value);
    else
        *(const char **)field = value;
    return true;
}

enum options_result options_parse(const struct usage *usage, char **argv, void *settings,
                                  struct strings *operands, struct error *error)
{
    bool options_ended = false;

    for (char **next = argv + 1; *next;) {
        const char *word = *next++;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            strings_add(operands, word);
            options_ended |= usage->runs_command;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }

        const struct option_spec *option = find_option(usage, word);
        if (option == &help_option)
            return OPTIONS_HELP;
        if (!option) {
            refuse_unknown(usage, word, error);
            return OPTIONS_FAILED;
        }
        const char *value = attached_value(word);
        if (!value && option->kind != OPTION_FLAG && *next && strcmp(*next, "--") != 0)
            value = *next++;
        if (!store(option, value, settings, error))
            return OPTIONS_FAILED;
    }
    return OPTIONS_PARSED;
}

void options_free(const struct usage *usage, void *settings)
{
    for (const struct option_spec *option = usage->options; option->name; option++)
        if (option->kind == OPTION_LIST)
            strings_free((struct strings *)((char *)settings + option->offset));
}

static void append_with_lists(struct text *text, const char *next, const char *end,
                              const struct help_list *lists)
{
    while (next < end) {
        const struct help_list *list = lists;
        while (list && list->placeholder && !starts_with(next, list->placeholder))
            list++;
        if (list && list->placeholder) {
            char *words = list->words();
            text_append(text, words);
            free(words);
            next += strlen(list->placeholder);
        } else {
            text_append_bytes(text, next++, 1);
        }
    }
}

static char *describe(const struct usage *usage, const struct option_spec *option)
{
    const char *ending = strstr(option->help, " (default");
    const char *alias = alias_of(usage, option);
    struct text text = {0};

    if (!ending)
        ending = option->help + strlen(option->help);
    append_with_lists(&text, option->help, ending, usage->lists);
    if (option->kind == OPTION_LIST)
        text_append(&text, "; repeatable");
    if (alias)
        text_format(&text, "; also --%s", alias);
    text_append(&text, ending);
    return text_take(&text);
}

static void print_option(const struct usage *usage, const struct option_spec *option, FILE *out)
{
    char *help = describe(usage, option);
    int width = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");

    width += fprintf(out, "--%s", option->name);
    if (option->value)
        width += fprintf(out, " %s", option->value);
    if (width + 2 > HELP_COLUMN) {
        fputc('\n', out);
        width = 0;
    }
    fprintf(out, "%*s", HELP_COLUMN - width, "");
    print_wrapped(out, HELP_COLUMN, "%s", help);
    free(help);
}

static void print_details(const char *details, FILE *out)
{
    while (*details) {
        int length = (int)strcspn(details, "\n");
        if (*details == ' ')
            fprintf(out, "%.*s\n", length, details);
        else
            print_wrapped(out, 0, "%.*s", length, details);
        details += length + (details[length] == '\n');
    }
}

void options_print_help(const struct usage *usage, FILE *out)
{
    fprintf(out, "Usage: qosprof %s [OPTION]...%s%s\n\n", usage->name, *usage->operands ? " " : "",
            usage->operands);
    print_details(usage->details ? usage->details : usage->summary, out);
    fputs("\nOptions:\n", out);
    for (const struct option_spec *option = usage->options; option->name; option++)
        print_option(usage, option, out);
    print_option(usage, &help_option, out);
}
