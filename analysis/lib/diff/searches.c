/* Compares two searches. A search chooses what to try, so what it did not try has not failed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/kinds.h"
#include "analysis/lib/diff/pairing.h"
#include "analysis/lib/diff/saved-search.h"
#include "analysis/lib/quality/model.h"

struct searches {
    const struct saved_search *sides[SIDE_COUNT];
    struct pairing loops;
    bool by_name;
    bool by_text;
    bool is_timed;
    const struct diff_request *request;
    struct diff *diff;
};

bool read_search_side(const json_t *document, void *side, struct error *error)
{
    return saved_search_read(document, side, error);
}

static const char *clock_of(const void *side)
{
    return ((const struct saved_search *)side)->clock;
}

static void release(void *side)
{
    saved_search_free(side);
}

static uint64_t loop_key(const void *data, enum diff_side side, size_t index)
{
    const struct searches *searches = data;
    const struct tried_loop *loop = &searches->sides[side]->loops[index];
    uint64_t key = searches->by_name ? key_add_text(1, loop->name) : 1;

    if (!searches->by_text)
        return key;
    return loop->fingerprint ? key_add_text(key, loop->fingerprint) : NO_KEY;
}

static void pair_loops(struct searches *searches, bool by_name, bool by_text)
{
    searches->by_name = by_name;
    searches->by_text = by_text;
    pairing_pass(&searches->loops, loop_key, searches);
}

static bool is_verdict(const struct attempt *attempt, const char *verdict)
{
    return strcmp(attempt->verdict, verdict) == 0;
}

/* Whether its output is acceptable, whatever its speed. */
static bool meets_bound(const struct attempt *attempt, const struct saved_search *search)
{
    return (is_verdict(attempt, "perforatable") || is_verdict(attempt, "no-gain")) &&
           loss_is_within(attempt->loss, search->max_loss);
}

/* The caller frees it. */
static char *describe_failure(const struct attempt *attempt, const struct saved_search *search)
{
    if (!isnan(attempt->loss) && !loss_is_within(attempt->loss, search->max_loss))
        return xformat("loses %.3g%%, over the bound of %.3g%%", 100 * attempt->loss,
                       100 * search->max_loss);
    return xformat("has the verdict " NAME, attempt->verdict);
}

static struct diff_finding *placed(struct diff_finding *finding, const struct tried_loop *loop)
{
    if (loop)
        finding_place(finding, loop->file, loop->line);
    return finding;
}

static void report_lost(const struct searches *searches, const struct tried_loop *old_loop,
                        const struct tried_loop *new_loop)
{
    const struct saved_search *search = searches->sides[NEW];
    const struct attempt *before = &searches->sides[OLD]->attempts[old_loop->passed];
    const struct attempt *nearest =
        new_loop && new_loop->failed != NO_INDEX ? &search->attempts[new_loop->failed] : NULL;
    enum diff_level level = LEVEL_WORSE;
    char *why;

    if (new_loop && new_loop->refusal) {
        why = xformat("is no longer perforatable: %s (" NAME ")",
                      reason_sentence(new_loop->refusal), new_loop->refusal);
    } else if (nearest && !(searches->is_timed && is_verdict(nearest, "no-gain"))) {
        char *failure = describe_failure(nearest, search);
        why =
            xformat("is no longer perforatable: at best, " NAME " %s", nearest->perforate, failure);
        free(failure);
    } else {
        level = LEVEL_NOTE;
        why = xstrdup(!new_loop
                          ? "is no longer a candidate: it is gone, or does too little of the work"
                      : nearest ? "showed no gain this time, which may be noise"
                                : "was not tried this time");
    }
    placed(finding_add(searches->diff, RULE_PERFORATABLE, level,
                       (new_loop ? new_loop : old_loop)->name,
                       "%s; it had gained %.3gx at a loss of %.3g%%", why, before->speedup,
                       100 * before->loss),
           new_loop);
    free(why);
}

