/* Our own traces: the runs of one or more programs, and what each of them lacks. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/import/native-stream.h"
#include "analysis/lib/trace/schema.h"

enum doubt {
    DOUBT_SIGNALLED,
    DOUBT_STOPPED,
    DOUBT_KILLED,
    DOUBT_UNFINISHED,
    DOUBT_CUT,
    DOUBT_OVERWRITTEN,
    DOUBT_COUNT,
};

struct doubted_runs {
    uint64_t count;
    char *first; /* "player (4711)" */
};

/* What the chunks of a run have shown so far. */
struct tally_of_run {
    uint64_t chunk_count; /* 1 + the greatest sequence */
    uint64_t event_count; /* at least */
    uint64_t overwritten_events;
    uint64_t place;
    bool has_chunks;
    bool has_buffers;
    bool has_setting;
    bool went_on; /* after its header's ending */
    bool is_cut;
};

struct native {
    struct native_run run;
    struct trace_header header;
    struct tally_of_run seen;
    struct native_stream *streams;
    size_t stream_count;
    struct map stream_by_number;
    struct doubted_runs doubts[DOUBT_COUNT];
};

static char *program_of(const struct trace_header *header)
{
    return xstrndup(header->program, sizeof header->program);
}

static uint32_t main_thread(const struct native *native)
{
    return trace_thread(native->run.writer, native->header.pid, native->header.pid);
}

/* ---- Remarks ---- */

static void doubt(struct native *native, enum doubt doubt)
{
    if (native->doubts[doubt].count++ > 0)
        return;

    char *program = program_of(&native->header);
    native->doubts[doubt].first = xformat("%s (%" PRIu32 ")", program, native->header.pid);
    free(program);
}

static void remark(struct native *native)
{
    static const char *const sentences[DOUBT_COUNT] = {
        [DOUBT_SIGNALLED] = "a signal ended %s, so its last calls have no end",
        [DOUBT_STOPPED] = "a sanitizer or QOSPROF_WORK_LIMIT stopped %s",
        [DOUBT_KILLED] = "no end was recorded for %s, as after SIGKILL or while it runs; the last "
                         "events come from its buffers",
        [DOUBT_UNFINISHED] = "no end was recorded for %s, as after SIGKILL, and without the file "
                             "*" TRACE_BUFFERS_SUFFIX " each thread's last events are missing",
        [DOUBT_CUT] = "the trace of %s is cut short",
        [DOUBT_OVERWRITTEN] = "the flight recorder kept only the end of %s",
    };

    for (size_t i = 0; i < DOUBT_COUNT; i++) {
        struct doubted_runs *runs = &native->doubts[i];
        if (!runs->count)
            continue;
        const char *slot = strstr(sentences[i], "%s");
        char *others = runs->count > 1 ? xformat(" and %" PRIu64 " more", runs->count - 1) : NULL;
        trace_remark(native->run.writer, "%.*s%s%s%s", (int)(slot - sentences[i]), sentences[i],
                     runs->first, others ? others : "", slot + 2);
        free(others);
        free(runs->first);
    }
}

/* ---- The end of a run ---- */

static void close_streams(struct native *native, bool has_ended)
{
    struct native_run *run = &native->run;

    for (struct native_stream *one = native->streams;
         one && one < native->streams + native->stream_count; one++) {
        bool is_complete = one->is_whole && one->kind != TRACE_CHUNK_FULL &&
                           (has_ended || one->kind != TRACE_CHUNK_SO_FAR);
        if (!is_complete && !has_ended && !one->is_closed)
            native_add_lost(run->writer, one->thread, one->latest_ns, 0, native->seen.place);
        native_stream_close(one, is_complete ? run->latest_ns : 0);
    }
}

/* What no gap in a stream has shown: chunks that could not be written, or were cut off. */
static void add_lost_events(struct native *native, bool has_ended)
{
    struct native_run *run = &native->run;
    const struct tally_of_run *seen = &native->seen;
    uint64_t total = native->header.event_count > seen->event_count ? native->header.event_count
                                                                    : seen->event_count;

    if (run->horizon_ns) {
        native_add_lost(run->writer, main_thread(native), run->horizon_ns,
                        seen->overwritten_events + run->hidden_events, seen->place);
        doubt(native, DOUBT_OVERWRITTEN);
    }
    if (total > run->settled_events)
        native_add_lost(run->writer, main_thread(native), run->latest_ns,
                        total - run->settled_events, seen->place);
    else if (!has_ended && !seen->has_buffers && !native->stream_count)
        native_add_lost(run->writer, main_thread(native), run->latest_ns, 0, seen->place);
}

