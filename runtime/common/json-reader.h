/* Finds values in a JSON text, in place, without building a tree. */
#ifndef QOSPROF_COMMON_JSON_READER_H
#define QOSPROF_COMMON_JSON_READER_H

#include "runtime/common/arena.h"
#include "runtime/common/text.h"

enum {
    JSON_DEPTH_LIMIT = 64
};

struct json_fault {
    const char *expected;
    size_t offset;
};

/* Whether the text is one JSON value. The functions below need a text that passed, or a value that
 * was found in one. */
bool json_check(struct span text, struct json_fault *fault);

/* The text of the object's last member of that name. Empty if it has none or is no object. */
struct span json_member(struct span object, const char *name);

/* Takes the first item off an array, or off what that left of one. False at its end, and for a
 * value that is no array. */
bool json_take_item(struct span *rest, struct span *item);

bool json_value_is_string(struct span value);

/* Whether it is missing or null. */
bool json_value_is_absent(struct span value);

/* False if the value is no number, or is near the largest double or past it. The locale has no say.
 * Up to 15 digits and 22 powers of ten it is rounded correctly, and otherwise nearly. */
bool json_to_double(struct span value, double *number);

/* A string value without its quotes and escapes; \u0000 becomes U+FFFD, as half a surrogate pair
 * does. NULL if there is no memory. */
char *json_unquote(struct span value, struct arena *arena);

#endif
