#include "analysis/lib/diff/phrases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"

struct phrase phrase_amount(const struct diff *diff, double amount)
{
    return phrase_of("", clock_amount(diff->unit, amount));
}

struct phrase phrase_signed(const struct diff *diff, double amount)
{
    return phrase_of(amount < 0   ? "-"
                     : amount > 0 ? "+"
                                  : "",
                     clock_amount(diff->unit, fabs(amount)));
}

struct phrase phrase_count(double count)
{
    if ((count != floor(count) && count < 1000) || count >= 0x1p63)
        return phrase("%.6g", count);
    return phrase_of("", with_commas((uint64_t)round(count)));
}

struct phrase phrase_growth(double growth)
{
    double percent = 100 * growth;

    if (!isfinite(percent))
        return phrase_of("", xstrdup(isnan(percent) ? "" : "new"));
    if (percent != 0 && fabs(percent) < 0.05)
        return phrase("%+.1g%%", percent);
    return phrase("%+.*f%%", fabs(percent) < 1000, percent);
}

struct phrase phrase_counts(double old, double new)
{
    return phrase("%s -> %s", phrase_count(old).text, phrase_count(new).text);
}

struct phrase phrase_amounts(const struct diff *diff, double old, double new)
{
    struct phrase before = phrase_amount(diff, old);
    struct phrase after = phrase_amount(diff, new);

    if (!diff->is_exact || new == old || strcmp(before.text, after.text) != 0)
        return phrase("%s -> %s", before.text, after.text);
    if (strcmp(phrase_count(old).text, phrase_count(new).text) != 0)
        return phrase_counts(old, new);
    /* Means that differ by a fraction of a unit: enough decimals to show it. */
    int decimals = (int)fmin(fmax(ceil(-log10(fabs(new - old))), 1), 9);
    return phrase("%.*f -> %.*f", decimals, old, decimals, new);
}

struct phrase phrase_figure(const struct diff_figure *figure, enum diff_side side)
{
    static const char *const units[] = {
        [UNIT_NS] = "ns", [UNIT_EVENTS] = "", [UNIT_RATIO] = "", [UNIT_BYTES] = "B"};
    struct phrase own = phrase_of("", figure_text(figure->id, figure->avg[side]));
    struct phrase other = phrase_of("", figure_text(figure->id, figure->avg[!side]));

    if (strcmp(own.text, other.text) != 0)
        return own;
    return phrase_of("",
                     xformat("%.12g%s", figure->avg[side], units[figure_kinds[figure->id].unit]));
}
