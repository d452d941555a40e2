#include "analysis/lib/patterns/findings.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

static int compare_times(const void *a, const void *b, void *data)
{
    (void)data;
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int64_t delay_of(const struct occurrence *occurrence)
{
    return occurrence->since_previous_ns;
}

/* The percentiles are by nearest rank, so each is a time that occurred. */
static struct spread spread_of(const struct pattern_findings *findings,
                               int64_t (*measure)(const struct occurrence *occurrence))
{
    int64_t *times = xcalloc(findings->end - findings->first, sizeof *times);
    struct spread spread = {0};
    double sum_ns = 0;

    for (size_t i = findings->first; i < findings->end; i++) {
        int64_t time_ns = measure(&findings->pattern->occurrences[i]);
        if (time_ns != NO_TIME)
            sum_ns += (double)(times[spread.count++] = time_ns);
    }
    array_sort(times, spread.count, sizeof *times, compare_times, NULL);
    if (spread.count) {
        spread.min_ns = times[0];
        spread.median_ns = times[(spread.count - 1) / 2];
        spread.p95_ns = times[(spread.count * 95 - 1) / 100];
        spread.max_ns = times[spread.count - 1];
        spread.mean_ns = sum_ns / (double)spread.count;
    }
    free(times);
    return spread;
}

/* Complete ones lead, since nobody knows how late the others would have been. */
static int compare_lateness(const void *a, const void *b, void *data)
{
    const struct occurrence *occurrences = data;
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    int order =
        COMPARE(occurrence_duration(&occurrences[right]), occurrence_duration(&occurrences[left]));

    return order ? order : COMPARE(left, right);
}

void pattern_findings_summarise(struct pattern_findings *findings, struct window window)
{
    const struct pattern *pattern = findings->pattern;

    findings->first = pattern_seek(pattern, window.from_ns);
    findings->end = window.to_ns >= findings->database->end_ns
                        ? pattern->count
                        : pattern_seek(pattern, window.to_ns);
    for (size_t i = findings->first; i < findings->end; i++) {
        findings->incomplete_count += !pattern->occurrences[i].is_complete;
        findings->miss_count += pattern->occurrences[i].is_miss;
    }
    for (size_t i = findings->first; i < findings->end; i++)
        if (findings->miss_count ? pattern->occurrences[i].is_miss
                                 : pattern->occurrences[i].is_complete)
            *APPEND(findings->worst, findings->worst_count) = i;
    array_sort(findings->worst, findings->worst_count, sizeof *findings->worst, compare_lateness,
               pattern->occurrences);
    findings->duration = spread_of(findings, occurrence_duration);
    findings->delay = spread_of(findings, delay_of);
}

bool pattern_findings_explain(struct trace_database *database, struct pattern_findings *findings,
                              struct error *error)
{
    if (!findings->miss_count)
        return true;
    if (!typical_find(database, findings->pattern, &findings->typical, error))
        return false;
    for (size_t i = 0; i < findings->miss_count && i < findings->row_limit; i++)
        if (!during_find(database, findings->pattern, &findings->typical, findings->worst[i],
                         APPEND(findings->explained, findings->explained_count), error))
            return false;
    return true;
}

void pattern_findings_free(struct pattern_findings *findings)
{
    for (size_t i = 0; i < findings->explained_count; i++)
        during_free(&findings->explained[i]);
    free(findings->explained);
    free(findings->worst);
    typical_free(&findings->typical);
}
