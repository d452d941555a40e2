/* Shares out the change in the total among those who caused it.
 *
 * A context's own work changes because it is called more often, or because a call costs more. The
 * second part is its function's doing. The first is passed up the tree for as long as the callers
 * too were called more often, and stops at the call where that began. Calls that only moved to
 * another caller cancel out. The parts add up to the change in all that both sides list. */
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/diff/comparison.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/phrases.h"

struct calls {
    double count;
    double self;
};

struct tally {
    struct calls lone[SIDE_COUNT]; /* in contexts that the other side surely lacks */
    struct calls rest[SIDE_COUNT]; /* in those that a side may have omitted */
    double own;
    size_t loop;   /* the row of its loop whose trip count changed with most effect, or NO_INDEX */
    size_t unsure; /* its largest context that only one side lists, or NO_INDEX */
};

/* All the calls of one function by another. */
struct edge {
    double counts[SIDE_COUNT];
    double effect;
    double largest; /* of the contexts' parts in that */
    size_t context; /* which has it */
};

struct blame {
    struct comparison *comparison;
    struct diff *diff;
    const struct diff_row *functions;
    const struct diff_row *contexts;
    struct tally *tallies; /* parallel to the functions */
    struct edge *edges;
    struct map edge_index;
};

static double between(double value, double a, double b)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), value));
}

static struct calls calls_of(const struct diff_row *row, enum diff_side side)
{
    return (struct calls){row->sides[side].count, row->sides[side].self};
}

static void add_calls(struct calls *sum, struct calls term, double times)
{
    sum->count += times * term.count;
    sum->self += times * term.self;
}

/* The part of the change in self that the number of calls explains. */
static double volume_of(struct calls old, struct calls new)
{
    if (old.count == new.count)
        return 0;
    if (old.count <= 0 || new.count <= 0)
        return new.self - old.self;
    return between(old.self * (new.count - old.count) / old.count, 0, new.self - old.self);
}

static double largest_total(const struct diff_row *row)
{
    return fmax(row->sides[OLD].total, row->sides[NEW].total);
}

static void tally_context(struct blame *blame, size_t index)
{
    const struct diff_row *row = &blame->contexts[index];
    struct tally *tally = &blame->tallies[row->function];

    if (!diff_row_is_known(row) &&
        (tally->unsure == NO_INDEX ||
         largest_total(row) > largest_total(&blame->contexts[tally->unsure])))
        tally->unsure = index;
    for (enum diff_side side = OLD; side < SIDE_COUNT && diff_row_is_known(row); side++) {
        add_calls(&tally->rest[side], calls_of(row, side), -1);
        if (row->sides[!side].presence == PRESENCE_ABSENT)
            add_calls(&tally->lone[side], calls_of(row, side), 1);
    }
}

static void tally_loop(struct blame *blame, size_t index)
{
    const struct diff_row *loops = blame->diff->tables[DIFF_LOOPS].rows;
    const struct diff_figures *old = &loops[index].sides[OLD];
    const struct diff_figures *new = &loops[index].sides[NEW];

    if (loops[index].function == NO_INDEX || !diff_row_changed(&loops[index]) ||
        (old->count > 0 && new->count > 0 &&
         old->iterations / old->count == new->iterations / new->count))
        return;
    size_t *best = &blame->tallies[loops[index].function].loop;
    if (*best == NO_INDEX || fabs(new->total - old->total) > fabs(loops[*best].sides[NEW].total -
                                                                  loops[*best].sides[OLD].total))
        *best = index;
}

/* How many times as often it is called; infinite if it is new. */
static double scale_of(const struct diff_row *row)
{
    double old = row->sides[OLD].count;
    double new = row->sides[NEW].count;

    if (row->sides[OLD].presence == PRESENCE_ABSENT || row->sides[NEW].presence == PRESENCE_ABSENT)
        return row->sides[OLD].presence == PRESENCE_ABSENT ? INFINITY : 0;
    return diff_row_is_known(row) && old > 0 ? new / old : 1;
}

/* The part of the change in a context's calls that it owes to its caller's. */
static double inherited_part(const struct blame *blame, const struct diff_row *row)
{
    double scale = scale_of(row);
    double above = row->parent == NO_INDEX ? 1 : scale_of(&blame->contexts[row->parent]);

    if (isinf(scale) || scale == 1)
        return isinf(above);
    return (between(above, 1, scale) - 1) / (scale - 1);
}

/* Adds the rest of the context's change in self to its function's own. */
static double take_volume(struct blame *blame, const struct diff_row *row)
{
    struct tally *tally = &blame->tallies[row->function];
    double change = row->sides[NEW].self - row->sides[OLD].self;
    double volume = volume_of(calls_of(row, OLD), calls_of(row, NEW));

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++)
        if (row->sides[!side].presence == PRESENCE_ABSENT && tally->lone[side].count > 0)
            volume = change * fmax(0, 1 - tally->lone[!side].count / tally->lone[side].count);
    tally->own += change - volume;
    return volume;
}

