#include "analysis/lib/profile/clock.h"

#include <string.h>

#include "analysis/lib/base/number.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/text.h"

enum clock_kind clock_kind_of(const char *clock)
{
    struct span name = span_trim(span_of(clock));
    struct span prefix = {name.text, strlen(PAPI_CLOCK_PREFIX)};

    if (span_is(name, "work"))
        return CLOCK_KIND_WORK;
    if (span_is(name, "wall"))
        return CLOCK_KIND_WALL;
    if (span_is(name, "cpu"))
        return CLOCK_KIND_CPU;
    if (name.length > prefix.length && span_is(prefix, PAPI_CLOCK_PREFIX))
        return CLOCK_KIND_PAPI;
    return CLOCK_KIND_UNKNOWN;
}

bool clock_is_time(enum clock_kind kind)
{
    return kind == CLOCK_KIND_WALL || kind == CLOCK_KIND_CPU;
}

char *clock_amount(enum clock_kind kind, double amount)
{
    return clock_is_time(kind) ? with_time_unit(amount) : with_prefix(amount);
}

const char *clock_noun(enum clock_kind kind)
{
    if (clock_is_time(kind))
        return "time";
    return kind == CLOCK_KIND_PAPI ? "events" : "work";
}
