/* A trace database as Chrome's trace JSON, written as it is read.
 *
 * What that format has no words for goes in a member "qosprof" of each event, which viewers pass
 * over and `qosprof import` takes back. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/heap.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/export/chrome-lanes.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/import/json-text.h"
#include "analysis/lib/import/nest.h"

/* DevTools draws spans with ids, and marks, only in this category. */
#define TIMINGS_CATEGORY "blink.user_timing"

/* The members that all events of a series share, each with a comma before it. */
struct shared {
    char *members;
    char *ours; /* without a comma before the first */
};

struct ending {
    int64_t time_ns;
    uint64_t id;
    const struct series *series;
};

struct chrome_writer {
    const struct trace_database *database;
    FILE *out;
    struct shared *shared; /* by series */
    struct nest *nests;    /* for NO_THREAD, then for each thread */
    struct heap endings;
    uint64_t last_id;
};

static bool ends_before(const void *a, const void *b)
{
    const struct ending *left = a;
    const struct ending *right = b;
    return left->time_ns != right->time_ns ? left->time_ns < right->time_ns : left->id > right->id;
}

static struct shared share(const struct chrome_lanes *lanes, struct series_key key)
{
    const struct trace_database *database = lanes->database;
    const char *name = database->names.items[key.name];
    struct lane lane = chrome_series_lane(lanes, key);
    bool is_moved = kind_is_scheduling(key.kind) && key.thread != NO_THREAD;
    bool is_timing =
        key.kind == EVENT_REGION || (!kind_is_span(key.kind) && key.kind != EVENT_COUNTER);
    struct text members = {0};
    struct text ours = {0};

    text_format(&members,
                ",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"cat\":\"%s\",\"name\":", lane.pid,
                lane.tid, is_timing ? TIMINGS_CATEGORY : kind_name(key.kind));
    json_append_string(&members, span_of(is_moved ? database->threads[key.thread].label : name));

    text_format(&ours, "\"kind\":\"%s\"", kind_name(key.kind));
    if (key.cpu >= 0)
        text_format(&ours, ",\"cpu\":%d", key.cpu);
    if (is_moved) {
        lane = chrome_thread_lane(lanes, key.thread);
        text_format(&ours, ",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"name\":", lane.pid,
                    lane.tid);
        json_append_string(&ours, span_of(name));
    }
    return (struct shared){members.data, ours.data};
}

static void print_microseconds(FILE *out, const char *key, int64_t time_ns)
{
    uint64_t size_ns = time_ns < 0 ? -(uint64_t)time_ns : (uint64_t)time_ns;

    fprintf(out, ",\"%s\":%s%" PRIu64 ".%03u", key, time_ns < 0 ? "-" : "", size_ns / 1000,
            (unsigned)(size_ns % 1000));
}

static void print_value(FILE *out, const char *before, double value)
{
    fprintf(out, "%s\"value\":%s", before, exact_digits(value).text);
}

static const struct shared *start_event(struct chrome_writer *writer, char phase,
                                        const struct series *series, int64_t time_ns)
{
    const struct shared *shared = &writer->shared[series - writer->database->series];

    fprintf(writer->out, ",\n{\"ph\":\"%c\"", phase);
    print_microseconds(writer->out, "ts", time_ns);
    fputs(shared->members, writer->out);
    return shared;
}

/* Plain SQL may have put anything there. */
static const char *sound_fields(const char *fields)
{
    const char *end = fields;
    return fields && *fields == '{' && json_pass_value(&end) && !*end ? fields : NULL;
}

/* A viewer shows only `args`, so a value goes there if it can. */
static void finish_event(FILE *out, char phase, const struct shared *shared,
                         const struct event *event)
{
    const char *fields = sound_fields(event->fields);
    uint32_t flags = event->flags & (EVENT_NO_BEGIN | EVENT_NO_END);
    bool shows_value = isfinite(event->value) && (phase == 'C' || !fields);

    if (shows_value)
        print_value(out, ",\"args\":{", event->value);
    else
        fprintf(out, ",\"args\":%s", fields ? fields : "{}");
    fprintf(out, "%s,\"qosprof\":{%s", shows_value ? "}" : "", shared->ours);
    if (isfinite(event->value) && phase != 'C')
        print_value(out, ",", event->value);
    if (shows_value)
        fprintf(out, ",\"fields\":%s", fields ? fields : "null");
    if (flags)
        fprintf(out, ",\"flags\":%u", flags);
    fputs("}}", out);
}

