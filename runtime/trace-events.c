#include "runtime/trace-events.h"

#include "runtime/stack.h"

enum {
    SHORTEST_MOVE_NS = 1000, /* a thread takes longer than this to change its CPU */
    SAMPLE_NS = 100000,
    /* Samples between which the thread ran, but for one part in this many, share a record. */
    STEADY_PARTS = 32,
    STEADY_NS = 2000000,
};

/* ---- Time and place ---- */

static void put_sample(struct trace_stream *stream, struct trace_sample sample)
{
    struct trace_sample last = stream->written_sample;
    if (sample.ns <= last.ns)
        return;

    trace_stream_make_room(stream, TRACE_RECORD_BYTES);
    char *at = trace_put_number(trace_record_begin(stream, TRACE_CPU_TIME), sample.ns - last.ns);
    stream->written_sample = sample;
    trace_record_end(stream, trace_put_number(at, sample.cpu_ns - last.cpu_ns));
}

static COLD void put_cpu(struct trace_stream *stream, int32_t cpu)
{
    trace_stream_make_room(stream, TRACE_RECORD_BYTES);
    char *at = trace_record_begin(stream, TRACE_CPU);
    stream->written_cpu = cpu;
    trace_record_end(stream, trace_put_number(at, (uint32_t)(cpu + 1)));
}

static inline void move_to(struct trace_stream *stream, int32_t cpu)
{
    if (UNLIKELY(cpu != stream->written_cpu))
        put_cpu(stream, cpu);
}

/* Up to the last event they came thick and fast, so time that is missing belongs after it. */
static void put_unsteady_samples(struct trace_recorder *recorder, struct trace_sample next)
{
    struct trace_sample last = recorder->sample;
    uint64_t busy_ns = recorder->last_ns - last.ns;

    put_sample(&recorder->stream, last);
    if (next.ns - recorder->last_ns > busy_ns && busy_ns <= next.cpu_ns - last.cpu_ns)
        put_sample(&recorder->stream,
                   (struct trace_sample){recorder->last_ns, last.cpu_ns + busy_ns});
    put_sample(&recorder->stream, next);
}

/* The child of a vfork has another clock, which starts from 0. */
static uint64_t take_sample(struct trace_recorder *recorder, int32_t cpu)
{
    struct trace_sample last = recorder->sample;
    struct trace_sample next = {.cpu_ns = trace_clock_cpu_time(0)};

    next.ns = trace_watch_set(&recorder->watch);
    if (next.ns <= recorder->last_ns)
        next.ns = recorder->last_ns + 1;
    if (next.cpu_ns < last.cpu_ns)
        next.cpu_ns = last.cpu_ns;
    uint64_t passed_ns = next.ns - last.ns;
    move_to(&recorder->stream, recorder->cpu);
    if (next.cpu_ns - last.cpu_ns < passed_ns - passed_ns / STEADY_PARTS)
        put_unsteady_samples(recorder, next);
    else if (cpu != recorder->cpu || next.ns - recorder->stream.written_sample.ns >= STEADY_NS)
        put_sample(&recorder->stream, next);
    if (recorder->stream.written_sample.ns == next.ns)
        trace_stream_name_thread(&recorder->stream);
    recorder->sample = next;
    recorder->cpu = cpu;
    move_to(&recorder->stream, cpu);
    return next.ns;
}

static __attribute__((noinline)) uint64_t look_around(struct trace_recorder *recorder, uint64_t ns)
{
    int32_t cpu = trace_clock_cpu();

    if (ns <= recorder->last_ns)
        ns = recorder->last_ns + 1;
    if (cpu != recorder->cpu || ns - recorder->sample.ns >= SAMPLE_NS)
        return take_sample(recorder, cpu);
    return ns;
}

static inline uint64_t now(struct trace_recorder *recorder)
{
    uint64_t ns = trace_watch_read(&recorder->watch);

    if (UNLIKELY(ns - recorder->last_ns - 1 >= SHORTEST_MOVE_NS ||
                 ns - recorder->sample.ns >= SAMPLE_NS))
        ns = look_around(recorder, ns);
    return recorder->last_ns = ns;
}

void trace_recorder_start(struct trace_recorder *recorder, uint64_t number)
{
    recorder->sample.cpu_ns = trace_clock_cpu_time(0);
    recorder->last_ns = recorder->sample.ns = trace_watch_set(&recorder->watch);
    recorder->cpu = trace_clock_cpu();
    trace_stream_start(&recorder->stream, number, recorder->sample, recorder->cpu);
}

/* ---- Records ---- */

static inline char *begin_named(struct trace_stream *stream, enum trace_record record,
                                const struct trace_name *name, uint64_t ns)
{
    trace_stream_prepare(stream, name);
    return trace_put_number(trace_event_begin(stream, record, ns), name->number);
}

