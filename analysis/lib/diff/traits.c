/* What changed apart from the amount of work. */
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/diff/comparison.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/signatures/signatures.h"
#include "analysis/lib/statistics/deviation.h"
#include "runtime/common/strategy.h"

/* Where there is noise, one stalled call can make any deviation. So many calls are needed, and the
 * 95th percentile over the median must agree. */
static const double fewest_timed_calls = 100;
static const double steady_tail = 1.25;
static const double erratic_tail = 4;
static const double shortest_timed_call_ns = 1000;
static const double longest_unpreempted_call_ns = 50000;

static double cov_of(const struct account *account)
{
    return variation(account->figures.mean, account->figures.stddev);
}

static enum behaviour behaviour_in(const struct comparison *comparison, const struct link *link,
                                   enum diff_side side)
{
    const struct account *account = link->accounts[side];
    const struct noise *noise = &comparison->noise;

    if (!account || account->figures.count < 2 || isnan(account->figures.stddev))
        return BEHAVIOUR_MIDDLE;
    enum behaviour behaviour = behaviour_of(cov_of(account), &signature_defaults.thresholds);
    if (noise->clock == CLOCK_KIND_WORK)
        return behaviour;
    if (account->figures.count < fewest_timed_calls ||
        account->figures.mean < shortest_timed_call_ns ||
        account->figures.total < noise_least_change(noise))
        return BEHAVIOUR_MIDDLE;
    if (account->tail <= steady_tail)
        return BEHAVIOUR_LOW;

    bool may_be_preempted = noise->sides[side].waited > 0.1 * account->figures.total &&
                            account->figures.mean > longest_unpreempted_call_ns;
    return account->tail >= erratic_tail && !may_be_preempted ? behaviour : BEHAVIOUR_MIDDLE;
}

/* What it turned into, or BEHAVIOUR_MIDDLE if it did not go from one class to the other. */
static enum behaviour turn_of(const struct comparison *comparison, const struct link *link)
{
    enum behaviour old = behaviour_in(comparison, link, OLD);
    enum behaviour new = behaviour_in(comparison, link, NEW);

    return old != BEHAVIOUR_MIDDLE && old != new ? new : BEHAVIOUR_MIDDLE;
}

static void report_turn(struct diff *diff, const struct diff_row *subject, const struct link *link,
                        enum behaviour turn, const char *caller)
{
    double old = cov_of(link->accounts[OLD]);
    double new = cov_of(link->accounts[NEW]);
    char *where = caller ? xformat(" under " NAME, caller) : xstrdup("");
    struct diff_finding *finding = finding_add_for(
        diff, RULE_ERRATIC, turn == BEHAVIOUR_HIGH ? LEVEL_WORSE : LEVEL_BETTER, subject,
        "%s%s: the deviation of a call went from %.0f%% to %.0f%% of the mean",
        turn == BEHAVIOUR_HIGH ? "steady calls turned erratic" : "erratic calls turned steady",
        where, 100 * old, 100 * new);

    finding_values(finding, old, new);
    free(where);
}

/* A caller that turned with one of its callees is not named. Each function is named once for each
 * way, by its costliest context. */
static void find_turns(struct comparison *comparison, enum behaviour turn)
{
    const struct diff_table *functions = &comparison->diff->tables[DIFF_FUNCTIONS];
    const struct diff_table *contexts = &comparison->diff->tables[DIFF_CONTEXTS];
    const struct link *links = comparison->links[DIFF_CONTEXTS];
    const struct diff_row **chosen = xcalloc(functions->count, sizeof(const struct diff_row *));
    double *below = xcalloc(contexts->count, sizeof *below);

    for (size_t i = contexts->count; i-- > 0;) {
        const struct diff_row *row = &contexts->rows[i];
        const struct diff_row **best = &chosen[row->function];
        if (turn_of(comparison, &links[i]) != turn)
            continue;
        /* A small callee that turned does not explain a large caller. */
        bool is_explained = below[i] >= 0.1 * row->sides[turn == BEHAVIOUR_HIGH ? NEW : OLD].total;
        if (row->parent != NO_INDEX)
            below[row->parent] += row->sides[turn == BEHAVIOUR_HIGH ? NEW : OLD].total;
        if (!is_explained && (!*best || row->sides[NEW].total > (*best)->sides[NEW].total))
            *best = row;
    }
    for (size_t i = 0; i < functions->count; i++) {
        const struct diff_row *row = chosen[i];
        if (row)
            report_turn(comparison->diff, &functions->rows[i], &links[row - contexts->rows], turn,
                        row->parent == NO_INDEX ? NULL : contexts->rows[row->parent].name);
    }
    free(below);
    free(chosen);
}

static void report_strategies(struct diff *diff, const struct diff_row *row, unsigned strategies,
                              enum diff_level level, const char *reason)
{
    struct text names = {0};

    for (enum qosprof_strategy strategy = 0; strategy < QOSPROF_STRATEGY_COUNT; strategy++)
        if (strategies & (1U << strategy))
            text_add_item(&names, strategy_name(strategy));
    if (reason)
        text_format(&names, ": %s (" NAME ")", reason_sentence(reason), reason);
    if (strategies)
        finding_add_for(diff, RULE_PERFORATABLE, level, row, "%s be perforated by %s",
                        level == LEVEL_WORSE ? "can no longer" : "can now", names.data);
    free(names.data);
}

static void compare_strategies(struct diff *diff, const struct diff_row *row,
                               const struct link *link)
{
    const struct account *old = link->accounts[OLD];
    const struct account *new = link->accounts[NEW];

    if (!old || !new || !old->has_strategies || !new->has_strategies)
        return;
    report_strategies(diff, row, old->strategies & ~new->strategies, LEVEL_WORSE, new->reason);
    report_strategies(diff, row, new->strategies & ~old->strategies, LEVEL_BETTER, NULL);
}

void find_traits(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;

    find_turns(comparison, BEHAVIOUR_HIGH);
    find_turns(comparison, BEHAVIOUR_LOW);
    for (enum diff_table_kind kind = 0; kind <= DIFF_REGIONS; kind++) {
        for (size_t i = 0; i < diff->tables[kind].count && kind != DIFF_CONTEXTS; i++) {
            const struct diff_row *row = &diff->tables[kind].rows[i];
            const struct link *link = &comparison->links[kind][i];
            bool follows_function = row->function != NO_INDEX &&
                                    diff->tables[DIFF_FUNCTIONS].rows[row->function].old_name;
            if (kind == DIFF_LOOPS)
                compare_strategies(diff, row, link);
            if (kind == DIFF_REGIONS && turn_of(comparison, link) != BEHAVIOUR_MIDDLE)
                report_turn(diff, row, link, turn_of(comparison, link), NULL);
            if (row->old_name && !follows_function)
                finding_add_for(diff, RULE_RENAMED, LEVEL_NOTE, row, "renamed from " NAME,
                                row->old_name);
        }
    }
}
