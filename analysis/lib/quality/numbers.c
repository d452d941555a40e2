#include "analysis/lib/quality/numbers.h"

#include "analysis/lib/quality/scanner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Keeps the sums finite. One such error still fails any bound, among a billion exact numbers. */
static const double largest_error = 1e12;

static bool is_utf16(struct content text)
{
    return text.size >= 2 &&
           (memcmp(text.bytes, "\xff\xfe", 2) == 0 || memcmp(text.bytes, "\xfe\xff", 2) == 0);
}

const char *numbers_objection(struct content reference)
{
    struct scanner scanner = scanner_start(reference);
    double first = 0;
    if (is_utf16(reference))
        return "the output is UTF-16";
    if (content_is_binary(reference))
        return "the output is binary";
    return scanner_next(&scanner, &first) ? NULL : "the output has no numbers";
}

static size_t count_numbers(struct content output)
{
    struct scanner scanner = scanner_start(output);
    size_t count = 0;
    double value = 0;
    while (scanner_next(&scanner, &value))
        count++;
    return count;
}

static double relative_error(double expected, double found)
{
    if (expected == 0)
        return found > 0 ? -1 : 1;
    return fmax(-largest_error, fmin(largest_error, 1 - found / expected));
}

static struct quality changed_count(struct content reference, struct content output)
{
    struct quality quality = {.loss = 1};
    size_t count = count_numbers(output);
    snprintf(quality.detail, sizeof quality.detail, "%zu number%s instead of %zu", count,
             count == 1 ? "" : "s", count_numbers(reference));
    return quality;
}

static struct quality changed_kind(size_t place, double expected, double found)
{
    struct quality quality = {.loss = 1};
    snprintf(quality.detail, sizeof quality.detail, "number %zu is %g instead of %g", place,
             isnan(found) ? NAN : found, isnan(expected) ? NAN : expected);
    return quality;
}

struct quality numbers_compare(struct content reference, struct content output)
{
    struct scanner left = scanner_start(reference);
    struct scanner right = scanner_start(output);
    struct quality quality = {0};
    size_t count = 0;
    double expected = 0;
    double found = 0;

    if (content_is_binary(output))
        return (struct quality){.loss = 1, .detail = "the output is no longer text"};
    while (scanner_next(&left, &expected)) {
        if (!scanner_next(&right, &found))
            return changed_count(reference, output);
        count++;
        if (expected == found || (isnan(expected) && isnan(found)))
            continue;
        if (!isfinite(expected) || !isfinite(found))
            return changed_kind(count, expected, found);
        double error = relative_error(expected, found);
        quality.loss += fabs(error);
        quality.bias += error;
    }
    if (scanner_next(&right, &found))
        return changed_count(reference, output);
    if (count > 0) {
        quality.loss /= (double)count;
        quality.bias /= (double)count;
    }
    if (left.words != right.words)
        snprintf(quality.detail, sizeof quality.detail, "the words changed too");
    return quality;
}
