#include "runtime/trace-stream.h"

#include "runtime/kernel-files.h"
#include "runtime/peek.h"
#include "runtime/trace-file.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* Each of calls, regions and pending calls may take this much to be said again. What is left
     * has room for any record. */
    RESTATING_BYTES = 12 << 10,
};

_Static_assert(3 * RESTATING_BYTES + TRACE_ENTRIES_BYTES + 1024 < TRACE_RECORDS_ROOM,
               "a new chunk has room");

/* ---- Names ---- */

/* Not memcpy, which the program may have replaced. */
char *trace_put_text(char *at, const char *text, size_t length)
{
    at = trace_put_number(at, length);
    peek_bytes(at, text, length);
    return at + length;
}

/* Without memory, the name is given each time. */
static void add_stamps(struct trace_stream *stream, size_t needed)
{
    struct guest_visit visit;

    guest_begin(&visit);
    size_t count = 2 * needed + 256;
    uint32_t *stamps = arena_allocate(&stream->arena, count, sizeof *stamps);
    if (stamps) {
        if (stream->stamps)
            memcpy(stamps, stream->stamps, stream->stamp_count * sizeof *stamps);
        stream->stamps = stamps;
        stream->stamp_count = count;
    }
    guest_end(&visit);
}

static size_t bytes_with_name(const struct trace_name *name)
{
    return 2 * (size_t)TRACE_RECORD_BYTES + name->length;
}

/* There must be room. */
static void put_name(struct trace_stream *stream, const struct trace_name *name)
{
    if (name->number >= stream->stamp_count)
        add_stamps(stream, name->number);
    bool has_stamp = name->number < stream->stamp_count;
    if (has_stamp && stream->stamps[name->number] == stream->stamp)
        return;

    char *at = trace_put_number(trace_record_begin(stream, TRACE_NAME), name->number);
    trace_record_end(stream, trace_put_text(at, name->text, name->length));
    if (has_stamp)
        stream->stamps[name->number] = stream->stamp;
}

COLD void trace_stream_give_name(struct trace_stream *stream, const struct trace_name *name)
{
    trace_stream_make_room(stream, bytes_with_name(name));
    put_name(stream, name);
}

static void take_own_name(struct trace_chunk *chunk)
{
    int error_number = errno;

    syscall(SYS_prctl, PR_GET_NAME, chunk->thread_name, 0, 0, 0);
    errno = error_number;
}

void trace_stream_name_thread(struct trace_stream *stream)
{
    take_own_name(stream->chunk);
}

/* ---- What is under way ---- */

static struct trace_pending *pending_in(struct trace_chunk *chunk, size_t index)
{
    return (struct trace_pending *)(void *)((char *)chunk + TRACE_CHUNK_BYTES) - 1 - index;
}

void trace_stream_show_pending(struct trace_stream *stream, size_t index)
{
    const struct trace_call *call = &stream->calls[index];

    if (index - stream->written_depth >= TRACE_PENDING_LIMIT)
        return;
    *pending_in(stream->chunk, index - stream->written_depth) =
        (struct trace_pending){call->start_ns, call->name->number, call->cpu};
    trace_stream_count_pending(stream, index + 1);
}

uint64_t trace_stream_count_unshown(const struct trace_stream *stream)
{
    size_t depth;
    size_t written_depth;

    peek_bytes(&depth, &stream->depth, sizeof depth);
    peek_bytes(&written_depth, &stream->written_depth, sizeof written_depth);
    size_t shown_depth = written_depth + TRACE_PENDING_LIMIT;
    return depth > shown_depth ? depth - shown_depth : 0;
}

static void put_plain(struct trace_stream *stream, enum trace_record record, uint64_t number)
{
    trace_record_end(stream, trace_put_number(trace_record_begin(stream, record), number));
}

/* False if it would pass the limit on `used`. */
static bool name_within(struct trace_stream *stream, const struct trace_name *name, size_t limit)
{
    bool fits = stream->chunk->used + bytes_with_name(name) <= limit;
    if (fits)
        put_name(stream, name);
    return fits;
}

