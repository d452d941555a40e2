/* A raw profile in memory. docs/profile-format.md says what each field means.
 *
 * A profile starts as {0} and owns all that it points to. References are indexes into its arrays,
 * with NO_INDEX for none. A context's parent precedes it, so no walk needs recursion. */
#ifndef QOSPROF_PROFILE_PROFILE_H
#define QOSPROF_PROFILE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/error.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/profile/distribution.h"
#include "analysis/lib/profile/loop.h"
#include "analysis/lib/profile/observation.h"
#include "analysis/lib/profile/provenance.h"
#include "runtime/common/moments.h"

#define PROFILE_FORMAT "qosprof-profile"
#define PROFILE_DEFAULT_PATH "qosprof-profile.json"

enum {
    PROFILE_VERSION = 1,
    PROFILE_LOOP_DEPTH_LIMIT = 1024, /* loops nested in one function */
    PROFILE_THREAD_LIMIT = 1024,     /* entries of by_thread */
};

/* The times from one start to the next in the same thread. Only the wall clock has them. */
struct periods {
    struct moments lengths;
    struct distribution spread;
    bool is_too_quick; /* a function was so in some thread, whose periods are missing */
};

struct profile_function {
    uint64_t key;
    char *name;
    uint64_t signature;
    char *file;
    uint32_t line;
    struct periods periods;
};

struct call_site {
    uint32_t line;
    uint32_t column;
    uint64_t detail;
    size_t loop;
};

/* What one loop did in one context. */
struct loop_run {
    size_t loop;
    uint64_t invocations;
    uint64_t iterations;
    uint64_t skipped;
    uint64_t total;
    bool is_estimated; /* the total is scaled up from a sample of the executions */
};

struct profile_context {
    size_t parent;
    size_t function;
    struct call_site site;
    struct moments calls; /* of each call's work */
    struct distribution spread;
    uint64_t total;
    uint64_t self;
    bool is_estimated; /* only a sample of the calls was timed */
    struct loop_run *runs;
    size_t run_count;
    struct observation *observation; /* or NULL; always NULL in by_thread */
};

struct profile_recursion {
    size_t from;
    size_t to;
    struct call_site site;
};

struct profile_region {
    char *name; /* unique in the array */
    struct moments calls;
    struct distribution spread;
    uint64_t total;
    struct periods periods;
};

struct profile {
    char *clock;
    char *clock_source; /* or NULL; of merged profiles that differ, "mixed" */
    char *ended;        /* of merged profiles, "exit" only if all say so */
    char *perforate;    /* of merged profiles, empty only if all are */
    char *thread_name;  /* of the one thread, where there is no by_thread; or NULL */
    uint64_t processes;
    uint64_t threads;
    uint64_t cpu_ns;
    uint64_t queued_ns; /* spent waiting for a processor */
    bool has_queued_ns; /* of merged profiles, only if all have */
    struct provenance provenance;
    uint64_t folded_calls;
    uint64_t folded_work;
    uint64_t probe_readings;
    uint64_t probe_allowance;
    struct profile_loop *loops;
    size_t loop_count;
    struct profile_function *functions;
    size_t function_count;
    struct profile_context *contexts;
    size_t context_count;
    struct profile_recursion *recursions;
    size_t recursion_count;
    struct profile_region *regions;
    size_t region_count;
    struct profile_thread *by_thread; /* if there are any, they add up to all of the above */
    size_t thread_count;
};

enum thread_kind {
    THREAD_MAIN,
    THREAD_OTHER,
    THREAD_POOL, /* fibres, and the threads that were too many to keep apart */
    THREAD_KIND_COUNT,
};

struct profile_thread {
    enum thread_kind kind;
    char *name;
    /* Has only `threads`, functions, contexts, recursions and regions. Its loops are those of the
     * whole profile. */
    struct profile calls;
};

/* Loads and checks a file. `profile` is overwritten, and is empty after a failure. */
bool profile_load(const char *path, struct profile *profile, struct error *error);

/* The same from a document whose format and version have been checked. */
bool profile_read(const json_t *document, struct profile *profile, struct error *error);

enum profile_choice {
    PROFILES_ALL,
    PROFILES_OF_SURVIVORS, /* leaves out those of processes that were ended from outside or crashed
                            */
};

/* Loads and merges one file or more. After a failure, `profile` is only good for profile_free. */
bool profile_load_all(char *const *files, size_t count, enum profile_choice choice,
                      struct profile *profile, struct error *error);

/* Loads and merges FILE and every FILE.PID beside it, which is what a process tree writes. Only
 * the order of the arrays depends on process ids. Finding none is no error: `processes` is 0. */
bool profile_gather(const char *path, enum profile_choice choice, struct profile *profile,
                    struct error *error);

/* Adds the files that profile_gather would read. Traces are named in the same way. */
bool profile_list_files(const char *path, struct strings *files, struct error *error);

/* A value for QOSPROF_PROFILE: `folder`, with any % in it made literal, a slash and `name`. The
 * caller frees it. */
char *profile_pattern(const char *folder, const char *name);

/* Adds `other` to `profile`, which may be empty. Counts, moments and distributions add
 * exactly, and threads stay apart within the limits of threads.h. Functions and loops match by what
 * and where they are in the source, so the two may come from different programs; a loop's name
 * gains a tag if it needs one. It fails if the clocks differ or a count overflows, and `profile` is
 * then only good for profile_free. */
bool profile_merge(struct profile *profile, const struct profile *other, struct error *error);

/* Write errors stay in the stream. */
void profile_write(const struct profile *profile, FILE *out);

/* The members that describe the clock, which the JSON report has too. */
void profile_write_clock(const struct profile *profile, struct printer *printer);

/* Those that tell how long it ran and waited, which a report has if it is of time. */
void profile_write_times(const struct profile *profile, struct printer *printer);

/* The work of all threads: the sum of the roots' totals. */
uint64_t profile_total(const struct profile *profile);

/* Stops at the largest value instead of wrapping. */
void add_saturating(uint64_t *sum, uint64_t term);

void profile_free(struct profile *profile);
void thread_free(struct profile_thread *thread);

#endif
