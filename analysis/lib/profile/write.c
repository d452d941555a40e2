/* Writes a raw profile, as the runtime does. */
#include "analysis/lib/profile/profile.h"

#include <inttypes.h>

#include "analysis/lib/base/json.h"

static json_t *hash_json(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *wide_json(uint128 number)
{
    char digits[UINT128_TEXT_BYTES];
    return json_text(uint128_format(number, digits));
}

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
        {"key", hash_json(loop->key)},
        {"function", json_text(loop->function)},
        {"signature", hash_json(loop->signature)},
        {"ordinal", json_count(loop->ordinal)},
        {"file", json_text(loop->file)},
        {"line", json_count(loop->line)},
        {"column", json_count(loop->column)},
        {"parent", loop_id_json(loop->parent)},
        {"strategies", loop_strategies_json(loop)},
        {"reason", json_text(loop->reason)},
    };
    json_t *record = json_record(members, COUNT_OF(members));
    if (loop->label)
        json_object_set_new(record, "label", json_text(loop->label));
    return record;
}

static json_t *function_json(const struct profile_function *function)
{
    const struct record_member members[] = {
        {"key", hash_json(function->key)},
        {"name", json_text(function->name)},
        {"signature", hash_json(function->signature)},
        {"file", json_text(function->file)},
        {"line", json_count(function->line)},
    };
    return json_record(members, COUNT_OF(members));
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
        json_array_append_new(runs, json_record(members, COUNT_OF(members)));
    }
    return runs;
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
        {"sum", wide_json(context->calls.sum)},
        {"squares", wide_json(context->calls.squares)},
        {"min", json_count(context->calls.min)},
        {"max", json_count(context->calls.max)},
        {"loops", runs_json(context)},
    };
    return json_record(members, COUNT_OF(members));
}

static json_t *recursion_json(const struct profile_recursion *recursion)
{
    return JSON_RECORD({"from", json_count(recursion->from)}, {"to", json_count(recursion->to)},
                       {"site", site_json(&recursion->site)});
}

void profile_write(const struct profile *profile, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, PROFILE_FORMAT, PROFILE_VERSION);
    printer_member(&printer, "clock", json_text(profile->clock));
    printer_member(&printer, "ended", json_text(profile->ended));
    printer_member(&printer, "processes", json_count(profile->processes));
    printer_member(&printer, "threads", json_count(profile->threads));
    printer_member(&printer, "cpu_ns", json_count(profile->cpu_ns));
    printer_member(&printer, "perforate", json_text(profile->perforate));
    if (profile->folded_calls) {
        printer_member(&printer, "folded_calls", json_count(profile->folded_calls));
        printer_member(&printer, "folded_work", json_count(profile->folded_work));
    }

    printer_begin_array(&printer, "loops");
    for (size_t i = 0; i < profile->loop_count; i++)
        printer_element(&printer, loop_json(&profile->loops[i], i));
    printer_end_array(&printer);

    printer_begin_array(&printer, "functions");
    for (size_t i = 0; i < profile->function_count; i++)
        printer_element(&printer, function_json(&profile->functions[i]));
    printer_end_array(&printer);

    printer_begin_array(&printer, "contexts");
    for (size_t i = 0; i < profile->context_count; i++)
        printer_element(&printer, context_json(&profile->contexts[i]));
    printer_end_array(&printer);

    printer_begin_array(&printer, "recursions");
    for (size_t i = 0; i < profile->recursion_count; i++)
        printer_element(&printer, recursion_json(&profile->recursions[i]));
    printer_end_array(&printer);
    printer_end(&printer);
}
