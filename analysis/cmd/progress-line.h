/* Progress on standard error. A terminal gets one line that is kept up to date; anything else gets
 * a line for each stage. */
#ifndef QOSPROF_CMD_PROGRESS_LINE_H
#define QOSPROF_CMD_PROGRESS_LINE_H

#include <stdbool.h>

#include "analysis/lib/base/progress.h"

struct progress_line {
    bool is_live;
    bool is_showing;
};

struct progress progress_line_start(struct progress_line *line);
void progress_line_clear(struct progress_line *line);

#endif
