#include "analysis/lib/report/heading.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/number.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/profile/cautions.h"

static void print_amount(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    char *count = with_commas(report->summary.total);
    char *time = with_time_unit((double)report->summary.total);
    const char *sum = profile->threads > 1 ? ", summed over threads" : "";

    if (report->clock == CLOCK_KIND_WORK)
        print_wrapped(out, 0, "Work: %s units, each about one instruction", count);
    else if (report->clock == CLOCK_KIND_WALL)
        print_wrapped(out, 0, "Wall time: %s%s", time, sum);
    else if (report->clock == CLOCK_KIND_CPU)
        print_wrapped(out, 0, "CPU time: %s%s", time, sum);
    else if (report->clock == CLOCK_KIND_PAPI)
        print_wrapped(out, 0, "Events: %s of %s%s", count, strchr(profile->clock, ':') + 1, sum);
    else
        print_wrapped(out, 0, "Work: %s on the clock '%s'", count, profile->clock);
    free(count);
    free(time);
}

static void print_probes(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    if (profile->probe_readings == 0)
        return;

    bool is_sampled = profile_has_sampled_calls(profile);
    bool may_estimate = !is_sampled && report->clock != CLOCK_KIND_PAPI;
    char *readings = with_commas(profile->probe_readings);
    char *cost = clock_amount(report->clock, (double)profile->probe_allowance);
    if (profile->probe_allowance == 0)
        print_wrapped(out, 2, "Probes: %s readings, with no cost to subtract", readings);
    else
        print_wrapped(out, 2, "Probes: %s readings, whose cost of %s is already subtracted",
                      readings, cost);
    if (is_sampled)
        fputs("Sampled: the times of the shortest calls are estimates; their counts are exact\n",
              out);
    if (profile->probe_allowance > report->summary.total)
        print_wrapped(out, 2,
                      "Caution: the probes cost more than all that is left, so short calls are "
                      "measured roughly. The work clock counts them exactly%s.",
                      may_estimate ? ", and `record --estimate` disturbs them less" : "");
    free(readings);
    free(cost);
}

static void print_origin(const struct profile *profile, FILE *out)
{
    if (profile->processes > 1 || profile->threads > 1)
        fprintf(out, "From: %" PRIu64 " thread%s in %" PRIu64 " process%s\n", profile->threads,
                plural(profile->threads), profile->processes, profile->processes == 1 ? "" : "es");
    if (*profile->perforate)
        print_wrapped(out, 2, "Perforated: %s", profile->perforate);
}

static void print_cautions(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;

    bool is_snapshot = strcmp(profile->ended, "snapshot") == 0;
    if (is_snapshot)
        print_wrapped(out, 2, "Partial: a snapshot, taken while the program ran.");
    else if (strcmp(profile->ended, "exit") != 0)
        print_wrapped(out, 2, "Partial: the run was cut short (%s).", profile->ended);
    if (profile->folded_calls)
        print_wrapped(out, 2,
                      "Folded: the tree was full, so %" PRIu64
                      " calls with %.1f%% of the %s count as "
                      "their callers' own. QOSPROF_MEMORY_MIB raises the limit.",
                      profile->folded_calls,
                      100.0 * (double)profile->folded_work / (double)(report->summary.total | 1),
                      clock_noun(report->clock));
    if (profile->context_count == 0 && is_snapshot)
        fputs("Nothing had been counted.\n", out);
    else if (profile->context_count == 0)
        fputs("No code that was built with qcc or q++ ran, or only with "
              "--qosprof-only=perforation.\n",
              out);
    else if (profile_misses_most_time(profile))
        print_wrapped(
            out, 2,
            "Caution: the run took %.2f s of CPU time, far more than this work should. "
            "The rest went where the work clock cannot see: system calls, assembly, "
            "libraries not built with qcc, or waiting for memory. `record --clock cpu` sees it.",
            (double)profile->cpu_ns / 1e9);
}

void heading_print(const struct report *report, FILE *out)
{
    print_amount(report, out);
    print_origin(report->profile, out);
    print_probes(report, out);
    print_cautions(report, out);
}

void heading_print_part(const struct report *report, const struct report_part *part, FILE *out)
{
    uint64_t total = part->report.summary.total;
    char *amount = clock_amount(report->clock, (double)total);

    print_wrapped(out, 2, "Shown: --thread %s, %" PRIu64 " thread%s with %s (%.1f%% of the %s)",
                  part->thread->name, part->view.threads, plural(part->view.threads), amount,
                  100 * summary_share(&report->summary, total), clock_noun(report->clock));
    free(amount);
}
