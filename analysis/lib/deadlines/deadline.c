#include "analysis/lib/deadlines/deadline.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/deadlines/cautions.h"
#include "analysis/lib/profile/clock.h"
#include "analysis/lib/statistics/binomial.h"

const char *const deadline_verdict_names[DEADLINE_VERDICT_COUNT] = {"met", "unproven", "unresolved",
                                                                    "missed"};

static bool check_clock(const struct profile *profile, const struct requirement *requirement,
                        struct error *error)
{
    enum clock_kind clock = clock_kind_of(profile->clock);
    bool counts_time = clock_is_time(clock);

    if (requirement->pace.rate)
        return clock == CLOCK_KIND_WALL ||
               error_set(error,
                         "a rate needs the wall clock, but the profile's is '%s'; record "
                         "with `qosprof record --clock wall`",
                         profile->clock);
    if (requirement->budget.is_time && !counts_time)
        return error_set(error,
                         "the budget is a time, but the profile's clock is '%s'; record with "
                         "`qosprof record --clock wall`, or give a count such as 2.5M",
                         profile->clock);
    if (!requirement->budget.is_time && counts_time)
        return error_set(error,
                         "the budget is a count, but the profile's clock is '%s'; give it "
                         "a unit (ns, us, ms or s), or record with `qosprof record --clock "
                         "work`",
                         profile->clock);
    return true;
}

static void add_calls(struct deadline *deadline, struct costs *costs, const struct moments *calls,
                      const struct distribution *spread)
{
    moments_merge(&deadline->calls, calls);
    costs_add(costs, calls, spread);
}

static bool gather_calls(const struct profile *profile, struct deadline *deadline,
                         struct costs *costs, struct error *error)
{
    const struct subject *subject = &deadline->subject;

    if (subject->region)
        add_calls(deadline, costs, &subject->region->calls, &subject->region->spread);
    for (size_t i = 0; i < subject->context_count; i++) {
        const struct profile_context *context = &profile->contexts[subject->contexts[i]];
        add_calls(deadline, costs, &context->calls, &context->spread);
        deadline->is_estimated |= context->is_estimated;
    }
    return deadline->calls.count > 0 ||
           error_set(error, "no whole call was counted; one that is under way at a fork counts in "
                            "the parent's profile");
}

static bool gather_periods(const struct named_profile *named, struct deadline *deadline,
                           struct costs *costs, struct error *error)
{
    const struct subject *subject = &deadline->subject;

    if (subject->is_chain)
        return error_set(error, "a rate is kept for a whole function, not by its callers; name the "
                                "function alone, or put a QOSPROF_REGION around the call");
    if (subject->function_count > 1)
        return error_set(error,
                         "%zu functions have that name, and each has its own rate; name "
                         "one, such as '%s'",
                         subject->function_count,
                         named->summary.functions[subject->functions[0]].name);

    const struct periods *periods = subject->region
                                        ? &subject->region->periods
                                        : &named->profile->functions[subject->functions[0]].periods;
    if (periods->is_too_quick)
        return error_set(error,
                         "it started thousands of times only microseconds apart, so its periods "
                         "were not kept; put a QOSPROF_REGION around the calls that have a rate");
    add_calls(deadline, costs, &periods->lengths, &periods->spread);
    return deadline->calls.count > 0 ||
           error_set(error, "the profile has no time from one start to the next; that takes two "
                            "starts in one thread, in a program built with this version of qcc and "
                            "run by `qosprof record --clock wall`");
}

/* The whole numbers of nanoseconds whose rates are in the band. */
static struct range allowed_periods(const struct pace *pace)
{
    const uint64_t second = BILLION * BILLION;
    uint64_t fastest = pace->rate + pace->tolerance;

    return (struct range){pace->has_tolerance ? (second + fastest - 1) / fastest : 0,
                          second / (pace->rate - pace->tolerance)};
}

double rate_of_period(double period_ns)
{
    return 1e9 / fmax(period_ns, 1);
}

static struct margin budget_margin(struct range costs, const void *limit)
{
    long double budget = ((const struct budget *)limit)->amount;
    return (struct margin){(double)(budget - costs.most), (double)(budget - costs.least)};
}

static struct margin pace_margin(struct range periods, const void *limit)
{
    const struct pace *pace = limit;
    double tolerance = from_billionths(pace->tolerance);
    double slowest = rate_of_period((double)periods.most) - from_billionths(pace->rate);
    double fastest = rate_of_period((double)periods.least) - from_billionths(pace->rate);

    if (!pace->has_tolerance)
        return (struct margin){slowest, fastest};
    return (struct margin){tolerance - fmax(-slowest, fastest),
                           tolerance - fmax(0, fmax(slowest, -fastest))};
}

static uint64_t hits_required(const struct deadline *deadline)
{
    return (uint64_t)(((uint128)deadline->count * deadline->requirement->share + BILLION - 1) /
                      BILLION);
}

static struct range complement(struct range some, uint64_t count)
{
    return (struct range){count - some.most, count - some.least};
}

