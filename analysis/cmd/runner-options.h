/* The options that say where trials run, for a command to put among its own. */
#ifndef QOSPROF_CMD_RUNNER_OPTIONS_H
#define QOSPROF_CMD_RUNNER_OPTIONS_H

#include "analysis/lib/base/options.h"
#include "analysis/lib/trial/trial.h"

/* Starts as {0}. */
struct runner_settings {
    const char *name;
    struct strings logins;
    struct strings options;
    const char *shared_folder;
    const char *qosprof;
};

#define RUNNER_OPTION(base, name, value, kind, field, help)                                        \
    {                                                                                              \
        0, name, value, kind, (base) + offsetof(struct runner_settings, field), help               \
    }

/* Rows for a table. `base` is the offset of a struct runner_settings in the command's settings. */
#define RUNNER_OPTIONS(base)                                                                       \
    RUNNER_OPTION(base, "runner", "RUNNER", OPTION_TEXT, name,                                     \
                  "where trials run: local, parallel or slurm (default: local)"),                  \
        RUNNER_OPTION(base, "sshlogin", "HOST", OPTION_LIST, logins,                               \
                      "a machine for GNU parallel, such as 8/node1; implies that runner"),         \
        RUNNER_OPTION(base, "runner-option", "WORD", OPTION_LIST, options,                         \
                      "one more argument for parallel or sbatch"),                                 \
        RUNNER_OPTION(base, "shared-folder", "FOLDER", OPTION_TEXT, shared_folder,                 \
                      "where all machines exchange jobs and results (default: the current one)"),  \
        RUNNER_OPTION(base, "remote-qosprof", "PATH", OPTION_TEXT, qosprof,                        \
                      "qosprof on the other machines (default: the same path as here)")

/* Call it on an open runner, before any trial. */
bool runner_settings_apply(const struct runner_settings *settings, struct runner *runner,
                           struct error *error);

#endif
