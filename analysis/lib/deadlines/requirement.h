/* Soft deadlines as people state them, on a command line or in a file. See docs/deadlines.md. */
#ifndef QOSPROF_DEADLINES_REQUIREMENT_H
#define QOSPROF_DEADLINES_REQUIREMENT_H

#include <stddef.h>

#include "analysis/lib/profile/subject.h"
#include "analysis/lib/units/quantity.h"

#define REQUIREMENTS_FORMAT "qosprof-requirements"
#define DEFAULT_CONFIDENCE 0.95

enum {
    REQUIREMENTS_VERSION = 1,
    REQUIREMENT_LIMIT = 1000, /* in one file */
    REQUIREMENT_LIMIT_BYTES = 4096,
};

/* In billionths of a start a second. */
struct pace {
    uint64_t rate; /* 0 if the requirement has a budget instead */
    uint64_t tolerance;
    bool has_tolerance; /* without one, any faster rate will do */
};

/* Owns its strings. */
struct requirement {
    char *text;
    uint64_t share; /* in billionths */
    enum subject_kind kind;
    char *subject;
    struct budget budget;
    struct pace pace;
    double confidence;
    bool is_strict; /* the bound must reach the share too */
};

/* Starts as {0}. */
struct requirements {
    struct requirement *items;
    size_t count;
};

/* Both add to the list, which is only good for requirements_free after a failure. */
bool requirements_parse(struct requirements *list, const char *sentence, struct error *error);
bool requirements_load(struct requirements *list, const char *path, struct error *error);

void requirements_free(struct requirements *list);

#endif
