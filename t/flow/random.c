/* random FIRST_SEED COUNT [SECONDS_EACH]: runs random graphs while actors and another thread steer
 * them, and compares the state after each firing with the oracle's. */
#include "t/flow/random.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/flow/flow.h"

enum {
    MAX_FIRINGS = 1 << 14
};

/* Nothing here is atomic, so ThreadSanitizer checks the hand-over between workers. */
struct player {
    int actor;
    uint64_t seed;
    uint64_t firings;
    uint64_t moves;
    pthread_t thread;
    bool has_ended;
    uint64_t states[MAX_FIRINGS];
};

struct run {
    uint64_t seed;
    struct random_graph graph;
    struct qosprof_flow *flow;
    unsigned workers, max_batch;
    bool will_stop;
    _Atomic bool is_done;
    struct player players[MAX_ACTORS];
};

static struct run run;
static struct {
    uint64_t firings, moves, suspensions, cycles, exact;
} totals;

static void print_graph(void)
{
    for (int i = 0; i < run.graph.actor_count; i++)
        fprintf(stderr, "  actor %d: fired %" PRIu64 ", ends at %" PRId64 "\n", i,
                run.players[i].firings, (int64_t)run.graph.last_firing[i]);
    for (int i = 0; i < run.graph.channel_count; i++) {
        const struct random_channel *channel = &run.graph.channels[i];
        fprintf(stderr, "  %d -> %d: %zu to %zu, %zu at first\n", channel->from, channel->to,
                channel->produce, channel->consume, channel->initial);
    }
}

__attribute__((format(printf, 2, 3))) static void expect(bool is_so, const char *format, ...)
{
    va_list arguments;

    if (is_so)
        return;
    fprintf(stderr, "seed %" PRIu64 ": ", run.seed);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    print_graph();
    _exit(1);
}

static void give_up(int signal_number)
{
    (void)signal_number;
    expect(false, "it hangs");
}

static void disturb(uint64_t *seed)
{
    int actor = (int)random_below(seed, (uint64_t)run.graph.actor_count);

    switch (random_below(seed, 6)) {
    case 0:
        expect(qosprof_flow_batch(run.flow, 1 + random_below(seed, run.max_batch)) == 0, "batch");
        break;
    case 1:
        flow_set_timing(run.flow, random_below(seed, 3));
        break;
    case 2:
        sched_yield();
        break;
    default:
        expect(qosprof_flow_place(run.flow, actor, random_below(seed, run.workers)) == 0, "place");
    }
}

static void check_ports(const struct qosprof_firing *firing, int actor)
{
    size_t in = 0;
    size_t out = 0;

    for (int i = 0; i < run.graph.channel_count; i++) {
        const struct random_channel *channel = &run.graph.channels[i];
        expect(channel->to != actor || firing->in_tokens[in++] == channel->consume, "in_tokens");
        expect(channel->from != actor || firing->out_tokens[out++] == channel->produce,
               "out_tokens");
    }
    expect(firing->in_count == in && firing->out_count == out, "the number of channels");
}

static int play(const struct qosprof_firing *firing)
{
    struct player *player = firing->state;
    uint64_t count = player->firings;

    expect(!player->has_ended, "actor %d fired after its end", player->actor);
    expect(firing->number == count, "actor %d skipped or repeated a firing", player->actor);
    expect(count < MAX_FIRINGS, "actor %d runs away", player->actor);
    if (count == 0)
        check_ports(firing, player->actor);
    if (count == run.graph.last_firing[player->actor]) {
        player->has_ended = true;
        return QOSPROF_FLOW_END;
    }
    player->moves += count > 0 && !pthread_equal(player->thread, pthread_self());
    player->thread = pthread_self();
    if (random_below(&player->seed, 40) == 0)
        disturb(&player->seed);
    player->states[count] = random_fire(
        &run.graph, player->actor, count ? player->states[count - 1] : 0, firing->in, firing->out);
    player->firings++;
    return QOSPROF_FLOW_OK;
}

/* While the flow is suspended, its actors' states are the caller's to read. */
static void suspend_and_look(void)
{
    qosprof_flow_suspend(run.flow);
    sched_yield();
    for (int i = 0; i < run.graph.actor_count; i++)
        expect(run.players[i].firings == qosprof_flow_firings(run.flow, i),
               "actor %d fires while suspended", i);
    totals.suspensions += flow_state(run.flow) == FLOW_SUSPENDED;
    qosprof_flow_resume(run.flow);
}

/* It soon leaves off, since its calls would hide a lost wake-up. */
static void *steer(void *data)
{
    uint64_t seed = *(uint64_t *)data;

    for (uint64_t left = random_below(&seed, 20); left > 0 && !run.is_done; left--) {
        if (random_below(&seed, 4) == 0)
            suspend_and_look();
        disturb(&seed);
        struct flow_times times = flow_actor_facts(run.flow, 0).times;
        expect(times.firings >= times.components, "the times are torn");
        usleep((unsigned)random_below(&seed, 100));
    }
    if (run.will_stop)
        qosprof_flow_stop(run.flow);
    return NULL;
}

