/* What the user demands of a diff. */
#ifndef QOSPROF_DIFF_CHECKS_H
#define QOSPROF_DIFF_CHECKS_H

#include "analysis/lib/base/map.h"
#include "analysis/lib/diff/diff.h"

#define BUDGETS_FORMAT "qosprof-budgets"

enum {
    BUDGETS_VERSION = 1
};

/* Of a function's, region's, loop's or signature's total. A limit that is not set is NAN. */
struct allowance {
    char *name;
    double growth; /* a fraction */
    double amount;
    bool is_time; /* then the amount is in nanoseconds */
};

/* Starts as diff_request_new() gives it. */
struct diff_request {
    double fail_over; /* a fraction, or NAN */
    double drift;     /* as in struct noise */
    unsigned fail_on; /* bit (1 << rule) for each whose findings fail if they are for the worse */
    struct allowance *budgets;
    size_t budget_count;
    struct map budget_index; /* by name */
};

struct diff_request diff_request_new(void);
void diff_request_free(struct diff_request *request);

/* "5" or "5%", as a fraction. */
bool percent_parse(const char *text, double *fraction, struct error *error);

/* Each adds to the request. A later limit replaces an earlier one of the same kind and name. */
bool request_add_budget(struct diff_request *request, const char *text, struct error *error);
bool request_add_rule(struct diff_request *request, const char *name, struct error *error);
bool request_load(struct diff_request *request, const char *path, struct error *error);

/* The rules that can be added: "own-work, calls ... or interface". The caller frees them. */
char *request_rule_choices(void);

/* Whether a growth is over a limit, which may be NAN. One of exactly the limit is not. */
bool is_over(double growth, double limit);

/* Adds the failures to a diff whose findings are sorted. Fails if a budget cannot apply. */
bool checks_make(const struct diff_request *request, struct diff *diff, struct error *error);

#endif
