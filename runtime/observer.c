#include "runtime/observer.h"

#include "runtime/amounts.h"
#include "runtime/leaves.h"
#include "runtime/observer-parts.h"
#include "runtime/stack.h"

enum {
    /* Every activation is observed until there have been this many looks at a part, */
    FREE_LOOKS = 8192,
    /* but no fewer and no more activations than these. */
    FEWEST_FREE = 64,
    MOST_FREE = 2048,
    /* Later, observing may cost one part in this many of the subject's own cost, */
    COST_RATIO = 200,
    /* unless one observation would then stand for more than one in this many of all so far. */
    SMALLEST_SAMPLE = 128,
    /* About what an observation takes, in work. */
    OBSERVATION_WORK = 150,
    PART_WORK = 60,
    /* A subject has these standings if it has had one part in this many of its thread's cost. */
    NOTABLE_RATIO = 1000,
    MAJOR_RATIO = 10,
};

static enum observing mode;

void observers_set_up(enum observing how, uint64_t bytes)
{
    mode = how;
    parts_set_limit(bytes);
}

enum observing observers_mode(void)
{
    return mode;
}

/* ---- One observation ---- */

static inline struct progress progress_of(const struct part *part)
{
    const struct context *context = part->place.context;
    if (context)
        return (struct progress){context->totals.calls.count + context->untimed.calls,
                                 context->totals.total, context->untimed.work};
    return slots_progress(part->place.block, part->place.slot);
}

static uint64_t lead_of(const struct part *part, const struct activation *activation)
{
    return at_most(at_least(part->start, activation->start) - activation->start, activation->cost);
}

static void tally_call(struct part *part, const struct activation *activation, uint64_t weight)
{
    struct part *earliest = part->eldest->earliest;

    if (!part->before.times)
        part->start = part->subject->first_start;
    part->sums.reached += weight;
    part->sums.lead += (uint128)weight * lead_of(part, activation);
    if (!earliest || part->start < earliest->start)
        part->eldest->earliest = part;
}

static void tally(struct part *part, struct progress now, const struct activation *activation,
                  uint64_t weight)
{
    uint64_t times = now.times - part->before.times;
    uint64_t cost = now.cost - part->before.cost;
    uint64_t unmeasured = now.unmeasured - part->before.unmeasured;
    if (!(times | cost | unmeasured) || (int64_t)(times | cost | unmeasured) < 0)
        return;

    if (unmeasured && part->place.context)
        cost += sampler_estimate(&part->place.context->sampler, unmeasured);
    else if (unmeasured)
        cost += slots_estimate(part->place.block, part->place.slot, unmeasured);
    uint128 weighted_cost = (uint128)weight * at_most(cost, activation->cost);
    uint128 weighted_times = (uint128)weight * times;
    part->sums.cost += weighted_cost;
    part->sums.cost_products += weighted_cost * activation->cost;
    part->sums.times += weighted_times;
    part->sums.time_products += weighted_times * activation->cost;
    if (part->subject && times)
        tally_call(part, activation, weight);
}

static void tally_whole(struct observer *observer, const struct activation *activation)
{
    uint128 weighted_cost = (uint128)observer->weight * activation->cost;

    for (struct part *part = observer->parts; part; part = part->next) {
        if (!part->earliest)
            continue;
        part->earliest->sums.first += observer->weight;
        part->earliest->sums.first_lead +=
            (uint128)observer->weight * lead_of(part->earliest, activation);
        part->earliest = NULL;
    }
    observer->whole.cost += weighted_cost;
    observer->whole.squares += weighted_cost * activation->cost;
    observer->whole.weight += observer->weight;
    observer->whole.observed++;
}

/* A part that was never called needs no telling: its subject keeps its first start. */
static void make_ready(struct part *part, struct progress now)
{
    part->before = now;
    if (!part->subject || part->is_waiting || !now.times)
        return;
    part->is_waiting = true;
    part->next_waiting = part->subject->waiting;
    atomic_signal_fence(memory_order_seq_cst);
    part->subject->waiting = part;
    part->subject->due = 0;
    if (!part->place.context)
        leaves_follow_subject(part->place.block, part->place.slot);
}

