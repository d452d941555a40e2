/* The ways to write a loop, apart from the work that its body does. */
#ifndef DIFFERENTIAL_SHAPE_H
#define DIFFERENTIAL_SHAPE_H

#include <stdbool.h>

/* Which strategies the plugin has to offer. */
enum promise {
    COUNTED, /* all */
    WALKED,  /* sample and random; it may offer truncation, since the test alone fixes the count */
    SAMPLED, /* sample and random, and no more */
    REFUSED, /* none */
};

/* The strings are templates for expand(), and null where there is nothing. Running variables,
 * setup, head, step and tail with no other body has no lasting effect, unless the promise is
 * SAMPLED or REFUSED: that is how the oracle learns the trip count. */
struct shape {
    enum promise promise;
    bool small;            /* the value can index the arrays */
    bool fixed;            /* the trip count does not come from $N */
    bool calls;            /* the bound comes from a call, so an outer loop cannot foresee it */
    const char *variables; /* declarations, which may move to the top of the function */
    const char *setup;
    const char *head;
    const char *tail;    /* of a do loop */
    const char *step;    /* the body's step of a position that the test reads */
    const char *opening; /* starts the body, and is no step of a position */
    const char *closing; /* ends the body; such a body has no continue */
    const char *value;   /* an integer that changes with each iteration */
    const char *after;   /* an integer, made of the variables, to read after the loop */
};

struct shape choose_shape(bool cxx);

/* A COUNTED loop over an integer of any type, with any test, anywhere in the type's range. */
struct shape choose_counter_shape(void);

#endif
