/* Runs a command as if the user had: with the same terminal, process group, files and signal
 * dispositions. For a process with one thread. */
#ifndef QOSPROF_RECORD_CHILD_H
#define QOSPROF_RECORD_CHILD_H

#include <signal.h>
#include <stdbool.h>

#include "analysis/lib/base/error.h"

/* From relay_open to relay_close, the signals that stop or prod a program do not act on this
 * process. While a child runs they go to it; otherwise they wait. */
struct relay {
    sigset_t held;
    sigset_t earlier_mask;
    struct sigaction earlier_child_action;
};

void relay_open(struct relay *relay);

/* Drops the signals that are still waiting: the child that they were meant for has ended. */
void relay_close(const struct relay *relay);

enum child_end {
    CHILD_EXITED,      /* code is the status */
    CHILD_SIGNALLED,   /* code is the signal */
    CHILD_NOT_STARTED, /* code is errno */
};

struct child {
    enum child_end end;
    int code;
};

/* Finds the command as execvp does and waits for it. Fails only if no process can be made. */
bool child_run(const struct relay *relay, char *const *command, struct child *child,
               struct error *error);

/* The status that a shell would give: 128 + a signal, 127 if not found, 126 if not runnable. */
int child_status(const struct child *child);

#endif
