/* The reader of raw profiles. What it accepts, the rest of the library trusts: indexes are in
 * range, parents precede their contexts, chains of loops end, names of loops and of regions differ,
 * and buckets rise. */
#include "analysis/lib/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/profile/threads.h"
#include "runtime/common/histogram.h"
#include "runtime/common/strategy.h"
#include "runtime/common/text.h"

struct reader {
    struct profile *profile; /* the whole, or the calls of the thread being read */
    size_t loop_count;       /* known ahead, since a loop may come before its parent */
    struct map loop_names;
    struct map region_names;
    size_t thread_entries;
    size_t contexts_read;
    size_t *last_context;   /* for each loop, contexts_read when it was last listed */
    struct call_site *site; /* the one being read */
};

static uint32_t read_small(struct fields *fields, const json_t *record, const char *key)
{
    return (uint32_t)field_number(fields, record, key, 0, UINT32_MAX);
}

static char *read_string(struct fields *fields, const json_t *record, const char *key)
{
    return xstrdup(field_string(fields, record, key));
}

static size_t read_optional_loop(struct fields *fields, const json_t *record, const char *key,
                                 const struct reader *reader)
{
    if (json_is_null(json_object_get(record, key)))
        return NO_INDEX;
    return field_reference(fields, record, key, 1, reader->loop_count, "a loop's id or null");
}

/* A strategy that a later version knows is ignored, as a field would be. */
static unsigned read_strategies(struct fields *fields, const json_t *record)
{
    const json_t *names = json_object_get(record, "strategies");
    unsigned strategies = 0;

    if (!json_is_array(names))
        fields_reject(fields, "strategies", names, "an array");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        enum qosprof_strategy strategy;
        if (!json_is_string(name))
            fields_reject(fields, "strategies", name, "names of strategies");
        else if (strategy_parse(json_string_value(name), json_string_length(name), &strategy))
            strategies |= 1U << strategy;
    }
    return strategies;
}

/* Older profiles have neither field. A repair that a later version knows is ignored. */
static void read_repairs(struct fields *fields, const json_t *record, struct profile_loop *loop)
{
    const json_t *names = json_object_get(record, "repairs");
    const json_t *reasons = json_object_get(record, "repair_reasons");
    enum qosprof_repair repair;

    if (names && !json_is_array(names))
        fields_reject(fields, "repairs", names, "an array");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        if (!json_is_string(name))
            fields_reject(fields, "repairs", name, "names of repairs");
        else if (repair_parse(json_string_value(name), json_string_length(name), &repair))
            loop->repairs |= 1U << repair;
    }
    if (reasons && !json_is_object(reasons))
        fields_reject(fields, "repair_reasons", reasons, "an object");
    for (repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (json_object_get(reasons, repair_name(repair)))
            loop->repair_reasons[repair] = read_string(fields, reasons, repair_name(repair));
}

static void read_loop(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct profile *profile = reader->profile;
    struct profile_loop *loop = APPEND(profile->loops, profile->loop_count);

    field_number(fields, record, "id", profile->loop_count, profile->loop_count);
    loop->name = read_string(fields, record, "name");
    loop->key = field_hash(fields, record, "key");
    loop->function = read_string(fields, record, "function");
    loop->signature = field_hash(fields, record, "signature");
    loop->ordinal = read_small(fields, record, "ordinal");
    if (!field_is_absent(record, "label"))
        loop->label = read_string(fields, record, "label");
    loop->file = read_string(fields, record, "file");
    loop->line = read_small(fields, record, "line");
    loop->column = read_small(fields, record, "column");
    if (!field_is_absent(record, "fingerprint")) {
        loop->last_line = read_small(fields, record, "last_line");
        loop->fingerprint = field_hash(fields, record, "fingerprint");
    }
    loop->parent = read_optional_loop(fields, record, "parent", reader);
    loop->strategies = read_strategies(fields, record);
    if (!field_is_absent(record, "reason"))
        loop->reason = read_string(fields, record, "reason");
    read_repairs(fields, record, loop);

    size_t *namesake = map_at(&reader->loop_names, loop->name, strlen(loop->name));
    if (*namesake != NO_INDEX)
        fields_reject(fields, "name", json_object_get(record, "name"),
                      "one that no other loop has");
    *namesake = profile->loop_count;
}

static void check_loop_depths(struct fields *fields, const struct profile *profile)
{
    for (size_t i = 0; i < profile->loop_count && !fields->failed; i++) {
        size_t loop = i;
        for (int depth = 0; loop != NO_INDEX && depth < PROFILE_LOOP_DEPTH_LIMIT; depth++)
            loop = profile->loops[loop].parent;
        if (loop != NO_INDEX)
            fields_fail(fields, "loops", "the parents of %s go in a circle, or more than %d deep",
                        profile->loops[i].name, PROFILE_LOOP_DEPTH_LIMIT);
    }
}

static void read_site_fields(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;

    reader->site->line = read_small(fields, record, "line");
    reader->site->column = read_small(fields, record, "column");
    reader->site->detail = field_count(fields, record, "detail");
    reader->site->loop = read_optional_loop(fields, record, "loop", reader);
}

