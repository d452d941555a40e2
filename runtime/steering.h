/* Changes to a running process, whether `qosprof ctl` or the program itself asks for them. Call
 * these holding the process's lock. Each returns NULL, or a sentence on why nothing changed, which
 * lasts until the next call. */
#ifndef QOSPROF_STEERING_H
#define QOSPROF_STEERING_H

#include "runtime/modules.h"

/* Set the first three members, and call steering_begin. */
struct steering {
    struct modules *modules;
    int (*write_profile)(int descriptor); /* returns 0, or an error number */
    uint8_t standing_bits; /* the gates' bits that stay open, so that long calls can be steered */
    bool awaits_plan;      /* the program may yet call qosprof_hold, so all switches stand by */
    bool is_profiling;
    uint64_t since_ns; /* on the monotonic clock: when the counts were last zero */
};

/* Before any gate opens. */
void steering_begin(struct steering *steering, bool is_profiling);

/* In the child of a fork. */
void steering_restart(struct steering *steering);

/* Sets the gates afresh. */
void steering_switch(struct steering *steering);

/* The first is for the controller of a frame rate, and the second stops that. */
const char *steering_adjust(struct steering *steering, const char *entries);
const char *steering_perforate(struct steering *steering, const char *entries);
const char *steering_detect(struct steering *steering, const char *path);
const char *steering_start(struct steering *steering);
const char *steering_stop(struct steering *steering);
const char *steering_reset(struct steering *steering);
const char *steering_write(struct steering *steering, int descriptor); /* a profile */
const char *steering_save(struct steering *steering, const char *path);

/* The entries in force, which last as the sentences do. NULL if there is no memory. */
const char *steering_describe(struct steering *steering);

#endif
