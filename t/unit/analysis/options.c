#include "t/unit/analysis/support.h"

#include "analysis/lib/base/options.h"

static struct settings {
    bool flag;
    const char *text;
    double number;
    uint64_t count;
    double fraction;
    double seconds;
} settings;

static const struct option_spec options[] = {
    {'f', "flag", NULL, OPTION_FLAG, offsetof(struct settings, flag), ""},
    {'t', "text", "T", OPTION_TEXT, offsetof(struct settings, text), ""},
    {0, "number", "N", OPTION_NUMBER, offsetof(struct settings, number), ""},
    {0, "count", "C", OPTION_COUNT, offsetof(struct settings, count), ""},
    {0, "fraction", "F", OPTION_FRACTION, offsetof(struct settings, fraction), ""},
    {0, "seconds", "S", OPTION_SECONDS, offsetof(struct settings, seconds), ""},
    {0},
};

static const struct option_alias aliases[] = {{"words", "text"}, {0}};

/* The operands, each followed by a bar, or "help", or the error. */
static char *parse(bool runs_command, char **argv)
{
    struct usage usage = {.options = options, .aliases = aliases, .runs_command = runs_command};
    struct strings operands = {0};
    struct text outcome = {0};
    struct error error;
    enum options_result result = options_parse(&usage, argv, &settings, &operands, &error);

    for (size_t i = 0; i < operands.count && result == OPTIONS_PARSED; i++)
        text_format(&outcome, "%s|", operands.items[i]);
    if (result != OPTIONS_PARSED)
        text_append(&outcome, result == OPTIONS_HELP ? "help" : error.message);
    strings_free(&operands);
    return text_take(&outcome);
}

#define PARSE(runs_command, ...) parse(runs_command, (char *[]){"name", __VA_ARGS__, NULL})

Test(options, take_every_form_before_and_after_operands)
{
    expect_owned(PARSE(false, "a", "-tx", "--number=0.25", "-", "--count", "7", "-f", "--", "-f"),
                 "a|-|-f|");
    cr_expect(settings.flag && settings.number == 0.25 && settings.count == 7);
    cr_expect_str_eq(settings.text, "x");
}

Test(options, end_where_a_command_starts)
{
    expect_owned(PARSE(true, "-t", "x", "ls", "--help", "--", "-f"), "ls|--help|--|-f|");
    cr_expect_not(settings.flag);
    expect_owned(PARSE(true, "--help", "ls"), "help");
}

Test(options, name_each_mistake)
{
    expect_owned(PARSE(false, "--fla"), "unknown option '--fla' (did you mean '--flag'?)");
    expect_owned(PARSE(false, "--flag=1"), "--flag takes no value, found '1'");
    expect_owned(PARSE(true, "-t", "--", "ls"), "--text needs a value (T)");
}

Test(options, refuse_what_only_looks_like_a_number)
{
    static char *const values[] = {"", "-1", "nan", "0x10", "0,5", "5%", "1e999", "."};

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        char *number = PARSE(false, "--number", values[i]);
        char *count = PARSE(false, "--count", values[i]);
        EXPECT_CONTAINS(number, "expected a number");
        EXPECT_CONTAINS(count, "expected a whole number");
        free(number);
        free(count);
    }
}

Test(options, take_percentages_units_and_aliases)
{
    expect_owned(PARSE(false, "--fraction=2.5%", "--seconds=250ms", "--words=y"), "");
    cr_expect(settings.fraction == 0.025 && settings.seconds == 0.25);
    cr_expect_str_eq(settings.text, "y");
    expect_owned(PARSE(false, "--fraction=0.5", "--seconds=3"), "");
    cr_expect(settings.fraction == 0.5 && settings.seconds == 3);
    expect_owned(PARSE(false, "--fraction=%"),
                 "--fraction: found '%', expected a fraction such as 0.25 or 25%");
    expect_owned(PARSE(false, "--seconds=5m"),
                 "--seconds: found '5m', expected seconds, or a time such as 500ms");
}
