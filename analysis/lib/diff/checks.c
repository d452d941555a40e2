#include "analysis/lib/diff/checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/phrases.h"
#include "runtime/common/spelling.h"

bool is_over(double growth, double limit)
{
    return growth > limit * (1 + 1e-12);
}

static bool grew_over(const struct diff_row *row, double limit)
{
    return (row->change == CHANGE_GREW || row->change == CHANGE_ADDED) &&
           is_over(row->growth, limit);
}

static void check_whole(const struct diff_request *request, struct diff *diff)
{
    const struct diff_row *whole = &diff->whole;
    struct diff_finding cause = {0};

    if (!grew_over(whole, request->fail_over))
        return;
    for (size_t i = 0; i < diff->finding_count && !cause.subject; i++)
        if (diff->findings[i].effect > 0)
            cause = diff->findings[i];

    char *blame = cause.subject ? xformat("; the main cause is " NAME, cause.subject) : xstrdup("");
    struct diff_finding *failure =
        finding_add_for(diff, RULE_FAIL_OVER, LEVEL_FAILURE, whole, "%s, over the limit of %g%%%s",
                        phrase_growth(whole->growth).text, 100 * request->fail_over, blame);
    finding_place(failure, cause.file, cause.line);
    free(blame);
}

/* A run that did less than its job is under every limit. */
static void check_completeness(struct diff *diff)
{
    const struct diff_row *whole = &diff->whole;

    if (diff->ends_early)
        finding_add_for(diff, RULE_UNCHECKED, LEVEL_FAILURE, whole,
                        "the new run was cut short, and the old one was not");
    else if (whole->sides[NEW].total == 0 && whole->sides[OLD].total > 0)
        finding_add_for(diff, RULE_UNCHECKED, LEVEL_FAILURE, whole, "the new run counted nothing");
}

/* Signatures have an infinite floor, which no option lowers. */
static const char *omission_advice(const struct diff *diff)
{
    double floor = fmax(diff->floors[OLD], diff->floors[NEW]);
    return floor > 0 && isfinite(floor)
               ? "; `qosprof report --json --all` keeps the small functions"
               : "";
}

/* The rows that a budget's name selects. */
struct coverage {
    bool is_checked;             /* NEW lists one of them */
    const struct diff_row *lost; /* one that it does not list, or NULL */
};

static void check_row(const struct allowance *budget, const struct diff_row *row, struct diff *diff)
{
    const struct diff_figures *old = &row->sides[OLD];
    const struct diff_figures *new = &row->sides[NEW];
    bool was_omitted = old->presence == PRESENCE_OMITTED;

    if (grew_over(row, budget->growth))
        finding_add_for(
            diff, RULE_BUDGET, LEVEL_FAILURE, row, "%s%s (%s%s), over its budget of %g%%",
            was_omitted ? "under " : "",
            phrase_amounts(diff, was_omitted ? diff->floors[OLD] : old->total, new->total).text,
            was_omitted ? "at least " : "", phrase_growth(row->growth).text, 100 * budget->growth);
    else if (!isnan(budget->growth) && was_omitted)
        finding_add_for(diff, RULE_UNCHECKED, LEVEL_FAILURE, row,
                        "its growth cannot be checked, since the old file omits it%s",
                        omission_advice(diff));
    if (row->least > budget->amount)
        finding_add_for(diff, RULE_BUDGET, LEVEL_FAILURE, row, "%s, over its budget of %s by %s",
                        phrase_amount(diff, new->total).text,
                        phrase_amount(diff, budget->amount).text,
                        phrase_amount(diff, new->total - budget->amount).text);
}

/* A budget goes by either name of a renamed row, and with or without a ~tag. */
static void check_budgets_of(const struct diff_request *request, const struct diff_row *row,
                             struct coverage *coverages, struct diff *diff)
{
    const char *names[] = {row->name, row->old_name ? row->old_name : row->name};
    size_t found[2 * COUNT_OF(names)];

