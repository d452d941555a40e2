/* Starts one trial's command: its words, environment, files and kernel limits. */
#ifndef QOSPROF_TRIAL_LAUNCH_H
#define QOSPROF_TRIAL_LAUNCH_H

#include "analysis/lib/trial/trial.h"

/* Returns a child that leads a new session and has replaced itself with the command, or -1 with
 * errno set. The child is killed if the caller dies. */
pid_t launch(const struct runner *runner, const struct trial *trial, const char *folder);

#endif
