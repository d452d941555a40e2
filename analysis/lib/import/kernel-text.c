/* The payloads that the kernel prints, for ftrace and for perf. Declared in tracepoints.h. */
#include <ctype.h>
#include <math.h>

#include "analysis/lib/import/field-list.h"
#include "analysis/lib/import/reading.h"
#include "analysis/lib/import/tracepoints.h"

#define ARROW " ==> "

static const char *find(struct span text, const char *word)
{
    return memmem(text.text, text.length, word, strlen(word));
}

/* The length of the key of a KEY=VALUE that starts there, or 0. */
static size_t key_length(const char *at, const char *end)
{
    const char *equals = at;

    while (equals < end && (isalnum((unsigned char)*equals) || *equals == '_'))
        equals++;
    return equals < end && *equals == '=' ? (size_t)(equals - at) : 0;
}

/* A value lasts up to the next key, since a task's name may have spaces. */
static void add_payload(struct text *fields, struct span payload)
{
    const char *end = span_end(payload);

    if (payload.length > 0 && key_length(payload.text, end) == 0) {
        field_list_add_string(fields, "text", payload);
        return;
    }
    for (const char *at = payload.text; at < end;) {
        struct span key = {at, key_length(at, end)};
        const char *start = span_end(key) + 1;
        for (at = start; at < end && !(at[-1] == ' ' && key_length(at, end));)
            at++;
        struct span value = span_between(start, at);
        span_drop_suffix(&value, ARROW);
        span_drop_suffix(&value, ", ");
        field_list_add(fields, key, span_trim(value));
    }
}

struct task_text {
    struct span comm;
    struct span pid;
    struct span priority;
    struct span state;
};

/* prev_comm=COMM prev_pid=7 prev_prio=120 prev_state=S */
static bool split_long_task(struct span text, const char *comm_key, const char *pid_key,
                            struct task_text *task)
{
    const char *pid = span_drop_prefix(&text, comm_key) ? find(text, pid_key) : NULL;

    if (!pid)
        return false;
    task->comm = span_between(text.text, pid);
    pid += strlen(pid_key);
    task->pid = (struct span){pid, strspn(pid, "0123456789")};
    return span_end(task->pid) < span_end(text); /* or else the line may be cut within it */
}

/* COMM:7 [120] S */
static bool split_short_task(struct span text, struct task_text *task)
{
    const char *open = memrchr(text.text, '[', text.length);
    const char *close = open ? memchr(open, ']', (size_t)(span_end(text) - open)) : NULL;
    const char *colon = close ? memrchr(text.text, ':', (size_t)(open - text.text)) : NULL;

    if (colon)
        *task = (struct task_text){
            span_between(text.text, colon), span_trim(span_between(colon + 1, open)),
            span_between(open + 1, close), span_trim(span_between(close + 1, span_end(text)))};
    return colon != NULL;
}

static void add_short_fields(struct text *fields, const struct task_text *prev,
                             const struct task_text *next)
{
    field_list_add_string(fields, "prev_comm", prev->comm);
    field_list_add(fields, span_of("prev_pid"), prev->pid);
    field_list_add(fields, span_of("prev_prio"), prev->priority);
    field_list_add_string(fields, "prev_state", prev->state);
    field_list_add_string(fields, "next_comm", next->comm);
    field_list_add(fields, span_of("next_pid"), next->pid);
    field_list_add(fields, span_of("next_prio"), next->priority);
}

static bool fire_switch(struct tracepoints *points, struct span name, struct span payload)
{
    const char *arrow = find(payload, ARROW);
    struct task_text prev;
    struct task_text next;
    int64_t prev_tid;
    int64_t next_tid;

    if (!arrow)
        return false;
    struct span before = span_between(payload.text, arrow);
    struct span after = span_between(arrow + strlen(ARROW), span_end(payload));
    bool is_long = split_long_task(before, "prev_comm=", " prev_pid=", &prev) &&
                   split_long_task(after, "next_comm=", " next_pid=", &next);
    if (!(is_long || (split_short_task(before, &prev) && split_short_task(after, &next))) ||
        !read_natural(prev.pid, &prev_tid) || !read_natural(next.pid, &next_tid))
        return false;

    points->seen.thread = tracepoints_thread(points, NO_NUMBER, prev_tid, prev.comm);
    points->seen.knows_thread = true;
    schedule_tell(points->schedule, NEWS_SWITCH, &points->seen,
                  tracepoints_thread(points, NO_NUMBER, next_tid, next.comm));
    if (is_long)
        add_payload(&points->fields, payload);
    else
        add_short_fields(&points->fields, &prev, &next);
    tracepoints_fire(points, name, NAN);
    return true;
}

