/* A trace database, open for reading only. One thread may use it at a time. */
#ifndef QOSPROF_TRACE_DATABASE_H
#define QOSPROF_TRACE_DATABASE_H

#include <sqlite3.h>
#include <stddef.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/trace/event.h"

struct trace_source {
    char *path;
    char *format;
    char *place_unit;
    int64_t shift_ns; /* already part of every time that is read */
    int64_t start_ns; /* these two are 0 if it has no events */
    int64_t end_ns;
    uint64_t event_count;
    bool calls_cross;   /* some overlap without nesting */
    bool regions_cross; /* some of one name may; those that QoSProf records never do */
};

struct trace_thread {
    int64_t pid; /* either may be NO_NUMBER */
    int64_t tid;
    char *name;    /* or NULL */
    char *process; /* likewise */
    char *label;   /* unique, for showing and for choosing: "decoder (4711)" */
};

/* The events of one source that share a key. */
struct series {
    struct series_key key;
    uint32_t source;
    uint32_t depth_count; /* its greatest depth and one */
    uint64_t event_count;
    bool has_values;
    int64_t root; /* of its summaries */
};

struct trace_database {
    char *path;
    sqlite3 *sql;     /* it can neither write nor attach a file */
    int64_t start_ns; /* of the first event */
    int64_t end_ns;   /* of the last to end */
    struct trace_source *sources;
    size_t source_count;
    struct trace_thread *threads;
    size_t thread_count;
    struct strings names;
    struct series *series;
    size_t series_count;
    struct readers *readers;

    /* While it is not 0, trace_tally estimates a series that has more events, and says so. */
    uint64_t tally_allowance;
    bool has_estimated;
};

/* Refuses anything else by what it is. Call trace_database_close either way. */
bool trace_database_open(struct trace_database *database, const char *path, struct error *error);
void trace_database_close(struct trace_database *database);

/* Whether the file starts as an SQLite database does. */
bool is_sqlite_file(const char *path);

/* Adds a sentence for each reason to doubt what the database shows: lost events, the sources'
 * remarks, and the counts of their problems. */
void trace_cautions(const struct trace_database *database, struct strings *cautions);

#endif
