/* Compares two sets of signatures. A set holds only what is large, and clearly steady or erratic,
 * so a signature that one of them lacks is never taken to be gone. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/comparison.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/kinds.h"
#include "analysis/lib/diff/pairing.h"
#include "analysis/lib/diff/phrases.h"
#include "analysis/lib/signatures/signatures.h"

enum {
    BY_NAME = 1 << 0, /* which holds offsets in lines, so a comment can change it */
    BY_CHAIN = 1 << 1,
    BY_COUNT = 1 << 2,
    BY_WORK = 1 << 3,
    BY_STEM = 1 << 4,
};

struct sets {
    const struct signature_set *sides[SIDE_COUNT];
    unsigned evidence;
    struct noise noise;
    struct diff *diff;
};

bool read_signatures_side(const json_t *document, void *side, struct error *error)
{
    return signatures_read(document, side, error);
}

static const char *clock_of(const void *side)
{
    return ((const struct signature_set *)side)->clock;
}

static void release(void *side)
{
    signatures_free(side);
}

/* Extends the key of a chain's last `length` functions by the one before. */
static uint64_t add_caller(uint64_t key, const struct signature_set *set,
                           const struct signature *signature, size_t length)
{
    const struct chain_link *link = &signature->links[signature->length - 1 - length];
    return key_add_text(key, set->functions[link->function].name);
}

static uint64_t chain_key(const struct signature_set *set, const struct signature *signature)
{
    uint64_t key = 1;

    for (size_t length = 0; length < signature->length; length++)
        key = add_caller(key, set, signature, length);
    return key;
}

static uint64_t key_of(const void *data, enum diff_side side, size_t index)
{
    const struct sets *sets = data;
    const struct signature *signature = &sets->sides[side]->signatures[index];
    uint64_t key = sets->evidence & BY_CHAIN ? chain_key(sets->sides[side], signature) : 1;

    if (sets->evidence & BY_NAME)
        key = key_add_text(key, signature->name);
    if (sets->evidence & BY_STEM)
        key = key_add_stem(key, signature->name);
    if (sets->evidence & BY_COUNT)
        key = key_add(key, signature->costs.count);
    return sets->evidence & BY_WORK ? key_add(key, signature->costs.total) : key;
}

static struct diff_figures figures_of(const struct signature *signature)
{
    return (struct diff_figures){.presence = PRESENCE_LISTED,
                                 .count = (double)signature->costs.count,
                                 .total = (double)signature->costs.total,
                                 .mean = signature->costs.mean,
                                 .stddev = signature->costs.stddev};
}

/* The other side is left omitted. */
static struct diff_row *add_row(const struct sets *sets, enum diff_side side,
                                const struct signature *signature)
{
    struct diff_table *table = &sets->diff->tables[DIFF_SIGNATURES];
    struct diff_row *row = APPEND(table->rows, table->count);

    *row = (struct diff_row){
        .name = xstrdup(signature->name),
        .file = xstrdup(signature_last_function(sets->sides[side], signature)->file),
        .parent = NO_INDEX,
        .function = NO_INDEX,
        .change = CHANGE_UNSURE,
        .growth = NAN,
    };
    row->sides[side] = figures_of(signature);
    row->sides[!side] =
        (struct diff_figures){.presence = PRESENCE_OMITTED, .mean = NAN, .stddev = NAN};
    return row;
}

static struct noisy_amount measure_of(const struct sets *sets, const struct diff_row *row,
                                      enum diff_side side)
{
    const struct diff_figures *figures = &row->sides[side];
    double jitter = figures->count > 0 ? figures->stddev * sqrt(figures->count) : 0;

    return measure_of_run(figures->total, jitter, &sets->noise.sides[side]);
}

/* On a timed clock one stalled call makes a signature erratic, so the percentiles must agree. */
static bool has_long_tail(const struct signature *signature)
{
    return signature->costs.count >= 100 &&
           signature->costs.percentiles[1] >= 4 * signature->costs.percentiles[0];
}

