/* The controller of a frame rate in a process: it loads a plan, puts the governor's decisions in
 * force, and tells of them. Unless it says otherwise, call each holding the process's lock. */
#ifndef QOSPROF_HOLD_HOLD_H
#define QOSPROF_HOLD_HOLD_H

#include "runtime/include/qosprof.h"
#include "runtime/steering.h"

/* As governor.h has them. */
struct period {
    uint64_t frames; /* 0 if there is nothing to tell yet */
    double load;
    double busy;
    bool is_rest; /* nothing needs the rate any longer */
};

/* Before any gate opens. Returns false after a line on what is wrong. */
bool hold_from_settings(struct steering *steering);

/* As __qosprof_hold. Returns NULL, or a sentence that lasts until the next call. */
const char *hold_from_call(struct steering *steering, const char *plan, double rate,
                           double max_loss);

/* Whether there has ever been a plan. It needs no lock. */
bool hold_has_begun(void);

/* These three need that. The second sets `frames` to 0 if the controller has stopped. */
size_t hold_focus(const char *function);
enum qosprof_hold_event hold_observe(struct steering *steering, struct period *period);
struct qosprof_holding hold_state(void);

/* What a trace calls it. It needs no lock. */
const char *hold_mark_name(enum qosprof_hold_event event);

/* Someone else has set the perforation. */
void hold_yield(struct steering *steering);

/* In the child of a fork. */
void hold_note_fork(void);

/* At exit. Returns false if the variables asked for what could not be done. */
bool hold_finish(struct steering *steering, bool is_first_process);

#endif
