/* Writes a raw profile, as the runtime does. */
#include "analysis/lib/profile/profile.h"

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/profile/threads.h"

static json_t *site_json(const struct call_site *site)
{
    return JSON_RECORD({"line", json_count(site->line)}, {"column", json_count(site->column)},
                       {"detail", json_count(site->detail)}, {"loop", loop_id_json(site->loop)});
}

static json_t *loop_json(const struct profile_loop *loop, size_t index)
{
    const struct record_member members[] = {
        {"id", loop_id_json(index)},
        {"name", json_text(loop->name)},
        {"key", json_hash(loop->key)},
        {"function", json_text(loop->function)},
        {"signature", json_hash(loop->signature)},
        {"ordinal", json_count(loop->ordinal)},
        {"file", json_text(loop->file)},
        {"line", json_count(loop->line)},
        {"column", json_count(loop->column)},
        {"parent", loop_id_json(loop->parent)},
        {"strategies", strategies_json(loop->strategies)},
        {"reason", json_text(loop->reason)},
    };
    json_t *record = json_record(members, COUNT_OF(members));
    loop_add_repairs_json(loop, record);
    if (loop->fingerprint) {
        json_object_set_new(record, "last_line", json_count(loop->last_line));
        json_object_set_new(record, "fingerprint", json_hash(loop->fingerprint));
    }
    if (loop->label)
        json_object_set_new(record, "label", json_text(loop->label));
    return record;
}

static json_t *runs_json(const struct profile_context *context)
{
    json_t *runs = checked(json_array());

    for (size_t i = 0; i < context->run_count; i++) {
        const struct loop_run *run = &context->runs[i];
        const struct record_member members[] = {
            {"id", loop_id_json(run->loop)},
            {"invocations", json_count(run->invocations)},
            {"iterations", json_count(run->iterations)},
            {"skipped", json_count(run->skipped)},
            {"total", json_count(run->total)},
        };
        json_t *record = json_record(members, COUNT_OF(members));
        if (run->is_estimated)
            json_object_set_new(record, "estimated", json_true());
        json_array_append_new(runs, record);
    }
    return runs;
}

static json_t *with_histogram(json_t *record, const struct distribution *spread)
{
    if (spread->bucket_count == 0)
        return record;

    json_t *numbers = checked(json_array());
    for (size_t i = 0; i < spread->bucket_count; i++) {
        json_array_append_new(numbers, json_count(spread->buckets[i].number));
        json_array_append_new(numbers, json_count(spread->buckets[i].count));
    }
    json_object_set_new(record, "histogram", numbers);
    return record;
}

static json_t *with_periods(json_t *record, const struct periods *periods)
{
    const struct moments *lengths = &periods->lengths;

    if (periods->is_too_quick)
        json_object_set_new(record, "too_quick", json_true());
    if (lengths->count == 0)
        return record;

    json_t *moments =
        JSON_RECORD({"count", json_count(lengths->count)}, {"sum", json_wide(lengths->sum)},
                    {"squares", json_wide(lengths->squares)}, {"min", json_count(lengths->min)},
                    {"max", json_count(lengths->max)});
    json_object_set_new(record, "periods", with_histogram(moments, &periods->spread));
    return record;
}

static json_t *function_json(const struct profile_function *function)
{
    const struct record_member members[] = {
        {"key", json_hash(function->key)},
        {"name", json_text(function->name)},
        {"signature", json_hash(function->signature)},
        {"file", json_text(function->file)},
        {"line", json_count(function->line)},
    };
    return with_periods(json_record(members, COUNT_OF(members)), &function->periods);
}

static json_t *context_json(const struct profile_context *context)
{
    const struct record_member members[] = {
        {"parent", context->parent == NO_INDEX ? json_null() : json_count(context->parent)},
        {"function", json_count(context->function)},
        {"site", site_json(&context->site)},
        {"count", json_count(context->calls.count)},
        {"total", json_count(context->total)},
        {"self", json_count(context->self)},
        {"sum", json_wide(context->calls.sum)},
        {"squares", json_wide(context->calls.squares)},
        {"min", json_count(context->calls.min)},
        {"max", json_count(context->calls.max)},
        {"loops", runs_json(context)},
    };
    json_t *record = with_histogram(json_record(members, COUNT_OF(members)), &context->spread);

    if (context->is_estimated)
        json_object_set_new(record, "estimated", json_true());
    return record;
}

