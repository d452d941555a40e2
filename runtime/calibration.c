/* The real probes run on a stack of their own, around nothing. */
#include "runtime/calibration.h"

#include "runtime/common/sort.h"
#include "runtime/thread.h"

enum {
    BATCHES = 15,
    PAIRS = 32,
};

struct empty_function {
    struct qosprof_function function;
    struct qosprof_slot leaf;
    struct qosprof_slot loop;
    char text[4];
    struct qosprof_frame spare;
    struct qosprof_leaf_samples spare_samples;
    struct qosprof_loop_counters spare_counters;
};

#define EMPTY_FUNCTION(number)                                                                     \
    {                                                                                              \
        .function = {.digest = (number),                                                           \
                     .source.key = (number),                                                       \
                     .slot_count = 2,                                                              \
                     .text_bytes = sizeof host.text,                                               \
                     .spare_offset = offsetof(struct empty_function, spare) -                      \
                                     offsetof(struct qosprof_function, spare_offset)},             \
        .leaf = {.owner = QOSPROF_SLOT_HAS_DUE},                                                   \
        .loop = {.site = QOSPROF_SLOT_IS_LOOP, .owner = QOSPROF_SLOT_HAS_DUE},                     \
    }

static struct empty_function host = EMPTY_FUNCTION(0);
static struct empty_function callee = EMPTY_FUNCTION(1);

static void call_nothing(struct qosprof_frame *caller)
{
    (void)caller;
    __qosprof_leave(__qosprof_enter(&callee.function), 0);
}

static void run_empty_leaf(struct qosprof_frame *caller)
{
    __qosprof_begin(caller->counters, 0);
    ((struct qosprof_leaf_samples *)caller->counters)->count++;
    __qosprof_end(caller->counters, 0);
}

static void run_empty_loop(struct qosprof_frame *caller)
{
    __qosprof_begin(caller->counters, 1);
    __qosprof_end(caller->counters, 1);
}

static int compare_ticks(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* An interrupt spoils a few batches. */
static uint64_t median(uint64_t ticks[BATCHES])
{
    sort_items(ticks, BATCHES, sizeof *ticks, compare_ticks);
    return ticks[BATCHES / 2];
}

/* What a pair takes. */
static uint64_t measure(void (*pair)(struct qosprof_frame *), struct qosprof_frame *caller,
                        struct stopwatch *watch)
{
    uint64_t ticks[BATCHES];

    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t before = watch->elapsed;
        for (int i = 0; i < PAIRS; i++)
            pair(caller);
        if (watch->untimed_calls)
            stopwatch_read(watch, CALL_PROBE);
        ticks[batch] = watch->elapsed - before;
    }
    return median(ticks) / PAIRS;
}

/* What a sampled call of nothing seems to take. */
static uint64_t measure_sample(struct context *context, struct stopwatch *watch)
{
    uint64_t ticks[BATCHES];

    context->sampler.weight = 1;
    for (int batch = 0; batch < BATCHES; batch++) {
        ticks[batch] = 0;
        for (int i = 0; i < PAIRS; i++) {
            struct qosprof_frame *frame = __qosprof_enter(&callee.function);
            uint64_t before = watch->elapsed;
            __qosprof_leave(frame, 0);
            ticks[batch] += watch->elapsed - before;
        }
    }
    return median(ticks) / PAIRS;
}

/* One endless gap. */
static void stop_timing(struct context *context)
{
    context->sampler = (struct sampler){.resume = UINT64_MAX};
    context->subject.due = UINT64_MAX;
}

static void calibrate_on(struct stack *stack)
{
    struct qosprof_frame *caller = __qosprof_enter(&host.function);
    const struct edge *edge = stack_prepare(stack, &callee.function);
    if (!edge)
        return;

    /* The allowance matters for functions that are so. */
    for (struct activity *one = stack->tree.newest_activity; one; one = one->older)
        one->pace.is_too_quick = true;
    clock_set_probe_cost(LEAF_PROBE, measure(run_empty_leaf, caller, &stack->watch) / 2);
    clock_set_probe_cost(LOOP_PROBE, measure(run_empty_loop, caller, &stack->watch) / 2);
    uint64_t call_ticks = measure(call_nothing, caller, &stack->watch);
    if (!samplers_take_calls()) {
        clock_set_probe_cost(QUICK_CALL_PROBE, call_ticks / 2);
        stack->quick_epoch = 0;
        call_ticks = measure(call_nothing, caller, &stack->watch);
    }
    clock_set_probe_cost(CALL_PROBE, call_ticks / 2);
    if (!stack_may_skip(stack))
        return;
    clock_set_probe_cost(SAMPLE_PROBE, measure_sample(edge->to, &stack->watch));
    stop_timing(edge->to);
    clock_set_probe_cost(UNTIMED_CALL, measure(call_nothing, caller, &stack->watch));
}

void calibrate_probes(void)
{
    struct arena arena = GUEST_ARENA;
    struct stack *stack = clock_is_work() ? NULL : stack_new(&arena, UINT64_MAX);

    if (stack && stack_prepare(stack, &host.function)) {
        struct stack *own = thread_silence();
        thread_restore(stack);
        calibrate_on(stack);
        thread_restore(own);
    }
    arena_release(&arena);
}