static COLD void put_lost(struct trace_stream *stream, uint64_t count, uint64_t ns)
{
    trace_stream_make_room(stream, TRACE_RECORD_BYTES);
    trace_event_end(stream, trace_put_number(trace_event_begin(stream, TRACE_LOST, ns), count), ns);
}

static void put_perforation(struct trace_stream *stream, const struct trace_event *event,
                            uint64_t ns)
{
    trace_stream_make_room(stream, TRACE_RECORD_BYTES + event->number);
    char *at = trace_event_begin(stream, TRACE_PERFORATION, ns);
    trace_event_end(stream, trace_put_text(at, event->text, event->number), ns);
}

static void put_label(struct trace_stream *stream, const struct trace_event *event, uint64_t ns)
{
    char *at = begin_named(stream, event->record, event->name, ns);

    if (event->record == TRACE_MARK_VALUE || event->record == TRACE_COUNTER) {
        __builtin_memcpy(at, &event->number, sizeof event->number);
        at += sizeof event->number;
    }
    trace_event_end(stream, at, ns);
}

/* ---- Regions ---- */

static void forget_region(struct trace_stream *stream, size_t index)
{
    for (stream->region_count--; index < stream->region_count; index++)
        __atomic_store_n(&stream->regions[index], stream->regions[index + 1], __ATOMIC_RELAXED);
}

static void note_region(struct trace_stream *stream, const struct trace_name *name)
{
    if (stream->region_count == TRACE_OPEN_REGION_LIMIT)
        forget_region(stream, 0);
    stream->regions[stream->region_count++] = name;
}

static void note_end_of_region(struct trace_stream *stream, const struct trace_name *name)
{
    size_t count = stream->region_count;

    while (count && stream->regions[count - 1] != name)
        count--;
    if (count)
        forget_region(stream, count - 1);
}

/* ---- Calls ---- */

static COLD bool add_room_for_calls(struct trace_stream *stream)
{
    struct guest_visit visit;

    guest_begin(&visit);
    struct trace_call *calls = arena_grow(&stream->arena, stream->calls, stream->depth,
                                          &stream->call_capacity, sizeof *calls);
    if (calls)
        stream->calls = calls;
    guest_end(&visit);
    return calls != NULL;
}

static inline void put_entry(struct trace_stream *stream, enum trace_record record)
{
    const struct trace_call *call = &stream->calls[stream->written_depth];

    move_to(stream, call->cpu);
    trace_event_end(stream, begin_named(stream, record, call->name, call->start_ns),
                    call->start_ns);
    stream->written_depth++;
}

/* Gives a record to each pending call below that depth. */
static __attribute__((noinline)) void put_pending(struct trace_recorder *recorder, size_t depth)
{
    struct trace_stream *stream = &recorder->stream;

    trace_stream_count_pending(stream, stream->written_depth);
    while (stream->written_depth < depth)
        put_entry(stream, TRACE_ENTER);
    move_to(stream, recorder->cpu);
}

/* A fibre may be switched out while a frame has its `traced` name, but before its beginning gets
 * here or after its end has. So only the recorder can say which calls there are to resume. */
static inline void set_recorded(const struct trace_event *event, bool is_recorded)
{
    if (!event->leaf)
        ((struct frame *)event->frame)->is_recorded = is_recorded;
}

/* How long a call that is resumed has lasted is not known, so it is always kept. */
static inline void begin_call(struct trace_recorder *recorder, const struct trace_event *event,
                              uint64_t ns)
{
    struct trace_stream *stream = &recorder->stream;
    size_t index = stream->depth;

    if (event->record == TRACE_ENTER)
        set_recorded(event, true);
    else if (!event->leaf && !event->frame->is_recorded)
        return;
    if (UNLIKELY(index == stream->call_capacity) && !add_room_for_calls(stream)) {
        put_lost(stream, 2, ns);
        return;
    }
    stream->calls[index] =
        (struct trace_call){event->name, event->frame, ns, recorder->cpu, event->leaf};
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    stream->depth++;
    if (recorder->min_ns && event->record == TRACE_ENTER) {
        trace_stream_prepare(stream, event->name);
        trace_stream_show_pending(stream, index);
        return;
    }
    if (UNLIKELY(stream->written_depth < index))
        put_pending(recorder, index);
    put_entry(stream, event->record);
}

static inline void end_innermost(struct trace_recorder *recorder, enum trace_record record,
                                 uint64_t ns)
{
    struct trace_stream *stream = &recorder->stream;

    if (stream->depth > stream->written_depth) {
        if (ns - stream->calls[stream->depth - 1].start_ns < recorder->min_ns) {
            trace_stream_count_pending(stream, --stream->depth);
            return;
        }
        put_pending(recorder, stream->depth);
    }
    trace_stream_make_room(stream, TRACE_RECORD_BYTES);
    trace_event_end(stream, trace_event_begin(stream, record, ns), ns);
    stream->written_depth--;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    stream->depth--;
}