static void follow_old_loops(const struct searches *searches)
{
    const struct saved_search *before = searches->sides[OLD];
    const struct saved_search *after = searches->sides[NEW];

    for (size_t i = 0; i < before->loop_count; i++) {
        size_t partner = searches->loops.partners[OLD][i];
        const struct tried_loop *old_loop = &before->loops[i];
        const struct tried_loop *new_loop = partner == NO_INDEX ? NULL : &after->loops[partner];
        if (old_loop->passed != NO_INDEX && (!new_loop || new_loop->passed == NO_INDEX))
            report_lost(searches, old_loop, new_loop);
        if (new_loop && strcmp(old_loop->name, new_loop->name) != 0)
            placed(finding_add(searches->diff, RULE_RENAMED, LEVEL_NOTE, new_loop->name,
                               "renamed from " NAME ", which the old plan would no longer select",
                               old_loop->name),
                   new_loop);
    }
}

static void find_gained_loops(const struct searches *searches)
{
    const struct saved_search *before = searches->sides[OLD];
    const struct saved_search *after = searches->sides[NEW];

    for (size_t i = 0; i < after->loop_count; i++) {
        size_t partner = searches->loops.partners[NEW][i];
        const struct tried_loop *new = &after->loops[i];
        if (new->passed == NO_INDEX ||
            (partner != NO_INDEX && before->loops[partner].passed != NO_INDEX))
            continue;
        const struct attempt *attempt = &after->attempts[new->passed];
        placed(finding_add(searches->diff, RULE_PERFORATABLE,
                           searches->is_timed ? LEVEL_NOTE : LEVEL_BETTER, new->name,
                           "is now perforatable: " NAME " gains %.3gx at a loss of %.3g%%",
                           attempt->perforate, attempt->speedup, 100 * attempt->loss),
               new);
    }
}

/* The index in the new search of the loop that an entry of either side names, or NO_INDEX. */
static size_t new_loop_of(const struct searches *searches, enum diff_side side,
                          const struct entry *entry)
{
    size_t loop = saved_search_loop(searches->sides[side], entry);
    return side == NEW || loop == NO_INDEX ? loop : searches->loops.partners[OLD][loop];
}

static uint64_t manner_key(const struct searches *searches, enum diff_side side,
                           const struct entry *entry)
{
    return key_add(key_add(new_loop_of(searches, side, entry), entry->strategy), entry->repair);
}

/* The same for the same loops and rates, in any order and under either side's names. */
static uint64_t plan_key(const struct searches *searches, enum diff_side side,
                         const struct attempt *attempt)
{
    uint64_t key = 0;

    for (size_t i = 0; i < attempt->entries.count; i++) {
        const struct entry *entry = &attempt->entries.entries[i];
        key += key_add(manner_key(searches, side, entry), entry->rate);
    }
    return key;
}

/* The new search's last word on the old plan, or NO_INDEX. Points, which know the held-out inputs,
 * come last. */
static size_t find_retrial(const struct searches *searches, const struct attempt *plan)
{
    const struct saved_search *search = searches->sides[NEW];
    uint64_t key = plan_key(searches, OLD, plan);

    for (size_t i = search->attempt_count; i-- > 0;)
        if (plan_key(searches, NEW, &search->attempts[i]) == key)
            return i;
    return NO_INDEX;
}

