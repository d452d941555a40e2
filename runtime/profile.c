#include "runtime/profile.h"

#include "runtime/common/time-ns.h"
#include "runtime/json-writer.h"
#include "runtime/message.h"
#include "runtime/observer.h"
#include "runtime/output-file.h"
#include "runtime/peek.h"
#include "runtime/profile-path.h"
#include "runtime/queue-time.h"
#include "runtime/recording.h"

#include <errno.h>
#include <unistd.h>

enum {
    /* An observation is written if its context has one part in this many of the run's cost. So is a
     * part that has that much, or one in the second of the context's own cost or squares. */
    SIGNIFICANT_RATIO = 10000,
    NOTABLE_RATIO = 100,
};

static void put_null(struct json_writer *out, const char *name)
{
    json_put_string(out, name, NULL);
}

static void put_wide(struct json_writer *out, const char *name, uint128 number)
{
    char digits[UINT128_TEXT_BYTES];
    json_put_string(out, name, uint128_format(number, digits));
}

static void put_loop_id(struct json_writer *out, const char *name, const struct catalog_loop *loop)
{
    if (loop)
        json_put_number(out, name, loop->id);
    else
        put_null(out, name);
}

static void put_strategies(struct json_writer *out, unsigned strategies)
{
    json_open(out, "strategies", '[');
    for (enum qosprof_strategy strategy = 0; strategy < QOSPROF_STRATEGY_COUNT; strategy++)
        if (strategies & 1U << strategy)
            json_put_string(out, NULL, strategy_name(strategy));
    json_close(out, ']');
}

