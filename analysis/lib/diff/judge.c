/* How each row changed. That a report lacks a row does not show that it did not run. */
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/diff/comparison.h"

void link_measures(const struct link *link, bool of_self, struct noisy_amount measures[SIDE_COUNT])
{
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        const struct account *account = link->accounts[side];
        measures[side] = !account  ? (struct noisy_amount){0}
                         : of_self ? account->self
                                   : account->total;
    }
}

/* Where the listed work adds up, no call that costs anything can be hiding. */
static void settle_contexts(const struct comparison *comparison, enum diff_side side)
{
    struct diff_table *table = &comparison->diff->tables[DIFF_CONTEXTS];
    const struct ledger *ledger = comparison->ledgers[side];
    double *below = xcalloc(table->count, sizeof *below);
    double roots = 0;

    for (const struct diff_row *row = table->rows; row < table->rows + table->count; row++)
        *(row->parent == NO_INDEX ? &roots : &below[row->parent]) += row->sides[side].total;
    for (struct diff_row *row = table->rows; row < table->rows + table->count; row++) {
        if (row->sides[side].presence == PRESENCE_LISTED)
            continue;
        const struct diff_figures *above =
            row->parent == NO_INDEX ? NULL : &table->rows[row->parent].sides[side];
        bool adds_up = above ? above->presence == PRESENCE_LISTED &&
                                   above->total == above->self + below[row->parent]
                             : roots == ledger->conditions.total;
        if (ledger->floor == 0 || (above && above->presence == PRESENCE_ABSENT) ||
            (adds_up && row->sides[!side].total > 0))
            row->sides[side].presence = PRESENCE_ABSENT;
    }
    free(below);
}

static void settle_named(const struct comparison *comparison, enum diff_table_kind kind,
                         enum diff_side side)
{
    const struct diff_table *functions = &comparison->diff->tables[DIFF_FUNCTIONS];
    struct diff_table *table = &comparison->diff->tables[kind];
    const struct ledger *ledger = comparison->ledgers[side];
    double listed = 0;

    for (size_t i = 0; i < functions->count; i++)
        listed += functions->rows[i].sides[side].self;
    for (struct diff_row *row = table->rows; row < table->rows + table->count; row++) {
        bool is_absent = ledger->floor == 0 || kind == DIFF_REGIONS;
        if (kind == DIFF_FUNCTIONS)
            is_absent |= listed == ledger->conditions.total && row->sides[!side].self > 0;
        else if (row->function != NO_INDEX)
            is_absent |= functions->rows[row->function].sides[side].presence == PRESENCE_ABSENT;
        if (is_absent && row->sides[side].presence != PRESENCE_LISTED)
            row->sides[side].presence = PRESENCE_ABSENT;
    }
}

/* A report rounds means and deviations to 15 digits. */
static bool other_figures_differ(const struct diff_row *row, bool with_spread)
{
    const struct diff_figures *old = &row->sides[OLD];
    const struct diff_figures *new = &row->sides[NEW];

    return old->count != new->count || old->iterations != new->iterations ||
           old->self != new->self ||
           (with_spread && fabs(old->stddev - new->stddev) > 1e-9 * old->stddev);
}

void judge_total(struct diff_row *row, const struct noise *noise,
                 const struct noisy_amount totals[SIDE_COUNT])
{
    int order = noise_compare(noise, totals, 1);

    row->growth = noise_growth(noise, totals);
    row->least = noise_least(noise, &totals[NEW]);
    if (order != 0)
        row->change = order > 0 ? CHANGE_GREW : CHANGE_SHRANK;
    else
        row->change = totals[OLD].value == totals[NEW].value ? CHANGE_NONE : CHANGE_UNSURE;
}

/* It is known to have changed only if it is too large for the other side to have omitted. */
static void judge_omitted(const struct comparison *comparison, struct diff_row *row,
                          struct noisy_amount totals[SIDE_COUNT], enum diff_side side)
{
    double floor = comparison->ledgers[side]->floor;
    double runs = (double)comparison->noise.sides[side].runs;

    totals[side] = (struct noisy_amount){floor, 0, runs * floor, runs * floor * floor};
    judge_total(row, &comparison->noise, totals);
    if (row->change != (side == OLD ? CHANGE_GREW : CHANGE_SHRANK) ||
        row->sides[!side].presence != PRESENCE_LISTED) {
        row->change = CHANGE_UNSURE;
        row->growth = NAN;
    }
    if (side == NEW)
        row->least = 0;
    row->self_changed = row->change != CHANGE_UNSURE && row->sides[!side].self > floor;
}

static void judge_row(const struct comparison *comparison, enum diff_table_kind kind, size_t index)
{
    const struct link *link = &comparison->links[kind][index];
    struct diff_row *row = &comparison->diff->tables[kind].rows[index];
    struct noisy_amount measures[SIDE_COUNT];

    link_measures(link, false, measures);
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        if (row->sides[side].presence == PRESENCE_OMITTED) {
            judge_omitted(comparison, row, measures, side);
            return;
        }
    }
    judge_total(row, &comparison->noise, measures);
    if (row->sides[OLD].presence != row->sides[NEW].presence &&
        (row->change != CHANGE_UNSURE || noise_is_none(&comparison->noise)))
        row->change = row->sides[OLD].presence == PRESENCE_ABSENT ? CHANGE_ADDED : CHANGE_REMOVED;
    else if (row->change == CHANGE_NONE && other_figures_differ(row, kind != DIFF_FUNCTIONS))
        row->change = noise_is_none(&comparison->noise) ? CHANGE_COUNTS : CHANGE_UNSURE;
    link_measures(link, true, measures);
    row->self_changed = noise_compare(&comparison->noise, measures, 1) != 0;
}

/* The total and the self of each row that could change by enough to count. */
static size_t count_tests(const struct comparison *comparison)
{
    double least = noise_least_change(&comparison->noise);
    size_t tests = 0;

    for (enum diff_table_kind kind = 0; kind <= DIFF_REGIONS; kind++) {
        const struct diff_table *table = &comparison->diff->tables[kind];
        for (const struct diff_row *row = table->rows; row < table->rows + table->count; row++) {
            tests += fmax(row->sides[OLD].total, row->sides[NEW].total) > least;
            tests += fmax(row->sides[OLD].self, row->sides[NEW].self) > least;
        }
    }
    return tests;
}

void judge_rows(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    struct noisy_amount totals[SIDE_COUNT];

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        settle_named(comparison, DIFF_FUNCTIONS, side);
        settle_named(comparison, DIFF_LOOPS, side);
        settle_named(comparison, DIFF_REGIONS, side);
        settle_contexts(comparison, side);
        totals[side] = comparison->ledgers[side]->total;
        diff->whole.sides[side].total = totals[side].value;
    }
    /* The whole has half of the chance of a false alarm, and the rows share the rest. */
    comparison->noise.tests = 2;
    judge_total(&diff->whole, &comparison->noise, totals);
    comparison->noise.tests = 2 * count_tests(comparison);
    for (enum diff_table_kind kind = 0; kind <= DIFF_REGIONS; kind++)
        for (size_t i = 0; i < diff->tables[kind].count; i++)
            judge_row(comparison, kind, i);
}
