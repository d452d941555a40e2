/* The functions that are measured, the gates that they need, and what their calls have added up
 * to. Unless it says otherwise, call each in a visit and holding the process's lock. */
#ifndef QOSPROF_METER_CHOICE_H
#define QOSPROF_METER_CHOICE_H

#include "runtime/common/notes.h"
#include "runtime/detect.h"
#include "runtime/meter/parameters.h"
#include "runtime/meter/tally.h"

#include <stdatomic.h>

/* One outermost call that has ended. */
struct measured_call {
    double values[QUANTITY_LIMIT];
    struct parameters parameters;
    unsigned height;
    bool is_probed;
    bool is_accompanied;
};

/* It lasts as long as the process. */
struct chosen {
    uint64_t key;
    bool wants_inlined_calls;
    _Atomic bool is_unfit_to_simulate;
    _Atomic uint64_t begun_calls;
    const void *_Atomic holder; /* of the lock on the rest */
    struct tally tally;
    uint64_t probed_calls;
    uint64_t accompanied_calls;
    unsigned height;
    struct intervals *intervals[METER_PARAMETER_LIMIT];
};

/* Once. Returns NULL, or a sentence on what is wrong. */
const char *choice_load(const char *path, struct arena *arena);

/* Any thread may call these four at any time after that. */
size_t choice_count(void);
struct chosen *choice_find(uint64_t key); /* NULL if it is not chosen */
void choice_add_call(struct chosen *function, const struct measured_call *call);
void choice_let_go(void); /* after a signal handler has jumped out of choice_add_call */

/* From a directory, learns what rosters call the chosen. False if there is no memory. */
bool choice_learn_names(struct note note, struct arena *arena);

/* For the modes that take detours. */
uint8_t choice_gate_bits(const struct roster_view *roster);

/* The member "functions" of the readings. */
void choice_write(struct json_writer *writer);

/* In the child of a fork. */
void choice_forget_calls(void);

#endif
