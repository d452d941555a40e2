#include "analysis/lib/pick/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/pick/pickers.h"

enum {
    LONGEST_NUMBER = 1400, /* any double, written out in full; a longer run of digits is a word */
    EXACT_DIGITS = 15,
    SHORTEST_DIGEST = 8,
    ESCAPE = 0x1b,
};

static bool in_word(unsigned char c)
{
    return isalnum(c) || c == '_';
}

static size_t end_of_word(struct span text, size_t at)
{
    while (in_word(peek(text, at)))
        at++;
    return at;
}

static size_t end_of_escape(struct span text, size_t at)
{
    if (peek(text, ++at) != '[')
        return at;
    do
        at++;
    while (peek(text, at) >= ' ' && peek(text, at) < '@');
    return at + 1;
}

/* The length of what could belong to one number. It stops at a second point and at a sign that
 * follows no exponent mark, so that 1-2-3-4... is not copied again for each of its numbers. */
static size_t measure_number(struct span text, size_t start)
{
    size_t at = start + (peek(text, start) == '-' || peek(text, start) == '+');
    bool point = false;
    for (; at - start <= LONGEST_NUMBER; at++) {
        unsigned char c = peek(text, at);
        int before = tolower(peek(text, at - 1));
        if (c == '.' && !point)
            point = true;
        else if (!isalnum(c) && !((c == '-' || c == '+') && before && strchr("edp", before)))
            break;
    }
    return at - start;
}

static bool is_digest(struct span text, size_t start, size_t end)
{
    for (size_t at = start; at < end; at++)
        if (!isxdigit(peek(text, at)))
            return false;
    return end - start >= SHORTEST_DIGEST;
}

/* Whether the letters in [start, end) leave the number before them a number. */
static bool is_unit(struct span text, size_t number, size_t start, size_t end)
{
    unsigned char last = peek(text, start - 1);
    if (!isdigit(last) && last != '.')
        return false; /* "info", "nanoseconds" */
    for (size_t at = start; at < end; at++)
        if (isdigit(peek(text, at)))
            return false;
    return !is_digest(text, number, end);
}

/* Fortran writes 1.5E+03 as 1.5D+03. */
static void respell_exponent(char *number)
{
    char *mark = number + strspn(number, "+-.0123456789");
    if (tolower((unsigned char)*mark) == 'd' && (mark[1] == '+' || mark[1] == '-'))
        *mark = 'e';
}

static bool follows_typeset_minus(struct span text, size_t start)
{
    return start >= 3 && memcmp(text.text + start - 3, TYPESET_MINUS, 3) == 0;
}

/* Most numbers are short decimals, which this reads several times faster than strtod. Both terms
 * of the quotient are exact, so it rounds as strtod does. Returns `start` for any other number. */
static size_t read_plain_decimal(struct span text, size_t start, double *value)
{
    bool is_negative = peek(text, start) == '-';
    size_t at = start + is_negative;
    double digits = 0;
    double divisor = 1;

    if (!isdigit(peek(text, at)))
        return start;
    for (; isdigit(peek(text, at)); at++)
        digits = 10 * digits + (peek(text, at) - '0');
    if (peek(text, at) == '.')
        for (at++; isdigit(peek(text, at)); at++) {
            digits = 10 * digits + (peek(text, at) - '0');
            divisor *= 10;
        }
    if (at - start > EXACT_DIGITS || in_word(peek(text, at)))
        return start;
    *value = (is_negative ? -digits : digits) / divisor;
    return at;
}

/* Returns where the number at `start` ends, or `start` if there is none. */
static size_t read_any_number(struct span text, size_t start, double *value)
{
    char copy[LONGEST_NUMBER + 1];
    char *rest = NULL;
    size_t length = measure_number(text, start);
    if (length > LONGEST_NUMBER)
        return start;
    memcpy(copy, text.text + start, length);
    copy[length] = '\0';
    respell_exponent(copy);
    *value = strtod(copy, &rest);

    size_t end = start + (size_t)(rest - copy);
    size_t word_end = end_of_word(text, end);
    return end == start || word_end == end || is_unit(text, start, end, word_end) ? end : start;
}

static size_t read_number(struct span text, size_t start, double *value)
{
    unsigned char first = peek(text, start);
    if (!isdigit(first) && !(first && strchr("+-.nNiI", first)))
        return start;
    if (!isalnum(first) && in_word(peek(text, start - 1)))
        return start; /* the dash of 10-20 */

    size_t end = read_plain_decimal(text, start, value);
    if (end == start)
        end = read_any_number(text, start, value);
    if (end > start && follows_typeset_minus(text, start))
        *value = -*value;
    return end;
}

static void pass_word(struct scanner *scanner)
{
    for (; in_word(peek(scanner->text, scanner->at)); scanner->at++)
        scanner->words = scanner->words * 1000003 + peek(scanner->text, scanner->at);
}

struct scanner scanner_start(struct span text)
{
    return (struct scanner){.text = text};
}

bool scanner_next(struct scanner *scanner, double *value)
{
    while (scanner->at < scanner->text.length) {
        size_t start = scanner->at;
        scanner->at = read_number(scanner->text, start, value);
        bool found = scanner->at > start;
        pass_word(scanner);
        if (found)
            return true;
        if (scanner->at > start)
            continue;
        scanner->at =
            peek(scanner->text, start) == ESCAPE ? end_of_escape(scanner->text, start) : start + 1;
    }
    return false;
}
