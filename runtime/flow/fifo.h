/* A channel's ring, which gives each firing its tokens in one piece.
 *
 * The ring holds a whole number of the producer's firings, and the initial tokens lie at its end,
 * so no write wraps. A read that would is made whole by a copy, in spare room past the end:
 *
 *   | c d . . . . . . a b | c d |
 */
#ifndef QOSPROF_FLOW_FIFO_H
#define QOSPROF_FLOW_FIFO_H

#include <string.h>

#include "runtime/flow/graph.h"

/* Room for `depth` batches besides the initial tokens. False if the flow fails. */
bool fifo_open(struct qosprof_flow *flow, struct channel *channel, uint64_t depth);

/* Harmless if it was not opened. */
void fifo_close(struct channel *channel);

void *fifo_first_read(const struct channel *channel);

/* The tokens must be there. */
static inline void fifo_prepare_read(const struct port *port, const char *cursor)
{
    size_t before_end = (size_t)(port->ring_end - cursor);

    if (__builtin_expect(before_end < port->step_bytes, 0))
        memcpy(port->ring_end, port->channel->ring, port->step_bytes - before_end);
}

static inline void *fifo_advance(const struct port *port, char *cursor)
{
    cursor += port->step_bytes;
    return cursor < port->ring_end ? cursor : cursor - port->channel->ring_bytes;
}

#endif