    for (size_t i = 0; i < COUNT_OF(found); i++) {
        const char *name = names[i / 2];
        const char *tag = i % 2 ? strrchr(name, '~') : NULL;
        found[i] = map_get(&request->budget_index, name, tag ? (size_t)(tag - name) : strlen(name));
        bool is_new = found[i] != NO_INDEX;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_new &= found[earlier] != found[i];
        if (is_new && row->sides[NEW].presence != PRESENCE_LISTED) {
            coverages[found[i]].lost = row;
        } else if (is_new) {
            coverages[found[i]].is_checked = true;
            check_row(&request->budgets[found[i]], row, diff);
        }
    }
}

static bool refuse_unknown(const char *name, const struct diff *diff, struct error *error)
{
    struct nearest_name nearest = {.typed = name};

    if (strcmp(diff->kind, "search") == 0 || strcmp(diff->kind, "model") == 0)
        return error_set(error,
                         "found a budget for '%.200s', expected none: a %s holds no totals of "
                         "functions or loops",
                         name, diff->kind);
    for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++)
        for (size_t i = 0; i < diff->tables[table].count && table != DIFF_CONTEXTS; i++)
            nearest_name_offer(&nearest, diff->tables[table].rows[i].name);
    if (nearest.name)
        return error_set(
            error, "found a budget for '%.200s', which neither file has; did you mean '%.200s'?",
            name, nearest.name);
    return error_set(error, "found a budget for '%.200s', which neither file has%s", name,
                     omission_advice(diff));
}

static bool check_units(const struct allowance *budget, const struct diff *diff,
                        struct error *error)
{
    bool is_time = clock_is_time(diff->unit);

    return isnan(budget->amount) || budget->is_time == is_time ||
           error_set(error,
                     "found %s as the budget for '%.200s', expected %s on the clock '%.100s'",
                     is_time ? "a count" : "a time", budget->name,
                     is_time ? "a time such as 33ms" : "a count such as 2.5M", diff->clock);
}

/* What NEW lacks may have been renamed or inlined, and cost more than ever under another name. */
static bool check_coverage(const struct allowance *budget, const struct coverage *coverage,
                           struct diff *diff, struct error *error)
{
    const struct diff_row *lost = coverage->lost;

    if (!coverage->is_checked && !lost)
        return refuse_unknown(budget->name, diff, error);
    if (!coverage->is_checked)
        finding_add_for(diff, RULE_UNCHECKED, LEVEL_FAILURE, lost,
                        "its budget cannot be checked, since the new file lacks it: it may have "
                        "been renamed or inlined%s",
                        lost->sides[NEW].presence == PRESENCE_OMITTED ? omission_advice(diff) : "");
    return check_units(budget, diff, error);
}

static bool check_budgets(const struct diff_request *request, struct diff *diff,
                          struct error *error)
{
    struct coverage *coverages = xcalloc(request->budget_count, sizeof *coverages);
    bool ok = true;

    for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++)
        for (size_t i = 0; i < diff->tables[table].count && table != DIFF_CONTEXTS; i++)
            check_budgets_of(request, &diff->tables[table].rows[i], coverages, diff);
    for (size_t i = 0; i < request->budget_count && ok; i++)
        ok = check_coverage(&request->budgets[i], &coverages[i], diff, error);
    free(coverages);
    return ok;
}

bool checks_make(const struct diff_request *request, struct diff *diff, struct error *error)
{
    diff->is_checked = !isnan(request->fail_over) || request->budget_count > 0 || request->fail_on;
    check_whole(request, diff);
    if (diff->is_checked)
        check_completeness(diff);
    if (!check_budgets(request, diff, error))
        return false;
    for (size_t i = 0; i < diff->finding_count; i++) {
        struct diff_finding *finding = &diff->findings[i];
        if (finding->level == LEVEL_WORSE && (request->fail_on >> (finding->rule - diff_rules) & 1))
            finding->level = LEVEL_FAILURE;
        diff->failed |= finding->level == LEVEL_FAILURE;
    }
    findings_sort(diff);
    return true;
}
