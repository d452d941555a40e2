#include "analysis/lib/units/quantity.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/text.h"

#define DIGITS "0123456789"

enum {
    MOST_WHOLE_DIGITS = 19,
    MOST_DECIMALS = 9,
};

static const struct unit {
    const char *name;
    uint64_t size;
    bool is_time;
} units[] = {
    {"ns", 1, true},         {"us", 1000, true},    {"\u00b5s", 1000, true},
    {"\u03bcs", 1000, true}, {"ms", 1000000, true}, {"s", BILLION, true},
    {"k", 1000, false},      {"M", 1000000, false}, {"G", BILLION, false},
};

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

bool at_end(const char *cursor)
{
    return !*skip_spaces(cursor);
}

bool take_words(const char **cursor, const char *words)
{
    const char *next = *cursor;

    for (size_t length; *words; words = skip_spaces(words + length)) {
        length = strcspn(words, " ");
        next = skip_spaces(next);
        if (strncasecmp(next, words, length) != 0)
            return false;
        next += length;
        if (isalpha((unsigned char)next[-1]) && (isalnum((unsigned char)*next) || *next == '_'))
            return false;
    }
    *cursor = next;
    return true;
}

bool take_any(const char **cursor, const char *const *choices)
{
    while (*choices && !take_words(cursor, *choices))
        choices++;
    return *choices;
}

bool take_decimal(const char **cursor, uint128 *billionths)
{
    const char *whole = skip_spaces(*cursor);
    size_t digits = strspn(whole, DIGITS);
    const char *part = whole + digits + (whole[digits] == '.');
    size_t decimals = strspn(part, DIGITS);

    if (digits + decimals == 0 || digits > MOST_WHOLE_DIGITS || decimals > MOST_DECIMALS)
        return false;
    *billionths = 0;
    for (size_t i = 0; i < digits; i++)
        *billionths = *billionths * 10 + (unsigned)(whole[i] - '0');
    for (size_t i = 0; i < MOST_DECIMALS; i++)
        *billionths = *billionths * 10 + (i < decimals ? (unsigned)(part[i] - '0') : 0);
    *cursor = part + decimals;
    return true;
}

bool take_per_second(const char **cursor)
{
    static const char *const per_second[] = {"/ s", "a second", "per second", "fps", "Hz", NULL};
    return take_any(cursor, per_second);
}

bool take_rate(const char **cursor, uint128 *billionths)
{
    return take_decimal(cursor, billionths) && take_per_second(cursor);
}

bool take_share(const char **cursor, uint64_t *billionths)
{
    const char *next = *cursor;
    uint128 number;

    if (!take_decimal(&next, &number))
        return false;
    unsigned parts = take_words(&next, "%") ? 100 : 1;
    if (number == 0 || number % parts != 0 || number / parts > BILLION)
        return false;
    *billionths = (uint64_t)(number / parts);
    *cursor = next;
    return true;
}

/* "1500", or "1,500" as reports print it. With a unit, that could be a decimal comma. */
static bool parse_plain_count(const char *text, uint64_t *count)
{
    struct span span = span_trim(span_of(text));
    bool is_grouped = memchr(span.text, ',', span.length);
    char digits[MOST_WHOLE_DIGITS];
    size_t length = 0;

    for (size_t i = 0; i < span.length; i++) {
        bool wants_comma = is_grouped && (span.length - i) % 4 == 0;
        if (wants_comma ? i == 0 || span.text[i] != ',' : length == sizeof digits)
            return false;
        if (!wants_comma)
            digits[length++] = span.text[i];
    }
    return span_to_number((struct span){digits, length}, 10, count);
}

static const struct unit *find_unit(const char *text)
{
    /* Minutes, milliseconds or millions? */
    if (*skip_spaces(text) == 'm' && at_end(skip_spaces(text) + 1))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const char *rest = text;
        if (take_words(&rest, units[i].name) && at_end(rest))
            return &units[i];
    }
    return NULL;
}

bool budget_parse(const char *text, struct budget *budget, struct error *error)
{
    const char *rest = text = skip_spaces(text);
    const struct unit *unit;
    uint128 amount;

    *budget = (struct budget){0};
    if (parse_plain_count(text, &budget->amount)) {
        amount = budget->amount;
    } else if (take_decimal(&rest, &amount) && (unit = find_unit(rest))) {
        amount = amount * unit->size / BILLION;
        budget->is_time = unit->is_time;
    } else {
        return error_set(error,
                         "found the budget '%.100s', expected a time in ns, us, ms or s (16.7ms), "
                         "or a count that is whole or in k, M or G (2.5M)",
                         text);
    }
    budget->amount = (uint64_t)amount;
    return amount <= INT64_MAX ||
           error_set(error, "found the budget '%.100s', expected one below 2^63", text);
}

bool confidence_parse(const char *text, double *confidence, struct error *error)
{
    const char *rest = text;
    uint64_t share;

    if (!take_share(&rest, &share) || !at_end(rest) || share <= BILLION / 2 || share == BILLION)
        return error_set(
            error, "found '%.100s', expected a level above 50%% and below 100%%, as 99%% or 0.99",
            text);
    *confidence = from_billionths(share);
    return true;
}

double from_billionths(uint64_t billionths)
{
    return (double)billionths / BILLION;
}
