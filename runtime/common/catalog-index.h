/* Between the catalog's own files. */
#ifndef QOSPROF_COMMON_CATALOG_INDEX_H
#define QOSPROF_COMMON_CATALOG_INDEX_H

#include "runtime/common/catalog.h"

/* Names a loop, renames any that it now shares a name with, and lets selectors find it. Call it in
 * the order of the loops' numbers. False if there is no memory. */
bool catalog_index_loop(struct catalog *catalog, struct catalog_loop *loop);

#endif
