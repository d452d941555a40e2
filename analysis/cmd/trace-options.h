/* What the commands that read a trace database share: opening it, and the options that choose
 * events. */
#ifndef QOSPROF_CMD_TRACE_OPTIONS_H
#define QOSPROF_CMD_TRACE_OPTIONS_H

#include "analysis/cmd/command.h"
#include "analysis/lib/trace/selection.h"

struct trace_options {
    struct event_filter filter;
    const char *from;
    const char *to;
};

/* Rows for a table of options. The settings are a `type` with a struct trace_options `trace`. */
/* clang-format off */
#define KIND_OPTION(type) \
    {0, "kind", "KIND", OPTION_LIST, offsetof(type, trace.filter.kinds), \
     "only events of this kind: call, region, mark, counter, perforation, lost, running, idle " \
     "or cpu-time"}

#define EVENT_OPTIONS(type) \
    {0, "event", "NAME", OPTION_LIST, offsetof(type, trace.filter.names), \
     "the events of this name, or of a pattern such as 'decode_*'"}, \
    KIND_OPTION(type)
#define PLACE_OPTIONS(type) \
    {0, "thread", "THREAD", OPTION_LIST, offsetof(type, trace.filter.threads), \
     "only the threads of this name or number"}, \
    {0, "cpu", "N", OPTION_LIST, offsetof(type, trace.filter.cpus), \
     "only what began on this CPU"}
#define WINDOW_OPTIONS(type) \
    {0, "from", "TIME", OPTION_TEXT, offsetof(type, trace.from), \
     "start this long after the trace does, as in 1.5s; @TIME is on the trace's own clock"}, \
    {0, "until", "TIME", OPTION_TEXT, offsetof(type, trace.to), "end there"}
/* clang-format on */

/* Opens the database that is the only operand. Returns false after saying why not.
 * The caller closes `database`, which starts as {0}, either way. */
bool command_open_database(const struct command *command, const struct strings *operands,
                           struct trace_database *database);

/* Prints trace_cautions on standard error. */
void command_note_trace_cautions(const struct trace_database *database);

#endif
