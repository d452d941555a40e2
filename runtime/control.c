#include "runtime/control.h"

#include "runtime/common/rate.h"
#include "runtime/strategies/rule.h"
#include "runtime/thread.h"

enum {
    SPAN = QOSPROF_MASK_SPAN,
    USED_UP = 1,
};

static const uint64_t end_mark = UINT64_C(1) << SPAN;

static atomic_uint preparations;

#define RULE_ROW(id, name, rule, reads_count) &(rule),
static const struct rule *const rules[] = {QOSPROF_STRATEGIES(RULE_ROW)};

static bool is_drawn(const struct choice *choice)
{
    return choice->fraction && rules[choice->strategy]->draw;
}

static uint64_t fixed_mask(const struct choice *choice, uint64_t n, uint64_t k)
{
    if (!choice->fraction)
        return choice->rate ? UINT64_MAX : 0;
    return end_mark | rules[choice->strategy]->bits(choice, n, k);
}

/* The table is filled only now, so that the first execution comes here and is known to have run.
 * Its last entry stands for any longer execution too, which truncation tells apart. */
static COLD void begin_first_execution(struct choice *choice)
{
    size_t known =
        choice->fraction && (QOSPROF_COUNTED_STRATEGIES >> choice->strategy & 1) ? SPAN : SPAN + 1;

    atomic_store_explicit(choice->ran, true, memory_order_relaxed);
    for (size_t n = 0; n < known && !is_drawn(choice); n++)
        __atomic_store_n(&choice->schedule.first_masks[n], fixed_mask(choice, n, 0),
                         __ATOMIC_RELAXED);
    atomic_store_explicit(&choice->has_first_masks, true, memory_order_relaxed);
}

/* Generated code found the schedule by a plain load, which in C's terms orders nothing. */
static inline const struct choice *choice_behind(const struct qosprof_schedule *schedule)
{
    struct choice *choice = (struct choice *)schedule;

    (void)atomic_load_explicit(&preparations, memory_order_acquire);
    if (UNLIKELY(!atomic_load_explicit(&choice->has_first_masks, memory_order_relaxed)))
        begin_first_execution(choice);
    return choice;
}

EXPORTED uint64_t __qosprof_mask(const struct qosprof_schedule *schedule, uint64_t n, uint64_t k)
{
    const struct choice *choice = choice_behind(schedule);

    return is_drawn(choice) ? rules[choice->strategy]->draw(choice, n) : fixed_mask(choice, n, k);
}

EXPORTED uint64_t __qosprof_skips(const struct qosprof_schedule *schedule, uint64_t n, uint64_t k)
{
    const struct choice *choice = choice_behind(schedule);

    if (choice->fraction && rules[choice->strategy]->skips)
        return rules[choice->strategy]->skips(choice, k);
    return fixed_mask(choice, n, k) & 1;
}

EXPORTED uint64_t __qosprof_scale(uint64_t amount, uint64_t skipped, uint64_t ran)
{
    return (uint64_t)(((uint128)amount * skipped + ran / 2) / ran);
}

/* The rates 0 and 1 leave the fraction 0, whatever the strategy. */
static void prepare(struct choice *choice)
{
    for (size_t n = 0; n <= SPAN; n++)
        choice->schedule.first_masks[n] = USED_UP;
    choice->schedule.repair = choice->repair;
    if (choice->rate == 0 || choice->rate == RATE_ONE)
        return;
    choice->fraction = rate_fraction(choice->rate);
    if (rules[choice->strategy]->prepare)
        rules[choice->strategy]->prepare(choice);
}

void control_switch_on(struct qosprof_control *control, struct choice *choice)
{
    if (!choice->is_prepared) {
        prepare(choice);
        choice->is_prepared = true;
        preparations++;
    }
    if (control->schedule != &choice->schedule)
        __atomic_store_n(&control->schedule, &choice->schedule, __ATOMIC_RELEASE);
}

void control_switch_off(struct qosprof_control *control)
{
    /* A stride of 1 leads to the copy of the loop that has no switch in it. */
    static struct choice off = {.schedule = {.stride = 1}, .has_first_masks = true};

    if (control->schedule)
        __atomic_store_n(&control->schedule, &off.schedule, __ATOMIC_RELEASE);
}

bool control_is_on(const struct qosprof_control *control)
{
    return control->schedule && ((const struct choice *)control->schedule)->ran;
}
