#include "analysis/lib/import/chrome-event.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/import/chrome-threads.h"
#include "analysis/lib/import/field-list.h"
#include "analysis/lib/import/reading.h"

struct chrome_events {
    const struct decoding *decoding;
    struct chrome_threads threads;
    struct text fields;
    struct text name;
    struct text id;
    struct text scratch;
};

static const struct phase {
    const char *letters;
    enum step_type type;
    enum event_kind kind;
    const char *unsupported; /* what it is, if the database has no form for it */
} phases[] = {
    {"B", STEP_BEGIN, EVENT_CALL, NULL},
    {"E", STEP_END, EVENT_CALL, NULL},
    {"X", STEP_WHOLE, EVENT_CALL, NULL},
    {"bS", STEP_BEGIN, EVENT_REGION, NULL},
    {"eF", STEP_END, EVENT_REGION, NULL},
    {"iInTpRP", STEP_WHOLE, EVENT_MARK, NULL},
    {"C", STEP_WHOLE, EVENT_COUNTER, NULL},
    {"stf", .unsupported = "a flow arrow"},
    {"NOD", .unsupported = "an object's life"},
    {"vV", .unsupported = "a memory dump"},
    {"c", .unsupported = "a clock's synchronisation"},
    {"()=", .unsupported = "a context or a link"},
};

#define MEMBER(key, field)                                                                         \
    {                                                                                              \
        key, sizeof(key) - 1, offsetof(struct chrome_event, field)                                 \
    }

static const struct {
    const char *key;
    size_t length;
    size_t offset;
} known_members[] = {
    MEMBER("ts", time),      MEMBER("ph", phase),  MEMBER("pid", pid),      MEMBER("tid", tid),
    MEMBER("name", name),    MEMBER("args", args), MEMBER("cat", category), MEMBER("dur", duration),
    MEMBER("qosprof", ours), MEMBER("id", id),     MEMBER("id2", id2),      MEMBER("scope", scope),
};

bool chrome_event_split(const char **at, struct chrome_event *event)
{
    struct members members = {.at = *at};

    *event = (struct chrome_event){0};
    while (members_next(&members)) {
        event->has_members = true;
        for (size_t i = 0; i < COUNT_OF(known_members) && members.value.text[0] != 'n'; i++) {
            const char *key = known_members[i].key;
            if (members.key.length == known_members[i].length && members.key.text[0] == key[0] &&
                memcmp(members.key.text, key, members.key.length) == 0) {
                *(struct span *)((char *)event + known_members[i].offset) = members.value;
                break;
            }
        }
    }
    *at = members.at;
    return !members.is_faulty;
}

static bool refuse(struct chrome_events *events, uint64_t line, const char *key, struct span found,
                   const char *expected)
{
    struct trace_writer *writer = events->decoding->writer;

    if (found.text)
        trace_problem(writer, PROBLEM_MALFORMED, line, "%s: found %.*s, expected %s", key,
                      EXCERPT(found), expected);
    else
        trace_problem(writer, PROBLEM_MALFORMED, line, "found no \"%s\", expected %s", key,
                      expected);
    return false;
}

static const struct phase *find_phase(struct span value)
{
    for (size_t i = 0; i < COUNT_OF(phases) && value.length == 3 && value.text[0] == '"'; i++)
        if (strchr(phases[i].letters, value.text[1]))
            return &phases[i];
    return NULL;
}

static bool read_microseconds(struct chrome_events *events, struct span value, int64_t *time_ns)
{
    return value.text &&
           read_time(json_characters(value, &events->scratch), MICROSECOND_NS, time_ns);
}

static bool is_object(struct span value)
{
    return value.text && value.text[0] == '{';
}

static uint32_t name_of(struct chrome_events *events, struct span value)
{
    struct span name = json_characters(value, &events->scratch);
    return trace_name(events->decoding->writer, name.text, name.length);
}

static bool read_step(struct chrome_events *events, const struct chrome_event *event,
                      struct import_step *step)
{
    bool is_call = step->key.kind == EVENT_CALL;
    bool is_nameless = is_call && step->type == STEP_END &&
                       (!event->name.text || span_equals(event->name, "\"\""));

    if (!read_microseconds(events, event->time, &step->event.start_ns))
        return refuse(events, step->place, "ts", event->time, "a time in microseconds");
    if (is_call && step->type == STEP_WHOLE &&
        (!read_microseconds(events, event->duration, &step->event.duration_ns) ||
         step->event.duration_ns < 0))
        return refuse(events, step->place, "dur", event->duration, "microseconds, 0 or more");
    if (!is_nameless && (!event->name.text || strchr("{[", event->name.text[0])))
        return refuse(events, step->place, "name", event->name, "a string");

    step->key.thread = chrome_thread(&events->threads, event->pid, event->tid);
    step->key.name = is_nameless ? ANY_NAME : name_of(events, event->name);
    return true;
}

static struct span id_of(const struct chrome_event *event)
{
    struct span local = json_find(event->id2, "local");
    return event->id.text ? event->id : local.text ? local : json_find(event->id2, "global");
}

/* Producers number each process's ids from the start, so only a global one reaches further. */
static struct span pairing_id(struct chrome_events *events, const struct chrome_event *event)
{
    bool is_global = json_find(event->id2, "global").text != NULL;
    struct span parts[] = {id_of(event), event->category, event->scope,
                           is_global ? (struct span){0} : event->pid};

    events->id.length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_append_bytes(&events->id, parts[i].text, parts[i].length);
        text_append(&events->id, ",");
    }
    return (struct span){events->id.data, events->id.length};
}

