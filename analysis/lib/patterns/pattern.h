/* The occurrences of a sequence of events in a whole trace. docs/patterns.md has the rules.
 *
 * Finding them costs by the events of the sequence, so a caller that needs them often keeps them.
 */
#ifndef QOSPROF_PATTERNS_PATTERN_H
#define QOSPROF_PATTERNS_PATTERN_H

#include "analysis/lib/base/json.h"
#include "analysis/lib/trace/selection.h"

#define PATTERN_STEP_LIMIT 32

/* For a time or a duration that an occurrence lacks. */
#define NO_TIME INT64_MIN

/* As the user typed it. All but `sequence` may be NULL or empty. */
struct pattern_request {
    const char *sequence;       /* "read,decode:exit" */
    const char *key;            /* "value", "thread", "order", or the name of a field */
    const char *deadline;       /* "33ms" */
    struct event_filter filter; /* holds for every step; its names are not used */
};

struct occurrence {
    int64_t at_ns;    /* of the earliest event that it has */
    int64_t until_ns; /* of its last step, or else when it was given up */
    int64_t since_previous_ns;
    size_t key;            /* an index of the pattern's keys, or NO_INDEX */
    uint32_t seen;         /* a bit for each step that it has */
    uint32_t first_thread; /* of its earliest and its latest event, or NO_THREAD */
    uint32_t last_thread;
    bool is_complete;
    bool is_miss;
};

struct pattern {
    struct strings steps;           /* for showing */
    char *key;                      /* or NULL */
    struct strings keys;            /* the values that it took */
    int64_t deadline_ns;            /* or NO_TIME */
    struct occurrence *occurrences; /* in the order of `at_ns` */
    size_t count;
    size_t *misses; /* indexes of those, rising */
    size_t miss_count;
    int64_t longest_ns;   /* of the complete ones, or 0 */
    struct strings notes; /* sentences for the user */
};

/* `pattern` starts as {0} and keeps no pointer into the request. Call pattern_free either way. */
bool pattern_find(struct trace_database *database, const struct pattern_request *request,
                  struct pattern *pattern, struct error *error);
void pattern_free(struct pattern *pattern);

/* "read > decode:exit". The caller frees it. */
char *pattern_name(const struct pattern *pattern);

/* The steps that it lacks. The caller frees them. */
struct strings occurrence_missing(const struct pattern *pattern,
                                  const struct occurrence *occurrence);

/* Each may give NO_TIME. Only a complete occurrence has a duration. */
int64_t occurrence_start(const struct occurrence *occurrence);
int64_t occurrence_end(const struct pattern *pattern, const struct occurrence *occurrence);
int64_t occurrence_duration(const struct occurrence *occurrence);

/* The time to look at: from its start to its end, or to its deadline if it never ended. */
struct window occurrence_window(const struct pattern *pattern, const struct occurrence *occurrence);

/* The index of the first occurrence at that time or later, or `count`. */
size_t pattern_seek(const struct pattern *pattern, int64_t time_ns);

/* How many of the occurrences before that index are misses. */
size_t pattern_misses_before(const struct pattern *pattern, size_t occurrence);

/* `index`, `start`, `end`, `duration`, `since_previous`, `complete`, and where they apply `key`,
 * `miss` and `missing`. `origin_ns` is taken from each time; 0 leaves it on the trace's clock. */
json_t *occurrence_json(const struct pattern *pattern, size_t index, int64_t origin_ns);

/* Null for NO_TIME. */
json_t *json_time(int64_t time_ns, int64_t origin_ns);

#endif
