/* Libraries return errors and commands print them.
 *
 * A function that can fail takes a `struct error *` last and returns false or NULL after filling it
 * in. A message gives the place, what was found and what was expected, with no final full stop. */
#ifndef QOSPROF_BASE_ERROR_H
#define QOSPROF_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Owns no memory. A message too long for it is cut short. */
struct error {
    char message[4096];
};

/* All three return false, for `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Appends ": " and the text of errno. */
bool error_set_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts a place and ": " in front of the message. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
