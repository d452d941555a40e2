/* Reads the perforation that `qosprof explore` recommends from its JSON report. */
#ifndef QOSPROF_PLAN_H
#define QOSPROF_PLAN_H

#include "runtime/common/arena.h"
#include "runtime/common/text.h"

enum {
    PLAN_LIMIT_MIB = 64
};

/* One of the two is set. Both live at least as long as the arena. */
struct plan {
    const char *perforate; /* a value for QOSPROF_PERFORATE */
    const char *problem;
};

struct plan plan_load(const char *path, struct arena *arena);
struct plan plan_parse(struct span text, struct arena *arena);

#endif
