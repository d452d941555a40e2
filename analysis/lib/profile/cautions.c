#include "analysis/lib/profile/cautions.h"

#include <inttypes.h>
#include <string.h>

/* CPU time that instrumented code can account for. A unit of work usually takes well under 1 ns;
 * the allowances are generous so that slow machines and cache misses rarely exceed them. */
enum {
    SHORTEST_JUDGED_RUN_NS = 50000000,
    PROCESS_NS = 2000000,
    RECORD_NS = 2000,
    CALL_NS = 30,
    WORK_NS = 5,
};

bool profile_misses_most_time(const struct profile *profile)
{
    if (!profile->clock || strcmp(profile->clock, "work") != 0)
        return false;

    uint128 explained_ns = SHORTEST_JUDGED_RUN_NS + (uint128)profile->processes * PROCESS_NS +
                           (uint128)(profile->context_count + profile->loop_count) * RECORD_NS +
                           (uint128)profile_total(profile) * WORK_NS;
    for (size_t i = 0; i < profile->context_count; i++)
        explained_ns += (uint128)profile->contexts[i].calls.count * CALL_NS;
    return profile->cpu_ns > explained_ns;
}

bool profile_has_sampled_calls(const struct profile *profile)
{
    for (size_t i = 0; i < profile->context_count; i++)
        if (profile->contexts[i].is_estimated)
            return true;
    return false;
}

void profile_cautions(const struct profile *profile, struct strings *cautions)
{
    if (strcmp(profile->ended, "exit") != 0)
        strings_add_owned(
            cautions, xformat("The profile is partial (%s). A call that was under way counts "
                              "with its cost so far, and a region that was open does not count.",
                              profile->ended));
    if (profile->folded_calls)
        strings_add_owned(cautions, xformat("The tree was full, so %" PRIu64 " calls have no "
                                            "context and are left out. QOSPROF_MEMORY_MIB raises "
                                            "the limit.",
                                            profile->folded_calls));
    if (profile_has_sampled_calls(profile))
        strings_add(cautions, "The run had --estimate, so the times of its shortest calls are "
                              "estimated from their work.");
    if (*profile->perforate)
        strings_add_owned(cautions, xformat("The run was perforated: %s", profile->perforate));
    if (profile_misses_most_time(profile))
        strings_add(cautions, "Most of the run's time went where the work clock cannot see. "
                              "`qosprof record --clock wall` sees it.");
}
