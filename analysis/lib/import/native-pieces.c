#include "analysis/lib/import/native-pieces.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"

struct reader {
    struct input *input;
    uint64_t first_place; /* of this input */
    struct trace_writer *writer;
    const struct native_visitor *visitor;
    struct trace_header header;
    bool has_chunks; /* since the header */
    bool is_in_damage;
    /* A flight recorder that has turned has its newest chunks first. They wait here, for the oldest
     * and until those that were added as it ended. */
    FILE *newest;
    uint64_t newest_sequence;
    bool is_among_newest;
};

static bool starts_as(struct span bytes, const char *magic)
{
    return bytes.length >= TRACE_MAGIC_BYTES && memcmp(bytes.text, magic, TRACE_MAGIC_BYTES) == 0;
}

static uint64_t place_of(const struct reader *reader)
{
    return reader->first_place + input_offset(reader->input);
}

static bool is_buffer(const struct trace_chunk *head)
{
    return head->kind == TRACE_CHUNK_FREE || head->kind == TRACE_CHUNK_LIVE;
}

/* ---- Flight recorders ---- */

#define NO_ROOM "cannot keep part of the flight recorder in a temporary file"

static bool start_waiting(struct reader *reader, struct error *error)
{
    char *folder = scratch_create(error);
    if (!folder)
        return false;

    char *path = xformat("%s/newest", folder);
    reader->newest = fopen(path, "w+e");
    reader->is_among_newest = reader->newest || error_set_errno(error, NO_ROOM);
    remove_tree(folder);
    free(path);
    free(folder);
    return reader->is_among_newest;
}

static bool keep_waiting(struct reader *reader, const struct native_chunk *chunk,
                         struct error *error)
{
    reader->newest_sequence = chunk->head.sequence;
    return (fwrite(chunk, sizeof *chunk, 1, reader->newest) == 1 &&
            fwrite(chunk->bytes, chunk->head.size, 1, reader->newest) == 1) ||
           error_set_errno(error, NO_ROOM);
}

static bool visit_waiting(struct reader *reader, struct error *error)
{
    if (!reader->newest)
        return true;

    char *bytes = xcalloc(TRACE_CHUNK_BYTES, 1);
    struct native_chunk chunk;
    bool ok = fseek(reader->newest, 0, SEEK_SET) == 0;
    while (ok && !trace_writer_failed(reader->writer) &&
           fread(&chunk, sizeof chunk, 1, reader->newest) == 1 &&
           fread(bytes, chunk.head.size, 1, reader->newest) == 1) {
        chunk.bytes = bytes;
        reader->visitor->chunk(&chunk, reader->visitor->data);
    }
    ok = (ok && !ferror(reader->newest)) || error_set_errno(error, NO_ROOM);
    fclose(reader->newest);
    free(bytes);
    reader->newest = NULL;
    reader->is_among_newest = false;
    return ok;
}

static bool visit_in_order(struct reader *reader, const struct native_chunk *chunk,
                           struct error *error)
{
    bool has_turned = reader->header.keep_bytes && !reader->has_chunks && chunk->head.sequence > 0;
    bool is_newer = chunk->head.sequence > reader->newest_sequence;

    reader->has_chunks = true;
    if (!is_buffer(&chunk->head)) {
        if (has_turned)
            return start_waiting(reader, error) && keep_waiting(reader, chunk, error);
        if (reader->is_among_newest && is_newer)
            return keep_waiting(reader, chunk, error);
    }
    if ((is_buffer(&chunk->head) || is_newer) && !visit_waiting(reader, error))
        return false;
    reader->is_among_newest = false;
    if (chunk->head.kind != TRACE_CHUNK_FREE)
        reader->visitor->chunk(chunk, reader->visitor->data);
    return true;
}

/* ---- Pieces ---- */

static bool check_version(const struct reader *reader, uint32_t version, struct error *error)
{
    if (version == TRACE_VERSION)
        return true;
    if (__builtin_bswap32(version) == TRACE_VERSION)
        return error_set(error, "found a trace from a processor of the other byte order, expected "
                                "one of this one's; import it there");
    return error_set(error,
                     "byte %" PRIu64 ": found a trace of version %" PRIu32
                     ", expected version %d; a newer qosprof may read it",
                     place_of(reader), version, TRACE_VERSION);
}

static bool take_header(struct reader *reader, struct span bytes, struct error *error)
{
    struct trace_header header;

    memcpy(&header, bytes.text, sizeof header);
    if (!check_version(reader, header.version, error) || !visit_waiting(reader, error))
        return false;
    reader->header = header;
    reader->has_chunks = reader->is_in_damage = false;
    reader->visitor->header(&header, place_of(reader), reader->visitor->data);
    input_skip(reader->input, sizeof header);
    return true;
}

static bool is_sound(const struct trace_chunk *head, uint64_t run)
{
    return head->run == run && head->kind < TRACE_CHUNK_KIND_COUNT &&
           head->size <= TRACE_CHUNK_BYTES && head->pending_count <= TRACE_PENDING_LIMIT &&
           sizeof *head + (uint64_t)head->used +
                   head->pending_count * sizeof(struct trace_pending) <=
               head->size;
}

