/* A made-up program, which calls the probes as generated code would and reads what they counted. */
#ifndef QOSPROF_TEST_PROGRAM_H
#define QOSPROF_TEST_PROGRAM_H

#include "support.h"

#include "runtime/recording.h"

enum {
    SLOTS = 3,
    SITES = 3001
};

/* The leaf is a call of g. */
struct counters {
    struct qosprof_loop_counters loop;
    struct qosprof_leaf_samples leaf;
    struct qosprof_loop_counters leafs_loop;
};

struct descriptor {
    struct qosprof_function header;
    struct qosprof_slot slots[SLOTS];
    struct qosprof_site sites[SITES];
    char text[32];
    struct qosprof_frame spare;
    struct counters spare_counters;
};

extern struct descriptor top, f, g;
extern struct catalog catalog;

void set_up_program(void);
void describe(struct descriptor *it, const char *name, uint64_t key, uint64_t loop_key);

/* The callee starts with some work of its own. */
struct qosprof_frame *call(struct qosprof_frame *caller, uint64_t line,
                           const struct descriptor *callee, uint64_t work);
void leave(struct qosprof_frame *frame);
struct counters *counters(const struct qosprof_frame *frame);
void open_loop(struct qosprof_frame *frame);
void count_leaf(struct qosprof_frame *frame, uint32_t work);

/* Sets the two variables. */
void take(void);
extern struct recording recording;
extern struct snapshot snapshot;
const struct merged_context *context(size_t index);

/* Takes a snapshot. Each context as "name:line count/total/self", after a dot for each ancestor. */
const char *outline(void);

#define assert_outline(expected)                                                                   \
    do {                                                                                           \
        const char *actual = outline();                                                            \
        cr_assert(strcmp(actual, (expected)) == 0, "%s", actual);                                  \
    } while (0)

#endif
