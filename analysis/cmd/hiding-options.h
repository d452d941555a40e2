/* The options that hide functions, and the `qosprof why` command that other commands suggest. */
#ifndef QOSPROF_CMD_HIDING_OPTIONS_H
#define QOSPROF_CMD_HIDING_OPTIONS_H

#include <stddef.h>

#include "analysis/lib/frames/hide.h"

/* Rows for a table. `base` is the offset of a struct hiding in the command's settings. */
/* clang-format off */
#define HIDING_OPTIONS(base) \
    {0, "hide-library", NULL, OPTION_FLAG, (base) + offsetof(struct hiding, library), \
     "see through functions of std:: and of the system's headers"}, \
    {0, "hide", "PATTERN", OPTION_LIST, (base) + offsetof(struct hiding, patterns), \
     "see through functions whose name or file matches, such as 'Eigen::*'"}
/* clang-format on */

/* A line to paste, which is safe to print. `subject` may be NULL. The caller frees it. */
char *why_command_line(const char *subject, const struct hiding *hiding,
                       const struct strings *paths);

#endif
