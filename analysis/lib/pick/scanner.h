/* Finds the numbers in a program's text output.
 *
 * A number is what strtod reads in the C locale, nan and inf included. It may carry a unit (12ms)
 * but may not be part of a word (x264, frame_2, 640x480, a hexadecimal digest). Every other
 * character separates, commas too. Terminal colour sequences are skipped. */
#ifndef QOSPROF_PICK_SCANNER_H
#define QOSPROF_PICK_SCANNER_H

#include "analysis/lib/base/span.h"

#include <stdbool.h>
#include <stdint.h>

struct scanner {
    struct span text;
    size_t at;
    uint64_t words; /* a hash of the words and units passed so far */
};

struct scanner scanner_start(struct span text);

/* False at the end of the text. */
bool scanner_next(struct scanner *scanner, double *value);

#endif
