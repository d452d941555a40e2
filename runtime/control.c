/* qosprof-abi.h has the formula that these values feed. */
#include "runtime/control.h"

#include "runtime/common/rate.h"
#include "runtime/thread.h"

/* ceil(rate * 2^64), for a rate below 1. */
static uint64_t binary_fraction(uint64_t rate)
{
    return (uint64_t)((((uint128)rate << 64) + RATE_ONE - 1) / RATE_ONE);
}

/* For a rate strictly between 0 and 1. */
static void set_strategy(struct qosprof_control *control, const struct choice *choice)
{
    uint64_t fraction = binary_fraction(choice->rate);
    uint64_t kept = RATE_ONE - choice->rate;

    if (choice->strategy == QOSPROF_SAMPLE) {
        control->start = control->step = control->limit = fraction;
        control->stride = RATE_ONE % kept == 0 ? RATE_ONE / kept : 0;
    } else if (choice->strategy == QOSPROF_RANDOM) {
        control->step = QOSPROF_RANDOM_STEP;
        control->limit = UINT64_MAX;
        control->chance = fraction;
    } else {
        control->step = control->stride = 1;
        control->share = fraction;
        control->from_end = choice->strategy == QOSPROF_TRUNCATE ? UINT64_MAX : 0;
    }
}

void control_switch_on(struct qosprof_control *control, const struct choice *choice)
{
    if (choice->rate == RATE_ONE)
        control->limit = 1;
    else if (choice->rate)
        set_strategy(control, choice);
    control->owner = (uintptr_t)choice;
    control->wants_begin = 1;
    __atomic_store_n(&control->on, 1, __ATOMIC_RELEASE);
}

/* Executions are numbered for each thread and loop, so what one skips depends neither on how
 * threads interleave nor on which other loops are perforated. */
EXPORTED uint64_t __qosprof_begin(struct qosprof_control *control)
{
    const struct choice *choice = (const struct choice *)(uintptr_t)control->owner;

    if (UNLIKELY(!atomic_load_explicit(choice->ran, memory_order_relaxed)))
        atomic_store_explicit(choice->ran, true, memory_order_relaxed);
    if (control->chance)
        return hash_mix(choice->stream + thread_count_execution(choice->index));
    __atomic_store_n(&control->wants_begin, 0, __ATOMIC_RELAXED);
    return control->start;
}
