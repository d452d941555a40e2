#include "runtime/flow/monitor/diagnosis.h"

#define CONTENDED_BELOW 0.75
#define NOTICED_BELOW 0.9 /* a smaller loss of capacity is within the error of /proc/stat */
#define FULL 0.95         /* the executor and the kernel need some of each core */
#define LEAST_BLOCKED 0.1

bool core_is_contended(const struct core_load *core)
{
    return core->capacity < CONTENDED_BELOW;
}

static double strain_of(const struct core_load *core)
{
    return core->demand / core->capacity;
}

/* Of those with actors; NULL if none is of the kind. */
static const struct core_load *most_strained(const struct survey *survey, bool only_contended)
{
    const struct core_load *worst = NULL;

    for (const struct core_load *core = survey->cores; core < survey->cores + survey->core_count;
         core++)
        if (core->actor_count && (!only_contended || core_is_contended(core)) &&
            (!worst || strain_of(core) > strain_of(worst)))
            worst = core;
    return worst;
}

size_t heaviest_actor(const struct survey *survey)
{
    size_t core = (size_t)(most_strained(survey, false) - survey->cores);
    const struct actor_load *best = NULL;

    for (size_t i = 0; i < survey->actor_count; i++)
        if (survey->actors[i].core == core && (!best || survey->actors[i].demand > best->demand))
            best = &survey->actors[i];
    return (size_t)(best - survey->actors);
}

/* An actor's waits are what limits the flow only if they leave its worker no time to sleep. */
static bool is_held_up(const struct survey *survey, const struct actor_load *actor)
{
    const struct core_load *core = &survey->cores[actor->core];
    return actor->blocked >= LEAST_BLOCKED && actor->blocked + core->used + core->queued >= 0.7;
}

struct diagnosis diagnose(const struct survey *survey)
{
    size_t slowest = 0;
    size_t sleepiest = 0;
    double total = 0;

    for (size_t i = 0; i < survey->actor_count; i++) {
        total += survey->actors[i].demand;
        if (survey->actors[i].demand > survey->actors[slowest].demand)
            slowest = i;
        if (survey->actors[i].blocked > survey->actors[sleepiest].blocked)
            sleepiest = i;
    }

    bool waits = is_held_up(survey, &survey->actors[sleepiest]);
    /* A thread that waits for ever still wakes now and then, which is no cost of a firing. */
    if (waits && survey->actors[sleepiest].is_stuck && survey->actors[sleepiest].blocked > 0.9)
        return (struct diagnosis){CAUSE_WAITING, sleepiest};
    if (survey->actors[slowest].demand > 1)
        return (struct diagnosis){CAUSE_BOTTLENECK, slowest};
    if (total > FULL * (double)survey->core_count && survey_strain(survey) > FULL)
        return (struct diagnosis){CAUSE_OVERLOAD, 0};

    const struct core_load *core = most_strained(survey, false);
    if (strain_of(core) > FULL) {
        bool is_own =
            core->capacity >= NOTICED_BELOW || (core->demand > 1 && !core_is_contended(core));
        /* The flow hardly wants the core, so its capacity is from some earlier window. */
        if (!is_own && waits && core->used + core->queued < TELLING_SHARE)
            return (struct diagnosis){CAUSE_WAITING, sleepiest};
        if (is_own && survey->core_count == 1)
            return (struct diagnosis){CAUSE_OVERLOAD, 0};
        return (struct diagnosis){is_own ? CAUSE_IMBALANCE : CAUSE_CONTENTION,
                                  (size_t)(core - survey->cores)};
    }
    if (waits)
        return (struct diagnosis){CAUSE_WAITING, sleepiest};
    if ((core = most_strained(survey, true)))
        return (struct diagnosis){CAUSE_CONTENTION, (size_t)(core - survey->cores)};
    return (struct diagnosis){CAUSE_HANDOVER, 0};
}
