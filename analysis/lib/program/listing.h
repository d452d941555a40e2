/* What `qosprof loops` prints. Write errors stay in the stream. */
#ifndef QOSPROF_PROGRAM_LISTING_H
#define QOSPROF_PROGRAM_LISTING_H

#include <stdio.h>

#include "analysis/lib/program/program.h"

#define LISTING_FORMAT "qosprof-loops"

enum {
    LISTING_VERSION = 1
};

void listing_print_json(const struct program *program, FILE *out);
void listing_print_text(const struct program *program, FILE *out);

#endif