/* By the end of the input, or by a trace that was put after one that is cut short. */
static bool cut_short(struct native_chunk *chunk, struct span bytes)
{
    struct trace_chunk *head = &chunk->head;
    size_t reach = head->size + (size_t)TRACE_MAGIC_BYTES - 1;
    const char *next = memmem(bytes.text + sizeof *head,
                              (bytes.length < reach ? bytes.length : reach) - sizeof *head,
                              TRACE_MAGIC, TRACE_MAGIC_BYTES);
    size_t size = next ? (size_t)(next - bytes.text) : bytes.length;

    if (size >= head->size)
        return false;
    head->size = (uint32_t)size;
    if (head->used > size - sizeof *head)
        head->used = (uint32_t)(size - sizeof *head);
    head->pending_count = 0;
    return chunk->is_cut = true;
}

static bool find_chunk(const struct reader *reader, struct span bytes, struct native_chunk *chunk)
{
    const struct trace_chunk *head = &chunk->head;

    if (!starts_as(bytes, TRACE_CHUNK_MAGIC) || bytes.length < sizeof *head)
        return false;
    *chunk = (struct native_chunk){.bytes = bytes.text, .place = place_of(reader)};
    memcpy(&chunk->head, bytes.text, sizeof *head);
    if (!is_sound(head, reader->header.run))
        return false;
    if (head->size <= bytes.length &&
        (is_buffer(head) || trace_checksum(bytes.text, head->size) == head->checksum))
        return true;
    return cut_short(chunk, bytes);
}

/* The remains of a chunk lie between a flight recorder's newest and its oldest. Less than a chunk's
 * header at the end is a cut, which the counts will show. */
static void pass_damage(struct reader *reader, struct span bytes)
{
    const char *next = memmem(bytes.text + 1, bytes.length - 1, TRACE_MAGIC, 2);
    bool is_cut = bytes.length < sizeof(struct trace_chunk) && *bytes.text == *TRACE_MAGIC;

    if (!reader->is_in_damage && !reader->is_among_newest && !is_cut)
        trace_problem(reader->writer, PROBLEM_MALFORMED, place_of(reader),
                      "found damaged bytes, expected a chunk of events; they are passed over");
    reader->is_in_damage = true;
    input_skip(reader->input,
               next ? (size_t)(next - bytes.text) : bytes.length - (bytes.length > 1));
}

static bool read_input(struct reader *reader, struct error *error)
{
    while (!trace_writer_failed(reader->writer)) {
        struct span bytes = input_peek(reader->input, TRACE_CHUNK_BYTES + TRACE_MAGIC_BYTES);
        struct native_chunk chunk;

        if (!bytes.length)
            break;
        if (starts_as(bytes, TRACE_MAGIC) && bytes.length >= sizeof reader->header) {
            if (!take_header(reader, bytes, error))
                return false;
        } else if (find_chunk(reader, bytes, &chunk)) {
            if (!visit_in_order(reader, &chunk, error))
                return false;
            reader->is_in_damage = false;
            input_skip(reader->input, chunk.head.size);
        } else {
            pass_damage(reader, bytes);
        }
    }
    return visit_waiting(reader, error);
}

/* NULL if there are none. They are beside the name that the program was given, which may be a link
 * or what it leads to. */
static char *find_buffers(const char *trace_path)
{
    char *real_path = realpath(trace_path, NULL);
    const char *names[] = {trace_path, real_path};
    char *path = NULL;

    for (size_t i = 0; i < COUNT_OF(names) && names[i] && !path; i++) {
        struct stat status;
        path = xformat("%s" TRACE_BUFFERS_SUFFIX, names[i]);
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
            free(path);
            path = NULL;
        }
    }
    free(real_path);
    return path;
}

/* Those of another run are none of this trace's. */
static bool read_buffers(struct reader *reader, const char *path, struct error *error)
{
    struct native_chunk first;
    struct error unread;

    reader->first_place = place_of(reader);
    if (!(reader->input = input_open(path, NULL, error)))
        return false;
    bool ok = !find_chunk(reader, input_peek(reader->input, TRACE_CHUNK_BYTES), &first) ||
              read_input(reader, error);
    return input_close(reader->input, ok ? error : &unread) && ok;
}

static bool check_start(struct span bytes, struct error *error)
{
    if (starts_as(bytes, TRACE_CHUNK_MAGIC))
        return error_set(error,
                         "found chunks of events with no header, as in a file named "
                         "*" TRACE_BUFFERS_SUFFIX "; keep it beside its trace, and import that");
    if (!starts_as(bytes, TRACE_MAGIC))
        return error_set(error, "byte 0: found no header, expected a trace from QOSPROF_TRACE or "
                                "`qosprof record --trace`");
    return bytes.length >= sizeof(struct trace_header) ||
           error_set(error, "found %zu bytes, expected at least the %zu of a trace's header",
                     bytes.length, sizeof(struct trace_header));
}

bool native_read_pieces(const struct decoding *decoding, const struct native_visitor *visitor,
                        struct error *error)
{
    struct reader reader = {
        .input = decoding->input, .writer = decoding->writer, .visitor = visitor};
    bool ok = check_start(input_peek(reader.input, sizeof reader.header), error) &&
              read_input(&reader, error);
    char *buffers =
        ok && !names_standard_stream(decoding->path) ? find_buffers(decoding->path) : NULL;

    if (buffers)
        ok = read_buffers(&reader, buffers, error);
    if (reader.newest)
        fclose(reader.newest);
    free(buffers);
    return ok;
}
