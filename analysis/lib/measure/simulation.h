/* Instructions and caches from callgrind, for the figures that no counter gave.
 *
 * Callgrind has a first level and a last. So one run has the machine's last level, and on a machine
 * with three a second run has its L2 in that place. */
#ifndef QOSPROF_MEASURE_SIMULATION_H
#define QOSPROF_MEASURE_SIMULATION_H

#include "analysis/lib/machine/platform.h"
#include "analysis/lib/measure/bench.h"
#include "analysis/lib/measure/evidence.h"

/* Does nothing if counters gave instructions and the last level's misses. `obstacle` says why it
 * must not be run, or is NULL. The run for L2 is left out if the first took over `budget_seconds`,
 * and so are functions whose calls alone would.
 * What cannot be simulated gets a reason. It fails only as PASS_STOPPED does. */
bool simulation_run(struct bench *bench, struct evidence *evidence, const struct platform *platform,
                    const char *obstacle, double budget_seconds, struct error *error);

/* "SIZE,WAYS,LINE" for the nearest cache that callgrind can simulate. The caller frees it. */
char *simulation_cache(uint64_t size_bytes, uint64_t line_bytes);

#endif
