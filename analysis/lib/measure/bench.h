/* Runs the command in one of the meter's modes, and reads what its processes leave. */
#ifndef QOSPROF_MEASURE_BENCH_H
#define QOSPROF_MEASURE_BENCH_H

#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/progress.h"
#include "analysis/lib/measure/sweep.h"
#include "analysis/lib/trial/trial.h"

/* The caller fills in the first four. */
struct bench {
    struct runner *runner;
    const struct sweep *sweep;
    struct progress progress;
    double timeout_seconds; /* of a run; 0 for none */

    char *scratch;
    char *folder;      /* the meter's; empty as each run starts */
    char *choice_path; /* for the caller to write */
    size_t variant;    /* that is running, or being read */
    uint64_t spent_ns; /* by all runs so far */
};

/* A run of each variant. */
struct pass {
    const char *mode;
    const char *stage; /* to announce, or NULL */
    bool is_single;    /* the first variant is enough */
    struct strings settings;
    struct strings launcher; /* words before the command: Valgrind's */
    record_reader *read;     /* gets each process's reading, unless it is NULL */
    bool (*read_folder)(void *data, struct error *error); /* is called after them, likewise */
    void *data;
};

enum pass_end {
    PASS_DONE,
    PASS_FAILED,  /* the command did, or the meter. The error's first line stands alone */
    PASS_STOPPED, /* by a signal or the time limit, or nothing can be run */
};

bool bench_open(struct bench *bench, struct error *error);
void bench_close(struct bench *bench);

/* Frees the pass's lists. */
enum pass_end bench_run(struct bench *bench, struct pass *pass, struct error *error);

#endif
