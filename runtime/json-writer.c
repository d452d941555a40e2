#include "runtime/json-writer.h"

#include "runtime/common/text.h"
#include "runtime/guest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    LEVELS_WITH_LINES = 2
};

static void flush(struct json_writer *writer)
{
    if (!writer->error_number)
        writer->error_number = guest_write(writer->descriptor, writer->buffer, writer->length);
    writer->length = 0;
}

static void put_byte(struct json_writer *writer, char byte)
{
    if (writer->length == sizeof writer->buffer)
        flush(writer);
    writer->buffer[writer->length++] = byte;
}

static void put_text(struct json_writer *writer, const char *text)
{
    while (*text)
        put_byte(writer, *text++);
}

static void start_line(struct json_writer *writer)
{
    put_byte(writer, '\n');
    for (int i = 0; i < writer->depth; i++)
        put_byte(writer, ' ');
}

static void start_item(struct json_writer *writer, const char *name)
{
    if (writer->needs_comma)
        put_byte(writer, ',');
    if (writer->depth && writer->depth <= LEVELS_WITH_LINES)
        start_line(writer);
    if (name) {
        put_byte(writer, '"');
        put_text(writer, name);
        put_text(writer, "\":");
    }
    writer->needs_comma = true;
}

void json_open(struct json_writer *writer, const char *name, char bracket)
{
    start_item(writer, name);
    put_byte(writer, bracket);
    writer->depth++;
    writer->needs_comma = false;
}

void json_close(struct json_writer *writer, char bracket)
{
    if (writer->depth-- <= LEVELS_WITH_LINES && writer->needs_comma)
        start_line(writer);
    put_byte(writer, bracket);
    writer->needs_comma = true;
}

void json_put_number(struct json_writer *writer, const char *name, uint64_t number)
{
    char digits[UINT128_TEXT_BYTES];
    start_item(writer, name);
    put_text(writer, uint128_format(number, digits));
}

/* The program's locale may have another decimal point, of any length. */
void json_put_real(struct json_writer *writer, const char *name, double number)
{
    char text[64];

    snprintf(text, sizeof text, "%.17g", number);
    start_item(writer, name);
    for (const char *next = text; *next;) {
        size_t point_length = strcspn(next, "0123456789e+-");
        put_byte(writer, point_length ? '.' : *next);
        next += point_length ? point_length : 1;
    }
}

void json_put_key(struct json_writer *writer, const char *name, uint64_t key)
{
    char text[17];

    snprintf(text, sizeof text, "%016" PRIx64, key);
    json_put_string(writer, name, text);
}

void json_put_true(struct json_writer *writer, const char *name)
{
    start_item(writer, name);
    put_text(writer, "true");
}

/* Returns how many bytes it took. */
static size_t put_character(struct json_writer *writer, const unsigned char *text)
{
    uint32_t code;
    size_t length = utf8_decode((const char *)text, &code);

    if (!length || *text < ' ') {
        char escape[8];
        snprintf(escape, sizeof escape, "\\u%04x", length ? *text : 0xfffd);
        put_text(writer, escape);
        return 1;
    }
    if (*text == '"' || *text == '\\')
        put_byte(writer, '\\');
    for (size_t i = 0; i < length; i++)
        put_byte(writer, (char)text[i]);
    return length;
}

void json_put_string(struct json_writer *writer, const char *name, const char *text)
{
    start_item(writer, name);
    if (!text) {
        put_text(writer, "null");
        return;
    }
    put_byte(writer, '"');
    while (*text)
        text += put_character(writer, (const unsigned char *)text);
    put_byte(writer, '"');
}

int json_finish(struct json_writer *writer)
{
    put_byte(writer, '\n');
    flush(writer);
    return writer->error_number;
}
