#include "analysis/lib/export/export.h"

#include <stdlib.h>
#include <strings.h>

#include "analysis/lib/profile/threads.h"

static const struct exporter exporters[] = {
    {"folded", .write = export_folded, .can_split = true},
    {"speedscope", .write = export_speedscope, .can_split = true},
    {"callgrind", .write = export_callgrind},
    {"csv", export_csv, .can_split = true, .tables = csv_tables, .write_model = export_model_csv},
    {"xml", .write_model = export_model_xml},
    {"marte", .write_model = export_model_marte},
    {EXPORT_UML_PROFILE_FORMAT, .write_model = export_marte_profile},
    {"aadl", .write_model = export_model_aadl, .write_model_files = export_model_aadl_files},
};

/* `choices` ends with NULL. */
static char *list_choices(const char *const *choices)
{
    struct text listed = {0};

    for (size_t i = 0; choices[i]; i++)
        text_format(&listed, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    return text_take(&listed);
}

char *exporter_choices(bool of_models)
{
    const char *names[COUNT_OF(exporters) + 1] = {0};
    size_t count = 0;

    for (const struct exporter *one = exporters; one < exporters + COUNT_OF(exporters); one++)
        if (of_models ? one->write_model && one->write_model != export_marte_profile : !!one->write)
            names[count++] = one->name;
    return list_choices(names);
}

const struct exporter *exporter_find(const char *name, struct error *error)
{
    for (size_t i = 0; name && i < COUNT_OF(exporters); i++)
        if (strcasecmp(name, exporters[i].name) == 0)
            return &exporters[i];

    char *of_profiles = exporter_choices(false);
    char *of_models = exporter_choices(true);
    char *start = name ? xformat("found '%s', expected", name) : xstrdup("name a format:");
    error_set(error, "%s %s, or " EXPORT_TRACE_FORMAT " for a trace; for a component model, %s",
              start, of_profiles, of_models);
    free(start);
    free(of_models);
    free(of_profiles);
    return NULL;
}

bool exporter_find_table(const struct exporter *exporter, const char *name, const char **table,
                         struct error *error)
{
    if (!exporter->tables)
        return !name || error_set(error, "the format %s has no tables", exporter->name);

    for (const char *const *choice = exporter->tables; *choice; choice++) {
        *table = *choice;
        if (!name || strcasecmp(name, *choice) == 0)
            return true;
    }

    char *choices = list_choices(exporter->tables);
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
