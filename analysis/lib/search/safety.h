/* The two checks for memory errors. Each sets its field of every setting, and condemns those that
 * fail. The settings have been judged on these inputs. */
#ifndef QOSPROF_SEARCH_SAFETY_H
#define QOSPROF_SEARCH_SAFETY_H

#include "analysis/lib/search/lab.h"
#include "analysis/lib/search/setting.h"

/* Runs each with malloc's memory full of junk. A result that changes then rested on memory that a
 * skipped iteration would have written. */
bool safety_perturb(struct lab *lab, struct input_set inputs, const struct batch *batch,
                    struct error *error);

/* Runs each under Valgrind, and looks for an error that the unperforated program does not have. */
bool safety_memcheck(struct lab *lab, const struct batch *batch, struct error *error);

#endif
