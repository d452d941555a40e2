#include "analysis/lib/html/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/falling.h"
#include "analysis/lib/report/heading.h"
#include "analysis/lib/report/outline.h"
#include "runtime/common/strategy.h"

/* The whole profile's contexts, sorted into groups. Group g is from starts[g] to starts[g + 1]. */
struct groups {
    size_t *contexts;
    size_t *starts;
};

struct drawing {
    struct page *page;
    const struct report *report;
    const struct visible *visible;
    const struct call_judge *judge;
    /* The page's row for each of the profile's, or NO_INDEX. */
    size_t *function_rows;
    size_t *context_rows;
    size_t *loop_rows;
};

static size_t *no_indexes(size_t count)
{
    return memset(xcalloc(count, sizeof(size_t)), 0xff, count * sizeof(size_t));
}

static json_t *row_json(const size_t *rows, size_t index)
{
    return json_integer(index == NO_INDEX || rows[index] == NO_INDEX ? -1
                                                                     : (json_int_t)rows[index]);
}

static size_t function_of(const struct visible *visible, size_t context)
{
    return visible->whole->contexts[context].function;
}

static struct groups group_by(const struct visible *visible, size_t group_count,
                              size_t (*group_of)(const struct visible *, size_t context))
{
    size_t count = visible->whole->context_count;
    struct groups groups = {xcalloc(count, sizeof(size_t)),
                            xcalloc(group_count + 1, sizeof(size_t))};

    for (size_t i = 0; i < count; i++)
        if (group_of(visible, i) != NO_INDEX)
            groups.starts[group_of(visible, i)]++;
    for (size_t group = 1; group <= group_count; group++)
        groups.starts[group] += groups.starts[group - 1];
    for (size_t i = count; i-- > 0;)
        if (group_of(visible, i) != NO_INDEX)
            groups.contexts[--groups.starts[group_of(visible, i)]] = i;
    return groups;
}

static struct call_set calls_of(const struct moments *calls, const struct distribution *spread,
                                const struct groups *groups, size_t group)
{
    return (struct call_set){calls, spread, groups->contexts + groups->starts[group],
                             groups->starts[group + 1] - groups->starts[group]};
}

/* A function that is too small for the report can still lead to a context that is not. */
static size_t *list_functions(struct drawing *drawing, size_t *count)
{
    const struct report *report = drawing->report;
    size_t *functions = NULL;

    for (size_t i = 0; i < report->functions.count; i++) {
        size_t function = report->functions.items[i];
        if (drawing->judge->source.is_hidden[function])
            continue;
        drawing->function_rows[function] = *count;
        *APPEND(functions, *count) = function;
    }
    for (struct walk walk = walk_start(&report->contexts); walk_next(&walk);) {
        size_t function = report->profile->contexts[walk.node].function;
        if (drawing->function_rows[function] != NO_INDEX)
            continue;
        drawing->function_rows[function] = *count;
        *APPEND(functions, *count) = function;
    }
    return functions;
}

static json_t *functions_json(struct drawing *drawing)
{
    const struct profile *profile = drawing->report->profile;
    struct groups groups = group_by(drawing->visible, profile->function_count, function_of);
    size_t count = 0;
    size_t *functions = list_functions(drawing, &count);
    json_t *rows = rows_new();

    for (size_t i = 0; i < count; i++) {
        const struct profile_function *function = &profile->functions[functions[i]];
        const struct function_summary *summary = &drawing->report->summary.functions[functions[i]];
        json_t *record = JSON_RECORD(
            {"name", json_text(summary->name)}, {"file", json_text(portable_path(function->file))},
            {"line", json_count(function->line)}, {"total", json_count(summary->total)},
            {"self", json_count(summary->self)});
        rows_add(rows,
                 with_calls(record, drawing->judge,
                            calls_of(&summary->calls, &summary->spread, &groups, functions[i])));
    }
    free(functions);
    free(groups.contexts);
    free(groups.starts);
    return rows;
}

static json_t *loops_json(struct drawing *drawing)
{
    const struct report *report = drawing->report;
    json_t *rows = rows_new();

    for (size_t i = 0; i < report->loops.count; i++) {
        size_t index = report->loops.items[i];
        const struct profile_loop *loop = &report->profile->loops[index];
        const struct loop_summary *summary = &report->summary.loops[index];
        json_t *source =
            page_sources_quote(&drawing->page->sources, loop->file,
                               (struct line_span){loop->line, loop->last_line}, loop->fingerprint);
        drawing->loop_rows[index] = i;
        rows_add(rows, JSON_RECORD({"name", json_text(loop->name)},
                                   {"file", json_text(portable_path(loop->file))},
                                   {"line", json_count(loop->line)}, {"source", source},
                                   {"total", json_count(summary->total)},
                                   {"is_estimated", json_boolean(summary->is_estimated)},
                                   {"invocations", json_count(summary->invocations)},
                                   {"iterations", json_count(summary->iterations)},
                                   {"skipped", json_count(summary->skipped)},
                                   {"strategies", strategies_json(loop->strategies)},
                                   {"repairs", repairs_json(loop->repairs)},
                                   {"reason", page_reason_json(loop->reason)}));
    }
    return rows;
}

static json_t *nest_json(const struct drawing *drawing)
{
    size_t count;
    struct outline_row *outline = outline_rows(drawing->report, &count);
    json_t *rows = rows_new();

    for (const struct outline_row *row = outline; row < outline + count; row++)
        rows_add(rows,
                 JSON_RECORD({"loop", row_json(drawing->loop_rows, row->loop)},
                             {"depth", json_count(row->depth)}, {"total", json_count(row->work)},
                             {"is_repeat", json_boolean(row->is_repeat)}));
    free(outline);
    return rows;
}