static void put_repairs(struct json_writer *out, const struct catalog_loop *loop)
{
    json_open(out, "repairs", '[');
    for (enum qosprof_repair repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (!loop->repair_reasons[repair])
            json_put_string(out, NULL, repair_name(repair));
    json_close(out, ']');
    json_open(out, "repair_reasons", '{');
    for (enum qosprof_repair repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (loop->repair_reasons[repair])
            json_put_string(out, repair_name(repair), loop->repair_reasons[repair]);
    json_close(out, '}');
}

static void put_loops(struct json_writer *out, const struct catalog *catalog)
{
    json_open(out, "loops", '[');
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_loop *loop = catalog->loops[i];
        json_open(out, NULL, '{');
        json_put_number(out, "id", loop->id);
        json_put_string(out, "name", loop->name);
        json_put_key(out, "key", loop->key);
        json_put_string(out, "function", loop->function);
        json_put_key(out, "signature", loop->signature);
        json_put_number(out, "ordinal", loop->ordinal);
        json_put_string(out, "file", loop->file);
        json_put_number(out, "line", loop->line);
        json_put_number(out, "column", loop->column);
        if (loop->fingerprint) {
            json_put_number(out, "last_line", loop->last_line);
            json_put_key(out, "fingerprint", loop->fingerprint);
        }
        put_loop_id(out, "parent", loop->parent);
        put_strategies(out, loop->strategies);
        json_put_string(out, "reason", loop->reason);
        put_repairs(out, loop);
        if (loop->label)
            json_put_string(out, "label", loop->label);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void put_site(struct json_writer *out, struct qosprof_site site,
                     const struct catalog *catalog)
{
    json_open(out, "site", '{');
    json_put_number(out, "line", site.line);
    json_put_number(out, "column", site.column);
    json_put_number(out, "detail", site.detail);
    put_loop_id(out, "loop", catalog_find(catalog, site.loop_key));
    json_close(out, '}');
}

static void put_histogram(struct json_writer *out, const struct histogram *histogram)
{
    json_open(out, "histogram", '[');
    for (uint32_t i = 0; histogram && i < histogram->length; i++) {
        if (histogram->counts[i]) {
            json_put_number(out, NULL, histogram->first + i);
            json_put_number(out, NULL, histogram->counts[i]);
        }
    }
    json_close(out, ']');
}

static void put_spread(struct json_writer *out, const struct totals *totals)
{
    put_wide(out, "sum", totals->calls.sum);
    put_wide(out, "squares", totals->calls.squares);
    json_put_number(out, "min", totals->calls.min);
    json_put_number(out, "max", totals->calls.max);
    put_histogram(out, totals->histogram);
}

static void put_totals(struct json_writer *out, const struct totals *totals, bool has_self)
{
    json_put_number(out, "count", totals->calls.count);
    json_put_number(out, "total", totals->total);
    if (has_self)
        json_put_number(out, "self", totals->self);
    put_spread(out, totals);
}

static void put_periods(struct json_writer *out, const struct totals *periods)
{
    if (!periods->calls.count)
        return;
    json_open(out, "periods", '{');
    json_put_number(out, "count", periods->calls.count);
    put_spread(out, periods);
    json_close(out, '}');
}

static void put_function(struct json_writer *out, const void *item, const struct catalog *catalog)
{
    const struct merged_function *function = item;

    (void)catalog;
    json_put_key(out, "key", function->key);
    json_put_string(out, "name", function->name);
    json_put_key(out, "signature", function->signature);
    json_put_string(out, "file", function->file);
    json_put_number(out, "line", function->line);
    put_periods(out, &function->periods);
    if (function->is_too_quick)
        json_put_true(out, "too_quick");
}

static void put_loop_counts(struct json_writer *out, const struct merged_loop *loop)
{
    json_open(out, NULL, '{');
    json_put_number(out, "id", loop->id);
    json_put_number(out, "invocations", loop->counters.invocations);
    json_put_number(out, "iterations", loop->counters.iterations - loop->counters.skipped);
    json_put_number(out, "skipped", loop->counters.skipped);
    json_put_number(out, "total", loop->counters.total);
    if (loop->is_estimate)
        json_put_true(out, "estimated");
    json_close(out, '}');
}

static void put_context(struct json_writer *out, const void *item, const struct catalog *catalog)
{
    const struct merged_context *context = item;

    if (context->parent)
        json_put_number(out, "parent", context->parent->index);
    else
        put_null(out, "parent");
    json_put_number(out, "function", context->function->index);
    put_site(out, context->site, catalog);
    put_totals(out, &context->totals, true);
    if (context->is_estimate)
        json_put_true(out, "estimated");
    json_open(out, "loops", '[');
    for (size_t i = 0; i < context->loop_count; i++)
        put_loop_counts(out, &context->loops[i]);
    json_close(out, ']');
}

static void put_recursion(struct json_writer *out, const void *item, const struct catalog *catalog)
{
    const struct merged_recursion *recursion = item;

    json_put_number(out, "from", recursion->from->index);
    json_put_number(out, "to", recursion->to->index);
    put_site(out, recursion->site, catalog);
}

static void put_region(struct json_writer *out, const void *item, const struct catalog *catalog)
{
    const struct merged_region *region = item;

    (void)catalog;
    json_put_string(out, "name", region->name);
    put_totals(out, &region->totals, false);
    put_periods(out, &region->periods);
}

static void put_roster(struct json_writer *out, const char *name, const struct roster *roster,
                       void (*put)(struct json_writer *, const void *, const struct catalog *),
                       const struct catalog *catalog)
{
    json_open(out, name, '[');
    for (size_t i = 0; i < roster->count; i++) {
        json_open(out, NULL, '{');
        put(out, roster->items[i], catalog);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void put_counts(struct json_writer *out, const struct snapshot *snapshot)
{
    put_roster(out, "functions", &snapshot->functions, put_function, snapshot->catalog);
    put_roster(out, "contexts", &snapshot->contexts, put_context, snapshot->catalog);
    put_roster(out, "recursions", &snapshot->recursions, put_recursion, snapshot->catalog);
    if (snapshot->regions.count)
        put_roster(out, "regions", &snapshot->regions, put_region, snapshot->catalog);
}

static void put_part(struct json_writer *out, const struct merged_part *part)
{
    json_open(out, NULL, '{');
    json_put_number(out, "context", part->context->index);
    if (part->loop_id)
        json_put_number(out, "loop", part->loop_id);
    put_wide(out, "cost", part->sums.cost);
    put_wide(out, "cost_products", part->sums.cost_products);
    put_wide(out, "times", part->sums.times);
    put_wide(out, "time_products", part->sums.time_products);
    if (!part->loop_id) {
        json_put_number(out, "reached", part->sums.reached);
        put_wide(out, "lead", part->sums.lead);
        json_put_number(out, "first", part->sums.first);
        put_wide(out, "first_lead", part->sums.first_lead);
    }
    json_close(out, '}');
}

static bool is_notable(const struct merged_part *part, const struct activation_sums *whole,
                       uint64_t significant)
{
    return (part->loop_id ? part->sums.cost : part->context->totals.total) >= significant ||
           part->sums.cost >= whole->cost / NOTABLE_RATIO ||
           part->sums.cost_products >= whole->squares / NOTABLE_RATIO;
}

static void put_observation(struct json_writer *out, const struct merged_context *context,
                            uint64_t significant)
{
    const struct merged_observation *observation = context->observation;

    json_open(out, NULL, '{');
    json_put_number(out, "context", context->index);
    json_put_number(out, "observed", observation->whole.observed);
    json_put_number(out, "weight", observation->whole.weight);
    put_wide(out, "cost", observation->whole.cost);
    put_wide(out, "squares", observation->whole.squares);
    json_open(out, "parts", '[');
    for (size_t i = 0; i < observation->part_count; i++)
        if (is_notable(&observation->parts[i], &observation->whole, significant))
            put_part(out, &observation->parts[i]);
    json_close(out, ']');
    json_close(out, '}');
}

static void put_observations(struct json_writer *out, const struct roster *contexts)
{
    uint64_t significant = 0;

    for (size_t i = 0; observers_mode() != OBSERVE_ALL && i < contexts->count; i++) {
        const struct merged_context *context = contexts->items[i];
        significant += context->parent ? 0 : context->totals.total / SIGNIFICANT_RATIO;
    }
    json_open(out, "observations", '[');
    for (size_t i = 0; i < contexts->count; i++) {
        const struct merged_context *context = contexts->items[i];
        if (context->observation && context->observation->whole.observed &&
            context->totals.total >= significant)
            put_observation(out, context, significant);
    }
    json_close(out, ']');
}

static void put_threads(struct json_writer *out, const struct recording *recording)
{
    static const char *const kinds[] = {
        [MAIN_THREAD] = "main", [SEPARATE_THREAD] = "thread", [OTHER_THREADS] = "others"};

    json_open(out, "by_thread", '[');
    for (size_t i = 0; i < recording->thread_count; i++) {
        const struct thread_counts *counts = &recording->threads[i];
        json_open(out, NULL, '{');
        json_put_string(out, "kind", kinds[counts->kind]);
        json_put_string(out, "name", counts->name);
        json_put_number(out, "threads", counts->threads);
        put_counts(out, &counts->snapshot);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void put_texts(struct json_writer *out, const char *name, const struct catalog_texts *set)
{
    if (set->count == 0)
        return;
    json_open(out, name, '[');
    for (size_t i = 0; i < set->count; i++)
        json_put_string(out, NULL, set->texts[i]);
    json_close(out, ']');
}

/* All that a profile holds, and the room to write it. */
struct contents {
    const char *clock;
    const char *ended;
    uint64_t cpu_ns;
    uint64_t queued_ns;
    bool has_queued_ns;
    const char *perforate;
    struct recording recording;
    struct json_writer out;
};

/* Returns 0, or an error number. */
static int put_profile(struct contents *contents, int descriptor)
{
    const struct snapshot *whole = &contents->recording.whole;
    struct json_writer *out = &contents->out;

    out->descriptor = descriptor;
    json_open(out, NULL, '{');
    json_put_string(out, "format", "qosprof-profile");
    json_put_number(out, "version", 1);
    json_put_string(out, "clock", contents->clock);
    if (clock_source())
        json_put_string(out, "clock_source", clock_source());
    json_put_string(out, "ended", contents->ended);
    json_put_number(out, "threads", threads_count());
    if (contents->recording.only_name)
        json_put_string(out, "thread_name", contents->recording.only_name);
    json_put_number(out, "cpu_ns", contents->cpu_ns);
    if (contents->has_queued_ns)
        json_put_number(out, "queued_ns", contents->queued_ns);
    put_texts(out, "compilers", &whole->catalog->compilers);
    put_texts(out, "options", &whole->catalog->options);
    json_put_string(out, "perforate", contents->perforate);
    if (!clock_is_work()) {
        json_put_number(out, "probe_readings", whole->probe_readings);
        json_put_number(out, "probe_allowance", whole->probe_allowance);
    }
    if (whole->folded.calls) {
        json_put_number(out, "folded_calls", whole->folded.calls);
        json_put_number(out, "folded_work", whole->folded.work);
    }
    put_loops(out, whole->catalog);
    put_counts(out, whole);
    if (observers_mode() != OBSERVE_NOTHING)
        put_observations(out, &whole->contexts);
    if (contents->recording.thread_count)
        put_threads(out, &contents->recording);
    json_close(out, '}');
    return json_finish(out);
}

/* NULL if there is no memory. */
static struct contents *gather(const struct perforation *perforation, const char *ended,
                               struct arena *arena)
{
    struct contents *contents = arena_allocate(arena, 1, sizeof *contents);
    if (!contents)
        return NULL;

    contents->clock = perforation->settings->clock.name;
    contents->ended = ended;
    contents->cpu_ns = read_time_ns(CLOCK_PROCESS_CPUTIME_ID);
    /* The kernel forgets what a thread that has ended waited. */
    contents->has_queued_ns = threads_count() == 1 && queue_time_read(&contents->queued_ns);
    contents->perforate = perforation_describe(perforation, arena);
    bool read =
        contents->perforate && recording_read(&contents->recording, perforation->catalog, arena);
    return read ? contents : NULL;
}

/* Returns 0, or an error number. */
static int write_file(const char *path, const struct perforation *perforation, const char *ended,
                      struct arena *arena)
{
    struct contents *contents = gather(perforation, ended, arena);
    if (!contents)
        return ENOMEM;

    struct output_file file;
    int error_number = output_file_open(&file, path, arena);
    return error_number ? error_number
                        : output_file_close(&file, put_profile(contents, file.descriptor));
}

int profile_write(const struct perforation *perforation, const char *ended, int descriptor)
{
    if (clock_failure())
        return ENODATA;

    struct arena arena = GUEST_ARENA;
    struct contents *contents = gather(perforation, ended, &arena);
    int error_number = contents ? put_profile(contents, descriptor) : ENOMEM;
    arena_release(&arena);
    return error_number;
}

void profile_save(const struct perforation *perforation, const char *ended, bool is_interim)
{
    if (clock_failure()) {
        if (!is_interim)
            message("QOSPROF_CLOCK=" USER_TEXT ": %s; no profile is written",
                    perforation->settings->clock.name, clock_failure());
        return;
    }

    struct arena arena = GUEST_ARENA;
    const char *pattern = perforation->settings->profile;
    const char *path = profile_path_expand(pattern, getpid(), &arena);
    int error_number = path ? 0 : ENOMEM;

    peek_begin_unseen();
    if (path && !(is_interim && output_file_is_stream(path)))
        error_number = write_file(path, perforation, ended, &arena);
    peek_end_unseen();
    if (error_number && !is_interim)
        message("QOSPROF_PROFILE: cannot write '" USER_TEXT "': %s", path ? path : pattern,
                guest_error_text(error_number));
    arena_release(&arena);
}
