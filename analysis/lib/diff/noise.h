/* Whether two amounts differ by more than two runs of one program would.
 *
 * The calls of one run are no independent samples: a busy neighbour or a slower processor shifts
 * them all. So only repeated runs can measure the noise. With fewer, it is bounded instead. */
#ifndef QOSPROF_DIFF_NOISE_H
#define QOSPROF_DIFF_NOISE_H

#include "analysis/lib/diff/diff.h"

enum {
    NOISE_FEWEST_RUNS = 3 /* on each side, for Welch's test */
};

/* How a side was measured. The amounts are means over its runs. */
struct conditions {
    size_t runs;
    double total;
    double waited;     /* for a processor; the most that it can be, unless wait_is_known */
    double probe_cost; /* which was subtracted, and is only an estimate */
    bool wait_is_known;
    bool is_busy; /* others wanted the processors, and so their caches too */
};

/* One amount of one side. */
struct noisy_amount {
    double value;   /* the mean over the runs */
    double jitter;  /* the deviation of one call, times the root of their number */
    double sum;     /* over the runs, each less its part of the waiting */
    double squares; /* likewise */
};

struct noise {
    enum clock_kind clock;
    double drift; /* by how much all of a run may be slower, as a fraction; NAN for the default */
    struct conditions sides[SIDE_COUNT];
    size_t tests; /* how many amounts are large enough to be tested */
};

/* The last two are NAN if they are not known. */
struct conditions conditions_of_run(enum clock_kind clock, double total, double probe_cost,
                                    double cpu_ns, double queued_ns);

struct noisy_amount measure_of_run(double value, double jitter, const struct conditions *run);

bool noise_is_none(const struct noise *noise);
bool noise_is_measured(const struct noise *noise);
double noise_drift(const struct noise *noise);

/* Smaller changes never count where there is noise. */
double noise_least_change(const struct noise *noise);

/* 1 if the new amount is surely above `factor` times the old, -1 if surely below, otherwise 0. */
int noise_compare(const struct noise *noise, const struct noisy_amount measures[SIDE_COUNT],
                  double factor);

/* new / old - 1, with the waiting taken out of both. */
double noise_growth(const struct noise *noise, const struct noisy_amount measures[SIDE_COUNT]);

/* The lowest that the new amount may truly be. */
double noise_least(const struct noise *noise, const struct noisy_amount *new);

#endif
