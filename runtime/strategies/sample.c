/* `sample` skips evenly. */
#include "runtime/strategies/rule.h"

#include "runtime/common/moments.h"
#include "runtime/common/rate.h"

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

static bool skips_sampled(const struct choice *choice, uint64_t k)
{
    return (k + 1) * choice->fraction < choice->fraction;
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

const struct rule sample_rule = {
    .bits = sampled_bits, .skips = skips_sampled, .prepare = prepare_sample};