/* Up to the next '|', which it passes. */
static struct span take_part(struct span *text)
{
    const char *bar = memchr(text->text, '|', text->length);
    struct span part = span_between(text->text, bar ? bar : span_end(*text));

    *text = span_between(bar ? bar + 1 : span_end(*text), span_end(*text));
    return part;
}

/* As Android's atrace writes them: B|PID|NAME, E[|PID], C|PID|NAME|VALUE, I|PID|NAME, and S and F
 * with |PID|NAME|COOKIE. */
static bool fire_atrace(struct tracepoints *points, struct span text)
{
    struct span letter = take_part(&text);
    struct span pid = take_part(&text);
    double value = NAN;

    if (letter.length != 1 || !letter.text[0] || !strchr("BECISF", letter.text[0]))
        return false;
    char phase = letter.text[0];
    struct span name = strchr("CSF", phase) ? take_part(&text) : text;
    struct span detail = take_part(&text);
    if (phase != 'E' && (!span_is_digits(pid) || name.length == 0))
        return false;
    if (phase == 'C' && !read_double(detail, &value))
        return false;

    enum event_kind kind = strchr("BE", phase)   ? EVENT_CALL
                           : strchr("SF", phase) ? EVENT_REGION
                           : phase == 'C'        ? EVENT_COUNTER
                                                 : EVENT_MARK;
    if (phase == 'S')
        field_list_add(&points->fields, span_of("id"), detail);
    struct import_step step = tracepoints_step(points, kind, phase == 'E' ? span_of("") : name);
    step.type = strchr("BS", phase) ? STEP_BEGIN : strchr("EF", phase) ? STEP_END : STEP_WHOLE;
    step.event.value = value;
    if (phase == 'E')
        step.key.name = ANY_NAME;
    if (kind == EVENT_REGION)
        step.id = span_between(pid.text, span_end(detail));
    steps_add(points->decoding->steps, &step);
    return true;
}

/* Any other marker is named by its first word, as the rest may differ each time. */
static void fire_marker(struct tracepoints *points, struct span text)
{
    struct span word = {text.text, strcspn(text.text, " =")};
    double value = NAN;

    if (fire_atrace(points, text))
        return;
    if (word.length > text.length)
        word = text;
    struct span rest = span_trim(span_between(span_end(word), span_end(text)));
    span_drop_prefix(&rest, "=");
    span_drop_suffix(&word, ":");
    if (!read_double(rest, &value))
        add_payload(&points->fields, rest);
    tracepoints_fire(points, word.length ? word : span_of("tracing_mark_write"), value);
}

void tracepoints_fire_text(struct tracepoints *points, struct span name, struct span payload)
{
    struct span event = name;

    payload = span_trim(payload);
    span_drop_prefix(&event, "sched:");
    if (span_equals(event, "sched_switch")) {
        if (!fire_switch(points, name, payload))
            trace_problem(points->decoding->writer, PROBLEM_MALFORMED, points->seen.place,
                          "found '%.*s', expected the two tasks of a sched_switch",
                          EXCERPT(payload));
        return;
    }
    schedule_tell(points->schedule, NEWS_EVENT, &points->seen, NO_THREAD);
    if (span_drop_prefix(&payload, "tracing_mark_write:") ||
        span_equals(name, "tracing_mark_write")) {
        fire_marker(points, span_trim(payload));
    } else {
        add_payload(&points->fields, payload);
        tracepoints_fire(points, name, NAN);
    }
}
