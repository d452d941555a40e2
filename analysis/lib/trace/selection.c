#include "analysis/lib/trace/selection.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/spelling.h"
#include "runtime/common/text.h"

void event_filter_free(struct event_filter *filter)
{
    strings_free(&filter->names);
    strings_free(&filter->kinds);
    strings_free(&filter->threads);
    strings_free(&filter->cpus);
}

enum match {
    MATCH_NONE,
    MATCH_PATTERN,
    MATCH_WHOLE,
};

/* What each list of a filter accepts. */
struct accepted {
    enum match *names;
    bool *threads;
    bool kinds[EVENT_KIND_COUNT];
    int32_t *cpus;
};

static bool refuse(const struct trace_database *database, const char *what,
                   const struct nearest_name *nearest, struct error *error)
{
    if (nearest->name)
        return error_set(error, "%s has no %s '%.200s' (did you mean '%.200s'?)", database->path,
                         what, nearest->typed, nearest->name);
    return error_set(error, "%s has no %s '%.200s'; `qosprof query` lists what it has",
                     database->path, what, nearest->typed);
}

static bool accept_name(const struct trace_database *database, const char *item,
                        enum match *matches, struct error *error)
{
    const struct strings *names = &database->names;
    struct nearest_name nearest = {.typed = item};
    bool is_found = false;

    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(item, names->items[i]) == 0) {
            matches[i] = MATCH_WHOLE;
            return true;
        }
    }
    for (size_t i = 0; i < names->count; i++) {
        if (fnmatch(item, names->items[i], 0) == 0) {
            matches[i] = matches[i] ? matches[i] : MATCH_PATTERN;
            is_found = true;
        }
    }
    for (size_t i = 0; !is_found && i < names->count; i++)
        nearest_name_offer(&nearest, names->items[i]);
    return is_found || refuse(database, "event", &nearest, error);
}

static enum match match_thread(const struct trace_thread *thread, const char *item)
{
    uint64_t number;

    if (strcmp(item, thread->label) == 0 || (thread->name && strcmp(item, thread->name) == 0) ||
        (span_to_number(span_of(item), 10, &number) && thread->tid != NO_NUMBER &&
         number == (uint64_t)thread->tid))
        return MATCH_WHOLE;
    if (fnmatch(item, thread->label, 0) == 0 ||
        (thread->name && fnmatch(item, thread->name, 0) == 0))
        return MATCH_PATTERN;
    return MATCH_NONE;
}

static bool accept_thread(const struct trace_database *database, const char *item, bool *accepted,
                          struct error *error)
{
    struct nearest_name nearest = {.typed = item};
    bool is_found = false;

    for (enum match wanted = MATCH_WHOLE; !is_found && wanted > MATCH_NONE; wanted--)
        for (size_t i = 0; i < database->thread_count; i++)
            if (match_thread(&database->threads[i], item) == wanted)
                is_found = accepted[i] = true;
    for (size_t i = 0; !is_found && i < database->thread_count; i++)
        if (database->threads[i].name)
            nearest_name_offer(&nearest, database->threads[i].name);
    return is_found || refuse(database, "thread", &nearest, error);
}

static bool accept_kind(const char *item, bool *accepted, struct error *error)
{
    enum event_kind kind;

    if (kind_find(item, &kind))
        return accepted[kind] = true;

    struct text all = {0};
    for (kind = 0; kind < EVENT_KIND_COUNT; kind++)
        text_add_item(&all, kind_name(kind));
    error_set(error, "found the kind '%.200s', expected one of %s", item, all.data);
    free(all.data);
    return false;
}

static bool accept_cpu(const struct trace_database *database, const char *item, int32_t *cpu,
                       struct error *error)
{
    uint64_t number;

    if (!span_to_number(span_of(item), 10, &number) || number > INT32_MAX)
        return error_set(error, "found the CPU '%.200s', expected a number", item);
    *cpu = (int32_t)number;
    for (size_t i = 0; i < database->series_count; i++)
        if (database->series[i].key.cpu == *cpu)
            return true;
    return refuse(database, "CPU", &(struct nearest_name){.typed = item}, error);
}

static bool is_accepted(const struct event_filter *filter, const struct accepted *accepted,
                        const struct series_key *key)
{
    enum match name = accepted->names[key->name];
    bool has_cpu = filter->cpus.count == 0;

    for (size_t i = 0; i < filter->cpus.count; i++)
        has_cpu |= accepted->cpus[i] == key->cpu;
    return has_cpu && (filter->names.count == 0 || name != MATCH_NONE) &&
           (filter->kinds.count ? accepted->kinds[key->kind]
                                : !kind_is_scheduling(key->kind) || name == MATCH_WHOLE) &&
           (filter->threads.count == 0 ||
            (key->thread != NO_THREAD && accepted->threads[key->thread]));
}

bool trace_select(const struct trace_database *database, const struct event_filter *filter,
                  struct selection *selection, struct error *error)
{
    struct accepted accepted = {
        .names = xcalloc(database->names.count, sizeof *accepted.names),
        .threads = xcalloc(database->thread_count, sizeof *accepted.threads),
        .cpus = xcalloc(filter->cpus.count, sizeof *accepted.cpus),
    };
    bool ok = true;

    for (size_t i = 0; ok && i < filter->names.count; i++)
        ok = accept_name(database, filter->names.items[i], accepted.names, error);
    for (size_t i = 0; ok && i < filter->kinds.count; i++)
        ok = accept_kind(filter->kinds.items[i], accepted.kinds, error);
    for (size_t i = 0; ok && i < filter->threads.count; i++)
        ok = accept_thread(database, filter->threads.items[i], accepted.threads, error);
    for (size_t i = 0; ok && i < filter->cpus.count; i++)
        ok = accept_cpu(database, filter->cpus.items[i], &accepted.cpus[i], error);
    for (size_t i = 0; ok && i < database->series_count; i++)
        if (is_accepted(filter, &accepted, &database->series[i].key))
            *APPEND(selection->series, selection->count) = i;
    free(accepted.names);
    free(accepted.threads);
    free(accepted.cpus);
    return ok;
}
