/* The text that babeltrace2 makes of an LTTng trace.
 *
 *   line = "[" TIME "]" ["(+" DELTA ")"] [HOST] NAME ":" [contexts ","] payload */
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/import/babeltrace-values.h"
#include "analysis/lib/import/field-list.h"
#include "analysis/lib/import/reading.h"
#include "analysis/lib/import/tracepoints.h"

struct heading {
    struct span time;
    struct span delta;
    struct span name;
    const char *structures;
};

struct reader {
    struct tracepoints points;
    bool has_time;
    int64_t clock_offset_ns; /* what a time of day needs, for the days that have passed */
    bool has_unplaced_calls;
    struct text contexts; /* JSON objects, both */
    struct text payload;
    struct text scratch;
    struct text interrupted; /* the start of a line that a warning fell into */
};

static bool split_line(struct span line, struct heading *heading)
{
    const char *close = memchr(line.text, ']', line.length);

    if (line.text[0] != '[' || !close || !is_digit(line.text[1]))
        return false;
    *heading = (struct heading){span_between(line.text + 1, close), span_of(""), span_of(""), NULL};
    struct span rest = span_between(close + 1, span_end(line));
    const char *brace = memmem(rest.text, rest.length, ": {", 3);
    heading->structures = brace ? brace + 1 : span_end(line);

    rest = span_between(rest.text, heading->structures);
    for (struct span word; (word = span_take_word(&rest)).length > 0; heading->name = word)
        if (span_drop_prefix(&word, "(+") && span_drop_suffix(&word, ")"))
            heading->delta = word;
    return span_drop_suffix(&heading->name, ":") && heading->name.length > 0;
}

/* The delta tells of whole days without an event, and of a change to summer time. */
static int64_t place_time_of_day(struct reader *reader, int64_t time_ns, struct span delta)
{
    int64_t last_ns = reader->points.seen.time_ns;
    int64_t delta_ns;

    time_ns += reader->clock_offset_ns;
    if (!reader->has_time)
        return time_ns;
    if (read_time(delta, SECOND_NS, &delta_ns) && delta_ns >= 0 && delta_ns < 366 * DAY_NS &&
        (last_ns + delta_ns - time_ns) % HOUR_NS == 0)
        return last_ns + delta_ns;
    return on_nearest_day(time_ns, last_ns);
}

static bool read_clock(struct reader *reader, const struct heading *heading, bool is_event,
                       int64_t *time_ns)
{
    const struct decoding *decoding = reader->points.decoding;
    int64_t of_day_ns;

    if (read_time_of_day(heading->time, &of_day_ns)) {
        *time_ns = place_time_of_day(reader, of_day_ns, heading->delta);
        if (is_event && *time_ns < TRACE_TIME_LIMIT_NS)
            reader->clock_offset_ns = *time_ns - of_day_ns;
        return *time_ns < TRACE_TIME_LIMIT_NS;
    }
    if (!span_is_digits(heading->time))
        return read_date_time(heading->time, time_ns) ||
               read_time(heading->time, SECOND_NS, time_ns);
    return read_time(heading->time, decoding->time_unit_ns ? decoding->time_unit_ns : 1, time_ns);
}

/* The last structure is the payload. */
static bool read_structures(struct reader *reader, const char *at)
{
    reader->contexts.length = reader->payload.length = 0;
    for (at += strspn(at, " "); *at; at += strspn(at, ", ")) {
        if (reader->payload.length > 0)
            field_list_add_object(&reader->contexts, span_of_text(&reader->payload));
        reader->payload.length = 0;
        if (*at != '{' || !babeltrace_value(&at, &reader->payload) ||
            starts_with(reader->payload.data, "{\"0\":")) /* as --names=none leaves it */
            return false;
    }
    if (reader->payload.length == 0)
        text_append(&reader->payload, "{}");
    text_append(&reader->contexts, reader->contexts.length ? "}" : "{}");
    return true;
}

