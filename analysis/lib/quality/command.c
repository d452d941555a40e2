/* The `command` metric: the one number that a user's command prints about an output. If that is 0
 * for the reference, it is a distance, and so the loss itself. Otherwise it is a score. */
#include "analysis/lib/quality/numbers.h"

#include <math.h>

static const double largest_loss = 1e12;

static void *read_score(const struct criterion *criterion, struct span content, const void *like,
                        struct error *error)
{
    struct number_series *series = numbers_read(criterion, content, like, error);
    if (!series || (series->count == 1 && isfinite(series->values[0])))
        return series;
    if (series->count == 1)
        error_set(error, "the measuring command printed %g, expected a finite number",
                  isnan(series->values[0]) ? NAN : series->values[0]);
    else
        error_set(error, "the measuring command printed %zu numbers, expected one%s", series->count,
                  like ? "" : "; --match can pick it");
    numbers_release(series);
    return NULL;
}

static struct measure compare(const struct criterion *criterion, const void *reference,
                              const void *output)
{
    struct measure measure = numbers_compare(criterion, reference, output);
    if (((const struct number_series *)reference)->values[0] == 0) {
        measure.loss = fmin(measure.change, largest_loss);
        measure.bias = 0;
    }
    /* Dividing a score corrects no output. */
    measure.compensated_loss = measure.loss;
    return measure;
}

const struct metric command_metric = {
    .name = "command",
    .summary = "the change in what the measuring command prints",
    .unit = "",
    .takes = TAKES_PICKER | TAKES_DIRECTION | TAKES_MEASURE,
    .read = read_score,
    .release = numbers_release,
    .compare = compare,
};
