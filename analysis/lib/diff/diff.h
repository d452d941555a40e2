/* Two files compared, before the result is given a form. docs/diff.md says what it all means.
 *
 * A diff starts as {0} and owns all that it points to. A figure that is not known is NAN. */
#ifndef QOSPROF_DIFF_DIFF_H
#define QOSPROF_DIFF_DIFF_H

#include <stdint.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/component/figure.h"
#include "analysis/lib/profile/clock.h"

enum diff_side {
    OLD,
    NEW,
    SIDE_COUNT,
};

enum presence {
    PRESENCE_ABSENT,  /* it did not run; its amounts are 0 */
    PRESENCE_OMITTED, /* the file leaves out small rows, so it may have run; its amounts are 0 */
    PRESENCE_LISTED,
};

/* What one side says of a row. Over several runs, these are means. */
struct diff_figures {
    enum presence presence;
    double count; /* calls, or a loop's invocations */
    double total;
    double self;       /* functions and contexts */
    double iterations; /* loops */
    double mean;       /* this and the next are of one call */
    double stddev;
};

/* Of a row's total. */
enum change {
    CHANGE_NONE,
    CHANGE_UNSURE, /* within a timed clock's noise, or too small for one of the files to list */
    CHANGE_COUNTS, /* the total is the same, but another figure is not */
    CHANGE_GREW,
    CHANGE_SHRANK,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_COUNT,
};

extern const char *const change_names[CHANGE_COUNT];

/* A function, context, loop, region or signature of either side, changed or not. */
struct diff_row {
    char *name;     /* as NEW has it, if it does. A context has its function's */
    char *old_name; /* NULL unless it was renamed */
    char *file;     /* or NULL: reports have no places without --locations */
    uint32_t line;
    size_t parent;   /* contexts: an earlier row, or NO_INDEX for a root */
    size_t function; /* contexts and loops: a row of the functions, or NO_INDEX */
    size_t site;     /* contexts: the call site's # number, or 0 if it is the only one */
    struct diff_figures sides[SIDE_COUNT];
    enum change change;
    double growth;     /* a fraction, infinite from 0; the least that it can be if OLD omits it */
    double least;      /* the lowest that noise allows NEW's total to be */
    bool self_changed; /* beyond noise. If not, any change in the total came from callees */
};

enum diff_table_kind {
    DIFF_FUNCTIONS,
    DIFF_CONTEXTS,
    DIFF_LOOPS,
    DIFF_REGIONS,
    DIFF_SIGNATURES,
    DIFF_TABLE_COUNT,
};

extern const char *const diff_table_keys[DIFF_TABLE_COUNT]; /* in JSON */

struct diff_table {
    struct diff_row *rows;
    size_t count;
};

/* What two component models say of one call of a function, on one platform and from one source. */
struct diff_figure {
    char *label; /* the function, with its component and platform if there are several */
    char *component;
    char *function;
    char *platform;
    char *parameter; /* of a condition, which has the next two; NULL for all calls */
    double from;
    double upto;
    enum figure_id id;
    enum figure_source source;
    double avg[SIDE_COUNT];
    double min[SIDE_COUNT];
    double max[SIDE_COUNT];
    enum change change; /* of the average: none, unsure, grew or shrank */
    double growth;
};

enum diff_level {
    LEVEL_FAILURE, /* a check that the user asked for */
    LEVEL_WORSE,
    LEVEL_BETTER,
    LEVEL_NOTE,
    LEVEL_COUNT,
};

extern const char *const level_names[LEVEL_COUNT];

/* One thing to tell a reviewer. */
struct diff_finding {
    const struct diff_rule *rule;
    enum diff_level level;
    char *subject; /* a function, a loop, a plan... */
    char *message; /* follows the subject and a colon; plain text that holds users' names */
    char *marked;  /* the message, with those names between NAME_START and NAME_END */
    char *file;    /* or NULL */
    uint32_t line;
    double effect; /* how much of the change in the total it explains, or NAN */
    double values[SIDE_COUNT];
};

struct diff_rule {
    const char *name; /* "own-work" */
    const char *description;
};

struct diff {
    const char *kind; /* static: "profile" (reports too), "search", "signatures" or "model" */
    char *paths[SIDE_COUNT];
    char *clock;
    enum clock_kind unit; /* of the amounts, for clock_amount */
    size_t runs[SIDE_COUNT];
    double floors[SIDE_COUNT];                  /* what is omitted has a smaller total */
    bool is_exact;                              /* no change was put down to noise */
    bool ends_early;                            /* NEW's run was cut short, and OLD's was not */
    struct diff_row whole;                      /* only its totals and its change are set */
    struct diff_table tables[DIFF_TABLE_COUNT]; /* those that the kind lacks are empty */
    struct diff_finding *findings;              /* failures, then causes by falling effect */
    size_t finding_count;
    struct diff_figure *figures; /* models have these, changed or not, in the place of tables */
    size_t figure_count;
    char *summary;                  /* and this in the place of totals; otherwise it is NULL */
    struct strings warnings;        /* sentences on why the two may not be comparable */
    struct strings marked_warnings; /* the same, with names marked as in a finding */
    bool is_checked;                /* the user asked for a check */
    bool failed;
};

struct diff_request;

/* Loads and compares two files, or folders of repeated runs, and makes the checks. The caller frees
 * `diff` whatever the result. */
bool diff_compute(const char *const paths[SIDE_COUNT], const struct diff_request *request,
                  struct diff *diff, struct error *error);

/* Whether neither side may have omitted the row. */
bool diff_row_is_known(const struct diff_row *row);

/* Whether a reviewer should see the row. */
bool diff_row_changed(const struct diff_row *row);
bool diff_figure_changed(const struct diff_figure *figure);

void diff_free(struct diff *diff);

#endif
