/* Follows the executable and its libraries as they are loaded: adds their loops to the catalog and
 * sets their switchboards. It keeps no pointer into a module, so any of them may be unloaded. */
#ifndef QOSPROF_MODULES_H
#define QOSPROF_MODULES_H

#include "runtime/perforation.h"

/* Set the first three members; the rest start as zero. */
struct modules {
    struct catalog *catalog;
    struct perforation *perforation;
    bool profiling;
    unsigned long long loads;
    struct table seen;
};

/* Takes in the modules that are new since the last call, with a line for any that is damaged. */
void modules_scan(struct modules *modules);

#endif