static void add_beside_args(struct chrome_events *events, struct span args, const char *key,
                            struct span value)
{
    if (value.text && !span_equals(value, "\"\"") && !json_find(args, key).text) {
        field_list_key(&events->fields, span_of(key));
        json_append_value(&events->fields, value);
    }
}

static const char *fields_of(struct chrome_events *events, const struct chrome_event *event,
                             enum step_type type)
{
    if (is_object(event->args))
        field_list_add_object(&events->fields, event->args);
    else
        add_beside_args(events, (struct span){0}, "args", event->args);
    if (type != STEP_END && !event->ours.text) {
        add_beside_args(events, event->args, "cat", event->category);
        add_beside_args(events, event->args, "id", id_of(event));
    }
    return field_list_take(&events->fields);
}

/* Takes back what our own export could not say in Chrome's terms. */
static void restore(struct chrome_events *events, const struct chrome_event *event,
                    struct import_step *step)
{
    struct span ours = event->ours;
    struct span fields = json_find(ours, "fields");
    int64_t flags = 0;

    read_cpu(json_find(ours, "cpu"), &step->key.cpu);
    read_double(json_find(ours, "value"), &step->event.value);
    read_natural(json_find(ours, "flags"), &flags);
    step->event.flags = (uint32_t)flags & (EVENT_NO_BEGIN | EVENT_NO_END);
    if (is_object(fields))
        field_list_add_object(&events->fields, fields);
    if (fields.text)
        step->event.fields = field_list_take(&events->fields);
    if (json_find(ours, "name").text)
        step->key.name = name_of(events, json_find(ours, "name"));
    if (json_find(ours, "tid").text)
        step->key.thread =
            chrome_thread(&events->threads, json_find(ours, "pid"), json_find(ours, "tid"));

    struct span name = json_characters(json_find(ours, "kind"), &events->scratch);
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        if (span_equals(name, kind_name(kind)) &&
            kind_is_span(kind) == kind_is_span(step->key.kind))
            step->key.kind = kind;
}

/* "queue", "queue[7]" if it has an id, and "queue.depth" if it has several values. */
static uint32_t counter_name(struct chrome_events *events, const struct chrome_event *event,
                             const struct span *key)
{
    struct span parts[] = {event->name, id_of(event), {0}};
    static const char *const marks[][2] = {{"", ""}, {"[", "]"}, {".", ""}};

    if (key)
        parts[2] = (struct span){key->text - 1, key->length + 2};
    events->name.length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].text)
            continue;
        struct span part = json_characters(parts[i], &events->scratch);
        text_append(&events->name, marks[i][0]);
        text_append_bytes(&events->name, part.text, part.length);
        text_append(&events->name, marks[i][1]);
    }
    return trace_name(events->decoding->writer, events->name.data, events->name.length);
}

static void add_counters(struct chrome_events *events, const struct chrome_event *event,
                         struct import_step *step)
{
    size_t count = 0;

    for (struct members members = {.at = event->args.text}; members.at && members_next(&members);)
        count++;
    if (count == 0) {
        refuse(events, step->place, "args", event->args, "an object with a counter's values");
        return;
    }
    for (struct members members = {.at = event->args.text}; members_next(&members);) {
        if (!read_double(json_characters(members.value, &events->scratch), &step->event.value)) {
            refuse(events, step->place, "args", members.value, "a number for a counter");
            continue;
        }
        step->key.name = counter_name(events, event, count > 1 ? &members.key : NULL);
        steps_add(events->decoding->steps, step);
    }
}

static void add_step(struct chrome_events *events, const struct chrome_event *event,
                     const struct phase *phase, uint64_t line)
{
    struct import_step step = {.type = phase->type,
                               .key = {.kind = phase->kind, .cpu = NO_NUMBER},
                               .event.value = NAN,
                               .place = line};

    if (!read_step(events, event, &step))
        return;
    if (phase->kind == EVENT_REGION)
        step.id = pairing_id(events, event);
    if (phase->kind != EVENT_COUNTER)
        step.event.fields = fields_of(events, event, step.type);
    if (event->ours.text)
        restore(events, event, &step);
    if (phase->kind == EVENT_COUNTER)
        add_counters(events, event, &step);
    else
        steps_add(events->decoding->steps, &step);
}

void chrome_events_add(struct chrome_events *events, const struct chrome_event *event,
                       uint64_t line)
{
    const struct phase *phase = find_phase(event->phase);

    if (phase && phase->unsupported)
        trace_problem(events->decoding->writer, PROBLEM_UNSUPPORTED, line,
                      "phase %c, %s, is left out", event->phase.text[1], phase->unsupported);
    else if (phase)
        add_step(events, event, phase, line);
    else if (span_equals(event->phase, "\"M\""))
        chrome_threads_describe(&events->threads, event);
    else if (event->has_members) /* {} spares a writer its last comma */
        refuse(events, line, "ph", event->phase, "a phase such as \"B\", \"E\" or \"X\"");
}

struct chrome_events *chrome_events_new(const struct decoding *decoding)
{
    struct chrome_events *events = xcalloc(1, sizeof *events);

    events->decoding = decoding;
    events->threads.writer = decoding->writer;
    return events;
}

void chrome_events_finish(struct chrome_events *events)
{
    chrome_threads_finish(&events->threads);
    free(events->fields.data);
    free(events->name.data);
    free(events->id.data);
    free(events->scratch.data);
    free(events);
}
