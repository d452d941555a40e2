/* Numbers as text. The caller frees each `char *`. */
#ifndef QOSPROF_BASE_NUMBER_H
#define QOSPROF_BASE_NUMBER_H

#include <stdint.h>

/* 1234567 as "1,234,567". */
char *with_commas(uint64_t number);

/* A number that is not negative, to three digits: "7", "12.5", "999", "1.23k", "45.6M". */
char *with_prefix(double number);

/* The same for a time: "7ns", "1.23us", "45.6ms", "1234s". */
char *with_time_unit(double time_ns);

/* With as few digits, from 15, as give the number back exactly. It lasts to the end of the full
 * expression that made it. */
struct digits {
    char text[32];
};
struct digits exact_digits(double number);

/* What a noun gains after this count. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
