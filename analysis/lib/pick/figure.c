/* Numbers in other notations than C's: each is respelled, and then read by the scanner. */
#include "analysis/lib/pick/pickers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/pick/scanner.h"

enum {
    LONGEST_FIGURE = 400,
    GROUP_DIGITS = 3,
};

#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"

static const char *const words_for_missing[] = {"", "-", "na", "n/a", "#n/a", "null", "none"};
static const char *const currency_signs[] = {"$", "\xe2\x82\xac", "\xc2\xa3", "\xc2\xa5"};

static size_t count_digits(struct span text)
{
    size_t count = 0;
    while (count < text.length && isdigit((unsigned char)text.text[count]))
        count++;
    return count;
}

/* The length of the mark that `rest` starts with, if a group of digits follows it; or 0. */
static size_t group_mark(struct span rest, enum decimal_mark decimal, bool is_alone)
{
    const char *marks[] = {
        NO_BREAK_SPACE,
        NARROW_SPACE,
        "'",
        is_alone ? " " : NULL,
        decimal == DECIMAL_COMMA   ? "."
        : decimal == DECIMAL_POINT ? ","
                                   : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (marks[i] && span_starts_with(rest, marks[i]) &&
            count_digits(span_after(rest, strlen(marks[i]))) == GROUP_DIGITS)
            return strlen(marks[i]);
    return 0;
}

static void move(struct span *rest, size_t count, char **to)
{
    *to = mempcpy(*to, rest->text, count);
    *rest = span_after(*rest, count);
}

/* Respells the number whose first digit `rest` starts with: 1.024,5 becomes 1024.5. */
static void respell_number(struct span *rest, enum decimal_mark decimal, bool is_alone, char **to)
{
    size_t digits = count_digits(*rest);
    bool may_have_groups = digits <= GROUP_DIGITS && rest->text[0] != '0';

    move(rest, digits, to);
    for (size_t mark; may_have_groups && (mark = group_mark(*rest, decimal, is_alone));) {
        *rest = span_after(*rest, mark);
        move(rest, GROUP_DIGITS, to);
    }
    if (!span_starts_with(*rest, decimal == DECIMAL_COMMA ? "," : ".") ||
        !(digits = count_digits(span_after(*rest, 1))))
        return;
    *(*to)++ = '.';
    *rest = span_after(*rest, 1);
    move(rest, digits, to);
}

/* The result is in `room`, and is no longer than the text. */
static struct span respell(struct span rest, enum decimal_mark decimal, bool is_alone, char *room)
{
    char *to = room;
    while (rest.length > 0)
        if (isdigit((unsigned char)rest.text[0]))
            respell_number(&rest, decimal, is_alone, &to);
        else
            move(&rest, 1, &to);
    return (struct span){room, (size_t)(to - room)};
}

static void add_words(struct number_series *series, const struct scanner *scanner)
{
    series->words = series->words * 1000003 + scanner->words;
}

void series_add_all(struct number_series *series, struct span text, enum decimal_mark decimal)
{
    char *room = decimal == DECIMAL_COMMA ? xcalloc(text.length, 1) : NULL;
    struct scanner scanner = scanner_start(room ? respell(text, decimal, false, room) : text);

    for (double value = 0; scanner_next(&scanner, &value);)
        series_add(series, value);
    add_words(series, &scanner);
    free(room);
}

static bool is_missing(struct span figure)
{
    for (size_t i = 0; i < COUNT_OF(words_for_missing); i++)
        if (figure.length == strlen(words_for_missing[i]) &&
            (figure.length == 0 ||
             strncasecmp(figure.text, words_for_missing[i], figure.length) == 0))
            return true;
    return false;
}

/* Takes off what may come before the digits, and gives its sign: -$5, $-5, and accountants' (5). */
static double take_prefix(struct span *rest)
{
    bool is_negative = span_drop_prefix(rest, "(") || span_drop_prefix(rest, "-") ||
                       span_drop_prefix(rest, TYPESET_MINUS);
    for (size_t i = 0; i < COUNT_OF(currency_signs); i++)
        span_drop_prefix(rest, currency_signs[i]);
    *rest = trim_spaces(*rest);
    return is_negative ? -1 : 1;
}

static bool read_figure(struct number_series *series, struct span figure, enum decimal_mark decimal)
{
    char room[LONGEST_FIGURE];
    double sign = take_prefix(&figure);
    double value = 0;
    double second = 0;

    if (figure.length == 0 || figure.length > sizeof room || figure.text[figure.length - 1] == '-')
        return false;
    struct scanner scanner = scanner_start(respell(figure, decimal, true, room));
    if (!strchr("0123456789+-.nNiI", room[0]) || memchr(room, ',', scanner.text.length) ||
        !scanner_next(&scanner, &value) || (isalpha((unsigned char)room[0]) && isfinite(value)) ||
        scanner_next(&scanner, &second))
        return false;
    series_add(series, sign * value);
    add_words(series, &scanner);
    return true;
}

bool series_add_figure(struct number_series *series, struct span figure, enum decimal_mark decimal,
                       struct error *error)
{
    figure = trim_spaces(figure);
    if (is_missing(figure)) {
        series_add(series, NAN);
        return true;
    }
    if (read_figure(series, figure, decimal))
        return true;
    if (decimal == DECIMAL_UNSTATED && memchr(figure.text, ',', figure.length))
        return error_set(error,
                         "found '%.*s'; give --decimal comma, or --decimal point if commas group "
                         "digits",
                         EXCERPT(figure));
    return error_set(error, "found '%.*s', expected one number", EXCERPT(figure));
}
