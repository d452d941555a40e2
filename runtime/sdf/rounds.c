/* Schedules a cycle whose actors must take turns, by playing it.
 *
 * In a round, each actor that can fires once or more, as often as its inputs allow. A firing never
 * disables another actor, so any such play ends in a whole iteration or in a true deadlock. A round
 * changes each channel by a fixed amount, so one division says how often it can be repeated, and
 * those repeats become a loop without being played. */
#include "runtime/sdf/solver.h"

/* Channels looked at, over all rounds. It bounds the time where actors have many channels. */
#define MAX_EFFORT (50 * (uint64_t)SDF_MAX_STEPS)

struct player {
    size_t play;    /* the last one that it was a member of */
    size_t starved; /* how many of its inputs hold less than it pops */
    uint64_t left;  /* firings */
    uint64_t fired; /* in this round */
    bool is_queued;
    size_t waits_on; /* after a deadlock: 1 + a starved input */
};

struct level {
    uint64_t tokens;
    uint64_t lowest, highest; /* just after this round's pop, and just after its push */
};

struct sdf_rounds {
    struct sdf_solver *solver;
    const struct sdf_channel *channels;
    struct player *players;
    struct level *levels;
    size_t *queue, queued; /* this round's actors */
    size_t play;
    uint64_t effort;
};

struct sdf_rounds *sdf_rounds_new(struct sdf_solver *solver)
{
    const struct sdf_graph *graph = solver->graph;
    struct sdf_rounds *rounds = sdf_allocate(solver, 1, sizeof *rounds);
    if (!rounds)
        return NULL;
    *rounds = (struct sdf_rounds){
        .solver = solver,
        .channels = graph->channels,
        .players = sdf_allocate(solver, graph->actor_count, sizeof *rounds->players),
        .levels = sdf_allocate(solver, graph->channel_count, sizeof *rounds->levels),
        .queue = sdf_allocate(solver, graph->actor_count, sizeof *rounds->queue),
    };
    return rounds->players && rounds->levels && rounds->queue ? rounds : NULL;
}

