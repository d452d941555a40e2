#include "t/flow/random.h"

#include <string.h>

static uint64_t stir(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15 + 1;
    return value ^ value >> 29;
}

uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    *seed += 0x632be59bd9b4e019;
    return stir(stir(*seed)) % limit;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void add_channel(struct random_graph *graph, uint64_t *seed, const uint64_t *repetitions,
                        int from, int to)
{
    static const size_t sizes[] = {0, 1, 3, 8, 8, 20};
    static const uint64_t delays[] = {0, 0, 1, 3, 30}; /* at most, in firings */
    struct random_channel *channel = &graph->channels[graph->channel_count++];
    uint64_t divisor = common_divisor(repetitions[from], repetitions[to]);
    uint64_t delay = delays[random_below(seed, sizeof delays / sizeof *delays)];
    uint64_t factor = 1 + random_below(seed, 3);

    channel->from = from;
    channel->to = to;
    channel->produce = repetitions[to] / divisor * factor;
    channel->consume = repetitions[from] / divisor * factor;
    channel->token_bytes = sizes[random_below(seed, sizeof sizes / sizeof *sizes)];
    channel->initial = random_below(seed, delay * channel->consume + 1);
}

static struct random_channel *starved_input(struct random_graph *graph, const uint64_t *fired,
                                            int actor)
{
    for (int i = 0; i < graph->channel_count; i++) {
        struct random_channel *input = &graph->channels[i];
        if (input->to == actor && input->initial + fired[input->from] * input->produce <
                                      (fired[actor] + 1) * input->consume)
            return input;
    }
    return NULL;
}

/* Adds a token wherever an iteration sticks, so cycles are as tight as can be. */
static void prevent_deadlock(struct random_graph *graph, const uint64_t *repetitions)
{
    uint64_t fired[MAX_ACTORS] = {0};

    for (;;) {
        struct random_channel *stuck = NULL;
        bool has_fired = false;
        for (int actor = graph->actor_count; actor-- > 0;) {
            if (fired[actor] == repetitions[actor])
                continue;
            struct random_channel *input = starved_input(graph, fired, actor);
            if (input)
                stuck = input;
            fired[actor] += !input;
            has_fired |= !input;
        }
        if (!has_fired && !stuck)
            return;
        if (!has_fired)
            stuck->initial++;
    }
}

void random_paths(const struct random_graph *graph, bool reaches[MAX_ACTORS][MAX_ACTORS])
{
    for (int a = 0; a < MAX_ACTORS; a++)
        for (int b = 0; b < MAX_ACTORS; b++)
            reaches[a][b] = a == b;
    for (int i = 0; i < graph->channel_count; i++)
        reaches[graph->channels[i].from][graph->channels[i].to] = true;
    for (int via = 0; via < MAX_ACTORS; via++)
        for (int a = 0; a < MAX_ACTORS; a++)
            for (int b = 0; b < MAX_ACTORS; b++)
                reaches[a][b] |= reaches[a][via] && reaches[via][b];
}

/* Each actor that leads nowhere else gets an end, at itself or upstream. Some others do too. */
static void choose_ends(struct random_graph *graph, uint64_t *seed, const uint64_t *repetitions)
{
    bool reaches[MAX_ACTORS][MAX_ACTORS];
    uint64_t iterations = random_below(seed, 8) ? 20 + random_below(seed, 100) : 0;
    bool has_many = random_below(seed, 3) == 0;
    bool is_finite[MAX_ACTORS] = {0};

    random_paths(graph, reaches);
    for (int actor = 0; actor < graph->actor_count; actor++)
        graph->last_firing[actor] = ENDLESS;
    for (int actor = graph->actor_count; actor-- > 0;) {
        bool is_outlet = true;
        for (int other = 0; other < graph->actor_count; other++)
            is_outlet &= !reaches[actor][other] || reaches[other][actor];
        if (!(is_outlet && !is_finite[actor]) && !(has_many && random_below(seed, 3) == 0))
            continue;
        int ender = random_below(seed, 2) ? 0 : (int)random_below(seed, MAX_ACTORS);
        while (!reaches[ender][actor])
            ender = (ender + 1) % MAX_ACTORS;
        graph->last_firing[ender] =
            iterations * repetitions[ender] + random_below(seed, 30 * repetitions[ender]) / 3;
        for (int other = 0; other < graph->actor_count; other++)
            is_finite[other] |= reaches[ender][other];
    }
}

void random_graph(uint64_t seed, struct random_graph *graph)
{
    uint64_t repetitions[MAX_ACTORS];
    int count = 1 + (int)random_below(&seed, MAX_ACTORS);

    graph->actor_count = count;
    graph->channel_count = 0;
    for (int actor = 0; actor < count; actor++) {
        repetitions[actor] = 1 + random_below(&seed, 6);
        if (actor == 0 || random_below(&seed, 20) == 0)
            continue;
        int other = (int)random_below(&seed, (uint64_t)actor);
        if (random_below(&seed, 5))
            add_channel(graph, &seed, repetitions, other, actor);
        else
            add_channel(graph, &seed, repetitions, actor, other);
    }
    for (uint64_t extra = random_below(&seed, (uint64_t)count + 1); extra > 0; extra--) {
        int from = (int)random_below(&seed, (uint64_t)count);
        add_channel(graph, &seed, repetitions, from, (int)random_below(&seed, (uint64_t)count));
    }
    prevent_deadlock(graph, repetitions);
    choose_ends(graph, &seed, repetitions);
    for (int i = 0; i < graph->channel_count; i++) {
        struct random_channel *channel = &graph->channels[i];
        for (size_t j = 0; j < channel->initial * channel->token_bytes; j++)
            channel->initial_tokens[j] = (unsigned char)random_below(&seed, 256);
    }
}

/* Outputs are written both before and after the inputs are read, which shows any overlap. */
uint64_t random_fire(const struct random_graph *graph, int actor, uint64_t state,
                     const void *const *in, void *const *out)
{
    const struct random_channel *end = graph->channels + graph->channel_count;
    void *const *next_out = out;

    state = stir(state + (uint64_t)actor);
    for (const struct random_channel *channel = graph->channels; channel < end; channel++)
        if (channel->from == actor)
            memset(*next_out++, 0, channel->produce * channel->token_bytes);
    for (const struct random_channel *channel = graph->channels; channel < end; channel++) {
        const unsigned char *bytes = channel->to == actor ? *in++ : NULL;
        for (size_t i = 0; bytes && i < channel->consume * channel->token_bytes; i++)
            state = stir(state + bytes[i]);
    }
    for (const struct random_channel *channel = graph->channels; channel < end; channel++) {
        unsigned char *bytes = channel->from == actor ? *out++ : NULL;
        for (size_t i = 0; bytes && i < channel->produce * channel->token_bytes; i++) {
            state = stir(state);
            bytes[i] = (unsigned char)state;
        }
    }
    return state;
}
