#include "t/differential/generator/choose.h"

#include <stdint.h>

static uint64_t state;

void start_choices(unsigned seed, unsigned stream)
{
    state = (uint64_t)seed << 32 | stream;
}

/* SplitMix64, so that neighbouring seeds give unrelated programs. */
int below(int limit)
{
    state += 0x9e3779b97f4a7c15U;
    uint64_t bits = state;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (int)((bits ^ bits >> 31) % (uint64_t)limit);
}

bool percent(int chance)
{
    return below(100) < chance;
}
