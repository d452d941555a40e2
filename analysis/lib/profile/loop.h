/* A source loop, as a profile or a program lists it. Loops live in arrays, in the order of their
 * numbers: a loop's number is its index plus 1. */
#ifndef QOSPROF_PROFILE_LOOP_H
#define QOSPROF_PROFILE_LOOP_H

#include <stddef.h>
#include <stdint.h>

#include "analysis/lib/base/json.h"
#include "runtime/include/qosprof-abi.h"

/* Owns its strings. */
struct profile_loop {
    char *name; /* unique in the array, and a selector for QOSPROF_PERFORATE */
    uint64_t key;
    char *function;
    uint64_t signature;
    uint32_t ordinal;
    char *label; /* stands for the ordinal in the name; or NULL */
    char *file;
    uint32_t line;
    uint32_t column;
    uint32_t last_line;   /* this and the next are 0 if unknown */
    uint64_t fingerprint; /* of its text, by which a baked plan knows that it has changed */
    size_t parent;        /* the enclosing loop of the same function, or NO_INDEX */
    unsigned strategies;  /* bit (1 << strategy) for each enum qosprof_strategy allowed */
    char *reason;         /* why not the others, or NULL */
    unsigned repairs;     /* bit (1 << repair) for each enum qosprof_repair allowed, but for none */
    char *repair_reasons[QOSPROF_REPAIR_COUNT]; /* why one is not; NULL in an older profile */
};

/* Names the loops afresh, as the runtime would if one module held them all. */
void loops_rename(struct profile_loop *loops, size_t count);

/* The names of those whose bits are set. */
json_t *strategies_json(unsigned strategies);
json_t *repairs_json(unsigned repairs);

/* Adds `repairs`, the names of those that the loop allows, and `repair_reasons`. */
void loop_add_repairs_json(const struct profile_loop *loop, json_t *record);

/* The number of the loop at this index; null for NO_INDEX. */
json_t *loop_id_json(size_t index);

void loops_free(struct profile_loop *loops, size_t count);

#endif
