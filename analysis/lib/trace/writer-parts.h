/* What the files of the writer share. An event goes this way:
 *
 *   trace_begin, trace_end --> pairing.c --+
 *   trace_add ---------------> staging.c --+--> blocks.c --> summaries.c
 *          \------ if it comes in order ---+
 */
#ifndef QOSPROF_TRACE_WRITER_PARTS_H
#define QOSPROF_TRACE_WRITER_PARTS_H

#include "analysis/lib/base/map.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/trace/schema.h"
#include "analysis/lib/trace/writer.h"

struct row {
    struct event event; /* it owns the fields */
    int64_t ordinal;
};

struct written_series {
    struct series_key key;
    uint32_t source;
    uint32_t family;
    uint32_t depth_count;
    uint32_t waiting_count;
    uint32_t waiting_capacity;
    struct row *waiting;
    int64_t last_start_ns; /* of what trace_add has passed straight on */
    int64_t last_end_ns;   /* of its staged spans, if it has a CPU and no thread */
};

/* The spans of one kind, name and thread, on any CPU. */
struct family {
    uint32_t innermost;  /* of its open spans; 0 for none */
    int64_t last_end_ns; /* of its staged ones */
};

/* Depths for spans that may overlap in any way. Spans that nest get the depth of their nesting. */
struct lanes {
    uint32_t count;
    uint32_t capacity;
    uint32_t free_count;
    uint32_t *free;
};

struct open_spans {
    uint32_t innermost;
    struct lanes lanes;
};

/* What a source has open in a thread. */
struct thread_track {
    struct open_spans open[2]; /* calls and regions */
};

#define RECENT_SERIES 1024

struct written_source {
    bool calls_cross;
    struct source_spec spec;
    uint32_t id;
    int64_t start_ns;
    int64_t end_ns;
    uint64_t event_count;
    uint64_t problem_counts[PROBLEM_KIND_COUNT];
    struct map series_by_key;
    uint32_t recent_series[RECENT_SERIES]; /* guesses that are quicker than that map */
    struct map family_by_key;
    struct family *families;
    size_t family_count;
    struct thread_track *tracks; /* for NO_THREAD, then for each thread */
    size_t track_count;
    struct open_span *spans; /* the first is not used */
    size_t span_count;
    uint32_t spare_span;
    bool has_staged;
};

enum writer_statement {
    INSERT_ROW,
    INSERT_LEVEL_BLOCK, /* plain, and all of one depth */
    INSERT_PLAIN_BLOCK,
    INSERT_BLOCK,
    INSERT_LEAF,
    INSERT_SUMMARY,
    INSERT_SERIES,
    INSERT_STAGED,
    INSERT_NAME,
    INSERT_PROBLEM,
    WRITER_STATEMENT_COUNT,
};

struct trace_writer {
    struct output output;
    sqlite3 *sql;
    sqlite3_stmt *statements[WRITER_STATEMENT_COUNT];
    bool has_failed;
    struct error error;
    struct written_source source; /* its path is NULL between two */
    uint32_t source_count;
    struct written_series *series;
    size_t series_count;
    size_t waiting_bytes;
    int64_t row_count;
    int64_t ordinal;
    struct map name_by_text;
    struct strings names;
    struct roll *roll;
};

/* writer.c */
void writer_fail(struct trace_writer *writer, const char *format, ...) PRINTF_LIKE(2);
/* Takes an SQLite result. False if the writer has failed, by this or earlier. */
bool writer_check(struct trace_writer *writer, int result);
/* In sqlite3_mprintf's format. */
void writer_execute(struct trace_writer *writer, const char *format, ...);
/* Prepares it the first time. After a failure it may be NULL, which SQLite's calls tolerate. */
sqlite3_stmt *writer_statement(struct trace_writer *writer, enum writer_statement which,
                               const char *text);
void writer_run(struct trace_writer *writer, sqlite3_stmt *statement);

/* sources.c */
void source_finish(struct trace_writer *writer);
/* NO_INDEX past the limit. */
size_t source_series(struct trace_writer *writer, struct series_key key);
/* Whether the event may be added. It widens the source to hold it. */
bool source_admit(struct trace_writer *writer, int64_t start_ns, int64_t duration_ns,
                  uint64_t place);

/* pairing.c */
uint32_t lanes_take(struct lanes *lanes);
void lanes_give_back(struct lanes *lanes, uint32_t lane);
void pairing_finish(struct trace_writer *writer);

/* staging.c */
void staging_finish(struct trace_writer *writer);

/* blocks.c */
void blocks_add(struct trace_writer *writer, size_t index, const struct event *event,
                int64_t ordinal);
void blocks_flush(struct trace_writer *writer);
void bind_value_and_fields(sqlite3_stmt *statement, int first, const struct event *event);

/* summaries.c */
void summaries_add_block(struct trace_writer *writer, size_t series,
                         const struct block_summary *block);
void summaries_finish(struct trace_writer *writer);

/* roll.c */
struct roll *roll_new(void);
void roll_write(struct trace_writer *writer);
void roll_free(struct roll *roll);

#endif
