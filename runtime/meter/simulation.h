/* Asks callgrind for a dump as a call begins and ends. A dump is slow, so of a function's later
 * calls only a sample gets them, whose size grows with the logarithm of their number. */
#ifndef QOSPROF_METER_SIMULATION_H
#define QOSPROF_METER_SIMULATION_H

#include "runtime/meter/choice.h"

/* After choice_load. Returns NULL, or why there can be no dumps. */
const char *simulation_start(void);

/* For a function's call with this number, from 0: how many it stands for, or 0 for no dumps. */
uint64_t simulation_weight(uint64_t key, uint64_t number);

/* Stops or starts the count of the calling thread. */
void simulation_toggle(void);

/* In the child of a fork, which must not count its parent's calls again. */
void simulation_forget(void);

/* The ticket is unique in the thread. */
void simulation_begin(uint64_t ticket);
void simulation_end(uint64_t ticket, uint64_t key, uint64_t weight,
                    const struct measured_call *call);

/* A call of the function is being parked, and callgrind knows nothing of fibres. This tells of a
 * probed call, which keeps the function's figures out of the model. The ticket is a new one. */
void simulation_give_up(uint64_t ticket, struct chosen *function);

/* In a visit, before exec: the next program's dumps would replace this one's. */
void simulation_set_aside(const char *folder, struct arena *scratch);

#endif
