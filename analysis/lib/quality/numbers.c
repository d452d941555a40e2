/* The `numbers` metric. For reference numbers o and perforated numbers p, paired in order:
 *
 *   loss = mean |(o - p) / o|        bias = mean (o - p) / o
 *
 * The compensated loss is the loss of p / (1 - bias). An equal pair adds 0, whatever it is. A zero
 * that changes adds 1. If the count changes, or a NaN or an infinity comes or goes, the outputs
 * cannot be compared. */
#include "analysis/lib/quality/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/pick/scanner.h"

/* Keeps the sums finite. One such error still fails any bound, among a billion exact numbers. */
static const double largest_error = 1e12;

static const char *objection(struct span reference)
{
    char *converted = span_decode(&reference);
    struct scanner scanner = scanner_start(reference);
    double first = 0;
    const char *reason = NULL;

    if (span_is_binary(reference))
        reason = "the output is binary";
    else if (!scanner_next(&scanner, &first))
        reason = "the output has no numbers";
    free(converted);
    return reason;
}

static bool check_reference(const struct criterion *criterion, const struct number_series *series,
                            struct error *error)
{
    bool has_number = picker_takes_all(&criterion->picker) && series->count > 0;
    for (size_t i = 0; i < series->count && !has_number; i++)
        has_number = !isnan(series->values[i]);
    if (!has_number)
        return error_set(error, "found no numbers to compare");
    if (criterion->weights && series->count % criterion->weight_count != 0)
        return error_set(error, "found %zu number%s, which %zu weights do not divide evenly",
                         series->count, plural(series->count), criterion->weight_count);
    return true;
}

void *numbers_read(const struct criterion *criterion, struct span content, const void *like,
                   struct error *error)
{
    struct number_series *series = xcalloc(1, sizeof *series);
    if (pick(&criterion->picker, content, like, series, error) &&
        (like || check_reference(criterion, series, error)))
        return series;
    numbers_release(series);
    return NULL;
}

void numbers_release(void *reading)
{
    series_free(reading);
    free(reading);
}

static const char *caveat(const void *reading)
{
    return ((const struct number_series *)reading)->caveat;
}

static double weight_of(const struct criterion *criterion, size_t index)
{
    return criterion->weights ? criterion->weights[index % criterion->weight_count] : 1;
}

static bool are_equal(double expected, double found)
{
    return expected == found || (isnan(expected) && isnan(found));
}

static double relative_error(double expected, double found)
{
    if (expected == 0)
        return found > 0 ? -1 : 1;
    return fmax(-largest_error, fmin(largest_error, 1 - found / expected));
}

/* The loss, the bias and the change, with the output's numbers multiplied by `factor`. */
static struct measure distortion(const struct criterion *criterion,
                                 const struct number_series *reference,
                                 const struct number_series *output, double factor)
{
    struct measure measure = {0};
    double total = 0;

    for (size_t i = 0; i < reference->count; i++) {
        double weight = weight_of(criterion, i);
        double expected = reference->values[i];
        double found = output->values[i] * factor;
        total += weight;
        if (weight == 0 || !isfinite(expected) || expected == found)
            continue;
        double error = weight * relative_error(expected, found);
        double change = change_for_worse(criterion->better, expected, found);
        measure.loss += change > 0 ? fabs(error) : 0;
        measure.bias += error;
        measure.change = fmax(measure.change, change);
    }
    measure.loss /= total;
    measure.bias /= total;
    return measure;
}

static void add_values(const struct criterion *criterion, const struct number_series *output,
                       struct measure *measure)
{
    long double sum = 0;
    double total = 0;

    measure->lowest = measure->highest = NAN;
    for (size_t i = 0; i < output->count; i++) {
        double weight = weight_of(criterion, i);
        if (weight == 0 || isnan(output->values[i]))
            continue;
        sum += (long double)weight * output->values[i];
        total += weight;
        measure->lowest = fmin(measure->lowest, output->values[i]);
        measure->highest = fmax(measure->highest, output->values[i]);
    }
    measure->value = total > 0 ? (double)(sum / total) : NAN;
}

struct measure numbers_compare(const struct criterion *criterion, const void *reference,
                               const void *output)
{
    const struct number_series *left = reference;
    const struct number_series *right = output;

    for (size_t i = 0; i < left->count && i < right->count; i++) {
        double expected = left->values[i];
        double found = right->values[i];
        if (!(isfinite(expected) && isfinite(found)) && !are_equal(expected, found) &&
            weight_of(criterion, i) > 0)
            return measure_ruined("number %zu is %g instead of %g", i + 1,
                                  isnan(found) ? NAN : found, isnan(expected) ? NAN : expected);
    }
    if (left->count != right->count)
        return measure_ruined("%zu number%s instead of %zu", right->count, plural(right->count),
                              left->count);

    struct measure measure = distortion(criterion, left, right, 1);
    measure.compensated_loss = distortion(criterion, left, right, compensation(measure.bias)).loss;
    add_values(criterion, right, &measure);
    if (left->words != right->words)
        snprintf(measure.detail, sizeof measure.detail, "the words changed too");
    return measure;
}

const struct metric numbers_metric = {
    .name = "numbers",
    .summary = "the mean relative change of the output's numbers",
    .unit = "",
    .takes = TAKES_PICKER | TAKES_WEIGHTS | TAKES_DIRECTION,
    .read = numbers_read,
    .release = numbers_release,
    .compare = numbers_compare,
    .objection = objection,
    .caveat = caveat,
};