void trace_stream_restate(struct trace_stream *stream)
{
    const struct trace_call *calls = stream->calls;
    size_t limit = RESTATING_BYTES;

    stream->stamp++;
    for (size_t i = 0; i < stream->written_depth && name_within(stream, calls[i].name, limit); i++)
        put_plain(stream, TRACE_OPEN_CALL, calls[i].name->number);
    put_plain(stream, TRACE_DEPTH, stream->written_depth);
    limit += RESTATING_BYTES;
    for (size_t i = 0; i < stream->region_count; i++)
        if (name_within(stream, stream->regions[i], limit))
            put_plain(stream, TRACE_OPEN_REGION, stream->regions[i]->number);
    limit += RESTATING_BYTES;
    for (size_t i = 0; i < stream->chunk->pending_count; i++)
        name_within(stream, calls[stream->written_depth + i].name, limit);
}

/* ---- Chunks ---- */

/* Whoever finds the buffer meanwhile takes it for a free one. */
static void begin_chunk(struct trace_stream *stream, uint64_t number)
{
    struct trace_chunk *chunk = stream->chunk;

    chunk->kind = TRACE_CHUNK_FREE;
    atomic_signal_fence(memory_order_seq_cst);
    chunk->used = 0;
    chunk->number = number;
    chunk->first_event = stream->event_count;
    chunk->start_ns = stream->written_ns;
    chunk->cpu = stream->written_cpu;
    chunk->sample_ns = stream->written_sample.ns;
    chunk->sample_cpu_ns = stream->written_sample.cpu_ns;
    if (number)
        trace_stream_restate(stream);
    atomic_signal_fence(memory_order_seq_cst);
    chunk->kind = TRACE_CHUNK_LIVE;
}

void trace_stream_start(struct trace_stream *stream, uint64_t number, struct trace_sample now,
                        int cpu)
{
    stream->written_ns = now.ns;
    stream->written_cpu = cpu;
    stream->written_sample = now;
    stream->event_count = stream->handed_events = 0;
    stream->depth = stream->written_depth = stream->region_count = 0;
    stream->stamp++;
    stream->chunk->stream = number;
    stream->chunk->tid = (uint32_t)syscall(SYS_gettid);
    stream->chunk->pending_count = 0;
    trace_stream_name_thread(stream);
    begin_chunk(stream, 0);
}

/* The counts come first, since the thread may be adding to what they cover. */
static void copy_chunk(struct trace_chunk *copy, struct trace_chunk *chunk)
{
    uint32_t used = __atomic_load_n(&chunk->used, __ATOMIC_ACQUIRE);
    uint32_t pending_count = __atomic_load_n(&chunk->pending_count, __ATOMIC_ACQUIRE);
    size_t pending_bytes = pending_count * sizeof(struct trace_pending);

    peek_bytes(copy, chunk, sizeof *chunk + (used + 7) / 8 * (size_t)8);
    peek_bytes((char *)(copy + 1) + used, (char *)chunk + TRACE_CHUNK_BYTES - pending_bytes,
               pending_bytes);
    copy->used = used;
    copy->pending_count = pending_count;
    copy->size = (uint32_t)(sizeof *copy + used + pending_bytes);
}

void trace_stream_hand_in(struct trace_stream *stream, enum trace_chunk_kind kind)
{
    static union {
        struct trace_chunk chunk;
        char bytes[TRACE_CHUNK_BYTES];
    } copy;

    if (stream->is_detached)
        return;
    uint64_t event_count = peek_count(&stream->event_count);
    uint64_t new_events = event_count - stream->handed_events;
    stream->handed_events = event_count;
    copy_chunk(&copy.chunk, stream->chunk);
    copy.chunk.kind = kind;
    if (kind == TRACE_CHUNK_SO_FAR) {
        /* It may have been named since it last looked. */
        if (copy.chunk.tid == (uint32_t)syscall(SYS_gettid))
            take_own_name(&copy.chunk);
        else
            kernel_thread_name((pid_t)copy.chunk.tid, copy.chunk.thread_name);
        copy.chunk.end_cpu_ns = trace_clock_cpu_time((pid_t)copy.chunk.tid);
    }
    trace_file_write(&copy.chunk, new_events);
}

COLD void trace_stream_turn(struct trace_stream *stream)
{
    struct guest_visit visit;

    guest_begin(&visit);
    trace_lock();
    trace_stream_hand_in(stream, TRACE_CHUNK_FULL);
    begin_chunk(stream, stream->chunk->number + 1);
    trace_unlock();
    guest_end(&visit);
}
