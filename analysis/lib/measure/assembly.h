/* From samples to a model: figures, conditions and growth. */
#ifndef QOSPROF_MEASURE_ASSEMBLY_H
#define QOSPROF_MEASURE_ASSEMBLY_H

#include "analysis/lib/component/component.h"
#include "analysis/lib/measure/evidence.h"
#include "analysis/lib/measure/intervals.h"

/* `model` must have its one platform, and no component. Sorts the samples. Returns how many calls
 * had a parameter whose intervals were given, yet are in none of them. */
uint64_t assemble_model(struct component_model *model, const struct choice *choice,
                        struct evidence *evidence, const struct interval_plan *plan);

#endif
