/* `random` skips each iteration by chance. */
#include "runtime/strategies/rule.h"

#include "runtime/thread.h"

enum {
    SPAN = QOSPROF_MASK_SPAN,
    /* How many to draw at a time for a loop that may end at any iteration. */
    UNCOUNTED_DRAWS = 16,
};

static const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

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

static bool skips_by_chance(const struct choice *choice, uint64_t k)
{
    return hash_mix(hash_mix(choice->stream) + k * golden_ratio) < choice->fraction;
}

const struct rule random_rule = {.draw = random_mask, .skips = skips_by_chance};
