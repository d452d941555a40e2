#include "runtime/flow/fifo.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

void *fifo_first_read(const struct channel *channel)
{
    if (channel->initial == 0)
        return channel->ring;
    return channel->ring + channel->ring_bytes - channel->initial * channel->token_bytes;
}

/* A token of no bytes counts as one, which bounds the number of tokens too. */
static bool fits(struct qosprof_flow *flow, const struct channel *channel, uint64_t depth)
{
    double tokens = (double)channel->tokens_per_iteration * (double)depth * flow->max_batch +
                    (double)channel->initial + (double)channel->produce + (double)channel->consume;
    double bytes = tokens * (double)(channel->token_bytes ? channel->token_bytes : 1);
    uint64_t limit = FLOW_MAX_FIFO_BYTES < SIZE_MAX / 2 ? FLOW_MAX_FIFO_BYTES : SIZE_MAX / 2;

    if (bytes <= (double)limit)
        return true;
    flow_fail(flow,
              "channel '%s' needs %llu GiB, for %llu tokens an iteration and batches of %u; "
              "the limit is %llu GiB",
              channel->name, (unsigned long long)(bytes < 0x1p90 ? bytes / 0x1p30 + 1 : 0x1p60),
              (unsigned long long)channel->tokens_per_iteration, flow->max_batch,
              (unsigned long long)(limit >> 30));
    return false;
}

bool fifo_open(struct qosprof_flow *flow, struct channel *channel, uint64_t depth)
{
    if (!fits(flow, channel, depth))
        return false;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    uint64_t initial_firings = (channel->initial + channel->produce - 1) / channel->produce;

    channel->tokens_per_batch_step = depth * channel->tokens_per_iteration;
    channel->ring_bytes = channel->token_bytes * (initial_firings * channel->produce +
                                                  channel->tokens_per_batch_step * flow->max_batch);
    size_t bytes = channel->ring_bytes + channel->consume * channel->token_bytes;
    bytes = (bytes / page_bytes + 1) * page_bytes;

    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        flow_fail(flow, "channel '%s' cannot have its %zu bytes: %s", channel->name, bytes,
                  strerror(errno));
        return false;
    }
    channel->ring = memory;
    channel->mapped_bytes = bytes;
    if (channel->initial_tokens)
        memcpy(fifo_first_read(channel), channel->initial_tokens,
               channel->initial * channel->token_bytes);
    return true;
}

void fifo_close(struct channel *channel)
{
    if (channel->ring)
        munmap(channel->ring, channel->mapped_bytes);
    channel->ring = NULL;
}
