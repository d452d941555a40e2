#include "t/differential/harness/oracle.h"

#include <err.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LOOPS = 16 * 1024
};

enum strategy {
    SAMPLE,
    TRUNCATE,
    TRUNCATE_START
};

struct oracle_loop {
    const char *name;
    enum strategy strategy;
    long numerator, denominator;
    long invocations, iterations, skipped;
};

static struct oracle_loop loops[MAX_LOOPS];
static int loop_count;

static void write_counts(void)
{
    const char *path = getenv("ORACLE_COUNTS");
    if (!path)
        return;
    FILE *file = fopen(path, "w");
    if (!file)
        err(2, "%s", path);
    for (const struct oracle_loop *loop = loops; loop < loops + loop_count; loop++)
        fprintf(file, "%s %ld %ld %ld\n", loop->name, loop->invocations, loop->iterations,
                loop->skipped);
    if (fclose(file) != 0)
        err(2, "%s", path);
}

/* Returns what follows the rate's colon. */
static const char *read_rate(struct oracle_loop *loop, const char *text)
{
    const char *point = NULL;
    for (; *text != ':'; text++) {
        if (*text == '.') {
            point = text;
            continue;
        }
        loop->numerator = loop->numerator * 10 + (*text - '0');
        loop->denominator *= point ? 10 : 1;
    }
    return text + 1;
}

static enum strategy read_strategy(const struct oracle_loop *loop, const char *text)
{
    static const char *const names[] = {"sample", "truncate", "truncate-start"};
    size_t length = strcspn(text, ",");
    for (enum strategy strategy = SAMPLE; strategy <= TRUNCATE_START; strategy++)
        if (strlen(names[strategy]) == length && memcmp(names[strategy], text, length) == 0)
            return strategy;
    /* Skipping at random leaves nothing to chance at the rates 0 and 1. */
    if (loop->numerator % loop->denominator != 0)
        errx(2, "%s: the oracle cannot predict '%.*s'", loop->name, (int)length, text);
    return SAMPLE;
}

static void read_setting(struct oracle_loop *loop)
{
    char prefix[128];
    snprintf(prefix, sizeof prefix, "loop:%s:", loop->name);
    const char *setting = getenv("QOSPROF_PERFORATE");
    const char *entry = setting ? strstr(setting, prefix) : NULL;
    if (entry)
        loop->strategy = read_strategy(loop, read_rate(loop, entry + strlen(prefix)));
}

static struct oracle_loop *find_loop(const char *name)
{
    if (loop_count == 0 && (!hcreate(2 * (size_t)MAX_LOOPS) || atexit(write_counts) != 0))
        errx(2, "out of memory");
    if (loop_count == MAX_LOOPS)
        errx(2, "more than %d loops", MAX_LOOPS);
    struct oracle_loop *fresh = &loops[loop_count];
    struct oracle_loop *loop = hsearch((ENTRY){(char *)name, fresh}, ENTER)->data;
    if (loop == fresh) {
        loop_count++;
        *loop = (struct oracle_loop){.name = name, .denominator = 1};
        read_setting(loop);
    }
    return loop;
}

struct execution begin_loop(const char *name, long trips)
{
    struct oracle_loop *loop = find_loop(name);
    if (trips < 0 && loop->strategy != SAMPLE)
        errx(2, "%s has no trip count to truncate", name);
    loop->invocations++;
    return (struct execution){loop, trips, 0};
}

/* A function is kept as a loop that never iterates. */
void count_call(const char *function)
{
    find_loop(function)->invocations++;
}

/* floor(count * rate) */
static long share_of(const struct oracle_loop *loop, long count)
{
    return count * loop->numerator / loop->denominator;
}

static int is_skipped(const struct oracle_loop *loop, long k, long n)
{
    switch (loop->strategy) {
    case TRUNCATE:
        return k >= n - share_of(loop, n);
    case TRUNCATE_START:
        return k < share_of(loop, n);
    default:
        return share_of(loop, k + 1) > share_of(loop, k);
    }
}

int skip_iteration(struct execution *execution)
{
    struct oracle_loop *loop = execution->loop;
    int skip = is_skipped(loop, execution->iteration++, execution->trips);
    loop->skipped += skip;
    loop->iterations += !skip;
    return skip;
}