/* Observes the activation, unless that is NULL; and gets ready for the one after, if asked. */
static void look_at_parts(struct observer *observer, const struct activation *activation,
                          bool gets_ready)
{
    for (struct part *part = observer->parts; part; part = part->next) {
        struct progress now = progress_of(part);
        if (activation)
            tally(part, now, activation, observer->weight);
        if (gets_ready)
            make_ready(part, now);
    }
    if (activation)
        tally_whole(observer, activation);
}

/* ---- Which to observe ---- */

static uint64_t run_length(const struct observer *observer, uint64_t start, uint64_t mean_cost)
{
    uint64_t free =
        at_least(at_most(FREE_LOOKS / (1U + observer->part_count), MOST_FREE), FEWEST_FREE);
    if (mode == OBSERVE_ALL || start < free)
        return 1;

    uint64_t work = OBSERVATION_WORK + PART_WORK * (uint64_t)observer->part_count;
    return at_least(
        at_most(COST_RATIO * work / (1 + mean_cost), start / at_most(free, SMALLEST_SAMPLE)), 1);
}

static uint64_t mean_of(const struct moments *calls)
{
    return (uint64_t)calls->sum / at_least(calls->count, 1);
}

/* The choice repeats from run to run, but cannot keep step with a pattern in the program. Returns
 * the length of the run that it is made from. */
static uint64_t choose_next(struct observer *observer, uint64_t number, const struct moments *calls)
{
    uint64_t start = at_least(observer->run_end, number + 1);
    uint64_t length = run_length(observer, start, mean_of(calls));

    observer->next = start + (length > 1 ? hash_mix(start) % length : 0);
    observer->run_end = start + length;
    return length;
}

static void step(struct observer *observer, const struct moments *calls,
                 const struct activation *activation)
{
    bool is_observed =
        observer->is_ready && activation->number == observer->next && activation->is_whole;
    uint64_t weight = activation->number >= observer->next
                          ? choose_next(observer, activation->number, calls)
                          : observer->weight;

    observer->is_ready = activation->number + 1 == observer->next;
    look_at_parts(observer, is_observed ? activation : NULL, observer->is_ready);
    observer->weight = weight;
}

/* ---- Subjects ---- */

static enum standing standing_of(const struct moments *calls, uint64_t thread_cost)
{
    if (calls->sum * MAJOR_RATIO >= thread_cost)
        return STANDING_MAJOR;
    return calls->sum * NOTABLE_RATIO >= thread_cost ? STANDING_NOTABLE : STANDING_SLIGHT;
}

/* Unless the subject was refused, its earlier activations had no parts and no inner calls. So
 * `earlier` tells all about them, and the parts' counters are all of activation `number`. */
static void add_observer(struct subject *subject, enum standing standing, uint64_t number,
                         struct activation_sums earlier, struct arena *arena)
{
    struct observer *observer = parts_new_observer(standing, arena);

    if (observer) {
        observer->next = number;
        observer->weight = 1;
        observer->is_ready = !subject->is_refused;
        if (observer->is_ready)
            observer->whole = earlier;
    }
    subject->is_refused = !observer;
    atomic_store_explicit(&subject->observer, observer, memory_order_release);
}

/* The calls before one that has just been counted. */
static struct activation_sums calls_before(const struct subject *subject,
                                           const struct totals *totals,
                                           const struct activation *activation)
{
    struct moments calls = totals_moments(totals);
    uint64_t cost = activation->cost;

    if (subject->is_recursive || !activation->is_whole || !calls.count)
        return (struct activation_sums){0};
    return (struct activation_sums){calls.sum - cost, calls.squares - (uint128)cost * cost,
                                    calls.count - 1, calls.count - 1};
}

