/* Sums and ranges of what calls needed, in all and by the value of a parameter. One thread at a
 * time may use each. All start as zero. */
#ifndef QOSPROF_METER_TALLY_H
#define QOSPROF_METER_TALLY_H

#include "runtime/json-writer.h"
#include "runtime/meter/gauges.h"

struct tally {
    uint64_t calls;
    struct range {
        double sum;
        double min;
        double max;
    } ranges[QUANTITY_LIMIT];
};

struct interval {
    double from;
    double upto;
    double sum; /* of the parameter */
    struct tally tally;
};

/* Values share an interval if they differ only in their last `lost_bits`. */
struct intervals {
    unsigned lost_bits;
    size_t count;
    struct interval items[METER_INTERVAL_LIMIT + 1];
};

void tally_add(struct tally *tally, const double *values);

/* The parameter must be finite. */
void intervals_add(struct intervals *intervals, double parameter, const double *values);

/* These write members of an object that is open. */
void tally_write(const struct tally *tally, struct json_writer *writer);
void intervals_write(const struct intervals *intervals, struct json_writer *writer);

#endif
