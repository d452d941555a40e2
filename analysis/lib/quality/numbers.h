/* The parts of the `numbers` metric that `command` uses too. A reading is a struct number_series.
 */
#ifndef QOSPROF_QUALITY_NUMBERS_H
#define QOSPROF_QUALITY_NUMBERS_H

#include "analysis/lib/quality/metric.h"

void *numbers_read(const struct criterion *criterion, struct span content, const void *like,
                   struct error *error);
void numbers_release(void *reading);
struct measure numbers_compare(const struct criterion *criterion, const void *reference,
                               const void *output);

#endif
