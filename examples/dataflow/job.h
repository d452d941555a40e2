/* What both programs are asked to do, and how they run it. A mistake ends the program. */
#ifndef JOB_H
#define JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../encoder/util.h"

struct job {
    const char *input;
    const char *output; /* or NULL */
    double rate;        /* 0 for the input's own */
    int repeats;
    int workers; /* 0 for one a CPU */
    int batch;
    int slow_us;
    bool is_paced;
    const char *log;  /* of a monitor; NULL for none */
    const char *plan; /* for the monitor; or NULL */
    bool only_reports;
};

struct job job_parse(int argc, char **argv, bool has_combine);

struct qosprof_flow;

/* Requires the rate of the channel, runs the flow and destroys it. Returns the seconds it took. */
double job_run(const struct job *job, struct qosprof_flow *flow, int source, int channel);

/* The count and checksum go to standard output. The rate, which varies, goes to standard error. */
void job_report(const struct job *job, uint64_t count, const char *unit, uint32_t checksum,
                double seconds);

/* FNV-1a */
#define CHECKSUM_START UINT32_C(2166136261)
uint32_t checksum_add(uint32_t checksum, const void *bytes, size_t size);

/* Computes nothing for this much of the thread's CPU time. */
void burn(int time_us);

#endif
