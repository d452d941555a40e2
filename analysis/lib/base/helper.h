/* Runs a program that qosprof itself relies on, such as dot. record/ and trial/ run the user's. */
#ifndef QOSPROF_BASE_HELPER_H
#define QOSPROF_BASE_HELPER_H

#include <stdbool.h>

/* Each descriptor is -1 to share ours. */
struct helper {
    char *const *command;     /* found in PATH, unless it has a slash */
    char *const *environment; /* or NULL for ours */
    int input_fd;
    int output_fd;
    int error_fd;
};

/* Waits for it to end. Returns 0, or the errno for which it could not be run. */
int helper_run(const struct helper *helper, bool *has_succeeded);

#endif
