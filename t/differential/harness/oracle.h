/* Perforation as the manual defines it, for loops that ask in their own source. It shares no code
 * with the product: rates are exact fractions, and each decision is the defining formula.
 *
 * It obeys QOSPROF_PERFORATE entries of the form loop:NAME:RATE:STRATEGY. At exit it writes to the
 * file in ORACLE_COUNTS "NAME INVOCATIONS ITERATIONS SKIPPED" for each loop that ran, and
 * "NAME CALLS 0 0" for each function. */
#ifndef DIFFERENTIAL_ORACLE_H
#define DIFFERENTIAL_ORACLE_H

#ifdef __cplusplus
extern "C" {
#endif

struct execution {
    struct oracle_loop *loop;
    long trips;
    long iteration;
};

/* trips is what the loop's test implies on entry, or -1 for a loop that cannot be truncated. */
struct execution begin_loop(const char *name, long trips);

/* Call on entry to each function that has a loop. */
void count_call(const char *function);

/* Call once at the top of each iteration. */
int skip_iteration(struct execution *execution);

#ifdef __cplusplus
}
#endif

#endif
