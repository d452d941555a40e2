/* The work that bodies do: statements, each with at most one variable of its own, named v#. */
#ifndef DIFFERENTIAL_ACTION_H
#define DIFFERENTIAL_ACTION_H

#include <stdbool.h>

/* The strings are templates for expand(). */
struct action {
    const char *code;
    const char *type;   /* of v#, or null */
    const char *start;  /* its first value; for a pointer, the array that it points into */
    const char *amount; /* what the code adds to v# if that makes it a position, or null */
};

const struct action *choose_action(bool cxx);

#endif