static json_t *context_json(const struct drawing *drawing, size_t index)
{
    const struct profile_context *context = &drawing->report->profile->contexts[index];
    const struct site_number *site = &drawing->report->sites[index];

    return JSON_RECORD({"parent", row_json(drawing->context_rows, context->parent)},
                       {"function", row_json(drawing->function_rows, context->function)},
                       {"site", json_count(site->count > 1 ? site->ordinal : 0)},
                       {"line", json_count(context->site.line)},
                       {"loop", row_json(drawing->loop_rows, context->site.loop)},
                       {"total", json_count(context->total)}, {"self", json_count(context->self)});
}

static json_t *contexts_json(struct drawing *drawing)
{
    const struct profile *profile = drawing->report->profile;
    struct groups groups = group_by(drawing->visible, profile->context_count, visible_image);
    size_t count = 0;
    json_t *rows = rows_new();

    for (struct walk walk = walk_start(&drawing->report->contexts); walk_next(&walk);) {
        const struct profile_context *context = &profile->contexts[walk.node];
        if (!walk.entering)
            continue;
        drawing->context_rows[walk.node] = count++;
        rows_add(rows, with_calls(context_json(drawing, walk.node), drawing->judge,
                                  calls_of(&context->calls, &context->spread, &groups, walk.node)));
    }
    free(groups.contexts);
    free(groups.starts);
    return rows;
}

static json_t *regions_json(const struct drawing *drawing)
{
    const struct report *report = drawing->report;
    json_t *rows = rows_new();

    for (size_t i = 0; i < report->regions.count; i++) {
        const struct profile_region *region = &report->profile->regions[report->regions.items[i]];
        json_t *record =
            JSON_RECORD({"name", json_text(region->name)}, {"total", json_count(region->total)});
        rows_add(rows,
                 with_calls(record, drawing->judge,
                            (struct call_set){.calls = &region->calls, .spread = &region->spread}));
    }
    return rows;
}

json_t *page_clock_json(const char *clock)
{
    enum clock_kind kind = clock_kind_of(clock);

    return JSON_RECORD({"name", json_text(clock)}, {"noun", json_text(clock_noun(kind))},
                       {"is_time", json_boolean(clock_is_time(kind))});
}

json_t *page_reason_json(const char *reason)
{
    return reason ? json_owned_text(xformat("%s (%s)", reason_sentence(reason), reason))
                  : json_null();
}

size_t *page_add_visible(struct page *page, const char *name, const struct report *report,
                         const struct visible *visible, const struct call_judge *judge)
{
    const struct profile *profile = report->profile;
    const struct signature_settings *settings = judge->settings;
    struct drawing drawing = {page,
                              report,
                              visible,
                              judge,
                              no_indexes(profile->function_count),
                              no_indexes(profile->context_count),
                              no_indexes(profile->loop_count)};
    json_t *part = JSON_RECORD(
        {"name", json_text(name)}, {"total", json_count(report->summary.total)},
        {"low", json_double(settings->thresholds.low)},
        {"high", json_double(settings->thresholds.high)},
        {"min_count", json_count(settings->min_count)},
        {"omitted", json_count(report->omitted_contexts)},
        {"least_share", json_double(report->least_share)}, {"regions", regions_json(&drawing)});

    json_object_set_new(part, "functions", functions_json(&drawing));
    json_object_set_new(part, "loops", loops_json(&drawing));
    json_object_set_new(part, "nest", nest_json(&drawing));
    json_object_set_new(part, "contexts", contexts_json(&drawing));
    json_array_append_new(json_object_get(page->data, "parts"), part);
    page_put(page, "clock", page_clock_json(profile->clock));
    free(drawing.function_rows);
    free(drawing.loop_rows);
    return drawing.context_rows;
}

void page_add_report(struct page *page, const char *name, const struct report *report)
{
    struct visible all = {.profile = *report->profile, .whole = report->profile};
    struct call_judge judge;

    call_judge_make(report->profile, &signature_defaults, &judge);
    free(page_add_visible(page, name, report, &all, &judge));
    call_judge_free(&judge);
}

/* The text has a paragraph for each fact, with its further lines indented. */
void page_add_heading(struct page *page, const struct report *report)
{
    static const char *const plain[] = {"From:", "Probes:", "Sampled:", "Perforated:"};
    char *heading = NULL;
    size_t size = 0;
    FILE *out = checked(open_memstream(&heading, &size));

    heading_print(report, out);
    fclose(out);
    for (char *next = heading; (next = strstr(next, "\n  "));)
        memmove(next, next + 2, strlen(next + 2) + 1);
    for (char *rest = heading, *line; (line = strsep(&rest, "\n")) && *line;) {
        bool is_plain = line == heading;
        for (size_t i = 0; i < COUNT_OF(plain); i++)
            is_plain |= starts_with(line, plain[i]);
        page_add_fact(page, is_plain ? FACT_PLAIN : FACT_CAUTION, "%s", line);
    }
    free(heading);
}

double page_least_share(const struct profile *profile, double wanted)
{
    if (profile->context_count <= PAGE_CONTEXT_LIMIT)
        return wanted;

    size_t *order = falling_indexes(profile->context_count, BY_MEMBER(profile->contexts, total));
    struct summary all = {.total = profile_total(profile)};
    double first_left_out = summary_share(&all, profile->contexts[order[PAGE_CONTEXT_LIMIT]].total);
    free(order);
    return fmax(wanted, nextafter(first_left_out, INFINITY));
}
