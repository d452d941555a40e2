/* JSON values, over jansson. */
#ifndef QOSPROF_BASE_JSON_H
#define QOSPROF_BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/moments.h"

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

/* An integer if it is whole and exact, so that a count looks like one. */
json_t *json_amount(double number);

/* An integer, or from 2^63 the nearest double. */
json_t *json_count(uint64_t number);

/* Null for 0, which stands for what is not known or not given. */
json_t *json_known_count(uint64_t number);
json_t *json_positive(double number);

/* A string of decimal digits. */
json_t *json_wide(uint128 number);

/* A string of 16 hexadecimal digits. */
json_t *json_hash(uint64_t hash);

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
