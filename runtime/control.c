/* A rate is rounded up to 64 binary places. That equals the exact decimal rule while k and n are
 * below 2^64 divided by the rate's denominator. */
#include "runtime/control.h"

#include "runtime/common/rate.h"
#include "runtime/thread.h"

enum {
    SPAN = QOSPROF_MASK_SPAN,
    USED_UP = 1,
    /* How many to draw at a time for a loop that may end at any iteration. */
    UNCOUNTED_DRAWS = 16,
};

static const uint64_t end_mark = UINT64_C(1) << SPAN;
static const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

static atomic_uint preparations;

/* The bits of iterations k and on that come before `end`. */
static uint64_t bits_before(uint64_t end, uint64_t k)
{
    if (end <= k)
        return 0;
    return end - k >= SPAN ? end_mark - 1 : (UINT64_C(1) << (end - k)) - 1;
}

static uint64_t cut_of(const struct choice *choice, uint64_t n)
{
    return (uint64_t)((uint128)n * choice->fraction >> 64);
}

static uint64_t first_bits(const struct choice *choice, uint64_t n, uint64_t k)
{
    return bits_before(cut_of(choice, n), k);
}

static uint64_t last_bits(const struct choice *choice, uint64_t n, uint64_t k)
{
    return bits_before(n, k) & ~bits_before(n - cut_of(choice, n), k);
}

/* floor((k + 1) r) passes floor(k r) where the sum of the fractions wraps. */
static uint64_t work_out_sample(uint64_t fraction, uint64_t k)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < 64; i++)
        bits |= (uint64_t)((k + i + 1) * fraction < fraction) << i;
    return bits;
}

static uint64_t sampled_bits(const struct choice *choice, uint64_t n, uint64_t k)
{
    (void)n;
    if (!choice->period)
        return work_out_sample(choice->fraction, k);
    return (uint64_t)(((uint128)choice->pattern[1] << 64 | choice->pattern[0]) >>
                      k % choice->period);
}

/* Draws are numbered for each thread and loop, so what is skipped depends neither on how threads
 * interleave nor on which other loops are perforated. The numbers are SplitMix64's. */
static uint64_t random_mask(const struct choice *choice, uint64_t n)
{
    unsigned count = n == 0 ? UNCOUNTED_DRAWS : n < SPAN ? (unsigned)n : SPAN;
    uint64_t state = hash_mix(choice->stream + thread_count_execution(choice->index));
    uint64_t mask = UINT64_C(1) << count;

    for (unsigned i = 0; i < count; i++) {
        state += golden_ratio;
        mask |= (uint64_t)(hash_mix(state) < choice->fraction) << i;
    }
    return mask;
}

static void prepare_sample(struct choice *choice)
{
    choice->schedule.stride = rate_stride(choice->rate);
    for (unsigned period = 64; period > 1; period--)
        if ((uint128)choice->rate * period % RATE_ONE == 0)
            choice->period = period;
    choice->pattern[0] = work_out_sample(choice->fraction, 0);
    choice->pattern[1] = work_out_sample(choice->fraction, 64);
}

static void prepare_truncation(struct choice *choice)
{
    choice->schedule.stride = 1;
    choice->schedule.share = choice->fraction;
    choice->schedule.from_end = choice->strategy == QOSPROF_TRUNCATE ? UINT64_MAX : 0;
}

/* What each strategy does at a rate above 0 and below 1. `random` has no fixed bits. */
static const struct rule {
    /* Which of the iterations from k on are skipped, in an execution of n. */
    uint64_t (*bits)(const struct choice *choice, uint64_t n, uint64_t k);
    bool reads_count;
    /* May be NULL. Unless it sets the schedule's stride, generated code follows the masks. */
    void (*prepare)(struct choice *choice);
} rules[QOSPROF_STRATEGY_COUNT] = {
    [QOSPROF_SAMPLE] = {sampled_bits, false, prepare_sample},
    [QOSPROF_TRUNCATE] = {last_bits, true, prepare_truncation},
    [QOSPROF_TRUNCATE_START] = {first_bits, true, prepare_truncation},
};

static bool is_random(const struct choice *choice)
{
    return choice->strategy == QOSPROF_RANDOM && choice->fraction;
}

static uint64_t fixed_mask(const struct choice *choice, uint64_t n, uint64_t k)
{
    if (!choice->fraction)
        return choice->rate ? UINT64_MAX : 0;
    return end_mark | rules[choice->strategy].bits(choice, n, k);
}

/* The table is filled only now, so that the first execution comes here and is known to have run.
 * Its last entry stands for any longer execution too, which truncation tells apart. */
static COLD void begin_first_execution(struct choice *choice)
{
    size_t known = choice->fraction && rules[choice->strategy].reads_count ? SPAN : SPAN + 1;

    atomic_store_explicit(choice->ran, true, memory_order_relaxed);
    for (size_t n = 0; n < known && !is_random(choice); n++)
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

    return is_random(choice) ? random_mask(choice, n) : fixed_mask(choice, n, k);
}

EXPORTED uint64_t __qosprof_skips(const struct qosprof_schedule *schedule, uint64_t n, uint64_t k)
{
    const struct choice *choice = choice_behind(schedule);

    if (is_random(choice))
        return hash_mix(hash_mix(choice->stream) + k * golden_ratio) < choice->fraction;
    if (choice->strategy == QOSPROF_SAMPLE && choice->fraction)
        return (k + 1) * choice->fraction < choice->fraction;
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
    if (rules[choice->strategy].prepare)
        rules[choice->strategy].prepare(choice);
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