static void print_endings_until(struct chrome_writer *writer, int64_t time_ns)
{
    const struct ending *first;

    while ((first = heap_first(&writer->endings)) && first->time_ns <= time_ns) {
        struct ending ending;
        heap_pop(&writer->endings, &ending);
        const struct shared *shared = start_event(writer, 'e', ending.series, ending.time_ns);
        fprintf(writer->out, ",\"id\":\"0x%" PRIx64 "\"", ending.id);
        finish_event(writer->out, 'e', shared, &(struct event){.value = NAN});
    }
}

/* Viewers drop a complete event that starts within another and ends after it. */
static bool nests(struct chrome_writer *writer, const struct found_event *found)
{
    struct nest *nest = &writer->nests[(uint32_t)(found->series->key.thread + 1)];
    int64_t start_ns = found->event.start_ns;

    return nest_add(nest, start_ns, start_ns + found->event.duration_ns);
}

static char choose_phase(struct chrome_writer *writer, const struct found_event *found)
{
    enum event_kind kind = found->series->key.kind;

    if (!kind_is_span(kind))
        return kind == EVENT_COUNTER && isfinite(found->event.value) ? 'C' : 'I';
    return kind == EVENT_REGION || (kind == EVENT_CALL && !nests(writer, found)) ? 'b' : 'X';
}

static bool print_event(const struct found_event *found, void *data)
{
    struct chrome_writer *writer = data;
    const struct event *event = &found->event;
    char phase = choose_phase(writer, found);

    print_endings_until(writer, event->start_ns);
    const struct shared *shared = start_event(writer, phase, found->series, event->start_ns);
    if (phase == 'X') {
        print_microseconds(writer->out, "dur", event->duration_ns);
    } else if (phase == 'I') {
        fputs(",\"s\":\"t\"", writer->out);
    } else if (phase == 'b') {
        struct ending ending = {event->start_ns + event->duration_ns, ++writer->last_id,
                                found->series};
        fprintf(writer->out, ",\"id\":\"0x%" PRIx64 "\"", ending.id);
        heap_push(&writer->endings, &ending);
    }
    finish_event(writer->out, phase, shared, event);
    return !ferror(writer->out);
}

static void print_opening(struct chrome_writer *writer, const struct selection *selection)
{
    const struct trace_database *database = writer->database;
    struct chrome_lanes lanes = chrome_lanes_start(database);
    struct text names = {0};

    for (size_t i = 0; i < selection->count; i++) {
        struct series_key key = database->series[selection->series[i]].key;
        chrome_lanes_describe(&lanes, key, &names);
        writer->shared[selection->series[i]] = share(&lanes, key);
    }
    fprintf(writer->out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[%s",
            names.data ? names.data + 1 : "");
    free(names.data);
    map_free(&lanes.described);
}

static bool export_chrome(struct trace_database *database, const struct scan_request *request,
                          FILE *out, struct error *error)
{
    struct chrome_writer writer = {
        database, out, .endings = {.size = sizeof(struct ending), .comes_before = ends_before}};

    writer.shared = xcalloc(database->series_count, sizeof *writer.shared);
    writer.nests = xcalloc(database->thread_count + 1, sizeof *writer.nests);

    print_opening(&writer, request->selection);
    bool ok = trace_scan(database, request, print_event, &writer, error);
    if (ok) {
        print_endings_until(&writer, INT64_MAX);
        fputs("\n]}\n", out);
    }

    for (size_t i = 0; i < database->series_count; i++) {
        free(writer.shared[i].members);
        free(writer.shared[i].ours);
    }
    for (size_t i = 0; i <= database->thread_count; i++)
        nest_free(&writer.nests[i]);
    free(writer.shared);
    free(writer.nests);
    free(writer.endings.elements);
    return ok;
}

const struct exporter chrome_exporter = {
    .name = "chrome",
    .write_trace = export_chrome,
};
