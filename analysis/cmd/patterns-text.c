/* qosprof patterns, for a reader. */
#include <math.h>
#include <stdlib.h>

#include "analysis/cmd/patterns.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"

#define DETAILED_MISSES 3 /* without --all; each of the others has its first suspect */
#define FUNCTION_ROWS 5
#define PLACE_ROWS 3
#define INCIDENT_ROWS 5

static void add_length(struct table *table, int64_t time_ns, const char *otherwise)
{
    table_add_owned(table,
                    time_ns == NO_TIME ? xstrdup(otherwise) : with_time_unit((double)time_ns));
}

static void add_moment(struct table *table, const struct trace_database *database, int64_t time_ns)
{
    table_add_owned(table,
                    time_ns == NO_TIME ? xstrdup("n/a") : trace_time_text(database, time_ns));
}

static void add_spread(struct table *table, const char *name, const struct spread *spread)
{
    int64_t figures[] = {spread->min_ns, spread->median_ns, llround(spread->mean_ns),
                         spread->p95_ns, spread->max_ns};

    if (!spread->count)
        return;
    table_add(table, "%s", name);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_length(table, figures[i], "");
}

static void print_summary(const struct pattern_findings *findings, FILE *out)
{
    static const struct column columns[] = {{"", ALIGN_LEFT},        {"min", ALIGN_RIGHT},
                                            {"median", ALIGN_RIGHT}, {"mean", ALIGN_RIGHT},
                                            {"95%", ALIGN_RIGHT},    {"max", ALIGN_RIGHT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    const struct pattern *pattern = findings->pattern;
    char *name = pattern_name(pattern), *complete = with_commas(findings->duration.count);
    char *incomplete = with_commas(findings->incomplete_count);

    print_wrapped(out, 0, "%s%s%s: %s complete, %s incomplete", name,
                  pattern->key ? ", paired by " : "", pattern->key ? pattern->key : "", complete,
                  incomplete);
    if (findings->duration.count) {
        add_spread(&table, "duration", &findings->duration);
        add_spread(&table, "since previous", &findings->delay);
        fputc('\n', out);
        table_print(&table, out);
    }
    free(name);
    free(complete);
    free(incomplete);
}

static void print_verdict(const struct pattern_findings *findings, FILE *out)
{
    size_t count = findings->end - findings->first;
    char *deadline = with_time_unit((double)findings->pattern->deadline_ns);
    char *misses = with_commas(findings->miss_count), *all = with_commas(count);

    fputc('\n', out);
    if (findings->miss_count)
        print_styled(out, STYLE_BAD, "%s of %s (%.3g%%) missed the deadline of %s.\n", misses, all,
                     100.0 * (double)findings->miss_count / (double)count, deadline);
    else if (findings->duration.count)
        print_styled(out, STYLE_GOOD, "None missed the deadline of %s.\n", deadline);
    else
        print_styled(out, STYLE_DOUBT,
                     "None is complete, so the deadline was not put to the test.\n");
    free(deadline);
    free(misses);
    free(all);
}

/* The suspect that leads, or NULL if nothing took longer than it typically does. */
static const struct suspect *first_suspect(const struct during *during)
{
    const struct suspect *thread = NULL;

    for (size_t i = 0; i < during->suspect_count && during->suspects[i].weight > 0; i++) {
        if (during->suspects[i].actor.role <= ROLE_REGION)
            return &during->suspects[i];
        if (!thread && during->suspects[i].actor.role == ROLE_THREAD)
            thread = &during->suspects[i];
    }
    return thread;
}

static char *remark_on(const struct pattern_findings *findings, const struct occurrence *occurrence,
                       const struct during *during)
{
    struct strings missing = occurrence_missing(findings->pattern, occurrence);
    const struct suspect *suspect = during ? first_suspect(during) : NULL;
    struct text remark = {0};

    for (size_t i = 0; i < missing.count; i++)
        text_format(&remark, "%s%s", i ? ", " : "incomplete: no ", missing.items[i]);
    if (occurrence->is_miss && !during)
        text_append(&remark, missing.count ? "; missed" : "missed");
    if (suspect && !missing.count) {
        char *name = actor_name(findings->database, suspect->actor);
        char *time = with_time_unit((double)suspect->time_ns);
        text_format(&remark, "%s in %s", time, name);
        free(name);
        free(time);
    }
    strings_free(&missing);
    return text_take(&remark);
}

static void add_occurrence(struct table *table, const struct pattern_findings *findings,
                           size_t index, const struct during *during)
{
    const struct pattern *pattern = findings->pattern;
    const struct occurrence *occurrence = &pattern->occurrences[index];

    add_moment(table, findings->database, occurrence_start(occurrence));
    add_moment(table, findings->database, occurrence_end(pattern, occurrence));
    add_length(table, occurrence_duration(occurrence), "n/a");
    add_length(table, occurrence->since_previous_ns, "n/a");
    table_add(table, "%s", occurrence->key == NO_INDEX ? "" : pattern->keys.items[occurrence->key]);
    table_add_owned(table, remark_on(findings, occurrence, during));
}

enum listing {
    LIST_ALL,
    LIST_WORST,
    LIST_INCOMPLETE,
};

static void print_occurrences(const struct pattern_findings *findings, enum listing listing,
                              const char *heading, size_t count, FILE *out)
{
    const struct column columns[] = {
        {"start", ALIGN_RIGHT},
        {"end", ALIGN_RIGHT},
        {"duration", ALIGN_RIGHT},
        {"since previous", ALIGN_RIGHT},
        {findings->pattern->keys.count ? "key" : "", ALIGN_LEFT},
        {"", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t shown = count < findings->row_limit ? count : findings->row_limit;

    if (!shown)
        return;
    for (size_t row = 0, next = findings->first; row < shown; row++, next++) {
        while (listing == LIST_INCOMPLETE && findings->pattern->occurrences[next].is_complete)
            next++;
        if (listing == LIST_WORST)
            add_occurrence(&table, findings, findings->worst[row],
                           row < findings->explained_count ? &findings->explained[row] : NULL);
        else
            add_occurrence(&table, findings, next, NULL);
    }
    fprintf(out, "\n%s", heading);
    if (shown < count)
        fprintf(out, " (%zu of %zu; --all lists all)", shown, count);
    fputs(":\n", out);
    table_print(&table, out);
}

static void add_suspects(struct table *table, const struct trace_database *database,
                         const struct during *during, enum role first, enum role last, size_t limit)
{
    static const char *const roles[] = {"function", "region", "thread", "CPU"};

    for (size_t i = 0; i < during->suspect_count && limit; i++) {
        const struct suspect *suspect = &during->suspects[i];
        struct actor actor = suspect->actor;
        if (actor.role < first || actor.role > last)
            continue;
        limit--;
        add_length(table, suspect->time_ns, "");
        add_length(table, suspect->typical_ns, "n/a");
        add_length(table, suspect->running_ns, "");

        char *name = actor_name(database, actor);
        bool is_in_thread = actor.role <= ROLE_REGION && actor.thread != NO_THREAD;
        bool has_role =
            actor.role == ROLE_CPU || (actor.role == ROLE_THREAD && starts_with(name, "thread "));
        table_add(table, "%s%s%s%s%s", has_role ? "" : roles[actor.role], has_role ? "" : " ", name,
                  is_in_thread ? ", in " : "",
                  is_in_thread ? database->threads[actor.thread].label : "");
        free(name);
    }
}

static void print_incident(const struct trace_database *database, const struct incident *incident,
                           FILE *out)
{
    char *moment = trace_time_text(database, incident->time_ns);

    if (incident->kind == EVENT_PERFORATION)
        print_wrapped(out, 0, "At %s perforation became %s.", moment,
                      incident->entries && *incident->entries ? incident->entries : "none");
    else if (isnan(incident->lost_count))
        print_wrapped(out, 0, "At %s events were lost.", moment);
    else
        print_wrapped(out, 0, "At %s events were lost: %.0f.", moment, incident->lost_count);
    free(moment);
}

static bool knows_running(const struct during *during)
{
    for (size_t i = 0; i < during->suspect_count; i++)
        if (during->suspects[i].running_ns != NO_TIME)
            return true;
    return false;
}

static void print_during(const struct trace_database *database, const struct during *during,
                         FILE *out)
{
    const struct column columns[] = {{"time", ALIGN_RIGHT},
                                     {"typical", ALIGN_RIGHT},
                                     {knows_running(during) ? "on CPU" : "", ALIGN_RIGHT},
                                     {"what ran", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    char *moment = trace_time_text(database, during->window.from_ns);

    fprintf(out, "\nDuring the miss at %s%s\n", moment,
            during->suspect_count ? ":" : ", the trace has no span to say what ran.");
    add_suspects(&table, database, during, ROLE_FUNCTION, ROLE_REGION, FUNCTION_ROWS);
    add_suspects(&table, database, during, ROLE_THREAD, ROLE_THREAD, PLACE_ROWS);
    add_suspects(&table, database, during, ROLE_CPU, ROLE_CPU, PLACE_ROWS);
    if (during->suspect_count)
        table_print(&table, out);
    for (size_t i = 0; i < during->incident_count && i < INCIDENT_ROWS; i++)
        print_incident(database, &during->incidents[i], out);
    if (during->incident_count > INCIDENT_ROWS)
        fprintf(out, "--json has %zu more such.\n", during->incident_count - INCIDENT_ROWS);
    free(moment);
}

static void print_closer_look(const struct pattern_findings *findings, FILE *out)
{
    const struct trace_database *database = findings->database;
    const struct pattern *pattern = findings->pattern;
    struct window window = occurrence_window(pattern, &pattern->occurrences[findings->worst[0]]);
    char *path = xformat("%s%s", database->path[0] == '-' ? "./" : "", database->path);
    char *quoted = shell_quote(path);
    char *from = trace_time_text(database, window.from_ns);
    char *until = trace_time_text(database, window.to_ns + 1);

    fprintf(out, "\nThe events of the worst:\n  qosprof query %s --from %s --until %s\n", quoted,
            from, until);
    free(path);
    free(quoted);
    free(from);
    free(until);
}

void patterns_print_text(const struct pattern_findings *findings, FILE *out)
{
    const struct pattern *pattern = findings->pattern;
    size_t count = findings->end - findings->first;
    bool lists_all = count <= findings->row_limit;
    size_t detailed = findings->row_limit == SIZE_MAX ? SIZE_MAX : DETAILED_MISSES;

    print_summary(findings, out);
    if (lists_all)
        print_occurrences(findings, LIST_ALL, "Occurrences", count, out);
    else
        print_occurrences(findings, LIST_INCOMPLETE, "Incomplete", findings->incomplete_count, out);
    if (pattern->deadline_ns != NO_TIME)
        print_verdict(findings, out);
    if (findings->miss_count || !lists_all)
        print_occurrences(findings, LIST_WORST,
                          findings->miss_count ? "Misses, the longest first" : "The longest",
                          findings->worst_count, out);
    for (size_t i = 0; i < findings->explained_count && i < detailed; i++)
        print_during(findings->database, &findings->explained[i], out);
    if (findings->worst_count)
        print_closer_look(findings, out);
    if (findings->fails && !findings->miss_count)
        print_styled(out, STYLE_BAD, "\nFailed: --strict wants occurrences, all complete.\n");
    if (pattern->notes.count)
        fputc('\n', out);
    for (size_t i = 0; i < pattern->notes.count; i++)
        print_wrapped(out, 0, "%s", pattern->notes.items[i]);
}
