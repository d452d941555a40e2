#include "analysis/lib/import/tracepoints.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/import/field-list.h"
#include "analysis/lib/import/reading.h"

struct tracepoints tracepoints_start(const struct decoding *decoding)
{
    steps_expect_order_by_cpu(decoding->steps);
    return (struct tracepoints){.decoding = decoding, .schedule = schedule_new(decoding)};
}

bool tracepoints_finish(struct tracepoints *points, struct error *error)
{
    free(points->fields.data);
    free(points->scratch.data);
    return schedule_finish(points->schedule, error);
}

bool tracepoints_line(struct tracepoints *points, struct line *line)
{
    const struct decoding *decoding = points->decoding;

    while (!trace_writer_failed(decoding->writer) && input_line(decoding->input, line)) {
        if (line->is_cut)
            trace_problem(decoding->writer, PROBLEM_MALFORMED, line->number,
                          "found a line that is longer than the limit of 16 MiB");
        else if (span_trim((struct span){line->text, line->length}).length > 0)
            return true;
    }
    return false;
}

void tracepoints_refuse(struct tracepoints *points, const struct line *line, const char *expected)
{
    struct span text = span_trim((struct span){line->text, line->length});

    points->fields.length = 0;
    trace_problem(points->decoding->writer, PROBLEM_MALFORMED, line->number,
                  "found '%.*s', expected %s", EXCERPT(text), expected);
}

uint32_t tracepoints_thread(struct tracepoints *points, int64_t pid, int64_t tid, struct span comm)
{
    struct trace_writer *writer = points->decoding->writer;

    if (tid <= 0)
        return NO_THREAD;
    uint32_t thread = trace_thread(writer, pid, tid);
    /* These stand for a name that the tracer has forgotten. */
    if (comm.length == 0 || span_equals(comm, "<...>") ||
        (comm.text[0] == ':' && span_is_digits(span_between(comm.text + 1, span_end(comm)))))
        return thread;

    points->scratch.length = 0;
    text_append_bytes(&points->scratch, comm.text, comm.length);
    trace_name_thread(writer, thread, points->scratch.data);
    if (pid == tid)
        trace_name_process(writer, pid, points->scratch.data);
    return thread;
}

struct import_step tracepoints_step(struct tracepoints *points, enum event_kind kind,
                                    struct span name)
{
    const struct sighting *seen = &points->seen;

    return (struct import_step){
        .key = {kind, trace_name(points->decoding->writer, name.text, name.length), seen->thread,
                seen->cpu},
        .event = {seen->time_ns, .value = NAN, .fields = field_list_take(&points->fields)},
        .place = seen->place,
    };
}

/* Gives the name without the word that makes it a begin or an end, or NULL. */
static struct span find_edge(struct tracepoints *points, struct span name, enum step_type *type)
{
    static const struct {
        const char *suffix;
        enum step_type type;
    } edges[] = {
        {"_entry", STEP_BEGIN}, {"_enter", STEP_BEGIN}, {"_begin", STEP_BEGIN},
        {"_start", STEP_BEGIN}, {"_exit", STEP_END},    {"_end", STEP_END},
        {"_stop", STEP_END},
    };
    static const char *const prefixes[] = {"syscall", "compat_syscall", "sys", "syscalls:sys"};

    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        *type = edges[i].type;
        if (span_drop_suffix(&name, edges[i].suffix))
            return name;
    }
    /* syscall_entry_read */
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct span rest = name;
        if (!span_drop_prefix(&rest, prefixes[i]))
            continue;
        bool is_exit = span_drop_prefix(&rest, "_exit_");
        if (is_exit || span_drop_prefix(&rest, "_entry_") || span_drop_prefix(&rest, "_enter_")) {
            *type = is_exit ? STEP_END : STEP_BEGIN;
            points->scratch.length = 0;
            text_format(&points->scratch, "%s_%.*s", prefixes[i], EXCERPT(rest));
            return (struct span){points->scratch.data, points->scratch.length};
        }
    }
    return (struct span){0};
}

void tracepoints_fire(struct tracepoints *points, struct span name, double value)
{
    struct import_step step = tracepoints_step(points, EVENT_MARK, name);

    step.event.value = value;
    steps_add(points->decoding->steps, &step);

    struct span stem = find_edge(points, name, &step.type);
    if (stem.length == 0)
        return;
    step.is_guess = true;
    step.key.kind = EVENT_REGION;
    step.key.name = trace_name(points->decoding->writer, stem.text, stem.length);
    /* Each CPU has an idle task of its own. */
    if (step.key.thread == NO_THREAD && points->seen.knows_thread)
        step.id = (struct span){(const char *)&points->seen.cpu, sizeof points->seen.cpu};
    steps_add(points->decoding->steps, &step);
}

void tracepoints_lose(struct tracepoints *points, int32_t cpu, int64_t time_ns, double count)
{
    struct import_step step = tracepoints_step(points, EVENT_LOST, span_of("lost"));

    step.key.thread = NO_THREAD;
    step.key.cpu = cpu;
    step.event.start_ns = time_ns;
    step.event.value = count;
    steps_add(points->decoding->steps, &step);
    schedule_tell(points->schedule, NEWS_LOSS, &(struct sighting){time_ns, .cpu = cpu}, NO_THREAD);
}
