/* Amounts with units, as members of the JSON files that people write. */
#ifndef QOSPROF_UNITS_DIMENSION_H
#define QOSPROF_UNITS_DIMENSION_H

#include "analysis/lib/base/fields.h"

enum dimension {
    DIMENSION_TIME,      /* "33ms", in nanoseconds */
    DIMENSION_RATE,      /* "30/s" or 30 */
    DIMENSION_FREQUENCY, /* "1.2GHz", in Hz */
    DIMENSION_SIZE,      /* "64MiB" or 1024, in bytes */
    DIMENSION_BANDWIDTH, /* "1GB/s" or "100Mbit/s", in bytes a second */
};

/* Gives 0 for an absent member, or on a fault. A member that is 0 is one, unless `may_be_zero`. */
double field_dimension(struct fields *fields, const json_t *object, const char *key,
                       enum dimension dimension, bool may_be_zero);

/* The same for a word of the command line, which may not be 0. */
bool dimension_parse(const char *text, enum dimension dimension, double *amount,
                     struct error *error);

#endif