static COLD void grow(struct subject *subject, struct place place, const struct totals *totals,
                      const struct activation *activation, struct stack *stack)
{
    enum standing standing = standing_of(&totals->calls, activation->start + activation->cost);
    struct guest_visit visit;

    guest_begin(&visit);
    if (!subject->observer)
        add_observer(subject, standing, activation->number,
                     calls_before(subject, totals, activation), stack->tree.arena);
    if (subject->observer)
        parts_find(subject->observer, place, standing, &stack->tree);
    subject->has_grown = false;
    guest_end(&visit);
}

static void tell_start(struct subject *subject, uint64_t start)
{
    struct part *part = subject->waiting;

    if (!subject->has_started)
        subject->first_start = start;
    subject->has_started = true;
    subject->waiting = NULL;
    for (; part; part = part->next_waiting) {
        part->start = start;
        part->is_waiting = false;
    }
}

/* One that was refused asks again after each doubling of its count. */
static uint64_t next_due(const struct subject *subject, uint64_t number)
{
    const struct observer *observer = subject->observer;

    if (observer)
        return observer->is_ready ? observer->next : observer->next - 1;
    return subject->is_refused ? UINT64_C(1) << (64 - __builtin_clzll(number | 1)) : UINT64_MAX;
}

static bool wants_to_grow(const struct subject *subject, struct place place, uint64_t number)
{
    if (subject->observer)
        return subject->has_grown;
    if (subject->is_refused)
        return !(number & (number - 1));
    return (subject->has_grown || !subject->has_started) &&
           (subject->is_recursive || parts_exist(place));
}

void observers_hear(struct place place, const struct totals *totals, struct activation activation,
                    struct stack *stack)
{
    struct subject *subject =
        place.context ? &place.context->subject : leaves_subject(place.block, place.slot);
    if (mode == OBSERVE_NOTHING) {
        subject->due = UINT64_MAX;
        return;
    }

    bool is_own_turn = !subject->observer || activation.number >= next_due(subject, 0);
    if (is_own_turn && wants_to_grow(subject, place, activation.number))
        grow(subject, place, totals, &activation, stack);
    if (activation.is_whole)
        tell_start(subject, activation.start);
    if (is_own_turn && subject->observer)
        step(subject->observer, &totals->calls, &activation);
    subject->due = activation.is_whole ? next_due(subject, activation.number) : 0;
    if (!clock_is_work())
        stopwatch_excuse(&stack->watch);
}

void observers_note_growth(struct context *context)
{
    for (int depth = 0; context && depth <= PART_DEPTH_LIMIT; depth++, context = context->parent) {
        struct subject *subject = &context->subject;
        subject->has_grown = true;
        if (!subject->observer && !subject->is_refused)
            subject->due = 0;
    }
}

/* This is the last moment at which the totals are of activations alone. */
void observers_note_recursion(struct context *context, struct arena *arena)
{
    struct subject *subject = &context->subject;
    struct moments calls = totals_moments(&context->totals);
    struct activation_sums earlier = {calls.sum, calls.squares, calls.count, calls.count};

    if (mode != OBSERVE_NOTHING && context->activations && !subject->is_recursive &&
        !subject->observer && !subject->is_refused) {
        add_observer(subject, STANDING_SLIGHT, context->activations, earlier, arena);
        subject->has_grown = true;
        subject->due = 0;
    }
    subject->is_recursive = true;
}

void observers_clear(struct subject *subject)
{
    struct observer *observer = subject->observer;

    subject->due = 0;
    subject->waiting = NULL;
    subject->has_started = subject->is_refused = false;
    if (!observer)
        return;
    observer->whole = (struct activation_sums){0};
    observer->next = observer->run_end = 0;
    observer->weight = 1;
    observer->is_ready = true;
    for (struct part *part = observer->parts; part; part = part->next) {
        part->sums = (struct part_sums){0};
        part->before = (struct progress){0};
        part->earliest = NULL;
        part->is_waiting = false;
    }
}
