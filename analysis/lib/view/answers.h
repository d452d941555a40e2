/* What the page can ask about a trace. analysis/page/viewer/types.js describes each answer.
 *
 * An answer is a new JSON value, or NULL with an error. Its times count from the trace's start. */
#ifndef QOSPROF_VIEW_ANSWERS_H
#define QOSPROF_VIEW_ANSWERS_H

#include "analysis/lib/patterns/during.h"
#include "analysis/lib/view/request.h"
#include "analysis/lib/view/tracks.h"

/* What an answer is made from. One thread uses it at a time. */
struct desk {
    struct trace_database database;
    const struct tracks *tracks;
    const struct pattern_request *first_pattern; /* what the page starts with */

    /* The pattern that was last asked about. */
    char *pattern_words;
    struct pattern pattern;
    struct typical typical;
    bool has_typical;
};

/* Makes that the desk's pattern, unless it is already. */
bool desk_find_pattern(struct desk *desk, const struct pattern_request *request,
                       struct error *error);
/* The same for the parameters `sequence`, `key` and `deadline`. */
bool desk_use_pattern(struct desk *desk, const struct request *request, struct error *error);
void desk_drop_pattern(struct desk *desk);

typedef json_t *answerer(struct desk *desk, const struct request *request, struct error *error);

/* What the trace has, for the page to start with. */
answerer answer_overview;

/* The parameters are named as the options of `qosprof outline`, but for the grid's. With `rough`,
 * the answer may be an estimate. */
answerer answer_outline;

/* Whether its `fn` may be the user's own. */
bool has_expression(const struct request *request);

/* These three take a pattern. The first counts its occurrences, and the second draws a grid's. */
answerer answer_pattern;
answerer answer_occurrences;

/* One occurrence, and what ran during it. `pick` is "this" for that of `index`; "next-miss" or
 * "previous-miss" from an `index`, or else from `at`; or, for the worst that starts between `from`
 * and `to`, "duration", "delay", "misses" or "incomplete". */
answerer answer_occurrence;

/* The events of each `track` (ID:FIRST_ROW:ROW_COUNT) in a window that is `width` pixels wide. */
answerer answer_timeline;

/* The event `id` of `series`, which starts `at` that time. */
answerer answer_event;

/* The event after the one that is given as above, or with `back` the one before it. Without an `id`
 * it is the first from that time. It has the `name`, or a name with `search` in it, or is of the
 * `track` or else of `series`. */
answerer answer_neighbour;

/* The span of that `name` and `thread` that has the most time between `from` and `to`. */
answerer answer_longest;

/* The names that have `search` in them. */
answerer answer_names;

static inline json_t *json_offset(const struct trace_database *database, int64_t time_ns)
{
    return json_integer(time_ns - database->start_ns);
}

/* NULL if it has no thread. */
const char *series_thread_label(const struct trace_database *database, const struct series *series);

/* The name, kind, thread and CPU of a series' events. */
json_t *series_json(const struct trace_database *database, const struct series *series);

/* Whether a search for that text finds the series' events. Letter case does not matter. */
bool series_matches(const struct trace_database *database, const struct series *series,
                    const char *search);

/* Pairs of marks that look like the two ends of a pattern. */
json_t *suggest_patterns(struct trace_database *database, struct error *error);

/* The totals of a series in one window. */
bool tally_window(struct trace_database *database, size_t series, struct window window,
                  struct tally *tally, struct error *error);

#endif