static json_t *recursion_json(const struct profile_recursion *recursion)
{
    return JSON_RECORD({"from", json_count(recursion->from)}, {"to", json_count(recursion->to)},
                       {"site", site_json(&recursion->site)});
}

static json_t *region_json(const struct profile_region *region)
{
    const struct record_member members[] = {
        {"name", json_text(region->name)},
        {"count", json_count(region->calls.count)},
        {"total", json_count(region->total)},
        {"sum", json_wide(region->calls.sum)},
        {"squares", json_wide(region->calls.squares)},
        {"min", json_count(region->calls.min)},
        {"max", json_count(region->calls.max)},
    };
    return with_periods(with_histogram(json_record(members, COUNT_OF(members)), &region->spread),
                        &region->periods);
}

static void write_calls(struct printer *printer, const struct profile *profile)
{
    printer_begin_array(printer, "functions");
    for (size_t i = 0; i < profile->function_count; i++)
        printer_element(printer, function_json(&profile->functions[i]));
    printer_end_array(printer);

    printer_begin_array(printer, "contexts");
    for (size_t i = 0; i < profile->context_count; i++)
        printer_element(printer, context_json(&profile->contexts[i]));
    printer_end_array(printer);

    printer_begin_array(printer, "recursions");
    for (size_t i = 0; i < profile->recursion_count; i++)
        printer_element(printer, recursion_json(&profile->recursions[i]));
    printer_end_array(printer);

    if (profile->region_count == 0)
        return;
    printer_begin_array(printer, "regions");
    for (size_t i = 0; i < profile->region_count; i++)
        printer_element(printer, region_json(&profile->regions[i]));
    printer_end_array(printer);
}

static void write_threads(struct printer *printer, const struct profile *profile)
{
    if (profile->thread_count == 0)
        return;
    printer_begin_array(printer, "by_thread");
    for (size_t i = 0; i < profile->thread_count; i++) {
        const struct profile_thread *thread = &profile->by_thread[i];
        printer_begin_object(printer);
        printer_member(printer, "kind", json_text(thread_kind_names[thread->kind]));
        printer_member(printer, "name", json_text(thread->name));
        printer_member(printer, "threads", json_count(thread->calls.threads));
        write_calls(printer, &thread->calls);
        printer_end_object(printer);
    }
    printer_end_array(printer);
}

void profile_write_clock(const struct profile *profile, struct printer *printer)
{
    printer_member(printer, "clock", json_text(profile->clock));
    if (profile->clock_source)
        printer_member(printer, "clock_source", json_text(profile->clock_source));
    if (profile->probe_readings) {
        printer_member(printer, "probe_readings", json_count(profile->probe_readings));
        printer_member(printer, "probe_allowance", json_count(profile->probe_allowance));
    }
}

void profile_write_times(const struct profile *profile, struct printer *printer)
{
    printer_member(printer, "cpu_ns", json_count(profile->cpu_ns));
    if (profile->has_queued_ns)
        printer_member(printer, "queued_ns", json_count(profile->queued_ns));
}

void profile_write(const struct profile *profile, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, PROFILE_FORMAT, PROFILE_VERSION);
    profile_write_clock(profile, &printer);
    printer_member(&printer, "ended", json_text(profile->ended));
    printer_member(&printer, "processes", json_count(profile->processes));
    printer_member(&printer, "threads", json_count(profile->threads));
    if (profile->thread_name && profile->thread_count == 0)
        printer_member(&printer, "thread_name", json_text(profile->thread_name));
    profile_write_times(profile, &printer);
    provenance_write(&profile->provenance, &printer);
    printer_member(&printer, "perforate", json_text(profile->perforate));
    if (profile->folded_calls) {
        printer_member(&printer, "folded_calls", json_count(profile->folded_calls));
        printer_member(&printer, "folded_work", json_count(profile->folded_work));
    }

    printer_begin_array(&printer, "loops");
    for (size_t i = 0; i < profile->loop_count; i++)
        printer_element(&printer, loop_json(&profile->loops[i], i));
    printer_end_array(&printer);

    write_calls(&printer, profile);
    observations_write(&printer, profile);
    write_threads(&printer, profile);
    printer_end(&printer);
}
