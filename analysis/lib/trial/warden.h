/* The process that stands between qosprof and one trial. */
#ifndef QOSPROF_TRIAL_WARDEN_H
#define QOSPROF_TRIAL_WARDEN_H

#include "analysis/lib/trial/trial.h"

struct warden_report {
    enum trial_end end;
    int code;
    struct resources used;
};

/* Call it in a new child. It runs the trial, kills whatever is left of it, and sends one report on
 * the socket. When the other end closes, at whatever stage, it cleans up and exits. */
_Noreturn void warden_main(const struct runner *runner, const struct trial *trial,
                           const char *folder, int socket);

#endif
