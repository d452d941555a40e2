/* Typed access to the members of a JSON document, with errors that name the place.
 *
 * The first fault is kept and later calls give harmless values, so a reader takes a whole record
 * and asks once whether it failed. */
#ifndef QOSPROF_BASE_FIELDS_H
#define QOSPROF_BASE_FIELDS_H

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/json.h"
#include "runtime/common/moments.h"

/* Starts as {.error = error}. */
struct fields {
    struct error *error;
    bool failed;
};

/* Records "KEY: MESSAGE", unless there is a fault already. */
void fields_fail(struct fields *fields, const char *key, const char *format, ...) PRINTF_LIKE(3);

/* Records that `value`, which may be NULL, is not what `expected` describes. */
void fields_reject(struct fields *fields, const char *key, const json_t *value,
                   const char *expected);

/* Whether the member is missing or null. */
bool field_is_absent(const json_t *object, const char *key);

/* False if the member is absent, or on a fault. */
bool field_flag(struct fields *fields, const json_t *object, const char *key);

/* The document owns the string. Gives "" on a fault. */
const char *field_string(struct fields *fields, const json_t *object, const char *key);

/* A copy for the caller to free, or NULL if the member is absent. */
char *field_copy_or_null(struct fields *fields, const json_t *object, const char *key);

/* A whole number from `least` to `most`. Gives `least` on a fault. */
uint64_t field_number(struct fields *fields, const json_t *object, const char *key, uint64_t least,
                      uint64_t most);

/* The same from 0, up to the most that JSON's integers hold. */
uint64_t field_count(struct fields *fields, const json_t *object, const char *key);

/* Any number that is not negative. */
double field_figure(struct fields *fields, const json_t *object, const char *key);

/* The same, or `otherwise` if the member is absent. */
double field_figure_or(struct fields *fields, const json_t *object, const char *key,
                       double otherwise);

/* A string of decimal digits. Gives 0 on a fault. */
uint128 field_wide(struct fields *fields, const json_t *record, const char *key);

/* A string of hexadecimal digits. Gives 0 on a fault. */
uint64_t field_hash(struct fields *fields, const json_t *record, const char *key);

/* The index of the member's value among the names, of which any may be NULL. Gives 0 on a fault. */
size_t field_choice(struct fields *fields, const json_t *record, const char *key,
                    const char *const *names, size_t count);

/* An array of strings, or none if the member is absent. The caller frees the list. */
struct strings field_strings(struct fields *fields, const json_t *record, const char *key);

/* One of `count` things that are numbered from `first`, as an index from 0. Gives NO_INDEX on a
 * fault. */
size_t field_reference(struct fields *fields, const json_t *record, const char *key, size_t first,
                       size_t count, const char *expected);

/* Calls `read` on a member that must be an object, or on each element of one that must be an array
 * of objects, up to the first fault. A fault's place gains "KEY." or "KEY[INDEX].".
 *
 * The `contexts`, `observations` and `by_thread` of a profile or a report can be read only with
 * field_records, and each of their elements lives only for its call, even after json_incref. */
typedef void record_reader(struct fields *fields, const json_t *record, void *data);
void field_record(struct fields *fields, const json_t *object, const char *key, record_reader *read,
                  void *data);
void field_records(struct fields *fields, const json_t *object, const char *key,
                   record_reader *read, void *data);

#endif