/* A failed attempt that skips no more than the plan, of its loops and in its ways; or NULL. */
static const struct attempt *find_failed_part(const struct searches *searches,
                                              const struct attempt *plan)
{
    const struct saved_search *search = searches->sides[NEW];
    size_t found = NO_INDEX;
    struct map parts = {0};

    for (size_t i = 0; i < plan->entries.count; i++) {
        uint64_t key = manner_key(searches, OLD, &plan->entries.entries[i]);
        *map_at(&parts, &key, sizeof key) = i;
    }
    for (size_t i = 0; i < search->attempt_count && found == NO_INDEX; i++) {
        const struct attempt *attempt = &search->attempts[i];
        bool is_part = attempt->entries.count > 0 && !meets_bound(attempt, search);
        for (size_t j = 0; j < attempt->entries.count && is_part; j++) {
            const struct entry *entry = &attempt->entries.entries[j];
            uint64_t key = manner_key(searches, NEW, entry);
            size_t part = map_get(&parts, &key, sizeof key);
            is_part = part != NO_INDEX && entry->rate <= plan->entries.entries[part].rate;
        }
        found = is_part ? i : NO_INDEX;
    }
    map_free(&parts);
    return found == NO_INDEX ? NULL : &search->attempts[found];
}

/* The first of the plan's loops that the new search has; with `refused`, and cannot perforate. */
static const struct tried_loop *find_loop(const struct searches *searches,
                                          const struct attempt *plan, bool refused)
{
    for (size_t i = 0; i < plan->entries.count; i++) {
        size_t loop = new_loop_of(searches, OLD, &plan->entries.entries[i]);
        if (loop != NO_INDEX && (!refused || searches->sides[NEW]->loops[loop].refusal))
            return &searches->sides[NEW]->loops[loop];
    }
    return NULL;
}

static void check_plan(const struct searches *searches, const struct attempt *plan)
{
    const struct saved_search *search = searches->sides[NEW];
    size_t index = find_retrial(searches, plan);
    const struct attempt *retrial = index == NO_INDEX ? NULL : &search->attempts[index];
    const struct attempt *failed = index == NO_INDEX ? find_failed_part(searches, plan) : retrial;
    const struct tried_loop *refused = find_loop(searches, plan, true);
    enum diff_level level = isnan(searches->request->fail_over) ? LEVEL_WORSE : LEVEL_FAILURE;
    struct diff_finding *finding;

    if (retrial && meets_bound(retrial, search))
        return;
    if (failed) {
        char *failure = describe_failure(failed, search);
        char *what = retrial ? xstrdup("it") : xformat("even " NAME, failed->perforate);
        finding = finding_add(searches->diff, RULE_PLAN_BOUND, level, plan->perforate,
                              "the old plan no longer meets its bound: %s %s; it had lost %.3g%%",
                              what, failure, 100 * plan->loss);
        finding_values(finding, plan->loss, failed->loss);
        free(what);
        free(failure);
    } else if (refused) {
        finding = finding_add(searches->diff, RULE_PLAN_BOUND, level, plan->perforate,
                              "the old plan no longer applies: " NAME " cannot be perforated",
                              refused->name);
    } else {
        finding = finding_add(searches->diff, RULE_PLAN_UNTRIED, LEVEL_WORSE, plan->perforate,
                              "the new search did not try the old plan, so its loss is not known");
    }
    placed(finding, refused ? refused : find_loop(searches, plan, false));
}

/* On a timed clock, the intervals of the two timed confirmations must lie apart. */
static int compare_speedups(const struct searches *searches, double old, double new)
{
    const double *before = searches->sides[OLD]->timed;
    const double *after = searches->sides[NEW]->timed;
    int order = COMPARE(new, old);

    if (!searches->is_timed)
        return order;
    return (order > 0 && after[0] > (old == 1 ? 1 : before[1])) -
           (order < 0 && (new == 1 ? 1 : after[1]) < before[0]);
}

/* By how much more the best plan costs. A program that got faster leaves less to skip, so a lower
 * speedup is not in itself worse. Searches on a timed clock have only speedups to compare. */
static double growth_of_best(const struct searches *searches, const struct attempt *old,
                             const struct attempt *new)
{
    double scale = searches->is_timed ? 1 : 1 + searches->diff->whole.growth;
    return scale * old->speedup / new->speedup - 1;
}

