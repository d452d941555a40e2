#include "analysis/lib/export/export.h"

#include <stdlib.h>
#include <strings.h>

#include "analysis/lib/profile/threads.h"

#define ADDRESS(name) &(name),
static const struct exporter *const exporters[] = {EXPORTERS(ADDRESS)};

static bool takes(const struct exporter *exporter, enum export_input input)
{
    const bool can_write[EXPORT_INPUT_COUNT] = {
        [EXPORT_OF_PROFILE] = exporter->write,
        [EXPORT_OF_TRACE] = exporter->write_trace,
        [EXPORT_OF_MODEL] = exporter->write_model,
        [EXPORT_OF_NOTHING] = exporter->write_alone,
    };
    return can_write[input];
}

char *exporter_choices(enum export_input input)
{
    const char *names[COUNT_OF(exporters)];
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        if (takes(exporters[i], input))
            names[count++] = exporters[i]->name;
    return alternatives(names, count);
}

const struct exporter *exporter_find(const char *name, struct error *error)
{
    for (size_t i = 0; name && i < COUNT_OF(exporters); i++)
        if (strcasecmp(name, exporters[i]->name) == 0)
            return exporters[i];

    char *of_profiles = exporter_choices(EXPORT_OF_PROFILE);
    char *of_traces = exporter_choices(EXPORT_OF_TRACE);
    char *of_models = exporter_choices(EXPORT_OF_MODEL);
    char *start = name ? xformat("found '%s', expected", name) : xstrdup("name a format:");
    error_set(error, "%s %s, or %s for a trace; for a component model, %s", start, of_profiles,
              of_traces, of_models);
    free(start);
    free(of_models);
    free(of_traces);
    free(of_profiles);
    return NULL;
}

bool exporter_find_table(const struct exporter *exporter, const char *name, const char **table,
                         struct error *error)
{
    if (!exporter->tables)
        return !name || error_set(error, "the format %s has no tables", exporter->name);

    size_t count = 0;
    for (; exporter->tables[count]; count++) {
        *table = exporter->tables[count];
        if (!name || strcasecmp(name, *table) == 0)
            return true;
    }

    char *choices = alternatives(exporter->tables, count);
    error_set(error, "found '%s', expected %s", name, choices);
    free(choices);
    return false;
}

/* The number is that of `qosprof report --by-thread`, and keeps apart threads of one name. */
static char *label_thread(const struct profile_thread *thread, size_t index)
{
    if (!*thread->name && thread->kind == THREAD_OTHER)
        return xformat("thread %zu (unnamed)", index + 1);
    return xformat("thread %zu (%s)", index + 1,
                   *thread->name ? thread->name : thread_kind_names[thread->kind]);
}

bool export_prepare(struct export_source *source, struct profile *profile, const char *thread,
                    struct error *error)
{
    struct report *whole = &source->whole;

    if (source->is_split || thread)
        threads_complete(profile);
    if (thread && !threads_pick(profile, thread, &source->picked, error))
        return false;
    report_compute(profile, 0, REPORT_BY_NAME, whole);
    if (!source->is_split) {
        if (thread)
            report_split(whole, &source->picked, 1);
        APPEND(source->parts, source->part_count)->report = thread ? &whole->parts->report : whole;
        return true;
    }
    report_split(whole, profile->by_thread, profile->thread_count);
    for (size_t i = 0; i < whole->part_count; i++)
        *APPEND(source->parts, source->part_count) =
            (struct export_part){label_thread(whole->parts[i].thread, i), &whole->parts[i].report};
    return true;
}

void export_free(struct export_source *source)
{
    for (size_t i = 0; i < source->part_count; i++)
        free(source->parts[i].thread);
    free(source->parts);
    report_free(&source->whole);
    thread_free(&source->picked);
}

bool export_check_depth(const struct export_source *source, struct error *error)
{
    for (size_t i = 0; i < source->part_count; i++)
        if (source->parts[i].report->depth > EXPORT_DEPTH_LIMIT)
            return error_set(error,
                             "found calls %zu deep, expected at most %d where each line repeats "
                             "its path; speedscope and callgrind have no such limit",
                             source->parts[i].report->depth, EXPORT_DEPTH_LIMIT);
    return true;
}