/* A leaf is looked for only among its host's. */
static inline void end_call(struct trace_recorder *recorder, const struct trace_event *event,
                            uint64_t ns)
{
    struct trace_stream *stream = &recorder->stream;

    if (event->record == TRACE_EXIT)
        set_recorded(event, false);
    for (size_t depth = stream->depth; depth; depth--) {
        const struct trace_call *call = &stream->calls[depth - 1];
        if (call->frame == event->frame && call->leaf == event->leaf) {
            while (stream->depth >= depth)
                end_innermost(recorder, event->record, ns);
            return;
        }
        if (event->leaf && call->frame == event->frame && !call->leaf)
            return;
    }
}

/* ---- Any event ---- */

static __attribute__((noinline)) void add_other(struct trace_stream *stream,
                                                const struct trace_event *event, uint64_t ns)
{
    if (event->record == TRACE_LOST)
        put_lost(stream, event->number, ns);
    else if (event->record == TRACE_PERFORATION)
        put_perforation(stream, event, ns);
    else
        put_label(stream, event, ns);
    if (event->record == TRACE_REGION_BEGIN)
        note_region(stream, event->name);
    else if (event->record == TRACE_REGION_END)
        note_end_of_region(stream, event->name);
}

static inline __attribute__((always_inline)) void add(struct trace_recorder *recorder,
                                                      const struct trace_event *event, uint64_t ns)
{
    if (event->record == TRACE_ENTER || event->record == TRACE_RESUME)
        begin_call(recorder, event, ns);
    else if (event->record == TRACE_EXIT || event->record == TRACE_SUSPEND)
        end_call(recorder, event, ns);
    else
        add_other(&recorder->stream, event, ns);
}

void trace_recorder_add(struct trace_recorder *recorder, const struct trace_event *event,
                        uint64_t ns)
{
    if (ns < recorder->last_ns)
        ns = recorder->last_ns;
    add(recorder, event, recorder->last_ns = ns);
}

/* A full chunk is mostly written out before a call's time is taken, and so is no part of it. */
static inline uint64_t time_of(struct trace_recorder *recorder, enum trace_record record)
{
    if (record == TRACE_ENTER)
        trace_stream_make_room(&recorder->stream, 8 * (size_t)TRACE_RECORD_BYTES);
    return now(recorder);
}

void trace_recorder_add_now(struct trace_recorder *recorder, const struct trace_event *event)
{
    add(recorder, event, time_of(recorder, event->record));
}

__attribute__((flatten)) void trace_recorder_enter(struct trace_recorder *recorder,
                                                   const struct frame *frame,
                                                   const struct trace_name *name)
{
    begin_call(recorder, &(struct trace_event){.record = TRACE_ENTER, .frame = frame, .name = name},
               time_of(recorder, TRACE_ENTER));
}

__attribute__((flatten)) void trace_recorder_exit(struct trace_recorder *recorder,
                                                  const struct frame *frame)
{
    end_call(recorder, &(struct trace_event){.record = TRACE_EXIT, .frame = frame},
             time_of(recorder, TRACE_EXIT));
}

void trace_recorder_finish(struct trace_recorder *recorder)
{
    put_pending(recorder, recorder->stream.depth);
    recorder->last_ns = take_sample(recorder, recorder->cpu);
    put_sample(&recorder->stream, recorder->sample);
    trace_stream_name_thread(&recorder->stream);
}

void trace_recorder_inherit(struct trace_recorder *recorder, const struct trace_stream *parent)
{
    for (size_t i = 0; i < parent->region_count; i++)
        note_region(&recorder->stream, parent->regions[i]);
    trace_stream_restate(&recorder->stream);
    for (size_t i = 0; i < parent->depth; i++) {
        const struct trace_call *call = &parent->calls[i];
        trace_recorder_add(recorder,
                           &(struct trace_event){.record = TRACE_RESUME,
                                                 .leaf = call->leaf,
                                                 .frame = call->frame,
                                                 .name = call->name},
                           recorder->last_ns);
    }
}

void trace_recorder_mend(struct trace_recorder *recorder)
{
    struct trace_stream *stream = &recorder->stream;

    if (!recorder->min_ns)
        stream->depth = stream->written_depth;
    trace_stream_count_pending(stream, stream->written_depth);
    for (size_t i = stream->written_depth; i < stream->depth; i++)
        trace_stream_show_pending(stream, i);
    recorder->last_ns = trace_watch_set(&recorder->watch);
    trace_stream_turn(stream);
}