static void charge_edge(struct blame *blame, size_t context, double effect)
{
    const struct diff_row *row = &blame->contexts[context];
    size_t key[] = {row->parent == NO_INDEX ? NO_INDEX : blame->contexts[row->parent].function,
                    row->function};
    size_t *slot = map_at(&blame->edge_index, key, sizeof key);

    if (*slot == NO_INDEX)
        *slot = blame->edge_index.count - 1;
    struct edge *edge = &blame->edges[*slot];
    edge->counts[OLD] += row->sides[OLD].count;
    edge->counts[NEW] += row->sides[NEW].count;
    edge->effect += effect;
    if (fabs(effect) >= edge->largest) {
        edge->largest = fabs(effect);
        edge->context = context;
    }
}

static void pass_up(struct blame *blame, size_t count)
{
    double *volumes = xcalloc(count, sizeof *volumes);

    for (size_t i = count; i-- > 0;) {
        const struct diff_row *row = &blame->contexts[i];
        if (!diff_row_is_known(row))
            continue;
        double volume = volumes[i] + take_volume(blame, row);
        double inherited = volume * inherited_part(blame, row);
        if (row->parent != NO_INDEX)
            volumes[row->parent] += inherited;
        charge_edge(blame, i, volume - inherited);
    }
    free(volumes);
}

/* Less than this is left by rounding, or is within the noise. */
static bool matters(const struct blame *blame, double effect)
{
    return fabs(effect) >= fmax(0.5, noise_least_change(&blame->comparison->noise));
}

static enum diff_level level_of(double effect)
{
    return effect > 0 ? LEVEL_WORSE : LEVEL_BETTER;
}

/* The caller frees it. */
static char *describe_loop(const struct blame *blame, size_t index)
{
    if (index == NO_INDEX)
        return xstrdup("");

    const struct diff_row *loop = &blame->diff->tables[DIFF_LOOPS].rows[index];
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++)
        if (loop->sides[side].presence != PRESENCE_LISTED)
            return xformat("; loop " NAME " %s %s iterations", loop->name,
                           side == OLD ? "now runs" : "had run",
                           phrase_count(loop->sides[!side].iterations).text);
    return xformat("; loop " NAME " runs %s iterations", loop->name,
                   phrase_counts(loop->sides[OLD].iterations, loop->sides[NEW].iterations).text);
}

/* The caller's loop is named only if it grew just as the calls did. */
static size_t loop_behind(const struct blame *blame, size_t caller, const struct edge *edge)
{
    size_t index = blame->tallies[caller].loop;
    if (index == NO_INDEX)
        return NO_INDEX;

    const struct diff_row *loop = &blame->diff->tables[DIFF_LOOPS].rows[index];
    double a = loop->sides[NEW].iterations * edge->counts[OLD];
    double b = loop->sides[OLD].iterations * edge->counts[NEW];
    return a > 0 && fabs(a - b) <= 0.01 * a ? index : NO_INDEX;
}

static void report_edge(struct blame *blame, const struct edge *edge)
{
    const struct diff_row *row = &blame->contexts[edge->context];
    const struct diff_row *parent = row->parent == NO_INDEX ? NULL : &blame->contexts[row->parent];

    if (!matters(blame, edge->effect) ||
        (!blame->diff->is_exact && !diff_row_changed(&blame->functions[row->function])))
        return;
    char *loop =
        describe_loop(blame, parent ? loop_behind(blame, parent->function, edge) : NO_INDEX);
    char *where = parent ? xformat("under " NAME, parent->name) : xstrdup("as a root");
    struct diff_finding *finding = finding_add_for(
        blame->diff, RULE_CALLS, level_of(edge->effect), row, "%s calls %s%s%s",
        phrase_counts(edge->counts[OLD], edge->counts[NEW]).text, where,
        edge->counts[OLD] == edge->counts[NEW] ? ", but in other contexts" : "", loop);
    finding->effect = edge->effect;
    finding_values(finding, edge->counts[OLD], edge->counts[NEW]);
    free(where);
    free(loop);
}

static void report_omitted(struct blame *blame, const struct diff_row *row)
{
    enum diff_side side = row->sides[OLD].presence == PRESENCE_OMITTED ? OLD : NEW;
    const struct diff *diff = blame->diff;
    double effect = row->sides[NEW].self - row->sides[OLD].self;

    if (row->self_changed)
        finding_add_for(blame->diff, RULE_OWN_WORK, level_of(effect), row,
                        side == OLD ? "its own %s is now %s; before, it did not run or had under %s"
                                    : "its own %s was %s; now it does not run or has under %s",
                        clock_noun(diff->unit), phrase_amount(diff, fabs(effect)).text,
                        phrase_amount(diff, diff->floors[side]).text)
            ->effect = effect;
}