static void report_turn(const struct sets *sets, const struct diff_row *row,
                        const struct signature *old, const struct signature *new)
{
    bool is_worse = new->kind == BEHAVIOUR_HIGH;

    if (old->kind == new->kind || old->costs.count < 2 || new->costs.count < 2 ||
        (sets->noise.clock != CLOCK_KIND_WORK && !has_long_tail(is_worse ? new : old)))
        return;

    char *former =
        strcmp(old->name, new->name) == 0 ? xstrdup("") : xformat(" (of " NAME ")", old->name);
    double covs[] = {call_costs_cov(&old->costs), call_costs_cov(&new->costs)};
    struct diff_finding *finding =
        finding_add_for(sets->diff, RULE_ERRATIC, is_worse ? LEVEL_WORSE : LEVEL_BETTER, row,
                        "%s calls%s turned %s: the deviation of a call went from %.0f%% to %.0f%% "
                        "of the mean",
                        is_worse ? "steady" : "erratic", former, is_worse ? "erratic" : "steady",
                        100 * covs[OLD], 100 * covs[NEW]);
    finding_values(finding, covs[OLD], covs[NEW]);
    free(former);
}

static void compare_pair(const struct sets *sets, const struct signature *old,
                         const struct signature *new)
{
    struct diff_row *row = add_row(sets, NEW, new);

    row->sides[OLD] = figures_of(old);
    struct noisy_amount totals[] = {measure_of(sets, row, OLD), measure_of(sets, row, NEW)};
    judge_total(row, &sets->noise, totals);
    if (row->change == CHANGE_NONE && old->costs.count != new->costs.count)
        row->change = CHANGE_COUNTS;
    if (chain_key(sets->sides[OLD], old) != chain_key(sets->sides[NEW], new)) {
        row->old_name = xstrdup(old->name);
        finding_add_for(sets->diff, RULE_RENAMED, LEVEL_NOTE, row, "was " NAME, old->name);
    }
    report_turn(sets, row, old, new);
}

/* The signature of `shorter` whose chain is the longest end of this one's, or NULL. */
static const struct signature *find_end(const struct signature_set *set,
                                        const struct signature *signature,
                                        const struct signature_set *shorter,
                                        const struct map *chains)
{
    const struct signature *found = NULL;
    uint64_t key = 1;

    for (size_t length = 0; length < signature->length; length++) {
        key = add_caller(key, set, signature, length);
        size_t index = map_get(chains, &key, sizeof key);
        found = index == NO_INDEX ? found : &shorter->signatures[index];
    }
    return found;
}

/* When a function's calls stop being alike, its signature gives way to longer ones. When they
 * become alike, the reverse. */
static void add_unpaired(const struct sets *sets, const struct pairing *pairing,
                         enum diff_side side)
{
    const struct signature_set *set = sets->sides[side];
    const struct signature_set *other = sets->sides[!side];
    struct map chains = {0};

    for (size_t i = 0; i < other->signature_count; i++) {
        uint64_t key = chain_key(other, &other->signatures[i]);
        if (pairing->partners[!side][i] == NO_INDEX)
            *map_at(&chains, &key, sizeof key) = i;
    }
    for (size_t i = 0; i < set->signature_count; i++) {
        const struct signature *signature = &set->signatures[i];
        if (pairing->partners[side][i] != NO_INDEX)
            continue;
        const struct signature *end = find_end(set, signature, other, &chains);
        struct diff_row *row = add_row(sets, side, signature);
        struct noisy_amount total = measure_of(sets, row, NEW);
        row->least = noise_least(&sets->noise, &total);
        if (end && (side == NEW || end->length < signature->length))
            report_turn(sets, row, side == OLD ? signature : end, side == OLD ? end : signature);
        else if (!end)
            finding_add_for(sets->diff, RULE_COST, LEVEL_NOTE, row,
                            "only the %s file has this %s signature", side == OLD ? "old" : "new",
                            signature->kind == BEHAVIOUR_HIGH ? "erratic" : "steady");
    }
    map_free(&chains);
}

static int compare_growths(const void *left, const void *right, void *data)
{
    const struct diff_row *a = (struct diff_row *)data + *(const size_t *)left;
    const struct diff_row *b = (struct diff_row *)data + *(const size_t *)right;
    int order = COMPARE(fabs(log1p(b->growth)), fabs(log1p(a->growth)));

    return order ? order : COMPARE(a->sides[NEW].total, b->sides[NEW].total);
}

