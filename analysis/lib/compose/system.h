/* The description of a system, as its architect writes it: flows of calls, and processors.
 *
 * A system starts as {0}, and owns all its strings and arrays. */
#ifndef QOSPROF_COMPOSE_SYSTEM_H
#define QOSPROF_COMPOSE_SYSTEM_H

#include <stdint.h>

#include "analysis/lib/base/text.h"

#define SYSTEM_FORMAT "qosprof-system"

enum {
    SYSTEM_VERSION = 1,
    PROCESSOR_LIMIT = 64, /* a set of them is one word */
    STEP_LIMIT = 1000,    /* in all flows together */
};

/* A frequency or a capacity is 0 if none was given. */
struct processor {
    char *name;
    char *platform; /* NULL for the models' only one */
    double frequency_hz;
    uint64_t core_count;
    double memory_bytes;
    double bus_bytes_per_s;
    double cost;
};

struct flow_step {
    char *function;
    char *component; /* NULL for the only one that has the function */
    uint64_t repeat;
    char *parameter; /* or NULL */
    double value;
    double output_bytes; /* for the next step */
};

/* Each item of a flow goes through its steps in order. */
struct flow {
    char *name;
    double period_ns;
    double deadline_ns; /* or 0 */
    uint64_t priority;
    size_t first_step; /* in the system */
    size_t step_count;
};

/* Where a component may run. One that has no such rule may run anywhere. */
struct placement_rule {
    char *component;
    uint64_t processors; /* a bit for each */
};

struct system {
    struct strings model_paths; /* from the working folder */
    struct processor *processors;
    size_t processor_count;
    struct flow *flows;
    size_t flow_count;
    struct flow_step *steps;
    size_t step_count;
    struct placement_rule *rules;
    size_t rule_count;
    double crossing_ns;
    double crossing_bytes_per_s; /* 0 if bytes take no time */
};

/* The caller frees the system whatever the result. */
bool system_load(struct system *system, const char *path, struct error *error);

/* Lets a component run on a processor, beside those that its rule has already. */
bool system_allow(struct system *system, const char *component, const char *processor,
                  struct error *error);

/* Takes each "COMPONENT=PROCESSOR" in place of what the system says of that component. */
bool system_remap(struct system *system, const struct strings *pairs, struct error *error);

/* Gives "NAME=VALUE" to every step that has the parameter. */
bool system_set_parameter(struct system *system, const char *pair, struct error *error);

/* The flow's deadline, or else its period. */
double flow_allowance_ns(const struct flow *flow);

void system_free(struct system *system);

#endif
