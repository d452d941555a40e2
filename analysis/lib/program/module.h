/* One ELF file of a program: the executable or a shared library. */
#ifndef QOSPROF_PROGRAM_MODULE_H
#define QOSPROF_PROGRAM_MODULE_H

#include "analysis/lib/base/error.h"
#include "runtime/common/catalog.h"

struct module {
    unsigned machine;
    unsigned word_class;
    bool is_instrumented; /* code with no loops has no catalog, but another note */
    bool is_baked;        /* it has a loop of a baked plan */
    bool needs_libraries;
    bool has_auditors; /* libraries that the loader runs, even when it only lists the others */
};

/* Adds the file's loops to the catalog, as its next module. With no catalog, it only describes. */
bool module_read(const char *path, struct catalog *catalog, struct module *module,
                 struct error *error);

#endif
