/* Loops whose counter runs between two ends, $N steps apart, give or take one. */
#include "t/differential/generator/choose.h"
#include "t/differential/generator/shape.h"
#include "t/differential/generator/text.h"

struct type {
    const char *name;
    const char *min, *max;
    const char *middle; /* just below where the sign bit changes */
};

static const struct type types[] = {
    {"signed char", "SCHAR_MIN", "SCHAR_MAX", "-5"},
    {"unsigned char", "0", "UCHAR_MAX", "(SCHAR_MAX - 5)"},
    {"short", "SHRT_MIN", "SHRT_MAX", "-5"},
    {"unsigned short", "0", "USHRT_MAX", "(SHRT_MAX - 5)"},
    {"int", "INT_MIN", "INT_MAX", "-5"},
    {"unsigned", "0U", "UINT_MAX", "(INT_MAX - 5U)"},
    {"long", "LONG_MIN", "LONG_MAX", "-5L"},
    {"unsigned long", "0UL", "ULONG_MAX", "(LONG_MAX - 5UL)"},
    {"long long", "LLONG_MIN", "LLONG_MAX", "(UINT_MAX - 5LL)"},
    {"__int128", "((__int128)LONG_MIN - 20)", "((__int128)ULONG_MAX + 20)", "(__int128)-5"},
};

enum comparison {
    STRICT,
    INCLUSIVE,
    UNEQUAL
};

enum form {
    FOR,
    FOR_DECLARING,
    WHILE,
    DO
};

struct range {
    const char *low, *high;
};

/* The margin of 4 is the most that a counter goes past either end. */
static struct range choose_range(const struct type *type, const char *span)
{
    if (percent(25)) {
        const char *high = format("(%s - 4)", type->max);
        return (struct range){format("%s - (%s)", high, span), high};
    }
    const char *lows[] = {format("(%s + 4)", type->min), type->middle, "4"};
    const char *low = ONE_OF(lows);
    return (struct range){low, format("%s + (%s)", low, span)};
}

static const char *choose_span(enum comparison comparison, enum form form)
{
    static const char *const spans[] = {"$N * $S", "$N * $S + 1", "$N * $S - 1"};
    if (comparison != UNEQUAL)
        return ONE_OF(spans);
    return form == DO ? "($N + 1) * $S" : "$N * $S";
}

static const char *choose_test(enum comparison comparison, bool up, const char *bound)
{
    static const char *const operators[2][3] = {{">", ">=", "!="}, {"<", "<=", "!="}};
    if (percent(30))
        return format("%s %s i#", bound, operators[!up][comparison]);
    return format("i# %s %s", operators[up][comparison], bound);
}

static const char *choose_step(bool up)
{
    static const char *const steps[2][3] = {
        {"i# -= $S", "i# = i# - $S", "i# += -$S"},
        {"i# += $S", "i# = $S + i#", "i# -= -$S"},
    };
    return ONE_OF(steps[up]);
}

struct shape choose_counter_shape(void)
{
    const struct type *type = &ONE_OF(types);
    enum comparison comparison = below(3);
    enum form form = below(4);
    bool up = percent(60);
    struct range range = choose_range(type, choose_span(comparison, form));
    const char *start = up ? range.low : range.high;
    const char *bound = up ? range.high : range.low;
    struct shape shape = {COUNTED, .setup = "", .value = "i#"};
    if (percent(50)) {
        shape.setup = format("%s end# = %s; ", type->name, bound);
        bound = "end#";
    }
    const char *test = choose_test(comparison, up, bound);
    const char *step = choose_step(up);
    if (form == FOR_DECLARING) {
        shape.head = format("for (%s i# = %s; %s; %s)", type->name, start, test, step);
        return shape;
    }
    shape.variables = format("%s i# = 0;", type->name);
    shape.after = "i#";
    if (form == FOR) {
        shape.head = format("for (i# = %s; %s; %s)", start, test, step);
        return shape;
    }
    shape.setup = format("%si# = %s;", shape.setup, start);
    shape.step = format("%s;", step);
    shape.head = form == DO ? "do" : format("while (%s)", test);
    shape.tail = form == DO ? format("while (%s);", test) : NULL;
    return shape;
}
