#include "runtime/trace-thread.h"

#include "runtime/amounts.h"
#include "runtime/side-stack.h"
#include "runtime/stack.h"
#include "runtime/trace-buffers.h"
#include "runtime/trace-file.h"

enum {
    QUEUE_LENGTH = 4096
};

struct queued_event {
    struct trace_event event;
    uint64_t ns;
};

struct traced_thread {
    const void *volatile holder; /* the stack of the event under way, or NULL */
    _Atomic size_t queued;       /* those past the queue's length are lost */
    struct trace_recorder recorder;
    struct traced_thread *older;
    struct traced_thread *next_free;
    bool is_free;
    bool outlives_kill;
    struct queued_event queue[QUEUE_LENGTH];
};

static THREAD_LOCAL struct traced_thread *self;
static THREAD_LOCAL const struct trace_stream *inherited;

static const struct trace_settings *settings;
/* False in a copy of the process that ran no fork handler, which still shares the buffers. */
static bool *owns_buffers;

/* Under the trace's lock. */
static struct traced_thread *newest;
static struct traced_thread *first_free;
static uint64_t stream_count;
static bool needs_file;
static bool is_detached;

bool trace_threads_start(const struct trace_settings *trace_settings)
{
    settings = trace_settings;
    owns_buffers = guest_map_flag();
    return owns_buffers != NULL;
}

/* ---- Coming and going ---- */

static struct traced_thread *add_thread(void)
{
    struct traced_thread *thread = guest_map(sizeof *thread);
    struct trace_chunk *buffer = thread ? trace_buffer_new(&thread->outlives_kill) : NULL;
    if (!buffer) {
        if (thread)
            guest_unmap(thread, sizeof *thread);
        return NULL;
    }
    thread->recorder.min_ns = settings->min_ns;
    thread->recorder.stream.chunk = buffer;
    thread->recorder.stream.arena = (struct arena)GUEST_ARENA;
    thread->recorder.stream.is_detached = is_detached;
    thread->older = newest;
    return newest = thread;
}

static void create_file(void *unused)
{
    (void)unused;
    trace_file_create(settings, true);
}

static struct traced_thread *take_thread(void)
{
    if (needs_file && !is_detached)
        side_stack_call(create_file, NULL);
    needs_file = false;

    struct traced_thread *thread = first_free ? first_free : add_thread();
    if (!thread) {
        trace_file_count_events(1);
        return NULL;
    }
    first_free = thread->next_free;
    thread->next_free = NULL;
    thread->is_free = false;
    trace_recorder_start(&thread->recorder, stream_count++);
    /* So that the import knows of the thread, and can say that its events are lost. */
    if (!thread->outlives_kill)
        trace_stream_hand_in(&thread->recorder.stream, TRACE_CHUNK_SO_FAR);
    return thread;
}

/* A handler may have come first. */
static COLD struct traced_thread *join(void)
{
    struct guest_visit visit;

    guest_begin(&visit);
    if (!self) {
        trace_lock();
        self = take_thread();
        trace_unlock();
        if (self && inherited)
            trace_recorder_inherit(&self->recorder, inherited);
        inherited = NULL;
    }
    guest_end(&visit);
    return self;
}

void trace_thread_join(void)
{
    join();
}

/* ---- The queue ---- */

/* This and the next are visits, so that no handler can jump out of them or switch to another fibre.
 * A full queue needs none, and a fibre may find it so for a whole turn. */
static COLD void enqueue(struct traced_thread *thread, const struct trace_event *event)
{
    struct guest_visit visit;

    for (size_t count = thread->queued; count >= QUEUE_LENGTH;)
        if (atomic_compare_exchange_weak(&thread->queued, &count, count + 1))
            return;
    guest_begin(&visit);
    if (thread->queued < QUEUE_LENGTH)
        thread->queue[thread->queued] = (struct queued_event){*event, trace_clock_now()};
    thread->queued++;
    guest_end(&visit);
}

/* The text of a perforation has gone by now. */
static COLD void drain(struct traced_thread *thread)
{
    struct guest_visit visit;

    guest_begin(&visit);
    struct trace_event lost = {.record = TRACE_LOST};
    for (size_t i = 0; i < thread->queued && i < QUEUE_LENGTH; i++) {
        if (thread->queue[i].event.record == TRACE_PERFORATION)
            lost.number++;
        else
            trace_recorder_add(&thread->recorder, &thread->queue[i].event, thread->queue[i].ns);
    }
    lost.number += distance(QUEUE_LENGTH, atomic_exchange(&thread->queued, 0));
    if (lost.number)
        trace_recorder_add(&thread->recorder, &lost, trace_clock_now());
    guest_end(&visit);
}

static inline void set_holder(struct traced_thread *thread, const void *holder)
{
    atomic_signal_fence(memory_order_seq_cst);
    thread->holder = holder;
    atomic_signal_fence(memory_order_seq_cst);
}

/* In one instruction: between a test and a store, a handler could switch to a fibre that takes hold
 * and is itself switched out. No other thread comes here, so x86 needs no lock. */
static inline bool take_hold(struct traced_thread *thread, const void *holder)
{
    const void *found = NULL;
#ifdef __x86_64__
    __asm__ volatile("cmpxchg %2, %1"
                     : "+a"(found), "+m"(thread->holder)
                     : "r"(holder)
                     : "memory", "cc");
#else
    __atomic_compare_exchange_n(&thread->holder, &found, holder, false, __ATOMIC_ACQUIRE,
                                __ATOMIC_ACQUIRE);
#endif
    return found == NULL;
}

