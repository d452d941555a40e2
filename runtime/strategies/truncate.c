/* `truncate` skips the last iterations, and `truncate-start` the first. */
#include "runtime/strategies/rule.h"

#include "runtime/common/moments.h"

/* The bits of iterations k and on that come before `end`. */
static uint64_t bits_before(uint64_t end, uint64_t k)
{
    if (end <= k)
        return 0;
    return (UINT64_C(1) << (end - k < QOSPROF_MASK_SPAN ? end - k : QOSPROF_MASK_SPAN)) - 1;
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

static void prepare_truncation(struct choice *choice)
{
    choice->schedule.stride = 1;
    choice->schedule.share = choice->fraction;
    choice->schedule.from_end = choice->strategy == QOSPROF_TRUNCATE ? UINT64_MAX : 0;
}

const struct rule truncate_rule = {.bits = last_bits, .prepare = prepare_truncation};
const struct rule truncate_start_rule = {.bits = first_bits, .prepare = prepare_truncation};