static struct range count_too_long(const struct costs *costs, const struct deadline *deadline)
{
    return complement(costs_within(costs, (struct range){0, deadline->allowed.most}), costs->count);
}

static void measure(struct deadline *deadline, const struct costs *costs)
{
    const struct requirement *requirement = deadline->requirement;
    const struct pace *pace = &requirement->pace;

    deadline->allowed =
        pace->rate ? allowed_periods(pace) : (struct range){0, requirement->budget.amount};
    deadline->count = costs->count;
    deadline->hits = costs_within(costs, deadline->allowed);
    deadline->too_long = count_too_long(costs, deadline);
    deadline->too_short = complement(
        costs_within(costs, (struct range){deadline->allowed.least, UINT64_MAX}), costs->count);
    deadline->slack = pace->rate ? costs_margin(costs, hits_required(deadline), pace_margin, pace)
                                 : costs_margin(costs, hits_required(deadline), budget_margin,
                                                &requirement->budget);
}

static void judge(struct deadline *deadline)
{
    double confidence = deadline->requirement->confidence;
    double share = from_billionths(deadline->requirement->share);
    struct range hits = deadline->hits;
    uint64_t count = deadline->count;

    deadline->lower_bound = binomial_lower_bound(hits.least, count, confidence);
    deadline->upper_bound = binomial_upper_bound(hits.most, count, confidence);
    if (hits.most < hits_required(deadline)) {
        deadline->verdict = DEADLINE_MISSED;
        deadline->is_conclusive = deadline->upper_bound <= share;
        if (!deadline->is_conclusive)
            deadline->calls_needed =
                binomial_trials_needed(count - hits.most, count, 1 - share, confidence);
    } else if (hits.least < hits_required(deadline)) {
        deadline->verdict = DEADLINE_UNRESOLVED;
    } else if (deadline->lower_bound < share || deadline->may_lack_calls ||
               deadline->is_estimated) {
        deadline->verdict = DEADLINE_UNPROVEN;
        if (!deadline->may_lack_calls && !deadline->is_estimated)
            deadline->calls_needed = binomial_trials_needed(hits.least, count, share, confidence);
        deadline->passes = !deadline->requirement->is_strict;
    } else {
        deadline->verdict = DEADLINE_MET;
        deadline->is_conclusive = deadline->passes = true;
    }
}

static int compare_culprits(const void *left, const void *right, void *data)
{
    const struct culprit *a = left;
    const struct culprit *b = right;

    (void)data;
    if (a->misses.least != b->misses.least)
        return COMPARE(b->misses.least, a->misses.least);
    if (a->misses.most != b->misses.most)
        return COMPARE(b->misses.most, a->misses.most);
    return COMPARE(a->context, b->context);
}

static void find_culprits(const struct profile *profile, struct deadline *deadline)
{
    for (size_t i = 0; i < deadline->subject.context_count; i++) {
        size_t context = deadline->subject.contexts[i];
        struct costs costs = {0};
        costs_add(&costs, &profile->contexts[context].calls, &profile->contexts[context].spread);
        struct culprit culprit = {context, costs.count, count_too_long(&costs, deadline)};
        if (culprit.misses.most > 0)
            *APPEND(deadline->culprits, deadline->culprit_count) = culprit;
        free(costs.groups);
    }
    array_sort(deadline->culprits, deadline->culprit_count, sizeof *deadline->culprits,
               compare_culprits, NULL);
    if (deadline->culprit_count > CULPRIT_LIMIT) {
        deadline->culprits_left_out = deadline->culprit_count - CULPRIT_LIMIT;
        deadline->culprit_count = CULPRIT_LIMIT;
        deadline->culprits =
            xreallocarray(deadline->culprits, CULPRIT_LIMIT, sizeof *deadline->culprits);
    }
}

bool deadline_check(const struct named_profile *named, const struct requirement *requirement,
                    struct deadline *deadline, struct error *error)
{
    struct costs costs = {0};

    *deadline = (struct deadline){.requirement = requirement};
    bool ok =
        check_clock(named->profile, requirement, error) &&
        subject_find(named, requirement->subject, requirement->kind, &deadline->subject, error) &&
        (requirement->pace.rate ? gather_periods(named, deadline, &costs, error)
                                : gather_calls(named->profile, deadline, &costs, error));
    if (ok) {
        deadline->may_lack_calls = named->profile->folded_calls && !deadline->subject.region;
        measure(deadline, &costs);
        judge(deadline);
        if (deadline->verdict == DEADLINE_MISSED || deadline->verdict == DEADLINE_UNRESOLVED)
            find_culprits(named->profile, deadline);
        cautions_of_deadline(named, deadline, &costs, &deadline->cautions);
    }
    free(costs.groups);
    return ok || error_prefix(error, "'%.200s'", requirement->text);
}

void deadline_free(struct deadline *deadline)
{
    subject_free(&deadline->subject);
    strings_free(&deadline->cautions);
    free(deadline->culprits);
}
