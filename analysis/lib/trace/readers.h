/* Reads a series' tree of summaries and its rows, for scans and tallies. It checks what it reads,
 * so that a damaged file can neither mislead a walk nor keep it going. Times come out shifted. */
#ifndef QOSPROF_TRACE_READERS_H
#define QOSPROF_TRACE_READERS_H

#include "analysis/lib/trace/schema.h"

struct stored_row {
    struct event event; /* the caller frees any fields */
    int64_t id;
    int64_t ordinal;
};

bool readers_open(struct trace_database *database, struct error *error);
void readers_close(struct readers *readers);

bool read_root(struct trace_database *database, const struct series *series,
               struct block_summary *root, struct error *error);

/* Each fills in `child_count` elements. The first is for a summary above level 0, which has
 * SUMMARY_FANOUT at most. */
bool read_children(struct trace_database *database, const struct series *series,
                   const struct block_summary *parent, struct block_summary *children,
                   struct error *error);
bool read_block(struct trace_database *database, const struct series *series,
                const struct block_summary *block, bool wants_fields,
                struct stored_row rows[BLOCK_ROWS], struct error *error);

/* Whether any of its events may be in the window, as a scan means that. */
static inline bool summary_touches(const struct trace_database *database, struct window window,
                                   const struct block_summary *summary)
{
    return summary->first_start_ns <= window.to_ns - (window.to_ns < database->end_ns) &&
           (summary->last_start_ns >= window.from_ns || summary->last_end_ns > window.from_ns);
}

/* Fails with SQLite's last error if there is one, and otherwise says that `what` is damaged. */
bool refuse_damage(const struct trace_database *database, const char *what, struct error *error);

#endif
