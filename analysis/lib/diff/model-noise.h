/* Whether a figure of a component model changed by more than two runs of one program would. */
#ifndef QOSPROF_DIFF_MODEL_NOISE_H
#define QOSPROF_DIFF_MODEL_NOISE_H

#include "analysis/lib/component/component.h"
#include "analysis/lib/diff/diff.h"

/* Whether the same program and input give the same figure, on any machine that runs them. */
bool figure_repeats(enum figure_id id, enum figure_source source);

/* Both sides must have the figure from one source. `drift` is a fraction, or NAN for the default.
 */
enum change figure_change(const struct call_usage *const usages[SIDE_COUNT], enum figure_id id,
                          double drift);

#endif
