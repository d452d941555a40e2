/* The name of the function at an address, from the symbol table in its module's file. */
#ifndef QOSPROF_FLOW_MONITOR_SYMBOL_H
#define QOSPROF_FLOW_MONITOR_SYMBOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The name is as in a report: demangled, without parameters or a clone's suffix. False if there is
 * none, as for a static function in a stripped file. */
bool symbol_name(uintptr_t address, char *name, size_t size);

#endif
