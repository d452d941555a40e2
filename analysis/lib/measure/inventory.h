/* The functions that a command's processes have, as the meter lists them. */
#ifndef QOSPROF_MEASURE_INVENTORY_H
#define QOSPROF_MEASURE_INVENTORY_H

#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/map.h"

/* runtime/common/meter.h says what the fields mean. */
struct listed_function {
    uint64_t id;
    size_t module;
    char *name;
    char *parameters;
    char *file;
    bool is_public;
    bool is_hidden;
    bool is_inline;
    bool has_unseen_calls;
};

struct listed_module {
    char *path;
    bool is_program;
    bool is_old;
};

/* Starts as {0}. A function that is in several modules is listed for each. */
struct inventory {
    struct listed_module *modules;
    size_t module_count;
    struct listed_function *functions;
    size_t function_count;
    struct map by_path;
};

/* Adds one process's modules, but for those that it has. A record_reader, over an inventory. */
void inventory_add(struct fields *fields, const json_t *reading, void *data);

void inventory_free(struct inventory *inventory);

#endif
