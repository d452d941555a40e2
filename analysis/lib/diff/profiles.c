/* Compares profiles and reports, in any mixture. */
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/comparison.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/kinds.h"

static const char *const side_names[SIDE_COUNT] = {"old", "new"};

bool read_profile_side(const json_t *document, void *side, struct error *error)
{
    return ledger_from_profile(document, side, error);
}

bool read_report_side(const json_t *document, void *side, struct error *error)
{
    return ledger_from_report(document, side, error);
}

static const char *clock_of(const void *side)
{
    return ((const struct ledger *)side)->clock;
}

static void pool(void *side, const void *run)
{
    ledger_pool(side, run);
}

static void release(void *side)
{
    ledger_free(side);
}

static const char *or_else(const char *text, const char *otherwise)
{
    return text && *text ? text : otherwise;
}

static void warn_of_runs(const struct ledger *old, const struct ledger *new, struct diff *diff)
{
    const struct ledger *ledgers[] = {old, new};

    diff_warn_of_builds(diff, &old->provenance, &new->provenance);
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        if (ledgers[side]->is_cut_short || ledgers[side]->is_folded)
            diff_warn(diff, "The %s run was cut short or filled its tree, so it lacks some calls.",
                      side_names[side]);
        if (ledgers[side]->mixes_perforation)
            diff_warn(diff, "The %s runs differ in their perforation, which passes for noise.",
                      side_names[side]);
        if (ledgers[side]->mixes_threads)
            diff_warn(diff, "The %s runs are of different threads, which passes for noise.",
                      side_names[side]);
    }
    if (ledgers_differ_in_perforation(old, new))
        diff_warn(diff, "The perforation differs: it was " NAME ", and is " NAME ".",
                  or_else(old->perforate, "none"), or_else(new->perforate, "none"));
    if (ledgers_differ_in_thread(old, new))
        diff_warn(diff, "The threads differ: they were " NAME ", and are " NAME ".",
                  or_else(old->thread, "all"), or_else(new->thread, "all"));
}

static void warn_of_noise(const struct noise *noise, struct diff *diff)
{
    if (noise->clock != CLOCK_KIND_WORK && !noise_is_measured(noise))
        diff_warn(diff,
                  "With fewer than %d runs a side, only a change of over %g%% can count. Folders "
                  "of repeated runs show smaller ones, and the work clock shows all.",
                  NOISE_FEWEST_RUNS, 100 * noise_drift(noise));
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        const struct conditions *runs = &noise->sides[side];
        if (runs->waited > 0.1 * runs->total)
            diff_warn(diff, "The %s side %s %.0f%% of its time, which does not count as a change.",
                      side_names[side],
                      runs->wait_is_known ? "waited for a processor for"
                                          : "was off the processor for",
                      100 * runs->waited / runs->total);
    }
}

static void compare(const void *old, const void *new, const struct diff_request *request,
                    struct diff *diff)
{
    struct comparison comparison = {.ledgers = {old, new},
                                    .noise = {.clock = diff->unit, .drift = request->drift},
                                    .diff = diff};

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        comparison.noise.sides[side] = comparison.ledgers[side]->conditions;
        diff->runs[side] = comparison.ledgers[side]->conditions.runs;
        diff->floors[side] = comparison.ledgers[side]->floor;
    }
    diff->is_exact = noise_is_none(&comparison.noise);
    diff->ends_early =
        comparison.ledgers[NEW]->is_cut_short && !comparison.ledgers[OLD]->is_cut_short;
    match_ledgers(&comparison);
    judge_rows(&comparison);
    find_causes(&comparison);
    find_traits(&comparison);
    warn_of_runs(old, new, diff);
    warn_of_noise(&comparison.noise, diff);
    for (enum diff_table_kind table = 0; table <= DIFF_REGIONS; table++) {
        free(comparison.links[table]);
        free(comparison.rows[table][OLD]);
        free(comparison.rows[table][NEW]);
    }
}

const struct diff_family profile_family = {
    .name = "profile",
    .size = sizeof(struct ledger),
    .rules = 1U << RULE_OWN_WORK | 1U << RULE_CALLS | 1U << RULE_ERRATIC | 1U << RULE_PERFORATABLE,
    .clock = clock_of,
    .pool = pool,
    .compare = compare,
    .release = release,
};
