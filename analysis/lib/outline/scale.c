#include "analysis/lib/outline/scale.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"

struct scale scale_of(const struct outline *outline, size_t line)
{
    bool is_shared = outline->unit != UNIT_NUMBER;
    struct scale scale = {0, fmax(0, outline->threshold)};

    for (size_t i = is_shared ? 0 : line; i < (is_shared ? outline->line_count : line + 1); i++) {
        scale.low = fmin(scale.low, outline->lines[i].least);
        if (outline->lines[i].peak != NO_INDEX)
            scale.high = fmax(scale.high, outline->lines[i].values[outline->lines[i].peak]);
    }
    if (outline->is_load)
        scale.high = fmax(scale.high, 1);
    if (scale.high == scale.low)
        scale.high = 1;
    return scale;
}

double scale_place(struct scale scale, double value)
{
    return (value / 2 - scale.low / 2) / (scale.high / 2 - scale.low / 2);
}

double column_value_of(const struct outline *outline, size_t line, size_t column, size_t count)
{
    const double *values = outline->lines[line].values;
    size_t first = column * outline->grid.segment_count / count;
    size_t end = (column + 1) * outline->grid.segment_count / count;
    double value = values[first];

    for (size_t i = first + 1; i < end; i++)
        if (isnan(value) || fabs(values[i]) > fabs(value))
            value = values[i];
    return value;
}

struct ticks ticks_of(const struct outline *outline, int64_t origin_ns, size_t most)
{
    int64_t from_ns = outline->grid.window.from_ns - origin_ns;
    int64_t to_ns = outline->grid.window.to_ns - origin_ns;
    int64_t least_ns = (to_ns - from_ns) / (int64_t)(most < 2 ? 2 : most);
    int64_t step_ns = 1;

    /* 1, 2, 5, 10, 20... */
    for (int i = 0; step_ns < least_ns; i++)
        step_ns = i % 3 == 1 ? step_ns / 2 * 5 : step_ns * 2;

    int64_t first_ns = from_ns / step_ns * step_ns;
    return (struct ticks){first_ns < from_ns ? first_ns + step_ns : first_ns, step_ns, to_ns};
}

char *value_text(const struct outline *outline, double value)
{
    double size = fabs(value);

    if (value == 0)
        return xstrdup("0");
    if (outline->unit == UNIT_SHARE)
        return xformat(size < 9.995 ? "%.3g%%" : size < 1000 ? "%.0f%%" : "%.0e%%", value * 100);
    if (outline->unit != UNIT_TIME && (size < 1 || size >= 1e21))
        return xformat("%.3g%s", value, outline->unit == UNIT_RATE ? "/s" : "");

    char *digits = outline->unit == UNIT_TIME ? with_time_unit(size) : with_prefix(size);
    char *text =
        xformat("%s%s%s", value < 0 ? "-" : "", digits, outline->unit == UNIT_RATE ? "/s" : "");
    free(digits);
    return text;
}

char *moment_text(const struct outline *outline, int64_t origin_ns, int64_t elapsed_ns,
                  int64_t precision_ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    int64_t latest_ns = outline->grid.window.to_ns - origin_ns, unit_ns = 1, digit_ns;
    size_t unit = 0;
    int decimals = 0;

    for (; unit + 1 < COUNT_OF(units) && latest_ns >= unit_ns * 1000; unit++)
        unit_ns *= 1000;
    for (digit_ns = unit_ns; digit_ns > precision_ns && digit_ns > 1; digit_ns /= 10)
        decimals++;
    /* Rounded down, so that a window from there has what it names. */
    elapsed_ns -= elapsed_ns % digit_ns;
    if (!elapsed_ns)
        return xstrdup("0");
    return xformat("%.*f%s", decimals, (double)elapsed_ns / (double)unit_ns, units[unit]);
}

static int64_t segment_length(const struct outline *outline)
{
    const struct grid *grid = &outline->grid;
    return (grid->window.to_ns - grid->window.from_ns) / (int64_t)grid->segment_count;
}

static double mean_of(const struct outline *outline, size_t line)
{
    double sum = 0, count = 0;

    for (size_t i = 0; i < outline->grid.segment_count; i++) {
        double value = outline->lines[line].values[i];
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
    }
    return sum / count;
}

char *peak_text(const struct outline *outline, size_t line, int64_t origin_ns)
{
    size_t peak = outline->lines[line].peak;

    if (peak == NO_INDEX)
        return xstrdup("no value");
    if (outline->lines[line].values[peak] == 0 && outline->lines[line].least == 0)
        return xstrdup("0 throughout");

    char *value = value_text(outline, outline->lines[line].values[peak]);
    char *moment = moment_text(outline, origin_ns, grid_boundary(&outline->grid, peak) - origin_ns,
                               segment_length(outline));
    struct text text = {0};
    if (outline->is_load) {
        char *mean = value_text(outline, mean_of(outline, line));
        text_format(&text, "mean %s, ", mean);
        free(mean);
    }
    text_format(&text, "peak %s at %s", value, moment);
    free(value);
    free(moment);
    return text_take(&text);
}

char *segments_text(const struct outline *outline)
{
    const struct grid *grid = &outline->grid;
    char *length = with_time_unit((double)(grid->window.to_ns - grid->window.from_ns) /
                                  (double)grid->segment_count);
    char *text =
        xformat("%zu segment%s of %s", grid->segment_count, plural(grid->segment_count), length);

    free(length);
    return text;
}
