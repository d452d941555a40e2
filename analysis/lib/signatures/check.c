#include "analysis/lib/signatures/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/profile/cautions.h"
#include "analysis/lib/signatures/match.h"

/* A file has 15 digits, so a figure that was read back differs from itself by this much. */
#define ROUNDING 1e-13

const char *const standing_names[STANDING_COUNT] = {"held", "changed", "rare", "missing"};
const char *const trait_names[TRAIT_COUNT] = {"class", "mean", "stddev"};

bool finding_is_judged(const struct finding *finding)
{
    return finding->standing == STANDING_HELD || finding->standing == STANDING_CHANGED;
}

static bool is_near(double found, double expected, double scale, double tolerance)
{
    return fabs(found - expected) <= scale * (tolerance + ROUNDING);
}

/* A steady call's deviation may be 0, which no fraction of itself could leave room around. So it is
 * measured against the mean. */
static void judge(const struct signature *signature, const struct thresholds *thresholds,
                  struct finding *finding)
{
    const struct call_costs *before = &signature->costs;
    const struct call_costs *now = &finding->costs;
    double spread = signature->kind == BEHAVIOUR_LOW ? before->mean : before->stddev;
    bool *kept = finding->kept;

    kept[TRAIT_CLASS] = finding->behaviour == signature->kind;
    kept[TRAIT_MEAN] = is_near(now->mean, before->mean, before->mean, thresholds->tolerance);
    kept[TRAIT_STDDEV] = is_near(now->stddev, before->stddev, spread, thresholds->tolerance);
    finding->standing = kept[TRAIT_CLASS] && kept[TRAIT_MEAN] && kept[TRAIT_STDDEV]
                            ? STANDING_HELD
                            : STANDING_CHANGED;
}

/* As in training, insignificant contexts have no say, unless the chain now has no others. */
static struct finding examine(const struct signature_set *set, const struct matches *matches,
                              size_t index)
{
    struct finding finding = {.costs = matches_pool(matches, index, OCCURRENCES_SIGNIFICANT)};

    if (finding.costs.count == 0)
        finding.costs = matches_pool(matches, index, OCCURRENCES_ALL);
    finding.behaviour = behaviour_of(call_costs_cov(&finding.costs), &set->settings.thresholds);
    if (finding.costs.count == 0)
        finding.standing = STANDING_MISSING;
    else if (finding.costs.count < set->settings.min_count)
        finding.standing = STANDING_RARE;
    else
        judge(&set->signatures[index], &set->settings.thresholds, &finding);
    return finding;
}

static void tally(struct check *check, enum behaviour kind, const struct finding *finding)
{
    struct check_tally *counts = &check->tallies[kind];

    counts->count++;
    counts->standings[finding->standing]++;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        counts->kept[trait] += finding->kept[trait];
    check->judged += finding_is_judged(finding) || check->demand.counts_missing;
    check->held += finding->standing == STANDING_HELD;
}

/* Matches the chains again with no sites. An edit inside a caller moves those. */
static void find_displaced(const struct tree *tree, struct check *check)
{
    struct signature_set bare = *check->set;
    struct matches matches;

    bare.signatures = xcalloc(bare.signature_count, sizeof *bare.signatures);
    for (size_t i = 0; i < bare.signature_count; i++) {
        const struct signature *original = &check->set->signatures[i];
        struct chain_link *links = xcalloc(original->length, sizeof *links);
        for (size_t position = 0; position < original->length; position++)
            links[position].function = original->links[position].function;
        bare.signatures[i] = (struct signature){
            .links = links, .length = original->length, .starts_at_root = original->starts_at_root};
    }
    matches_find(tree, &bare, &matches);
    for (size_t i = 0; i < bare.signature_count; i++) {
        check->findings[i].is_displaced = check->findings[i].standing == STANDING_MISSING &&
                                          matches_pool(&matches, i, OCCURRENCES_ALL).count > 0;
        signature_free(&bare.signatures[i]);
    }
    matches_free(&matches);
    free(bare.signatures);
}

static bool meets_demand(const struct check *check)
{
    if (!check->demand.is_made)
        return true;
    return check->judged > 0 &&
           (double)check->held / (double)check->judged >= check->demand.least_share;
}

bool check_compute(const struct signature_set *set, const struct profile *profile,
                   struct check_demand demand, struct check *check, struct error *error)
{
    struct tree tree;
    struct matches matches;

    *check = (struct check){.set = set, .demand = demand};
    if (strcmp(profile->clock, set->clock) != 0)
        return error_set(error, "found the clock '%s', expected '%s' as in the signatures",
                         profile->clock, set->clock);
    tree_build(profile, &set->settings, &tree);
    matches_find(&tree, set, &matches);
    check->findings = xcalloc(set->signature_count, sizeof *check->findings);
    for (size_t i = 0; i < set->signature_count; i++) {
        check->findings[i] = examine(set, &matches, i);
        tally(check, set->signatures[i].kind, &check->findings[i]);
    }
    check->passed = meets_demand(check);
    matches_free(&matches);
    find_displaced(&tree, check);
    profile_cautions(profile, &check->cautions);
    tree_free(&tree);
    return true;
}

void check_free(struct check *check)
{
    free(check->findings);
    strings_free(&check->cautions);
}
