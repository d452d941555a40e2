/* Reading and printing the project's JSON documents, over jansson. */
#ifndef QOSPROF_BASE_JSON_H
#define QOSPROF_BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/moments.h"

/* The first leaves out the long arrays of profiles and reports, which cost far less memory. */
#define DOCUMENT_LIMIT_BYTES ((size_t)1 << 29)
#define DOCUMENT_FILE_LIMIT_BYTES ((size_t)1 << 31)

/* Loads an object whose `format` is the given one and whose `version` is from 1 to `version`, in
 * UTF-8 or UTF-16. Anything else is refused by what it is: UTF-32, a program, a
 * compressed file, another of our formats. The caller releases the result with json_decref. */
json_t *document_load(const char *path, const char *format, int version, struct error *error);

struct document_kind {
    const char *format;
    int version;
};

/* The same for a file of any of these kinds, whose index it gives. `expected` describes them. */
json_t *document_load_any(const char *path, const struct document_kind *kinds, size_t count,
                          const char *expected, size_t *index, struct error *error);

/* The same for the content of a file that people write, which may leave out `format` and `version`.
 */
json_t *document_parse_written(struct text *content, const char *path, struct document_kind kind,
                               const char *expected, struct error *error);

/* A new object with `format` and `version`. */
json_t *document_new(const char *format, int version);

/* Prints a document with one member a line, in the order of insertion; a member that is an array
 * gets one element a line. Write errors stay in the stream. */
void document_print(const json_t *document, FILE *out);

/* The same, replacing a file as output_open does. */
bool document_save(const json_t *document, const char *path, struct error *error);

/* The same layout a piece at a time, for documents too large to build first. Values are stolen. */
struct printer {
    FILE *out;
    bool array_is_empty;
    bool object_is_empty;
    int indent;
};

void printer_begin(struct printer *printer, FILE *out, const char *format, int version);
void printer_member(struct printer *printer, const char *key, json_t *value);
void printer_begin_array(struct printer *printer, const char *key);
void printer_element(struct printer *printer, json_t *value);
/* Starts an element's line, for a caller that prints the element itself. */
void printer_begin_element(struct printer *printer);
/* An element that is an object, laid out as the document is. Members go between the two. */
void printer_begin_object(struct printer *printer);
void printer_end_object(struct printer *printer);
void printer_end_array(struct printer *printer);
void printer_end(struct printer *printer);

/* A value as the printer writes it, on one line. Steals the value; the caller frees the text. */
char *json_encode(json_t *value);

/* Constructors that never return NULL, which jansson would take as "leave the member out". */

/* NULL becomes null, and bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *string);
json_t *json_owned_text(char *string); /* frees it */
json_t *json_texts(const struct strings *list);

/* Printed with up to 15 digits. NaN and the infinities become null. */
json_t *json_double(double number);
json_t *json_rounded(double number, int decimals);

/* An integer, or from 2^63 the nearest double. */
json_t *json_count(uint64_t number);

/* A string of decimal digits. */
json_t *json_wide(uint128 number);

struct record_member {
    const char *key;
    json_t *value;
};

/* An object of these members, whose values it steals. JSON_RECORD({"id", json_count(1)}, ...) */
json_t *json_record(const struct record_member *members, size_t count);
#define JSON_RECORD(...)                                                                           \
    json_record((struct record_member[]){__VA_ARGS__},                                             \
                sizeof((struct record_member[]){__VA_ARGS__}) / sizeof(struct record_member))

/* Appends `, "KEY": VALUE` for each member, and steals the values. For records so many that
 * building each as an object would be slow. The keys must need no escapes. */
void json_append_members(struct text *text, const struct record_member *members, size_t count);

/* The value of a whole number that is not negative, also if it is written as 3.0 or 1e6 and is
 * small enough to be exact. -1 for anything else. */
json_int_t json_natural(const json_t *value);

/* "a string", "an array"... for messages; "nothing" for NULL. */
const char *json_kind(const json_t *value);

#endif
