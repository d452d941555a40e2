/* Runs a user's decoder, validator or metric on what trials produced. */
#ifndef QOSPROF_TRIAL_TOOL_H
#define QOSPROF_TRIAL_TOOL_H

#include "analysis/lib/trial/trial.h"

struct tool {
    /* For sh -c. A placeholder in it becomes one word, whether it is bare or in quotes of either
     * kind, and what it stands for is never read as shell code. The longest placeholder wins. */
    const char *script;
    const struct operand *operands;
    size_t operand_count;
    /* The placeholder of a file for the script to write, or NULL. It may take a suffix, as {output}
     * does. If the script has it, that file is the result's `output`; otherwise stdout is. */
    const char *written;
    const struct span *standard_input; /* NULL for an empty one */
    struct resources limits;
};

/* Runs it here, under a warden, as a TRIAL_TIMED. It may be called from a trial_handler. It fails
 * only as runner_run does: ask trial_succeeded(result) about the script. */
bool runner_run_tool(struct runner *runner, const struct tool *tool, struct trial_result *result,
                     struct error *error);

#endif
