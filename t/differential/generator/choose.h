/* Seeded choices. C leaves the order of a call's arguments open, so make at most one choice in any
 * expression: a seed then means the same program under every compiler. */
#ifndef DIFFERENTIAL_CHOOSE_H
#define DIFFERENTIAL_CHOOSE_H

#include <stdbool.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define ONE_OF(array) ((array)[below(LENGTH(array))])

/* The choices that follow depend on these two numbers alone. */
void start_choices(unsigned seed, unsigned stream);

/* From 0 to limit - 1. */
int below(int limit);

bool percent(int chance);

#endif
