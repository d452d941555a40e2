/* Nests of loops, and the rules of perforation as the oracle applies them. */
#ifndef DIFFERENTIAL_LOOP_H
#define DIFFERENTIAL_LOOP_H

#include "t/differential/generator/function.h"

enum {
    MAX_DEPTH = 3
};

/* Adds a loop, and any within it, to the function's code. The outermost is sized for `depth`. */
void add_nest(struct function *function, int depth);

#endif