static void read_site(struct fields *fields, const json_t *record, struct reader *reader,
                      struct call_site *site)
{
    site->loop = NO_INDEX;
    reader->site = site;
    if (!json_is_null(json_object_get(record, "site")))
        field_record(fields, record, "site", read_site_fields, reader);
}

static void read_run(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct profile *profile = reader->profile;
    struct profile_context *context = &profile->contexts[profile->context_count - 1];
    struct loop_run *run = APPEND(context->runs, context->run_count);

    run->loop = field_reference(fields, record, "id", 1, reader->loop_count, "a loop's id");
    run->invocations = field_count(fields, record, "invocations");
    run->iterations = field_count(fields, record, "iterations");
    run->skipped = field_count(fields, record, "skipped");
    run->total = field_count(fields, record, "total");
    run->is_estimated = field_flag(fields, record, "estimated");
    if (fields->failed)
        return;
    if (reader->last_context[run->loop] == reader->contexts_read)
        fields_fail(fields, "id", "found %zu again, expected each loop once", run->loop + 1);
    reader->last_context[run->loop] = reader->contexts_read;
}

static void read_histogram(struct fields *fields, const json_t *record, struct distribution *spread)
{
    const json_t *numbers = json_object_get(record, "histogram");
    json_int_t previous = -1;

    if (field_is_absent(record, "histogram"))
        return;
    if (!json_is_array(numbers))
        fields_reject(fields, "histogram", numbers, "an array of buckets and counts in turn");
    for (size_t i = 0; i < json_array_size(numbers) && !fields->failed; i += 2) {
        json_int_t number = json_natural(json_array_get(numbers, i));
        json_int_t count = json_natural(json_array_get(numbers, i + 1));
        if (number <= previous || number >= HISTOGRAM_BUCKETS)
            fields_reject(fields, "histogram", json_array_get(numbers, i),
                          "a bucket above the one before, and below 976");
        else if (count < 0)
            fields_reject(fields, "histogram", json_array_get(numbers, i + 1),
                          "a count after each bucket");
        else if (count > 0)
            *APPEND(spread->buckets, spread->bucket_count) =
                (struct bucket){(uint32_t)number, (uint64_t)count};
        previous = number;
    }
}

_Static_assert(HISTOGRAM_BUCKETS == 976, "the format and the message above give this number");

static void read_moments(struct fields *fields, const json_t *record, struct moments *calls)
{
    calls->count = field_count(fields, record, "count");
    calls->sum = field_wide(fields, record, "sum");
    calls->squares = field_wide(fields, record, "squares");
    calls->min = field_count(fields, record, "min");
    calls->max = field_number(fields, record, "max", calls->min, INT64_MAX);
}

static void read_period_fields(struct fields *fields, const json_t *record, void *data)
{
    struct periods *periods = data;

    read_moments(fields, record, &periods->lengths);
    read_histogram(fields, record, &periods->spread);
}

static void read_periods(struct fields *fields, const json_t *record, struct periods *periods)
{
    if (!field_is_absent(record, "periods"))
        field_record(fields, record, "periods", read_period_fields, periods);
}

static void read_function(struct fields *fields, const json_t *record, void *data)
{
    struct profile *profile = data;
    struct profile_function *function = APPEND(profile->functions, profile->function_count);

    function->key = field_hash(fields, record, "key");
    function->name = read_string(fields, record, "name");
    function->signature = field_hash(fields, record, "signature");
    function->file = read_string(fields, record, "file");
    function->line = read_small(fields, record, "line");
    read_periods(fields, record, &function->periods);
    function->periods.is_too_quick = field_flag(fields, record, "too_quick");
}

static void read_context(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct profile *profile = reader->profile;
    struct profile_context *context = APPEND(profile->contexts, profile->context_count);

    reader->contexts_read++;
    context->parent = NO_INDEX;
    if (!json_is_null(json_object_get(record, "parent")))
        context->parent = field_reference(fields, record, "parent", 0, profile->context_count - 1,
                                          "the index of an earlier context or null");
    context->function = field_reference(fields, record, "function", 0, profile->function_count,
                                        "an index into functions");
    read_site(fields, record, reader, &context->site);
    read_moments(fields, record, &context->calls);
    read_histogram(fields, record, &context->spread);
    context->total = field_count(fields, record, "total");
    context->self = field_number(fields, record, "self", 0, context->total);
    context->is_estimated = field_flag(fields, record, "estimated");
    field_records(fields, record, "loops", read_run, reader);
}

static void read_recursion(struct fields *fields, const json_t *record, void *data)
{
    static const char expected[] = "an index into contexts";
    struct reader *reader = data;
    struct profile *profile = reader->profile;
    struct profile_recursion *recursion = APPEND(profile->recursions, profile->recursion_count);

    recursion->from = field_reference(fields, record, "from", 0, profile->context_count, expected);
    recursion->to = field_reference(fields, record, "to", 0, profile->context_count, expected);
    read_site(fields, record, reader, &recursion->site);
}