static void end_run(struct native *native)
{
    const struct trace_header *header = &native->header;
    const struct tally_of_run *seen = &native->seen;
    bool has_ended = header->ending != TRACE_UNFINISHED && !seen->went_on;
    bool is_cut = seen->is_cut || seen->chunk_count < header->chunk_count;

    if (has_ended && !is_cut && (int64_t)header->end_ns > native->run.latest_ns)
        native->run.latest_ns = (int64_t)header->end_ns;
    close_streams(native, has_ended);
    add_lost_events(native, has_ended);
    if (is_cut && (has_ended || !seen->has_buffers))
        doubt(native, DOUBT_CUT);
    if (!has_ended)
        doubt(native, seen->has_buffers ? DOUBT_KILLED : DOUBT_UNFINISHED);
    else if (header->ending != TRACE_EXITED)
        doubt(native, header->ending == TRACE_SIGNALLED ? DOUBT_SIGNALLED : DOUBT_STOPPED);
    free(native->streams);
    native->streams = NULL;
    native->stream_count = 0;
    map_free(&native->stream_by_number);
}

/* ---- Pieces ---- */

static void visit_header(const struct trace_header *header, uint64_t place, void *data)
{
    struct native *native = data;
    struct native_run *run = &native->run;
    char *program = program_of(header);

    if (run->number)
        end_run(native);
    native->header = *header;
    native->seen = (struct tally_of_run){.place = place};
    run->number++;
    run->pid = header->pid;
    run->latest_ns = (int64_t)header->start_ns;
    run->horizon_ns = 0;
    run->hidden_events = run->settled_events = 0;
    if (*program)
        trace_name_process(run->writer, header->pid, program);
    free(program);
}

/* All that was overwritten had been written by the time of the chunk before the oldest. */
static void note_written_chunk(struct native *native, const struct native_chunk *chunk)
{
    const struct trace_chunk *head = &chunk->head;
    struct tally_of_run *seen = &native->seen;

    if (!seen->has_chunks && native->header.keep_bytes && head->sequence > 0 &&
        head->previous_ns <= TRACE_TIME_LIMIT_NS) {
        native->run.horizon_ns = native->run.latest_ns = (int64_t)head->previous_ns;
        native->run.settled_events = seen->overwritten_events = head->events_before;
    }
    seen->has_chunks = true;
    seen->chunk_count = head->sequence + 1;
    seen->event_count = head->events_before;
    seen->is_cut |= chunk->is_cut;
    seen->went_on |= head->sequence >= native->header.chunk_count;
}

/* It matters only if the event that said so is overwritten, or is in the trace of a parent. */
static void add_setting(struct native *native, const struct native_chunk *chunk)
{
    int64_t start_ns =
        native->run.horizon_ns ? native->run.horizon_ns : (int64_t)native->header.start_ns;

    if (!native->seen.has_setting && !chunk->is_cut && chunk->head.used &&
        (int64_t)chunk->head.start_ns < start_ns)
        native_add_perforation(native->run.writer, main_thread(native), NO_NUMBER, start_ns,
                               (struct span){chunk->bytes + sizeof chunk->head, chunk->head.used},
                               chunk->place);
    native->seen.has_setting = true;
}

static struct native_stream *stream_of(struct native *native, uint64_t number)
{
    size_t *index = map_at(&native->stream_by_number, &number, sizeof number);

    if (*index == NO_INDEX) {
        *index = native->stream_count;
        (void)APPEND(native->streams, native->stream_count);
    }
    return &native->streams[*index];
}

static void visit_chunk(const struct native_chunk *chunk, void *data)
{
    struct native *native = data;
    bool is_buffer = chunk->head.kind == TRACE_CHUNK_LIVE;

    native->seen.place = chunk->place;
    native->seen.has_buffers |= is_buffer;
    if (!is_buffer)
        note_written_chunk(native, chunk);
    if (chunk->head.kind == TRACE_CHUNK_SETTING) {
        add_setting(native, chunk);
        return;
    }
    struct native_stream *stream = stream_of(native, chunk->head.stream);
    bool has_more = native_stream_read(stream, &native->run, chunk);
    native->seen.went_on |=
        is_buffer && has_more && native->seen.chunk_count >= native->header.chunk_count;
    if (chunk->head.kind == TRACE_CHUNK_LAST && stream->is_whole)
        native_stream_close(stream, 0);
}

static bool recognises(struct span head)
{
    return head.length >= TRACE_MAGIC_BYTES &&
           (memcmp(head.text, TRACE_MAGIC, TRACE_MAGIC_BYTES) == 0 ||
            memcmp(head.text, TRACE_CHUNK_MAGIC, TRACE_MAGIC_BYTES) == 0);
}

static bool decode(const struct decoding *decoding, struct error *error)
{
    struct native native = {.run.writer = decoding->writer};

    bool ok = native_read_pieces(
        decoding, &(struct native_visitor){visit_header, visit_chunk, &native}, error);

    if (native.run.number)
        end_run(&native);
    remark(&native);
    free(native.run.names);
    return ok;
}

const struct decoder native_decoder = {TRACE_OWN_FORMAT, true, recognises, decode};