/* Other contexts, such as counters, are fields. */
static void read_contexts(struct reader *reader)
{
    struct tracepoints *points = &reader->points;
    struct sighting *seen = &points->seen;
    struct span comm = span_of("");
    int64_t pid = NO_NUMBER;
    int64_t tid = NO_NUMBER;

    for (struct members members = {.at = reader->contexts.data}; members_next(&members);) {
        struct span key = members.key;
        bool is_virtual = span_equals(key, "vtid") || span_equals(key, "vpid");
        int64_t *number = span_equals(key, "vtid") || span_equals(key, "tid")   ? &tid
                          : span_equals(key, "vpid") || span_equals(key, "pid") ? &pid
                                                                                : NULL;
        if (number && !(is_virtual && *number != NO_NUMBER)) {
            read_natural(members.value, number);
        } else if (span_equals(key, "procname")) {
            comm = json_characters(members.value, &reader->scratch);
        } else if (span_equals(key, "cpu_id")) {
            read_cpu(members.value, &seen->cpu);
        } else if (!number && !span_equals(key, "ip")) {
            field_list_key(&points->fields, key);
            json_append_value(&points->fields, members.value);
        }
    }
    seen->thread = tid != NO_NUMBER ? tracepoints_thread(points, pid, tid, comm)
                                    : schedule_current(points->schedule, seen->cpu);
    if (tid == NO_NUMBER && seen->thread == NO_THREAD && pid > 0)
        seen->thread = trace_thread(points->decoding->writer, pid, NO_NUMBER);
}

/* LTTng says prev_tid, and perf's conversion to CTF prev_pid. */
static bool read_task(struct reader *reader, const char *const keys[3], uint32_t *thread)
{
    struct span payload = span_of_text(&reader->payload);
    struct span comm = json_characters(json_find(payload, keys[2]), &reader->scratch);
    int64_t tid;

    if (!read_natural(json_find(payload, keys[0]), &tid) &&
        !read_natural(json_find(payload, keys[1]), &tid))
        return false;
    *thread = tracepoints_thread(&reader->points, NO_NUMBER, tid, comm);
    return true;
}

static bool follow_switch(struct reader *reader)
{
    struct tracepoints *points = &reader->points;
    uint32_t next;

    if (!read_task(reader, (const char *[]){"prev_tid", "prev_pid", "prev_comm"},
                   &points->seen.thread) ||
        !read_task(reader, (const char *[]){"next_tid", "next_pid", "next_comm"}, &next))
        return false;
    points->seen.knows_thread = true;
    schedule_tell(points->schedule, NEWS_SWITCH, &points->seen, next);
    return true;
}

/* Named by --debug-info's "main+0" if it is there, and otherwise by its address. */
static void fire_call(struct reader *reader, enum step_type type)
{
    struct tracepoints *points = &reader->points;
    struct span info = json_find(span_of_text(&reader->contexts), "debug_info");
    struct span address = json_find(span_of_text(&reader->payload), "addr");
    struct span name = json_characters(json_find(info, "func"), &reader->scratch);

    if (!span_drop_suffix(&name, "+0") && !span_drop_suffix(&name, "+0x0"))
        name = json_characters(address, &reader->scratch);
    points->fields.length = 0;
    struct import_step step = tracepoints_step(points, EVENT_CALL, name);
    step.type = type;
    if (type == STEP_END && !address.text)
        step.key.name = ANY_NAME;
    reader->has_unplaced_calls |= step.key.thread == NO_THREAD;
    steps_add(points->decoding->steps, &step);
}

static bool read_event(struct reader *reader, const struct heading *heading, uint64_t line)
{
    struct tracepoints *points = &reader->points;
    struct span name = heading->name;
    int64_t time_ns;

    if (!read_structures(reader, heading->structures) ||
        !read_clock(reader, heading, true, &time_ns))
        return false;
    if (!reader->has_time && span_is_digits(heading->time) && !points->decoding->time_unit_ns)
        strings_add(points->decoding->notes,
                    "its clock counts cycles, which were taken as nanoseconds, as LTTng's are");
    reader->has_time = true;
    points->seen = (struct sighting){.time_ns = time_ns, .cpu = NO_NUMBER, .place = line};
    read_contexts(reader);

    /* Only a switch is evidence: a program's event gives a CPU that it may have left. */
    schedule_tell(points->schedule, NEWS_EVENT, &points->seen, NO_THREAD);
    points->seen.knows_thread = !memchr(name.text, ':', name.length);
    if ((span_equals(name, "sched_switch") || span_equals(name, "sched:sched_switch")) &&
        !follow_switch(reader))
        return false;
    if (span_drop_prefix(&name, "lttng_ust_cyg_profile")) {
        fire_call(reader, span_drop_suffix(&name, "func_exit") ? STEP_END : STEP_BEGIN);
    } else {
        field_list_add_object(&points->fields, span_of_text(&reader->payload));
        tracepoints_fire(points, name, NAN);
    }
    return true;
}

