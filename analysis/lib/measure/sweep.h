/* The variants of a command: one for each input and each combination of the parameters' values. */
#ifndef QOSPROF_MEASURE_SWEEP_H
#define QOSPROF_MEASURE_SWEEP_H

#include "analysis/lib/base/text.h"

/* The parameter that inputs have unless the user gives them one. */
#define INPUT_SIZE_PARAMETER "input_bytes"

enum {
    SWEEP_VARIANT_LIMIT = 1000,
    SWEEP_PARAMETER_LIMIT = 8,
};

struct swept_parameter {
    char *name;
    char *placeholder;    /* "{NAME}" */
    struct strings words; /* the values, as typed */
    bool follows_inputs;  /* it has a value for each, and is not in the command */
};

/* Starts as {0}. */
struct sweep {
    struct swept_parameter parameters[SWEEP_PARAMETER_LIMIT + 1];
    size_t parameter_count;
    const struct strings *inputs;
    size_t variant_count;
};

/* `parameters` are NAME=V1,V2,... `inputs` must last. The caller frees the sweep either way. */
bool sweep_plan(struct sweep *sweep, char *const *command, const struct strings *parameters,
                const struct strings *inputs, struct error *error);

/* NULL if there are no inputs. */
const char *sweep_input(const struct sweep *sweep, size_t variant);
const char *sweep_word(const struct sweep *sweep, size_t variant, size_t parameter);

/* " with n=10", or "". The caller frees it. */
char *sweep_describe(const struct sweep *sweep, size_t variant);

/* Whether the word is a finite decimal and nothing else. */
bool parameter_value_read(const char *word, double *value);

void sweep_free(struct sweep *sweep);

#endif
