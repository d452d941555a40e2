#include "analysis/lib/patterns/during.h"

#include <math.h>
#include <stdlib.h>

#define TYPICAL_COUNT 5

static int compare_durations(const void *a, const void *b, void *data)
{
    const struct occurrence *occurrences = data;
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    int order =
        COMPARE(occurrence_duration(&occurrences[left]), occurrence_duration(&occurrences[right]));

    return order ? order : COMPARE(left, right);
}

bool typical_find(struct trace_database *database, const struct pattern *pattern,
                  struct typical *typical, struct error *error)
{
    size_t *timely = NULL, count = 0;
    double total_ns = 0;
    bool ok = true;

    for (size_t i = 0; i < pattern->count; i++)
        if (pattern->occurrences[i].is_complete && !pattern->occurrences[i].is_miss)
            *APPEND(timely, count) = i;
    array_sort(timely, count, sizeof *timely, compare_durations, pattern->occurrences);

    /* The middle half at most, so that a few occurrences still give a median. */
    size_t taken = count >= 2 * TYPICAL_COUNT ? TYPICAL_COUNT : (count + 1) / 2;
    for (size_t i = 0; i < taken && ok; i++) {
        const struct occurrence *occurrence =
            &pattern->occurrences[timely[(count - taken) / 2 + i]];
        ok = activity_add(database, occurrence_window(pattern, occurrence), &typical->activity,
                          error);
        total_ns += (double)occurrence_duration(occurrence);
    }
    typical->count = taken;
    typical->duration_ns = taken ? llround(total_ns / (double)taken) : 0;
    free(timely);
    return ok;
}

void typical_free(struct typical *typical)
{
    activity_free(&typical->activity);
    *typical = (struct typical){0};
}

/* A longer occurrence stretches all that goes on beside it, such as a wait in another thread. So
 * extra time counts for more if its share of the occurrence grew, if it was spent on a CPU, and if
 * it is in the thread that began or ended the occurrence. */
static double weigh(const struct suspect *suspect, const struct occurrence *occurrence,
                    double stretch)
{
    double time_ns = (double)suspect->time_ns;
    double typical_ns = suspect->typical_ns == NO_TIME ? 0 : (double)suspect->typical_ns;
    double extra_ns = time_ns - typical_ns;
    uint32_t thread = suspect->actor.thread;

    if (extra_ns <= 0 || suspect->actor.role >= ROLE_THREAD)
        return extra_ns;

    double growth = fmin(fmax((time_ns - typical_ns * stretch) / extra_ns, 0), 1);
    double running = suspect->running_ns == NO_TIME ? 0 : (double)suspect->running_ns / time_ns;
    double part = thread == occurrence->last_thread    ? 0.6
                  : thread == occurrence->first_thread ? 0.4
                                                       : 0.1;
    return extra_ns * (growth + running + part);
}

static int compare_suspects(const void *a, const void *b, void *data)
{
    const struct suspect *left = a, *right = b;
    int order = COMPARE(right->weight, left->weight);

    (void)data;
    if (!order)
        order = COMPARE(left->actor.role, right->actor.role);
    if (!order)
        order = COMPARE(left->actor.thread, right->actor.thread);
    return order ? order : COMPARE(left->actor.name, right->actor.name);
}

static void add_suspect(struct during *during, const struct effort *effort,
                        const struct typical *typical, const struct occurrence *occurrence)
{
    struct suspect *suspect = APPEND(during->suspects, during->suspect_count);
    double length_ns = (double)(during->window.to_ns - during->window.from_ns);

    *suspect = (struct suspect){effort->actor, effort->time_ns, NO_TIME, NO_TIME, 0};
    if (!isnan(effort->running_ns))
        suspect->running_ns = llround(effort->running_ns);
    if (typical->count)
        suspect->typical_ns =
            activity_time(&typical->activity, effort->actor) / (int64_t)typical->count;
    suspect->weight = weigh(suspect, occurrence, length_ns / fmax((double)typical->duration_ns, 1));
}

bool during_find(struct trace_database *database, const struct pattern *pattern,
                 const struct typical *typical, size_t occurrence, struct during *during,
                 struct error *error)
{
    struct activity activity = {0};

    during->window = occurrence_window(pattern, &pattern->occurrences[occurrence]);
    bool ok = activity_add(database, during->window, &activity, error);
    for (size_t i = 0; i < activity.effort_count; i++)
        add_suspect(during, &activity.efforts[i], typical, &pattern->occurrences[occurrence]);
    array_sort(during->suspects, during->suspect_count, sizeof *during->suspects, compare_suspects,
               NULL);
    during->incidents = activity.incidents;
    during->incident_count = activity.incident_count;
    activity.incidents = NULL;
    activity.incident_count = 0;
    activity_free(&activity);
    return ok;
}

void during_free(struct during *during)
{
    for (size_t i = 0; i < during->incident_count; i++)
        free(during->incidents[i].entries);
    free(during->incidents);
    free(during->suspects);
    *during = (struct during){0};
}
