#include "analysis/lib/profile/profile.h"

#include <stdlib.h>

void add_saturating(uint64_t *sum, uint64_t term)
{
    if (__builtin_add_overflow(*sum, term, sum))
        *sum = UINT64_MAX;
}

uint64_t profile_total(const struct profile *profile)
{
    uint64_t total = 0;
    for (size_t i = 0; i < profile->context_count; i++)
        if (profile->contexts[i].parent == NO_INDEX)
            add_saturating(&total, profile->contexts[i].total);
    return total;
}

void profile_free(struct profile *profile)
{
    for (size_t i = 0; i < profile->function_count; i++) {
        free(profile->functions[i].name);
        free(profile->functions[i].file);
        free(profile->functions[i].periods.spread.buckets);
    }
    for (size_t i = 0; i < profile->context_count; i++) {
        free(profile->contexts[i].runs);
        free(profile->contexts[i].spread.buckets);
        observation_free(profile->contexts[i].observation);
    }
    for (size_t i = 0; i < profile->region_count; i++) {
        free(profile->regions[i].name);
        free(profile->regions[i].spread.buckets);
        free(profile->regions[i].periods.spread.buckets);
    }
    for (size_t i = 0; i < profile->thread_count; i++)
        thread_free(&profile->by_thread[i]);
    loops_free(profile->loops, profile->loop_count);
    free(profile->functions);
    free(profile->contexts);
    free(profile->recursions);
    free(profile->regions);
    free(profile->by_thread);
    free(profile->clock);
    free(profile->clock_source);
    free(profile->ended);
    free(profile->perforate);
    free(profile->thread_name);
    provenance_free(&profile->provenance);
    *profile = (struct profile){0};
}

void thread_free(struct profile_thread *thread)
{
    free(thread->name);
    thread->name = NULL;
    profile_free(&thread->calls);
}
