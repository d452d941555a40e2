#include "analysis/lib/deadlines/cautions.h"

#include <stdlib.h>

enum {
    NAMESAKES_SHOWN = 4
};

static char *describe_namesakes(const struct named_profile *named, const struct subject *subject)
{
    struct text text = {0};

    text_format(&text, "The calls of %zu functions are pooled. To take one, name it:",
                subject->function_count);
    for (size_t i = 0; i < subject->function_count && i < NAMESAKES_SHOWN; i++)
        text_format(&text, "%s %s", i ? "," : "",
                    named->summary.functions[subject->functions[i]].name);
    if (subject->function_count > NAMESAKES_SHOWN)
        text_append(&text, ", ...");
    return text_take(&text);
}

/* A thread's first start ends no period. */
static bool starts_in_several_threads(const struct named_profile *named,
                                      const struct deadline *deadline)
{
    const struct subject *subject = &deadline->subject;
    const struct profile *profile = named->profile;
    uint64_t starts = subject->region ? subject->region->calls.count
                                      : named->summary.functions[subject->functions[0]].count;

    return profile->threads > profile->processes && !subject->is_recursive &&
           starts > deadline->count && starts - deadline->count > profile->processes;
}

static void add_for_rate(const struct named_profile *named, const struct deadline *deadline,
                         struct strings *cautions)
{
    double mean = moments_mean(&deadline->calls);

    if (starts_in_several_threads(named, deadline))
        strings_add(cautions, "It starts in several threads. The rate is each thread's own, not "
                              "their sum.");
    if (deadline->passes &&
        (mean < (double)deadline->allowed.least || mean > (double)deadline->allowed.most))
        strings_add(cautions, "The mean rate is outside the limits, since the few periods that "
                              "miss are far off.");
}

void cautions_of_deadline(const struct named_profile *named, const struct deadline *deadline,
                          const struct costs *costs, struct strings *cautions)
{
    const struct subject *subject = &deadline->subject;

    if (subject->function_count > 1)
        strings_add_owned(cautions, describe_namesakes(named, subject));
    if (subject->is_recursive && deadline->requirement->pace.rate)
        strings_add(cautions, "It is recursive, and only its outermost calls start a period.");
    else if (subject->is_recursive)
        strings_add(cautions,
                    "It is recursive, and inner calls count too. For the outermost alone, "
                    "put a QOSPROF_REGION around the first call.");
    if (subject->has_folded_chain)
        strings_add(cautions, "Some calls along this chain are recursive. They count in the outer "
                              "call's context, which the chain may not select.");
    if (costs->lacks_histogram && deadline->hits.least < deadline->hits.most)
        strings_add(cautions, "The profile's histograms lack some calls, of which only the "
                              "extremes are known. Record it again, with a higher "
                              "QOSPROF_MEMORY_MIB if the program is large.");
    if (deadline->is_estimated)
        strings_add(cautions, "Its calls are so short that only a sample was timed, and the rest "
                              "are estimates. Record it again without --estimate.");
    if (deadline->requirement->pace.rate)
        add_for_rate(named, deadline, cautions);
}
