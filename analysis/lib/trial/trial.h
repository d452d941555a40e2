/* Runs the user's command many times over, with results that may be wrong in any way.
 *
 *   qosprof ---- warden ---- command ---- whatever the command starts
 *
 * Each trial has a warden: a process that holds it to its limits, and afterwards kills all that it
 * started and removes its folder. The warden does so even if qosprof itself is killed. */
#ifndef QOSPROF_TRIAL_TRIAL_H
#define QOSPROF_TRIAL_TRIAL_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/span.h"
#include "analysis/lib/profile/profile.h"
#include "analysis/lib/trial/memcheck.h"

#define INPUT_PLACEHOLDER "{input}"
#define OUTPUT_PLACEHOLDER "{output}"

/* What all of a trial's processes use together. As a limit, 0 means none. */
struct resources {
    uint64_t work;
    uint64_t wall_ns;
    uint64_t cpu_ns; /* never limited */
    uint64_t memory_bytes;
    uint64_t written_bytes;
    uint64_t processes;
};

enum trial_kind {
    TRIAL_PROFILED,  /* on the work clock, and pinned as pinning.h says */
    TRIAL_PERTURBED, /* likewise, with malloc's new and freed memory filled with junk */
    TRIAL_TIMED,     /* as the user would run it */
    TRIAL_MEMCHECK,  /* unprofiled, under Valgrind; give the usual limits, which it widens */
};

/* A placeholder of a tool (tool.h). It stands for `text`, or if that is NULL for the path of a file
 * that holds `content` and whose name ends in `suffix`. */
struct operand {
    const char *placeholder; /* "{reference}" */
    const char *text;
    struct span content;
    const char *suffix; /* ".png", or NULL */
};

struct trial {
    enum trial_kind kind;
    const char *input;     /* what {input} stands for, or NULL */
    const char *perforate; /* a value for QOSPROF_PERFORATE, or NULL */
    struct resources limits;
    char *const *command; /* to run in place of the runner's, or NULL */
    /* Further variables, as NAME=VALUE and ending in NULL; or NULL. Not for remote trials. */
    char *const *settings;
    /* Paths that the command writes and the result should keep, ending in NULL; or NULL. They may
     * hold {input}. Trials that have any run on this machine, one at a time. */
    char *const *fixed_files;
    /* For TRIAL_MEMCHECK: the trial stops at the first error that is not among these. Or NULL. */
    const struct memcheck *known_errors;

    /* For runner_run_tool. */
    bool is_tool;
    const struct operand *operands;
    size_t operand_count;
};

bool trial_has_fixed_files(const struct trial *trial);

enum trial_end {
    TRIAL_EXITED,      /* code is the status */
    TRIAL_SIGNALLED,   /* code is the signal */
    TRIAL_NOT_STARTED, /* code is errno */
    TRIAL_OVER_WORK,
    TRIAL_OVER_TIME,
    TRIAL_OVER_MEMORY,
    TRIAL_OVER_DISK,
    TRIAL_OVER_PROCESSES,
    TRIAL_CUT_SHORT, /* a TRIAL_MEMCHECK met a new error, or a program unfit for Valgrind */
};

struct trial_file {
    char *name; /* "{output}", "{output}.png", "{output}/a/b", or as in `fixed_files` */
    struct span content;
};

/* Owns all that it points to. */
struct trial_result {
    enum trial_end end;
    int code;
    struct resources used;
    struct profile profile; /* `processes` is 0 if none was written */
    char *profile_problem;  /* why one that was written could not be read, or NULL */
    struct span output;     /* the {output} file, or else standard output */
    char *output_problem;   /* completes "the command ...", or NULL */
    char *last_words;       /* the end of standard error */
    struct span standard_output;
    struct span standard_error;
    /* Only after success. If the command has "{output}/", {output} starts as an empty folder. With
     * several files and none named {output}, output_problem is set, yet all are here. */
    struct trial_file *files;
    size_t file_count;
    struct memcheck memcheck; /* of a TRIAL_MEMCHECK */
};

/* NULL if the trial did not write it. */
const struct span *trial_file(const struct trial_result *result, const char *name);

bool trial_succeeded(const struct trial_result *result);

/* Completes "the command ...": "ended with status 3". The caller frees it. */
char *trial_describe_end(const struct trial_result *result);

/* Further lines for such a message, on how standard error ended, or "". The caller frees them. */
char *trial_describe_last_words(const struct trial_result *result);

void trial_result_free(struct trial_result *result);

/* Where every trial's standard input comes from. */
struct feed {
    int fd; /* a regular file, which each trial opens afresh; -1 for an empty input */
    off_t offset;
    bool is_recording; /* the next trial reads qosprof's own pipe, and fd keeps a copy */
};

/* From runner_open to runner_close, SIGINT, SIGTERM and SIGHUP do not end the process. They make
 * runner_run clean up, set `interrupted_by` and fail. For a process with one thread. */
struct runner {
    char *const *command; /* borrowed */
    struct feed feed;
    int interrupted_by;
    int signal_fd;
    sigset_t earlier_mask;
    struct remote *remote; /* see remote.h; NULL if all trials run here */
    bool stays_local;      /* set it if trials must not run side by side on other machines */
};

bool runner_open(struct runner *runner, char *const *command, struct error *error);
void runner_close(struct runner *runner);

/* For the trial layer: takes the signal that has made signal_fd readable. */
void runner_take_signal(struct runner *runner);

/* Told of each trial as it ends, in any order. To keep the result, copy it and zero the original.
 * It may run further trials or tools. */
typedef void trial_handler(size_t index, struct trial_result *result, void *data);

/* Runs up to `jobs` trials at once on this machine. It fails only if it is interrupted or cannot do
 * its own part; whatever the command does is a result. No process or file of any trial remains on
 * return. */
bool runner_run(struct runner *runner, const struct trial *trials, size_t count, size_t jobs,
                trial_handler *handler, void *data, struct error *error);

bool runner_run_one(struct runner *runner, const struct trial *trial, struct trial_result *result,
                    struct error *error);

/* A line for a shell that runs the trial again, without limits or its standard input. {output}
 * becomes qosprof-output. `command` is the runner's. The caller frees it. */
char *trial_replay(char *const *command, const struct trial *trial);

/* Whether any word of the command holds the placeholder. */
bool command_mentions(char *const *command, const char *placeholder);

#endif