static void read_region(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct profile *profile = reader->profile;
    struct profile_region *region = APPEND(profile->regions, profile->region_count);

    region->name = read_string(fields, record, "name");
    read_moments(fields, record, &region->calls);
    read_histogram(fields, record, &region->spread);
    region->total = field_count(fields, record, "total");
    read_periods(fields, record, &region->periods);

    /* Names that are not UTF-8 can differ in the program and be written alike. */
    size_t *copies = map_at(&reader->region_names, region->name, strlen(region->name));
    while (*copies != NO_INDEX) {
        char *tagged = xformat("%s~%zu", region->name, ++*copies);
        free(region->name);
        region->name = tagged;
        copies = map_at(&reader->region_names, tagged, strlen(tagged));
    }
    *copies = 1;
}

static void read_calls(struct fields *fields, const json_t *record, struct reader *reader)
{
    field_records(fields, record, "functions", read_function, reader->profile);
    field_records(fields, record, "contexts", read_context, reader);
    field_records(fields, record, "recursions", read_recursion, reader);
    if (!field_is_absent(record, "regions"))
        field_records(fields, record, "regions", read_region, reader);
    map_free(&reader->region_names);
}

/* A kind that a later version knows is taken for a thread. */
static enum thread_kind read_kind(struct fields *fields, const json_t *record)
{
    const char *name = field_string(fields, record, "kind");

    size_t kind = word_index(name, thread_kind_names, THREAD_KIND_COUNT);
    return kind < THREAD_KIND_COUNT ? (enum thread_kind)kind : THREAD_OTHER;
}

static void read_thread(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct profile *whole = reader->profile;
    if (++reader->thread_entries > PROFILE_THREAD_LIMIT)
        return;

    struct profile_thread *thread = APPEND(whole->by_thread, whole->thread_count);
    thread->kind = read_kind(fields, record);
    thread->name =
        field_is_absent(record, "name") ? xstrdup("") : read_string(fields, record, "name");
    thread->calls.threads = field_count(fields, record, "threads");
    reader->profile = &thread->calls;
    read_calls(fields, record, reader);
    reader->profile = whole;
}

static void read_threads(struct fields *fields, const json_t *document, struct reader *reader)
{
    if (!field_is_absent(document, "thread_name"))
        reader->profile->thread_name = read_string(fields, document, "thread_name");
    if (!field_is_absent(document, "by_thread"))
        field_records(fields, document, "by_thread", read_thread, reader);
    if (reader->thread_entries > PROFILE_THREAD_LIMIT)
        fields_fail(fields, "by_thread", "found %zu entries, expected at most %d",
                    reader->thread_entries, PROFILE_THREAD_LIMIT);
    if (!fields->failed)
        threads_sort(reader->profile);
}

static void read_clock(struct fields *fields, const json_t *document, struct profile *profile)
{
    profile->clock = read_string(fields, document, "clock");
    if (!field_is_absent(document, "clock_source"))
        profile->clock_source = read_string(fields, document, "clock_source");
    if (!field_is_absent(document, "probe_readings")) {
        profile->probe_readings = field_count(fields, document, "probe_readings");
        profile->probe_allowance = field_count(fields, document, "probe_allowance");
    }
}

static void read_document(struct fields *fields, const json_t *document, struct profile *profile)
{
    struct reader reader = {.profile = profile};
    reader.loop_count = json_array_size(json_object_get(document, "loops"));
    reader.last_context = xcalloc(reader.loop_count, sizeof *reader.last_context);

    read_clock(fields, document, profile);
    profile->ended = read_string(fields, document, "ended");
    profile->processes = field_is_absent(document, "processes")
                             ? 1
                             : field_number(fields, document, "processes", 1, INT64_MAX);
    profile->threads = field_count(fields, document, "threads");
    profile->cpu_ns = field_count(fields, document, "cpu_ns");
    profile->has_queued_ns = !field_is_absent(document, "queued_ns");
    profile->queued_ns = profile->has_queued_ns ? field_count(fields, document, "queued_ns") : 0;
    provenance_read(fields, document, &profile->provenance);
    if (!field_is_absent(document, "folded_calls")) {
        profile->folded_calls = field_count(fields, document, "folded_calls");
        profile->folded_work = field_count(fields, document, "folded_work");
    }
    profile->perforate = read_string(fields, document, "perforate");
    field_records(fields, document, "loops", read_loop, &reader);
    check_loop_depths(fields, profile);
    read_calls(fields, document, &reader);
    observations_read(fields, document, profile);
    read_threads(fields, document, &reader);

    map_free(&reader.loop_names);
    free(reader.last_context);
}

bool profile_read(const json_t *document, struct profile *profile, struct error *error)
{
    struct fields fields = {.error = error};

    *profile = (struct profile){0};
    read_document(&fields, document, profile);
    if (fields.failed)
        profile_free(profile);
    return !fields.failed;
}

bool profile_load(const char *path, struct profile *profile, struct error *error)
{
    *profile = (struct profile){0};
    json_t *document = document_load(path, PROFILE_FORMAT, PROFILE_VERSION, error);
    if (!document)
        return false;

    bool ok = profile_read(document, profile, error);
    json_decref(document);
    return ok || error_prefix(error, "%s", path);
}