static void build(uint64_t *seed)
{
    struct qosprof_flow *flow = run.flow = qosprof_flow_create("random");

    run.workers = 1 + random_below(seed, 4);
    run.max_batch = 1 + random_below(seed, 6);
    qosprof_flow_workers(flow, run.workers);
    qosprof_flow_max_batch(flow, run.max_batch);
    qosprof_flow_batch(flow, 1 + random_below(seed, run.max_batch));
    for (int i = 0; i < run.graph.actor_count; i++) {
        struct player *player = &run.players[i];
        player->actor = i;
        player->seed = random_below(seed, UINT64_MAX);
        player->firings = player->moves = 0;
        player->has_ended = false;
        qosprof_flow_actor(flow, (char[]){(char)('a' + i), '\0'}, play, player);
        if (random_below(seed, 2))
            qosprof_flow_place(flow, i, random_below(seed, run.workers));
        if (random_below(seed, 8) == 0)
            qosprof_flow_cost(flow, i, (double)(1 + random_below(seed, 1000)));
    }
    for (int i = 0; i < run.graph.channel_count; i++) {
        const struct random_channel *channel = &run.graph.channels[i];
        qosprof_flow_channel(flow, channel->from, channel->produce, channel->to, channel->consume,
                             channel->token_bytes);
        qosprof_flow_initial(flow, i, channel->initial, channel->initial_tokens);
    }
}

/* Those whose number of firings the manual promises: outlets, and those that follow every end. A
 * stop is as if the sources had ended where they did, which the oracle is then told. */
static void find_exact(bool *is_exact)
{
    bool reaches[MAX_ACTORS][MAX_ACTORS];

    random_paths(&run.graph, reaches);
    for (int a = 0; a < run.graph.actor_count; a++) {
        bool is_source = true;
        bool is_outlet = true;
        bool follows_every_end = !run.will_stop;
        bool has_cycle = false;
        for (int b = 0; b < run.graph.actor_count; b++) {
            is_source &= !reaches[b][a] || reaches[a][b];
            is_outlet &= !reaches[a][b] || reaches[b][a];
            follows_every_end &= reaches[b][a] || !run.players[b].has_ended;
            has_cycle |= a != b && reaches[a][b] && reaches[b][a];
        }
        if (run.will_stop && is_source)
            run.graph.last_firing[a] = run.players[a].firings;
        is_exact[a] = is_outlet || follows_every_end;
        totals.cycles += has_cycle;
    }
}

/* The oracle may go further than any actor did. So an actor that stopped too soon shows. */
static void compare(void)
{
    struct history histories[MAX_ACTORS];
    uint64_t most[MAX_ACTORS];
    bool is_exact[MAX_ACTORS] = {0};

    find_exact(is_exact);
    for (int i = 0; i < run.graph.actor_count; i++)
        most[i] = run.players[i].firings + 100;
    oracle_run(&run.graph, most, histories);
    for (int i = 0; i < run.graph.actor_count; i++) {
        const struct player *player = &run.players[i];
        expect(qosprof_flow_firings(run.flow, i) == player->firings, "actor %d is miscounted", i);
        expect(is_exact[i] ? player->firings == histories[i].firings && histories[i].has_ended
                           : player->firings <= histories[i].firings,
               "actor %d fired %" PRIu64 " times, expected %" PRIu64, i, player->firings,
               histories[i].firings);
        for (uint64_t j = 0; j < player->firings; j++)
            expect(player->states[j] == histories[i].states[j],
                   "actor %d got other tokens in firing %" PRIu64, i, j);
        totals.firings += player->firings;
        totals.moves += player->moves;
        totals.exact += is_exact[i];
        free(histories[i].states);
    }
}

static void try_seed(uint64_t seed)
{
    pthread_t steerer;

    run.seed = seed;
    run.is_done = false;
    random_graph(seed, &run.graph);
    seed = ~seed;
    run.will_stop = random_below(&seed, 8) == 0;
    build(&seed);
    int status = qosprof_flow_start(run.flow);
    expect(status == 0, "%s", qosprof_flow_error(run.flow));
    expect(pthread_create(&steerer, NULL, steer, &seed) == 0, "no thread");
    status = qosprof_flow_wait(run.flow);
    expect(status == 0, "%s", qosprof_flow_error(run.flow));
    run.is_done = true;
    pthread_join(steerer, NULL);
    compare();
    qosprof_flow_destroy(run.flow);
}

int main(int argc, char **argv)
{
    expect(argc == 3 || argc == 4, "usage: random FIRST_SEED COUNT [SECONDS_EACH]");
    uint64_t first = strtoull(argv[1], NULL, 10);
    uint64_t count = strtoull(argv[2], NULL, 10);

    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    for (uint64_t seed = first; seed < first + count; seed++) {
        alarm(argc == 4 ? (unsigned)strtoul(argv[3], NULL, 10) : 60);
        try_seed(seed);
    }
    printf("{\"firings\": %" PRIu64 ", \"moves\": %" PRIu64 ", \"suspensions\": %" PRIu64
           ", \"actors_on_cycles\": %" PRIu64 ", \"exact_actors\": %" PRIu64 "}\n",
           totals.firings, totals.moves, totals.suspensions, totals.cycles, totals.exact);
}