/* A signature has no self. But each caller dilutes a change, so the cause has the largest ratio. */
static void report_costs(struct diff *diff, size_t paired)
{
    const struct diff_row *rows = diff->tables[DIFF_SIGNATURES].rows;
    size_t *order = sorted_indexes(paired, compare_growths, rows);

    for (size_t i = 0; i < paired; i++) {
        const struct diff_row *row = &rows[order[i]];
        const struct diff_figures *old = &row->sides[OLD];
        const struct diff_figures *new = &row->sides[NEW];
        if (row->change == CHANGE_GREW || row->change == CHANGE_SHRANK)
            finding_add_for(diff, RULE_COST,
                            row->change == CHANGE_GREW ? LEVEL_WORSE : LEVEL_BETTER, row,
                            "%s in all: %s a call, %s calls", phrase_growth(row->growth).text,
                            phrase_amounts(diff, old->mean, new->mean).text,
                            phrase_counts(old->count, new->count).text);
    }
    free(order);
}

static void warn_of_settings(const struct sets *sets)
{
    json_t *old = signature_settings_json(&sets->sides[OLD]->settings);
    json_t *new = signature_settings_json(&sets->sides[NEW]->settings);

    if (!json_equal(old, new))
        diff_warn(sets->diff, "The signatures were found with different settings.");
    json_decref(old);
    json_decref(new);
}

static struct conditions conditions_of(const struct signature_set *set)
{
    const struct signature_run *run = &set->run;

    return conditions_of_run(clock_kind_of(set->clock), (double)set->total,
                             (double)run->probe_allowance, run->cpu_ns ? (double)run->cpu_ns : NAN,
                             run->has_queued_ns ? (double)run->queued_ns : NAN);
}

static void compare(const void *old, const void *new, const struct diff_request *request,
                    struct diff *diff)
{
    static const unsigned passes[] = {
        BY_NAME | BY_COUNT | BY_WORK,
        BY_CHAIN | BY_COUNT | BY_WORK,
        BY_STEM | BY_COUNT | BY_WORK,
        BY_NAME | BY_COUNT,
        BY_CHAIN | BY_COUNT,
        BY_NAME,
        BY_CHAIN,
        BY_COUNT | BY_WORK,
    };
    struct sets sets = {{old, new}, 0, {.clock = diff->unit, .drift = request->drift}, diff};
    struct pairing pairing =
        pairing_new(sets.sides[OLD]->signature_count, sets.sides[NEW]->signature_count);
    struct noisy_amount totals[SIDE_COUNT];

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        double total = diff->whole.sides[side].total = (double)sets.sides[side]->total;
        sets.noise.sides[side] = conditions_of(sets.sides[side]);
        totals[side] = measure_of_run(total, 0, &sets.noise.sides[side]);
        diff->floors[side] = INFINITY;
    }
    diff->is_exact = noise_is_none(&sets.noise);
    diff->ends_early = sets.sides[NEW]->run.ended && !sets.sides[OLD]->run.ended;
    judge_total(&diff->whole, &sets.noise, totals);
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        sets.evidence = passes[i];
        pairing_pass(&pairing, key_of, &sets);
    }
    for (size_t i = 0; i < pairing.counts[NEW]; i++)
        if (pairing.partners[NEW][i] != NO_INDEX)
            compare_pair(&sets, &sets.sides[OLD]->signatures[pairing.partners[NEW][i]],
                         &sets.sides[NEW]->signatures[i]);
    report_costs(diff, diff->tables[DIFF_SIGNATURES].count);
    add_unpaired(&sets, &pairing, NEW);
    add_unpaired(&sets, &pairing, OLD);
    diff_warn_of_builds(diff, &sets.sides[OLD]->provenance, &sets.sides[NEW]->provenance);
    warn_of_settings(&sets);
    pairing_free(&pairing);
}

const struct diff_family signatures_family = {
    .name = "signatures",
    .size = sizeof(struct signature_set),
    .rules = 1U << RULE_COST | 1U << RULE_ERRATIC,
    .clock = clock_of,
    .compare = compare,
    .release = release,
};