/* "... discarded 7 events between [TIME] and [TIME] ... within stream ".../channel0_CPU" ...". The
 * count may be one of packets, or missing. */
static void read_warning(struct reader *reader, const char *text, uint64_t line)
{
    struct tracepoints *points = &reader->points;
    const char *discarded = strstr(text, "discarded ");
    const char *between = strstr(text, " between [");
    struct heading heading = {.delta = span_of("")};
    int64_t time_ns = points->seen.time_ns;
    double count = NAN;

    struct span rest = span_of(discarded + strlen("discarded "));
    struct span number = span_take_word(&rest);
    if (starts_with(rest.text, " event"))
        read_double(number, &count);
    if (between) {
        between += strlen(" between [");
        heading.time = (struct span){between, strcspn(between, "]")};
    }
    points->seen.place = line;
    if ((between && read_clock(reader, &heading, false, &time_ns)) || reader->has_time)
        tracepoints_lose(points, NO_NUMBER, time_ns, count);
    else
        trace_problem(points->decoding->writer, PROBLEM_UNSUPPORTED, line,
                      "events were discarded, at a time that is not given");
}

static char *find_warning(char *text)
{
    static const char *const starts[] = {"WARNING: Tracer discarded ",
                                         "[warning] Tracer discarded ",
                                         "WARNING: Tracer may have discarded "};
    char *warning = NULL;

    for (size_t i = 0; i < COUNT_OF(starts) && !warning && strstr(text, " Tracer "); i++)
        warning = strstr(text, starts[i]);
    /* In a payload, it is the program's own text. */
    return warning && !strchr(warning, '}') ? warning : NULL;
}

/* With 2>&1 a warning comes at once, into the middle of what standard output has buffered. */
static void read_line(struct reader *reader, struct line line)
{
    struct text *interrupted = &reader->interrupted;
    char *warning = find_warning(line.text);
    struct heading heading;

    if (warning) {
        if (interrupted->length < INPUT_PEEK_LIMIT_BYTES)
            text_append_bytes(interrupted, line.text, (size_t)(warning - line.text));
        read_warning(reader, warning, line.number);
        return;
    }
    if (interrupted->length > 0) {
        text_append(interrupted, line.text);
        line = (struct line){interrupted->data, interrupted->length, .number = line.number};
        interrupted->length = 0;
    }
    if (!split_line(span_trim(span_of(line.text)), &heading) ||
        !read_event(reader, &heading, line.number))
        tracepoints_refuse(&reader->points, &line, "[TIME] EVENT: { NAME = VALUE, ... }");
}

static bool decode(const struct decoding *decoding, struct error *error)
{
    struct reader reader = {.points = tracepoints_start(decoding)};
    struct line line = {0};

    while (tracepoints_line(&reader.points, &line))
        read_line(&reader, line);
    if (reader.interrupted.length > 0)
        read_line(&reader, (struct line){.text = "", .number = line.number});
    if (reader.has_unplaced_calls)
        trace_remark(decoding->writer, "its calls have no thread, so those of different threads "
                                       "are mixed; `lttng add-context -u -t vtid` gives them one");
    free(reader.contexts.data);
    free(reader.payload.data);
    free(reader.scratch.data);
    free(reader.interrupted.data);
    return tracepoints_finish(&reader.points, error);
}

static bool recognises(struct span head)
{
    struct heading heading;

    for (struct span line; span_take_line(&head, &line);)
        if (split_line(span_trim(line), &heading) && starts_with(heading.structures, " {"))
            return true;
    return false;
}

const struct decoder babeltrace_decoder = {"babeltrace", false, recognises, decode};
