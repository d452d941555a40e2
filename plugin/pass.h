/* Puts plain functions into GCC's pipeline. Each becomes a pass with a dump of its own. */
#ifndef QOSPROF_PLUGIN_PASS_H
#define QOSPROF_PLUGIN_PASS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

const char plugin_name[] = "qosprof";

struct PassPlace {
    pass_positioning_ops position;
    const char *neighbour;
    bool each_time = false; /* that GCC runs the neighbour, and not only the first */
};

/* `run` works on cfun and returns TODO flags. */
void add_function_pass(const char *name, PassPlace place, unsigned (*run)());

void add_unit_pass(const char *name, PassPlace place, void (*run)());

/* Among the whole-program passes: `summarise` runs in each unit, after theirs and before LTO's
 * output is written. */
void add_summary_pass(const char *name, PassPlace place, void (*summarise)());

} // namespace qosprof

#endif
