#include "runtime/flow/monitor/balance.h"

#include "runtime/common/numbers.h"
#include "runtime/common/sort.h"

#include <math.h>

#define COMFORTABLE 0.95 /* the highest load at which other cores "can carry" the actors */
#define LEAST_GAIN 0.05  /* a smaller one is within the error of a survey */
#define TRIFLE 1e-9

static int compare_heavier_first(const void *a, const void *b)
{
    const struct balance_actor *left = a;
    const struct balance_actor *right = b;

    if (left->demand != right->demand)
        return left->demand < right->demand ? 1 : -1;
    return compare_numbers(left->number, right->number);
}

static double load_of(const struct balance_core *core)
{
    return core->usable ? core->demand / core->usable : 0;
}

static double highest_load(const struct balance *balance)
{
    double most = 0;

    for (size_t i = 0; i < balance->core_count; i++)
        most = larger(most, load_of(&balance->cores[i]));
    return most;
}

static void move(struct balance *balance, struct balance_actor *actor, size_t to)
{
    balance->cores[actor->planned].demand -= actor->demand;
    balance->cores[to].demand += actor->demand;
    actor->planned = to;
}

/* Where this much more demand gives the least load. There is a usable core. */
static size_t least_loaded(const struct balance *balance, double more)
{
    size_t best = 0;
    double least = INFINITY;

    for (size_t i = 0; i < balance->core_count; i++) {
        const struct balance_core *core = &balance->cores[i];
        if (core->usable && (core->demand + more) / core->usable < least) {
            least = (core->demand + more) / core->usable;
            best = i;
        }
    }
    return best;
}

static size_t most_loaded(const struct balance *balance)
{
    size_t worst = 0;

    for (size_t i = 1; i < balance->core_count; i++)
        if (load_of(&balance->cores[i]) > load_of(&balance->cores[worst]))
            worst = i;
    return worst;
}

static bool move_those_that_fit(struct balance *balance, size_t from, size_t to, double to_move)
{
    double moved = 0;

    for (size_t i = 0; i < balance->actor_count; i++) {
        struct balance_actor *actor = &balance->actors[i];
        /* A move that changes next to nothing only costs its caches. */
        if (actor->planned == from && actor->demand > to_move / 100 &&
            moved + actor->demand <= to_move + TRIFLE) {
            moved += actor->demand;
            move(balance, actor, to);
        }
    }
    return moved > 0;
}

struct exchange {
    size_t from;
    size_t to;
    struct balance_actor *leaving;
    struct balance_actor *returning; /* or NULL */
    double load;                     /* the higher of the two cores' after it */
};

static void consider(const struct balance *balance, struct exchange *best,
                     struct balance_actor *leaving, struct balance_actor *returning)
{
    const struct balance_core *from = &balance->cores[best->from];
    const struct balance_core *to = &balance->cores[best->to];
    double moved = leaving->demand - (returning ? returning->demand : 0);
    double load = larger((from->demand - moved) / from->usable, (to->demand + moved) / to->usable);

    if (load < best->load) {
        best->leaving = leaving;
        best->returning = returning;
        best->load = load;
    }
}

/* An actor's best partners are the two around its own demand less `to_move`. Both cores' actors are
 * in order, so one pass finds them all. */
static bool exchange_best(struct balance *balance, size_t from, size_t to, double to_move)
{
    struct exchange best = {from, to, .load = load_of(&balance->cores[from]) * 0.99};
    struct balance_actor *end = balance->actors + balance->actor_count;
    struct balance_actor *above = NULL;
    struct balance_actor *below = balance->actors;

    for (struct balance_actor *actor = balance->actors; actor < end; actor++) {
        if (actor->planned != from)
            continue;
        for (; below < end && (below->planned != to || below->demand > actor->demand - to_move);
             below++)
            if (below->planned == to)
                above = below;
        consider(balance, &best, actor, NULL);
        consider(balance, &best, actor, above);
        consider(balance, &best, actor, below < end ? below : NULL);
    }
    if (best.leaving)
        move(balance, best.leaving, to);
    if (best.returning)
        move(balance, best.returning, from);
    return best.leaving != NULL;
}

static bool take_step(struct balance *balance)
{
    size_t from = most_loaded(balance);
    const struct balance_core *over = &balance->cores[from];
    /* Of two empty cores, this prefers the one with more capacity. */
    size_t to = least_loaded(balance, over->demand / 4);
    if (to == from)
        to = least_loaded(balance, 0);
    const struct balance_core *under = &balance->cores[to];

    if (load_of(under) >= load_of(over) * 0.99)
        return false;
    double to_move = (over->demand * under->usable - under->demand * over->usable) /
                     (over->usable + under->usable);
    return move_those_that_fit(balance, from, to, to_move) ||
           exchange_best(balance, from, to, to_move);
}

static void start_plan(struct balance *balance, bool uses_contended)
{
    for (size_t i = 0; i < balance->core_count; i++) {
        struct balance_core *core = &balance->cores[i];
        core->demand = 0;
        core->usable = uses_contended || !core->is_contended ? core->capacity : 0;
    }
    for (size_t i = 0; i < balance->actor_count; i++) {
        struct balance_actor *actor = &balance->actors[i];
        actor->planned = actor->core;
        balance->cores[actor->core].demand += actor->demand;
    }
}

static void improve_plan(struct balance *balance)
{
    for (size_t steps = 4 * balance->core_count; steps && take_step(balance); steps--)
        continue;
    balance->strain_after = highest_load(balance);
}

/* Returns how many actors had to leave a core. */
static size_t make_plan(struct balance *balance, bool uses_contended)
{
    size_t evicted = 0;

    start_plan(balance, uses_contended);
    for (size_t i = 0; i < balance->actor_count; i++) {
        struct balance_actor *actor = &balance->actors[i];
        if (!balance->cores[actor->core].usable) {
            move(balance, actor, least_loaded(balance, actor->demand));
            evicted++;
        }
    }
    improve_plan(balance);
    return evicted;
}

/* Steps between two cores can get stuck where dealing all actors out again, heaviest first, does
 * better. That moves more of them, so it must gain much. */
static void try_dealing_again(struct balance *balance)
{
    double stepwise = balance->strain_after;

    for (size_t i = 0; i < balance->core_count; i++)
        balance->cores[i].demand = 0;
    for (size_t i = 0; i < balance->actor_count; i++) {
        struct balance_actor *actor = &balance->actors[i];
        actor->planned = least_loaded(balance, actor->demand);
        balance->cores[actor->planned].demand += actor->demand;
    }
    improve_plan(balance);
    if (balance->strain_after > stepwise * (1 - LEAST_GAIN))
        make_plan(balance, true);
}

bool balance_plan(struct balance *balance)
{
    size_t contended = 0;

    sort_items(balance->actors, balance->actor_count, sizeof *balance->actors,
               compare_heavier_first);
    start_plan(balance, true);
    balance->strain_before = highest_load(balance);
    for (size_t i = 0; i < balance->core_count; i++)
        contended += balance->cores[i].is_contended;

    bool can_avoid = contended && contended < balance->core_count;
    size_t evicted = can_avoid ? make_plan(balance, false) : 0;
    balance->clears_contended = evicted && balance->strain_after <= COMFORTABLE;
    if (balance->clears_contended)
        return true;
    if (!can_avoid || balance->strain_after > COMFORTABLE)
        make_plan(balance, true);
    if (balance->strain_after > COMFORTABLE)
        try_dealing_again(balance);
    return balance->strain_after < balance->strain_before * (1 - LEAST_GAIN);
}
