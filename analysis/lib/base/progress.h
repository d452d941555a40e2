/* How a long job tells its command what it is doing. */
#ifndef QOSPROF_BASE_PROGRESS_H
#define QOSPROF_BASE_PROGRESS_H

#include <stddef.h>

#include "analysis/lib/base/error.h"

/* The job announces each stage with done == 0, then reports each run that ends. `total` is 0 if it
 * is not known. Either function may be NULL. */
struct progress {
    void (*report)(void *data, const char *stage, size_t done, size_t total);
    void (*remark)(void *data, const char *sentence); /* on how the job is run */
    void *data;
};

void progress_remark(const struct progress *progress, const char *format, ...) PRINTF_LIKE(2);

#endif
