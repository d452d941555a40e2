/* The meaning of a graph, with nothing of the library: a channel is an array of every token that it
 * ever holds, and any actor that has its tokens fires. */
#include <stdlib.h>
#include <string.h>

#include "t/flow/random.h"

static size_t written(const struct random_channel *channel, const struct history *histories)
{
    return channel->initial + histories[channel->from].firings * channel->produce;
}

/* Returns whether anything changed. */
static bool step(const struct random_graph *graph, int actor, uint64_t most,
                 struct history *histories, unsigned char **tapes)
{
    struct history *own = &histories[actor];
    const void *in[MAX_CHANNELS];
    void *out[MAX_CHANNELS];
    size_t in_count = 0;
    size_t out_count = 0;
    bool must_wait = own->firings == most;

    if (own->has_ended)
        return false;
    own->has_ended = own->firings == graph->last_firing[actor];
    for (int i = 0; i < graph->channel_count; i++) {
        const struct random_channel *channel = &graph->channels[i];
        if (channel->from == actor)
            out[out_count++] = tapes[i] + written(channel, histories) * channel->token_bytes;
        if (channel->to != actor)
            continue;
        in[in_count++] = tapes[i] + own->firings * channel->consume * channel->token_bytes;
        if (written(channel, histories) < (own->firings + 1) * channel->consume) {
            must_wait = true;
            own->has_ended |= histories[channel->from].has_ended;
        }
    }
    if (own->has_ended || must_wait)
        return own->has_ended;
    own->states[own->firings] =
        random_fire(graph, actor, own->firings ? own->states[own->firings - 1] : 0, in, out);
    own->firings++;
    return true;
}

void oracle_run(const struct random_graph *graph, const uint64_t *most, struct history *histories)
{
    unsigned char *tapes[MAX_CHANNELS] = {0};

    for (int actor = 0; actor < graph->actor_count; actor++)
        histories[actor] = (struct history){.states = calloc(most[actor] + 1, sizeof(uint64_t))};
    for (int i = 0; i < graph->channel_count; i++) {
        const struct random_channel *channel = &graph->channels[i];
        tapes[i] = calloc(channel->initial + most[channel->from] * channel->produce + 1,
                          channel->token_bytes + 1);
        memcpy(tapes[i], channel->initial_tokens, channel->initial * channel->token_bytes);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int actor = 0; actor < graph->actor_count; actor++)
            has_changed |= step(graph, actor, most[actor], histories, tapes);
    }
    for (int i = 0; i < graph->channel_count; i++)
        free(tapes[i]);
}
