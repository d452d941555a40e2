/* What a user's word for a component, or for a function, stands for. */
#ifndef QOSPROF_MEASURE_SCOPE_H
#define QOSPROF_MEASURE_SCOPE_H

#include "analysis/lib/measure/inventory.h"

struct scope {
    bool *members;   /* for each function of the inventory */
    bool is_library; /* so its interface is what it exports */
    char *name;      /* what to call it, if the user does not say */
};

/* Takes `spec` as a module, a static library, a folder or file, a C++ scope or a pattern: whichever
 * first matches a function. If none does, the error suggests a word that would. */
bool scope_find(const struct inventory *inventory, const char *spec, struct scope *scope,
                struct error *error);
void scope_free(struct scope *scope);

/* Sets, in `members`, the functions that a name or a pattern stands for. Fails likewise. */
bool scope_find_function(const struct inventory *inventory, const char *name, bool *members,
                         struct error *error);

/* The name of a function's shared library, or else of its source file. The caller frees it. */
char *scope_default_name(const struct inventory *inventory, const struct listed_function *function);

#endif
