#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/sdf/solver.h"

enum {
    CYCLE_SHOWN = 12
};

bool sdf_fail(struct sdf_error *error, enum sdf_fault fault, size_t channel, const char *format,
              ...)
{
    *error = (struct sdf_error){.fault = fault, .channel = channel};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static void append(struct sdf_error *error, const char *before, const char *name)
{
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length, "%s%s", before, name);
}

bool sdf_blame_cycle(struct sdf_solver *solver, size_t actor, const size_t *cycle, size_t length)
{
    const struct sdf_graph *graph = solver->graph;
    struct sdf_error *error = solver->error;
    error->cycle = cycle;
    error->cycle_length = length;
    append(error, "; the cycle is ", graph->actor_names[actor]);
    for (size_t i = 0; i < length; i++) {
        const struct sdf_channel *channel = &graph->channels[cycle[i]];
        const char *arrow = channel->from == actor ? " -> " : " <- ";
        actor = sdf_other_end(channel, actor);
        if (i < CYCLE_SHOWN || i + 1 == length)
            append(error, arrow, graph->actor_names[actor]);
        else if (i == CYCLE_SHOWN)
            append(error, arrow, "...");
    }
    return false;
}

bool sdf_deadlock(struct sdf_solver *solver, const size_t *cycle, size_t length, uint64_t tokens)
{
    const struct sdf_channel *channel = &solver->graph->channels[cycle[0]];
    sdf_fail(solver->error, SDF_DEADLOCK, cycle[0],
             "deadlock: '%s' waits to consume %" PRIu64 " from channel '%s', which holds %" PRIu64
             ", so its cycle needs more initial tokens",
             solver->graph->actor_names[channel->to], channel->pop, channel->name, tokens);
    return sdf_blame_cycle(solver, channel->from, cycle, length);
}