/* Calls whose number changed in contexts that a side does not list. */
static void report_rest(struct blame *blame, size_t function, double effect)
{
    const struct diff_row *row = &blame->functions[function];
    size_t context = blame->tallies[function].unsure;
    size_t parent = context == NO_INDEX ? NO_INDEX : blame->contexts[context].parent;

    if (!matters(blame, effect) || !row->self_changed)
        return;
    char *where = parent == NO_INDEX || !diff_row_changed(&blame->contexts[context])
                      ? xstrdup("in contexts too small to list")
                      : xformat("above all under " NAME, blame->contexts[parent].name);
    struct diff_finding *finding =
        finding_add_for(blame->diff, RULE_CALLS, level_of(effect), row, "%s calls, changed %s",
                        phrase_counts(row->sides[OLD].count, row->sides[NEW].count).text, where);
    finding->effect = effect;
    finding_values(finding, row->sides[OLD].count, row->sides[NEW].count);
    free(where);
}

static void report_own(struct blame *blame, size_t function, double own)
{
    const struct diff_row *row = &blame->functions[function];
    const struct diff_figures *new = &row->sides[NEW];
    double expected = fmax(0, new->self - own);
    double calls = fmax(1, new->count);
    struct noisy_amount selves[SIDE_COUNT];

    link_measures(&blame->comparison->links[DIFF_FUNCTIONS][function], true, selves);
    double factor = selves[OLD].value > 0 ? expected / selves[OLD].value : 1;
    if (!matters(blame, own) ||
        (!blame->diff->is_exact && noise_compare(&blame->comparison->noise, selves, factor) == 0))
        return;

    char *loop = describe_loop(blame, blame->tallies[function].loop);
    struct diff_finding *finding =
        finding_add_for(blame->diff, RULE_OWN_WORK, level_of(own), row, "own %s %s a call (%s)%s",
                        clock_noun(blame->diff->unit),
                        phrase_amounts(blame->diff, expected / calls, new->self / calls).text,
                        phrase_growth(expected > 0 ? own / expected : INFINITY).text, loop);
    finding->effect = own;
    finding_values(finding, expected / calls, new->self / calls);
    free(loop);
}

static void report_function(struct blame *blame, size_t function)
{
    const struct diff_row *row = &blame->functions[function];
    const struct tally *tally = &blame->tallies[function];

    if (!diff_row_is_known(row)) {
        /* Its contexts that are surely new, or gone, have been charged to their callers. */
        if (tally->rest[OLD].self + tally->rest[NEW].self >=
            0.5 * (row->sides[OLD].self + row->sides[NEW].self))
            report_omitted(blame, row);
        return;
    }
    double volume = volume_of(tally->rest[OLD], tally->rest[NEW]);
    report_rest(blame, function, volume);
    report_own(blame, function,
               tally->own + tally->rest[NEW].self - tally->rest[OLD].self - volume);
}

void find_causes(struct comparison *comparison)
{
    const struct diff_table *tables = comparison->diff->tables;
    struct blame blame = {
        .comparison = comparison,
        .diff = comparison->diff,
        .functions = tables[DIFF_FUNCTIONS].rows,
        .contexts = tables[DIFF_CONTEXTS].rows,
        .tallies = xcalloc(tables[DIFF_FUNCTIONS].count, sizeof(struct tally)),
        .edges = xcalloc(tables[DIFF_CONTEXTS].count, sizeof(struct edge)),
    };

    for (size_t i = 0; i < tables[DIFF_FUNCTIONS].count; i++)
        blame.tallies[i] = (struct tally){
            .rest = {calls_of(&blame.functions[i], OLD), calls_of(&blame.functions[i], NEW)},
            .loop = NO_INDEX,
            .unsure = NO_INDEX};
    for (size_t i = 0; i < tables[DIFF_CONTEXTS].count; i++)
        tally_context(&blame, i);
    for (size_t i = 0; i < tables[DIFF_LOOPS].count; i++)
        tally_loop(&blame, i);
    pass_up(&blame, tables[DIFF_CONTEXTS].count);
    for (size_t i = 0; i < blame.edge_index.count; i++)
        report_edge(&blame, &blame.edges[i]);
    for (size_t i = 0; i < tables[DIFF_FUNCTIONS].count; i++)
        report_function(&blame, i);
    free(blame.tallies);
    free(blame.edges);
    map_free(&blame.edge_index);
}
