/* The `numbers` metric. For reference numbers o and perforated numbers p, paired in order:
 *
 *   loss = mean |(o - p) / o|        bias = mean (o - p) / o
 *
 * An equal pair adds 0, whatever it is. A zero that changes adds 1. If the count changes, or a
 * NaN or an infinity comes or goes, the outputs cannot be compared: the loss is 1, the bias 0. */
#ifndef QOSPROF_QUALITY_NUMBERS_H
#define QOSPROF_QUALITY_NUMBERS_H

#include "analysis/lib/quality/quality.h"

const char *numbers_objection(struct content reference);
struct quality numbers_compare(struct content reference, struct content output);

#endif
