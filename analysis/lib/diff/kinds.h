/* The kinds of file that can be compared. Adding one takes a file here and a row in kinds.c. */
#ifndef QOSPROF_DIFF_KINDS_H
#define QOSPROF_DIFF_KINDS_H

#include "analysis/lib/base/json.h"
#include "analysis/lib/diff/checks.h"

/* What can be compared with each other. A side is an object of `size` bytes that starts as zero. */
struct diff_family {
    const char *name;
    size_t size;
    unsigned rules; /* bit (1 << rule) for each that `compare` can find */
    const char *(*clock)(const void *side);
    /* Adds another run to a side. NULL if the family takes no folders. */
    void (*pool)(void *side, const void *run);
    /* Adds rows, findings and warnings, and sets the whole. The clocks are the same. */
    void (*compare)(const void *old, const void *new, const struct diff_request *request,
                    struct diff *diff);
    void (*release)(void *side); /* also after a failure to read */
};

extern const struct diff_family profile_family;
extern const struct diff_family search_family;
extern const struct diff_family signatures_family;
extern const struct diff_family model_family;

/* Each reads a side from a document of its format, and keeps nothing of the document. */
typedef bool side_reader(const json_t *document, void *side, struct error *error);
side_reader read_profile_side;
side_reader read_report_side;
side_reader read_search_side;
side_reader read_signatures_side;
side_reader read_model_side;

#endif