static void compare_best(const struct searches *searches, const struct attempt *old,
                         const struct attempt *new)
{
    bool is_same = plan_key(searches, OLD, old) == plan_key(searches, NEW, new);
    int order = compare_speedups(searches, old->speedup, new->speedup);
    double growth = growth_of_best(searches, old, new);
    enum diff_level level = order < 0 && growth > 0   ? LEVEL_WORSE
                            : order > 0 && growth < 0 ? LEVEL_BETTER
                                                      : LEVEL_NOTE;

    if (is_same && order == 0 && !(old->loss < new->loss || old->loss > new->loss))
        return;
    if (order < 0 && is_over(growth, searches->request->fail_over))
        level = LEVEL_FAILURE;

    char *plan = is_same              ? xstrdup("")
                 : new->entries.count ? xformat("; it is now " NAME, new->perforate)
                                      : xstrdup("; nothing is worth perforating now");
    finding_values(finding_add(searches->diff, RULE_PLAN_SPEEDUP, level, "best",
                               "speedup %.4gx -> %.4gx, loss %.3g%% -> %.3g%%%s", old->speedup,
                               new->speedup, 100 * old->loss, 100 * new->loss, plan),
                   old->speedup, new->speedup);
    free(plan);
}

static void warn_of_questions(const struct searches *searches)
{
    const struct saved_search *old = searches->sides[OLD];
    const struct saved_search *new = searches->sides[NEW];
    struct text keys = {0};
    const char *key;
    const json_t *value;

    json_object_foreach(old->question, key, value)
    {
        const json_t *other = json_object_get(new->question, key);
        if (other && !json_equal(value, other))
            text_add_item(&keys, key);
    }
    if (keys.length)
        diff_warn(searches->diff, "The searches were asked different things: see %s.", keys.data);
    if (!old->is_repeatable || !new->is_repeatable)
        diff_warn(searches->diff,
                  "The program does not repeat exactly, so a change may be chance.");
    if (!old->is_complete || !new->is_complete)
        diff_warn(searches->diff, "A search ran out of time, and left some trials out.");
    free(keys.data);
}

/* The unperforated work is on the work clock, whatever the search's. */
static void compare_work(double old, double new, struct diff *diff)
{
    diff->unit = CLOCK_KIND_WORK;
    diff->whole.sides[OLD].total = old;
    diff->whole.sides[NEW].total = diff->whole.least = new;
    diff->whole.growth = old == new ? 0 : (new - old) / old;
    diff->whole.change = new > old ? CHANGE_GREW : new < old ? CHANGE_SHRANK : CHANGE_NONE;
}

static void compare(const void *old_side, const void *new_side, const struct diff_request *request,
                    struct diff *diff)
{
    const struct saved_search *old = old_side;
    const struct saved_search *new = new_side;
    struct searches searches = {.sides = {old, new},
                                .loops = pairing_new(old->loop_count, new->loop_count),
                                .is_timed = !diff->is_exact,
                                .request = request,
                                .diff = diff};

    compare_work(old->work, new->work, diff);
    pair_loops(&searches, true, true);
    pair_loops(&searches, false, true);
    pair_loops(&searches, true, false);
    follow_old_loops(&searches);
    find_gained_loops(&searches);
    if (old->attempts[old->best].entries.count > 0 && meets_bound(&old->attempts[old->best], old))
        check_plan(&searches, &old->attempts[old->best]);
    compare_best(&searches, &old->attempts[old->best], &new->attempts[new->best]);
    diff_warn_of_builds(diff, &old->provenance, &new->provenance);
    warn_of_questions(&searches);
    pairing_free(&searches.loops);
}

const struct diff_family search_family = {
    .name = "search",
    .size = sizeof(struct saved_search),
    .rules = 1U << RULE_PERFORATABLE | 1U << RULE_PLAN_BOUND | 1U << RULE_PLAN_UNTRIED |
             1U << RULE_PLAN_SPEEDUP,
    .clock = clock_of,
    .compare = compare,
    .release = release,
};
