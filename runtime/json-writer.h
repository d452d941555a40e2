/* Writes JSON to a descriptor, and puts the commas in. A NULL name makes an array's item. */
#ifndef QOSPROF_JSON_WRITER_H
#define QOSPROF_JSON_WRITER_H

#include "runtime/common/moments.h"

#include <stddef.h>

/* Set the descriptor; the rest starts as zero. Too large for a thread's stack. */
struct json_writer {
    int descriptor;
    int error_number; /* the first; nothing is written after it */
    int depth;
    bool needs_comma;
    size_t length;
    char buffer[1 << 16];
};

/* The bracket is one of {[ or of }]. The two outer levels have an item a line. */
void json_open(struct json_writer *writer, const char *name, char bracket);
void json_close(struct json_writer *writer, char bracket);

void json_put_number(struct json_writer *writer, const char *name, uint64_t number);

/* It must be finite. */
void json_put_real(struct json_writer *writer, const char *name, double number);

/* A string of 16 hexadecimal digits. */
void json_put_key(struct json_writer *writer, const char *name, uint64_t key);

void json_put_true(struct json_writer *writer, const char *name);

/* NULL is written as null, and a byte that is not UTF-8 as U+FFFD. */
void json_put_string(struct json_writer *writer, const char *name, const char *text);

/* Ends the last line. Returns 0, or the first error number. */
int json_finish(struct json_writer *writer);

#endif
