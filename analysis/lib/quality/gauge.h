/* One criterion, set up for one input. */
#ifndef QOSPROF_QUALITY_GAUGE_H
#define QOSPROF_QUALITY_GAUGE_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/quality/metric.h"
#include "analysis/lib/quality/script.h"

enum stage {
    STAGE_DECODE,
    STAGE_MEASURE,
    STAGE_COUNT,
};

struct gauge {
    const struct criterion *criterion;
    struct script scripts[STAGE_COUNT];       /* one with no text is passed over */
    struct trial_result results[STAGE_COUNT]; /* of the scripts, on the reference */
    struct text original;                     /* the file that `against` names */
    struct span standard;                     /* what outputs are compared with */
    void *reading;                            /* of that, or NULL */
    void (*release)(void *reading);
    struct measure own; /* of the reference */
};

/* The gauge starts as {0}, and borrows all it is given. Whatever the result, end with gauge_free.
 */
bool gauge_set_up(struct gauge *gauge, const struct criterion *criterion, struct runner *runner,
                  const char *input, struct artefact reference, struct error *error);
void gauge_free(struct gauge *gauge);

/* Fails only as runner_run does. */
bool gauge_measure(const struct gauge *gauge, const struct trial_result *result,
                   struct measure *measure, struct error *error);

/* If it is not, `measure->detail` says why. */
bool measure_is_within_bounds(const struct criterion *criterion, struct measure *measure);

#endif
