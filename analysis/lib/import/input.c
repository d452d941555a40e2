#include "analysis/lib/import/input.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/encoding.h"

enum {
    BLOCK_BYTES = 1 << 17,
    LINE_GUESS_BYTES = 256,
};

struct input {
    char *path;
    gzFile file; /* zlib passes on what is not compressed */
    uint64_t total_bytes;
    struct ticker *progress;

    struct text buffer;
    size_t at; /* its first unread byte */
    uint64_t offset;
    uint64_t line_count;
    struct text cut_line;

    bool is_utf16;
    iconv_t converter;
    struct text unconverted;

    bool has_ended;
    bool is_cut_short;
    char *failure;
};

static void note_end(struct input *input)
{
    int code;
    int cause = errno;

    gzerror(input->file, &code);
    input->has_ended = true;
    input->is_cut_short = code == Z_BUF_ERROR;
    if (code != Z_OK && code != Z_BUF_ERROR)
        input->failure = xstrdup(code == Z_ERRNO ? strerror(cause) : "found damaged gzip data");
}

static char *make_room(struct text *text, size_t size)
{
    if (text->capacity - text->length <= size) {
        text->capacity = 2 * text->length + size + 1;
        text->data = xreallocarray(text->data, text->capacity, 1);
    }
    return text->data + text->length;
}

static void read_block(struct input *input, struct text *into)
{
    int length = gzread(input->file, make_room(into, BLOCK_BYTES), BLOCK_BYTES);

    if (length > 0)
        into->length += (size_t)length;
    if (length < BLOCK_BYTES)
        note_end(input);
    into->data[into->length] = '\0';
    off_t done_bytes = input->total_bytes ? gzoffset(input->file) : gztell(input->file);
    ticker_show(input->progress, "reading", input->path, (uint64_t)done_bytes, input->total_bytes);
}

/* Leaves a character that is not whole yet for the next time. */
static void convert(struct input *input)
{
    struct text *from = &input->unconverted;
    char *in = from->data;
    size_t room = 2 * from->length;
    char *out = make_room(&input->buffer, room);

    while (iconv(input->converter, &in, &from->length, &out, &room) == (size_t)-1 &&
           errno == EILSEQ) {
        out = utf8_put(out, 0xfffd);
        room -= 3;
        in += 2;
        from->length -= 2;
    }
    memmove(from->data, in, from->length);
    *out = '\0';
    input->buffer.length = (size_t)(out - input->buffer.data);
}

static void refill(struct input *input, size_t size)
{
    struct text *buffer = &input->buffer;

    buffer->length -= input->at;
    memmove(buffer->data, buffer->data + input->at, buffer->length + 1);
    input->at = 0;
    while (buffer->length < size && !input->has_ended) {
        read_block(input, input->is_utf16 ? &input->unconverted : buffer);
        if (input->is_utf16)
            convert(input);
    }
}

struct span input_peek(struct input *input, size_t size)
{
    if (size > INPUT_PEEK_LIMIT_BYTES)
        size = INPUT_PEEK_LIMIT_BYTES;
    if (input->buffer.length - input->at < size && !input->has_ended)
        refill(input, size);
    return (struct span){input->buffer.data + input->at, input->buffer.length - input->at};
}

void input_skip(struct input *input, size_t size)
{
    input->at += size;
    input->offset += size;
}

uint64_t input_offset(const struct input *input)
{
    return input->offset;
}

static size_t line_length(struct span bytes)
{
    size_t length = strcspn(bytes.text, "\r\n");

    while (length < bytes.length && bytes.text[length] == '\0')
        length += 1 + strcspn(bytes.text + length + 1, "\r\n");
    return length;
}

/* Peeks until the bytes hold a line and what follows it, or all that there is, or the limit. */
static struct span peek_line(struct input *input, size_t *length)
{
    for (size_t size = LINE_GUESS_BYTES;;) {
        struct span bytes = input_peek(input, size);
        *length = line_length(bytes);
        if (*length + 2 <= bytes.length || bytes.length < size)
            return bytes;
        size = 2 * bytes.length;
    }
}

bool input_line(struct input *input, struct line *line)
{
    size_t length;
    struct span bytes = peek_line(input, &length);
    if (bytes.length == 0)
        return false;

    *line = (struct line){input->buffer.data + input->at, length, ++input->line_count, false};
    while (length + 2 > bytes.length && !input->has_ended) {
        if (!line->is_cut)
            memcpy(make_room(&input->cut_line, LINE_GUESS_BYTES), bytes.text, LINE_GUESS_BYTES);
        line->text = input->cut_line.data;
        line->length = LINE_GUESS_BYTES;
        line->is_cut = true;
        input_skip(input, length);
        bytes = peek_line(input, &length);
    }
    bool is_crlf = bytes.text[length] == '\r' && bytes.text[length + 1] == '\n';
    input_skip(input, length + (length < bytes.length) + is_crlf);
    line->text[line->length] = '\0';
    return true;
}

struct input *input_open(const char *path, struct ticker *progress, struct error *error)
{
    struct stat status;
    int fd = names_standard_stream(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        error_set_errno(error, "%s", path);
        return NULL;
    }

    struct input *input = xcalloc(1, sizeof *input);
    *input = (struct input){.path = xstrdup(path), .progress = progress};
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        input->total_bytes = (uint64_t)status.st_size;
    input->file = checked(gzdopen(fd, "r"));
    text_append(&input->buffer, "");
    return input;
}

/* Without a byte-order mark, a first character that is ASCII tells. */
static const char *utf16_order(struct span bytes)
{
    const char *text = bytes.text;

    if (bytes.length < 4 || (!text[2] && !text[3]))
        return NULL;
    if (starts_with(text, "\xff\xfe") || (text[0] > 0 && !text[1] && text[2] && !text[3]))
        return "UTF-16LE";
    if (starts_with(text, "\xfe\xff") || (!text[0] && text[1] > 0 && !text[2]))
        return "UTF-16BE";
    return NULL;
}

void input_treat_as_text(struct input *input)
{
    const char *order = utf16_order(input_peek(input, 4));

    if (order && (input->converter = iconv_open("UTF-8", order)) != (iconv_t)-1) {
        input->is_utf16 = true;
        input->unconverted = input->buffer;
        input->buffer = (struct text){0};
        convert(input);
    }
    struct span bytes = input_peek(input, 3);
    input_skip(input, bytes.length - utf8_unmarked(bytes).length);
}

bool input_is_cut_short(const struct input *input)
{
    return input->is_cut_short;
}

bool input_close(struct input *input, struct error *error)
{
    bool ok = !input->failure || error_set(error, "%s: %s", input->path, input->failure);

    gzclose(input->file);
    if (input->is_utf16)
        iconv_close(input->converter);
    free(input->buffer.data);
    free(input->cut_line.data);
    free(input->unconverted.data);
    free(input->failure);
    free(input->path);
    free(input);
    return ok;
}
