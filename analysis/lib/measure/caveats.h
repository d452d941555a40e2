/* Decides which of a function's samples can stand as its figures, and what must be said of each. */
#ifndef QOSPROF_MEASURE_CAVEATS_H
#define QOSPROF_MEASURE_CAVEATS_H

#include "analysis/lib/machine/platform.h"
#include "analysis/lib/measure/evidence.h"

struct caveats {
    /* The samples to take each figure from, which may be another figure's; or NULL. */
    const struct figure_series *series[FIGURE_COUNT];
    char *notes[FIGURE_COUNT]; /* why there are none; or with some, a caution or NULL */
};

/* The witness's samples must be sorted. */
struct caveats caveats_find(const struct evidence *evidence, const struct witness *witness,
                            const struct platform *platform);
void caveats_free(struct caveats *caveats);

#endif
