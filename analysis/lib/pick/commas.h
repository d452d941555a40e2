/* 3,14 and 1,024 are two numbers in one program's output and one number in another's. The scanner
 * always reads two; this finds the outputs where the user should be told so. */
#ifndef QOSPROF_PICK_COMMAS_H
#define QOSPROF_PICK_COMMAS_H

#include "analysis/lib/base/span.h"

/* Names the first place that could hold a decimal comma or grouped digits, or returns NULL. The
 * caller frees it. */
char *commas_caveat(struct span reference);

#endif