static inline bool has_queue(struct traced_thread *thread)
{
    return atomic_load_explicit(&thread->queued, memory_order_relaxed) != 0;
}

static inline void let_go(struct traced_thread *thread, const void *holder)
{
    set_holder(thread, NULL);
    while (UNLIKELY(has_queue(thread)) && take_hold(thread, holder)) {
        drain(thread);
        set_holder(thread, NULL);
    }
}

/* ---- Events ---- */

void trace_thread_add(const struct trace_event *event, const struct stack *stack)
{
    struct traced_thread *thread = self;
    const void *holder = stack ? (const void *)stack : event;

    if (UNLIKELY(!*owns_buffers) || (UNLIKELY(!thread) && !(thread = join())))
        return;
    if (UNLIKELY(!take_hold(thread, holder))) {
        enqueue(thread, event);
        return;
    }
    if (UNLIKELY(has_queue(thread)))
        drain(thread);
    trace_recorder_add_now(&thread->recorder, event);
    let_go(thread, holder);
}

static COLD void add_call_slowly(enum trace_record record, const struct frame *frame)
{
    trace_thread_add(&(struct trace_event){.record = record, .frame = frame, .name = frame->traced},
                     frame->stack);
}

static inline void add_call(enum trace_record record, const struct frame *frame)
{
    struct traced_thread *thread = self;

    if (UNLIKELY(!thread || !*owns_buffers || !take_hold(thread, frame->stack))) {
        add_call_slowly(record, frame);
        return;
    }
    if (UNLIKELY(has_queue(thread)))
        drain(thread);
    if (record == TRACE_ENTER)
        trace_recorder_enter(&thread->recorder, frame, frame->traced);
    else
        trace_recorder_exit(&thread->recorder, frame);
    let_go(thread, frame->stack);
}

void trace_thread_enter(const struct frame *frame)
{
    add_call(TRACE_ENTER, frame);
}

void trace_thread_exit(const struct frame *frame)
{
    add_call(TRACE_EXIT, frame);
}

void trace_thread_note_perforation(struct span entries)
{
    trace_thread_add(&(struct trace_event){.record = TRACE_PERFORATION,
                                           .number = entries.length,
                                           .text = entries.text},
                     NULL);
    trace_lock();
    trace_file_note_perforation(entries, self ? self->recorder.last_ns : trace_clock_now());
    trace_unlock();
}

/* A handler's stack comes after the one that it interrupted. */
static bool is_at_or_after(const void *other, const struct stack *stack)
{
    while (stack && stack != other)
        stack = stack->for_handlers;
    return stack != NULL;
}

static const struct trace_call *leaf_left_open(const struct trace_stream *stream,
                                               const struct frame *frame)
{
    const struct trace_call *call = stream->depth ? &stream->calls[stream->depth - 1] : NULL;

    if (!call || !call->leaf || !is_at_or_after(call->frame->stack, frame->stack))
        return NULL;
    return call->frame->stack != frame->stack || call->frame->depth >= frame->depth ? call : NULL;
}

void trace_thread_unwind(const struct frame *frame)
{
    struct traced_thread *thread = self;

    if (!thread || !*owns_buffers)
        return;
    if (thread->holder && is_at_or_after(thread->holder, frame->stack)) {
        trace_recorder_mend(&thread->recorder);
        let_go(thread, frame->stack);
    }
    for (const struct trace_call *leaf;
         !thread->holder && (leaf = leaf_left_open(&thread->recorder.stream, frame));)
        trace_thread_add(
            &(struct trace_event){.record = TRACE_EXIT, .leaf = leaf->leaf, .frame = leaf->frame},
            frame->stack);
}

void trace_thread_finish(void)
{
    struct traced_thread *thread = self;

    if (!thread || !*owns_buffers)
        return;
    if (thread->holder)
        trace_recorder_mend(&thread->recorder);
    let_go(thread, thread);
    trace_recorder_finish(&thread->recorder);
}

void trace_thread_end(void)
{
    struct traced_thread *thread = self;

    if (!thread || !*owns_buffers)
        return;
    trace_thread_finish();
    self = NULL;
    trace_lock();
    trace_stream_hand_in(&thread->recorder.stream, TRACE_CHUNK_LAST);
    thread->recorder.stream.chunk->kind = TRACE_CHUNK_FREE;
    thread->is_free = true;
    thread->next_free = first_free;
    first_free = thread;
    trace_unlock();
}

/* ---- All threads ---- */

void trace_threads_hand_in(bool will_end)
{
    for (struct traced_thread *thread = newest; thread; thread = thread->older)
        if (!thread->is_free) {
            trace_stream_hand_in(&thread->recorder.stream, TRACE_CHUNK_SO_FAR);
            if (will_end)
                trace_file_count_events(thread->queued +
                                        trace_stream_count_unshown(&thread->recorder.stream));
        }
}

void trace_threads_detach(void)
{
    is_detached = true;
    for (struct traced_thread *thread = newest; thread; thread = thread->older)
        thread->recorder.stream.is_detached = true;
}

/* If a handler forked, the event that it interrupted goes on in the old recorder. */
void trace_threads_note_fork(void)
{
    for (struct traced_thread *thread = newest; thread; thread = thread->older) {
        thread->recorder.stream.is_detached = true;
        if (thread == self)
            trace_buffer_unshare(thread->recorder.stream.chunk);
        else
            guest_unmap(thread->recorder.stream.chunk, TRACE_CHUNK_BYTES);
    }
    if (self)
        inherited = &self->recorder.stream;
    self = newest = first_free = NULL;
    stream_count = 0;
    needs_file = *owns_buffers = true;
}
