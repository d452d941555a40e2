/* Makes a trace database from the events that decoders give it, in bounded memory.
 *
 * Calls that add something do not fail. The writer keeps its first error and ignores what follows,
 * so a decoder asks trace_writer_failed now and then. A `place` is a line of the source, or a byte
 * offset in a binary one. */
#ifndef QOSPROF_TRACE_WRITER_H
#define QOSPROF_TRACE_WRITER_H

#include <stddef.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/trace/event.h"

#define TRACE_SERIES_LIMIT 500000 /* also of names, and of threads */
#define TRACE_NAME_LIMIT_BYTES 65536
#define TRACE_DEPTH_LIMIT 1000000 /* of spans that are open at once, in all threads */
#define TRACE_PROBLEMS_KEPT 1000  /* of each kind and source; all are counted */

#define ANY_NAME UINT32_MAX

struct trace_writer;

/* Writes beside `path`, which stays untouched until trace_writer_commit succeeds. A fatal signal
 * such as SIGINT removes what was written. After success, call either commit or discard: both
 * release everything. */
struct trace_writer *trace_writer_open(const char *path, struct error *error);
bool trace_writer_commit(struct trace_writer *writer, struct error *error);
void trace_writer_discard(struct trace_writer *writer);
bool trace_writer_failed(const struct trace_writer *writer);

struct source_spec {
    const char *path;
    const char *format;     /* the decoder's name */
    const char *place_unit; /* "line" or "byte" */
    int64_t shift_ns;       /* added to each of its times */
    bool starts_at_zero;    /* its first event is moved to 0, before the shift */
};

/* What follows belongs to this source, until the next. A source ends the spans that it leaves open
 * at its last time, with EVENT_NO_END and a PROBLEM_UNMATCHED for each. */
void trace_begin_source(struct trace_writer *writer, const struct source_spec *spec);

/* Whether the present source has given an event. If not, the error has its first problem. */
bool trace_source_has_events(struct trace_writer *writer, struct error *error);

/* A sentence for the user about the present source as a whole, such as that it is cut short. */
void trace_remark(struct trace_writer *writer, const char *format, ...) PRINTF_LIKE(2);

/* Some of the present source's calls start within another of their thread, and end after it. */
void trace_calls_cross(struct trace_writer *writer);

enum problem_kind {
    PROBLEM_MALFORMED,   /* not understood, and left out */
    PROBLEM_UNMATCHED,   /* a begin without an end, or the reverse */
    PROBLEM_UNORDERED,   /* earlier than the event before it in its thread */
    PROBLEM_UNSUPPORTED, /* understood, but the database has no form for it */
    PROBLEM_KIND_COUNT,
};

const char *problem_kind_name(enum problem_kind kind);

/* The writer itself notes what is unmatched, and times that are out of range. */
void trace_problem(struct trace_writer *writer, enum problem_kind kind, uint64_t place,
                   const char *format, ...) PRINTF_LIKE(4);

/* Bytes that are not UTF-8 become U+FFFD, and a name is cut to the limit. */
uint32_t trace_name(struct trace_writer *writer, const char *name, size_t length);
const char *trace_name_text(const struct trace_writer *writer, uint32_t name);

/* Sources share their threads. Without a `pid`, it is the latest thread of that `tid`. */
uint32_t trace_thread(struct trace_writer *writer, int64_t pid, int64_t tid);
/* A thread that is known only by a name. */
uint32_t trace_thread_called(struct trace_writer *writer, const char *name);
/* The last name that is given stays. */
void trace_name_thread(struct trace_writer *writer, uint32_t thread, const char *name);
void trace_name_process(struct trace_writer *writer, int64_t pid, const char *name);

/* Adds an instant or a whole span, in any order. The writer works out depth and EVENT_RECURSIVE, so
 * calls and regions that come this way are sorted first, which is several times slower than
 * trace_begin and trace_end. In a source, give a thread's calls all one way, and so its regions. */
void trace_add(struct trace_writer *writer, struct series_key key, const struct event *event,
               uint64_t place);

/* Events that start together keep the order in which they came. These two hold a span's place in it
 * from its begin until it is whole. */
int64_t trace_take_turn(struct trace_writer *writer);
void trace_add_in_turn(struct trace_writer *writer, struct series_key key,
                       const struct event *event, uint64_t place, int64_t ordinal);

/* Opens a call or a region. `event` gives its start, value, fields and flags. */
void trace_begin(struct trace_writer *writer, struct series_key key, const struct event *event,
                 uint64_t place);

/* Ends the thread's innermost open span of that kind and name, which may be ANY_NAME. Calls inside
 * a call end with it, as unmatched. With no such span, the end is unmatched and becomes a mark.
 * Only EVENT_NO_END matters in `flags`: it ends a span that the decoder knows to be cut off. */
void trace_end(struct trace_writer *writer, struct series_key key, int64_t time_ns, uint32_t flags,
               uint64_t place);

#endif
