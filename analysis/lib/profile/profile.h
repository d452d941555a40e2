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

#define PROFILE_FORMAT "qosprof-profile"

enum {
    PROFILE_VERSION = 1,
    PROFILE_LOOP_DEPTH_LIMIT = 1024, /* loops nested in one function */
};

__extension__ typedef unsigned __int128 uint128;

/* Its number is its index plus 1. */
struct profile_loop {
    char *name;     /* unique in the profile */
    char *selector; /* the name in its own program, which differs if a merge had to add a tag */
    uint64_t key;
    char *function;
    uint64_t signature;
    uint32_t ordinal;
    char *file;
    uint32_t line;
    uint32_t column;
    size_t parent;
    unsigned strategies; /* bit (1 << strategy) for each enum qosprof_strategy allowed */
    char *reason;        /* or NULL */
};

struct profile_function {
    uint64_t key;
    char *name;
    uint64_t signature;
    char *file;
    uint32_t line;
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
};

struct profile_context {
    size_t parent;
    size_t function;
    struct call_site site;
    uint64_t count;
    uint64_t total;
    uint64_t self;
    uint64_t min;
    uint64_t max;
    uint128 sum;
    uint128 squares;
    struct loop_run *runs;
    size_t run_count;
};

struct profile_recursion {
    size_t from;
    size_t to;
    struct call_site site;
};

struct profile {
    char *clock;
    char *ended;     /* of merged profiles, the first that is not "exit" */
    char *perforate; /* of merged profiles, the first that is not empty */
    uint64_t processes;
    uint64_t threads;
    uint64_t cpu_ns;
    struct profile_loop *loops;
    size_t loop_count;
    struct profile_function *functions;
    size_t function_count;
    struct profile_context *contexts;
    size_t context_count;
    struct profile_recursion *recursions;
    size_t recursion_count;
};

/* Loads and checks a file. `profile` is overwritten, and is empty after a failure. */
bool profile_load(const char *path, struct profile *profile, struct error *error);

/* Loads and merges FILE and every FILE.PID beside it, which is what a process tree writes. The
 * result does not depend on process ids. Finding none is no error: `processes` is then 0. */
bool profile_gather(const char *path, struct profile *profile, struct error *error);

/* Adds `other` to `profile`, which may be empty. Counts and moments add exactly. Functions and
 * loops match by name, signature and file, so the two may come from different programs. It fails
 * if the clocks differ or a count overflows; `profile` is then only good for profile_free. */
bool profile_merge(struct profile *profile, const struct profile *other, struct error *error);

/* Write errors stay in the stream. */
void profile_write(const struct profile *profile, FILE *out);

/* The work of all threads: the sum of the roots' totals. */
uint64_t profile_total(const struct profile *profile);

/* The index of the loop with this name, or NO_INDEX. Takes linear time. */
size_t profile_find_loop(const struct profile *profile, const char *name);

/* Of each call's work. The deviation is the population's. */
double context_mean(const struct profile_context *context);
double context_stddev(const struct profile_context *context);

void profile_free(struct profile *profile);

#endif