/* The actor's next channel to or from another member, or SDF_NONE. *at starts as 0. */
static size_t next_link(struct sdf_rounds *rounds, const struct sdf_links *links, size_t actor,
                        size_t *at)
{
    while (links->first[actor] + *at < links->first[actor + 1]) {
        size_t index = links->channels[links->first[actor] + (*at)++];
        rounds->effort++;
        if (rounds->players[sdf_other_end(&rounds->channels[index], actor)].play == rounds->play)
            return index;
    }
    return SDF_NONE;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is a declarator. */
#define FOR_LINKS(index, rounds, side, actor)                                                      \
    for (size_t at = 0, index;                                                                     \
         (index = next_link(rounds, &(rounds)->solver->side, actor, &at)) != SDF_NONE;)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool is_ready(const struct player *player)
{
    return player->left && !player->starved;
}

static void offer(struct sdf_rounds *rounds, size_t actor)
{
    struct player *player = &rounds->players[actor];
    if (!player->is_queued && is_ready(player)) {
        player->is_queued = true;
        rounds->queue[rounds->queued++] = actor;
    }
}

static void reserve(struct sdf_rounds *rounds, size_t index, uint64_t tokens)
{
    uint64_t *buffer = &rounds->solver->solution->channels[index].buffer_tokens;
    if (tokens > *buffer)
        *buffer = tokens;
}

static uint64_t set_tokens(struct sdf_rounds *rounds, size_t index, uint64_t tokens)
{
    const struct sdf_channel *channel = &rounds->channels[index];
    struct player *consumer = &rounds->players[channel->to];
    consumer->starved += tokens < channel->pop;
    consumer->starved -= rounds->levels[index].tokens < channel->pop;
    reserve(rounds, index, tokens);
    return rounds->levels[index].tokens = tokens;
}

static void fire(struct sdf_rounds *rounds, size_t actor)
{
    const struct sdf_channel *channels = rounds->channels;
    struct level *levels = rounds->levels;
    uint64_t count = rounds->players[actor].left;
    FOR_LINKS (i, rounds, inputs, actor)
        count = least(count, levels[i].tokens / channels[i].pop);
    rounds->players[actor].fired = count;
    rounds->players[actor].left -= count;
    FOR_LINKS (i, rounds, inputs, actor)
        levels[i].lowest = set_tokens(rounds, i, levels[i].tokens - count * channels[i].pop);
    FOR_LINKS (i, rounds, outputs, actor) {
        levels[i].highest = set_tokens(rounds, i, levels[i].tokens + count * channels[i].push);
        offer(rounds, channels[i].to);
    }
}

/* What this round added to a channel. */
static int64_t gain(const struct sdf_rounds *rounds, size_t index)
{
    const struct sdf_channel *channel = &rounds->channels[index];
    return (int64_t)(rounds->players[channel->from].fired * channel->push) -
           (int64_t)(rounds->players[channel->to].fired * channel->pop);
}

static uint64_t possible_repeats(struct sdf_rounds *rounds)
{
    uint64_t repeats = UINT64_MAX;
    for (size_t place = 0; place < rounds->queued; place++) {
        const struct player *player = &rounds->players[rounds->queue[place]];
        repeats = least(repeats, player->left / player->fired);
        FOR_LINKS (i, rounds, inputs, rounds->queue[place])
            if (gain(rounds, i) < 0)
                repeats = least(repeats, rounds->levels[i].lowest / (uint64_t)-gain(rounds, i));
    }
    return repeats;
}

static void repeat(struct sdf_rounds *rounds, size_t actor, uint64_t repeats)
{
    struct level *levels = rounds->levels;
    rounds->players[actor].left -= repeats * rounds->players[actor].fired;
    FOR_LINKS (i, rounds, inputs, actor)
        if (gain(rounds, i) < 0)
            set_tokens(rounds, i, levels[i].tokens - repeats * (uint64_t)-gain(rounds, i));
    FOR_LINKS (i, rounds, outputs, actor)
        if (gain(rounds, i) > 0) {
            uint64_t added = repeats * (uint64_t)gain(rounds, i);
            set_tokens(rounds, i, levels[i].tokens + added);
            reserve(rounds, i, levels[i].highest + added);
        }
}

/* Keeps in the queue those that can fire again, and adds any that the repeats have fed. */
static void begin_next_round(struct sdf_rounds *rounds)
{
    size_t played = rounds->queued, kept = 0;
    for (size_t place = 0; place < played; place++)
        FOR_LINKS (i, rounds, outputs, rounds->queue[place])
            offer(rounds, rounds->channels[i].to);
    for (size_t place = 0; place < rounds->queued; place++) {
        struct player *player = &rounds->players[rounds->queue[place]];
        player->fired = 0;
        player->is_queued = is_ready(player);
        if (player->is_queued)
            rounds->queue[kept++] = rounds->queue[place];
    }
    rounds->queued = kept;
}

static bool play_round(struct sdf_rounds *rounds)
{
    for (size_t place = 0; place < rounds->queued; place++)
        fire(rounds, rounds->queue[place]);
    uint64_t repeats = possible_repeats(rounds);
    if (repeats &&
        !sdf_add_step(rounds->solver, (struct sdf_step){SDF_NONE, repeats + 1, rounds->queued}))
        return false;
    for (size_t place = 0; place < rounds->queued; place++) {
        size_t actor = rounds->queue[place];
        if (!sdf_add_step(rounds->solver,
                          (struct sdf_step){actor, rounds->players[actor].fired, 0}))
            return false;
        if (repeats)
            repeat(rounds, actor, repeats);
    }
    begin_next_round(rounds);
    return true;
}

/* The producer of a starved channel has firings left too, so going upstream ends in a cycle. */
static bool deadlock(struct sdf_rounds *rounds, size_t actor)
{
    struct player *players = rounds->players;
    while (!players[actor].waits_on) {
        FOR_LINKS (i, rounds, inputs, actor)
            if (rounds->levels[i].tokens < rounds->channels[i].pop)
                players[actor].waits_on = i + 1;
        actor = rounds->channels[players[actor].waits_on - 1].from;
    }
    size_t *end = rounds->queue + rounds->solver->graph->actor_count, *cycle = end, at = actor;
    do {
        *--cycle = players[at].waits_on - 1;
        at = rounds->channels[*cycle].from;
    } while (at != actor);
    return sdf_deadlock(rounds->solver, cycle, (size_t)(end - cycle),
                        rounds->levels[*cycle].tokens);
}

static bool too_long(struct sdf_rounds *rounds, size_t actor)
{
    size_t at = 0, index = next_link(rounds, &rounds->solver->inputs, actor, &at);
    return sdf_fail(
        rounds->solver->error, SDF_TOO_LARGE, index,
        "the schedule of the cycle through channel '%s' passes the limit of %d steps "
        "(fewer if its actors have many channels); more initial tokens would shorten it",
        rounds->channels[index].name, SDF_MAX_STEPS);
}

bool sdf_rounds_play(struct sdf_rounds *rounds, const size_t *members, size_t member_count,
                     const uint64_t *counts)
{
    const size_t *end = members + member_count;
    rounds->play++;
    for (const size_t *member = members; member < end; member++)
        rounds->players[*member] = (struct player){.play = rounds->play, .left = counts[*member]};
    for (const size_t *member = members; member < end; member++) {
        FOR_LINKS (i, rounds, inputs, *member) {
            rounds->levels[i].tokens = UINT64_MAX;
            set_tokens(rounds, i, rounds->channels[i].initial_tokens);
        }
        offer(rounds, *member);
    }
    while (rounds->queued) {
        if (!play_round(rounds))
            return false;
        if (rounds->solver->solution->step_count > SDF_MAX_STEPS || rounds->effort > MAX_EFFORT)
            return too_long(rounds, members[0]);
    }
    for (const size_t *member = members; member < end; member++)
        if (rounds->players[*member].left)
            return deadlock(rounds, *member);
    return true;
}
