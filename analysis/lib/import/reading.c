#include "analysis/lib/import/reading.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/trace/event.h"
#include "runtime/common/moments.h"

enum {
    NUMBER_LIMIT_BYTES = 400,
    DIGITS_KEPT = 26, /* times a unit, they still fit in 128 bits */
    EXPONENT_LIMIT = 9999,
};

bool read_natural(struct span text, int64_t *number)
{
    uint64_t read;

    if (!span_to_number(text, 10, &read) || read > INT64_MAX)
        return false;
    *number = (int64_t)read;
    return true;
}

bool read_cpu(struct span text, int32_t *cpu)
{
    int64_t number;

    if (!read_natural(text, &number) || number > UINT16_MAX)
        return false;
    *cpu = (int32_t)number;
    return true;
}

bool read_double(struct span text, double *number)
{
    char copy[NUMBER_LIMIT_BYTES];
    char *end;

    if (text.length == 0 || text.length >= sizeof copy)
        return false;
    memcpy(copy, text.text, text.length);
    copy[text.length] = '\0';
    double read = strtod(copy, &end);
    if (end != copy + text.length || !isfinite(read) || strpbrk(copy, "xX"))
        return false;
    *number = read;
    return true;
}

/* digits * 10^exponent */
struct decimal {
    uint128 digits;
    int64_t exponent;
};

static bool take_sign(struct span *text)
{
    return !span_drop_prefix(text, "+") && span_drop_prefix(text, "-");
}

static bool take_mantissa(struct span *text, struct decimal *decimal)
{
    const char *at = text->text;
    bool has_point = false;
    int kept = 0;

    for (; at < span_end(*text) && (is_digit(*at) || (*at == '.' && !has_point)); at++) {
        if (*at == '.') {
            has_point = true;
        } else if (kept < DIGITS_KEPT) {
            decimal->digits = decimal->digits * 10 + (unsigned)(*at - '0');
            decimal->exponent -= has_point;
            kept += decimal->digits != 0;
        } else {
            decimal->exponent += !has_point;
        }
    }
    bool has_digit = at - text->text > has_point;
    *text = span_between(at, span_end(*text));
    return has_digit;
}

static bool read_exponent(struct span text, struct decimal *decimal)
{
    int64_t exponent;

    if (text.length == 0)
        return true;
    if (!span_drop_prefix(&text, "e") && !span_drop_prefix(&text, "E"))
        return false;
    bool is_negative = take_sign(&text);
    if (!read_natural(text, &exponent) || exponent > EXPONENT_LIMIT)
        return false;
    decimal->exponent += is_negative ? -exponent : exponent;
    return true;
}

bool read_time(struct span text, int64_t unit_ns, int64_t *time_ns)
{
    struct decimal time = {0};
    bool is_negative = take_sign(&text);

    if (!take_mantissa(&text, &time) || !read_exponent(text, &time))
        return false;
    for (; unit_ns % 10 == 0 && time.exponent < 0; time.exponent++)
        unit_ns /= 10;
    time.digits *= (uint64_t)unit_ns;
    for (; time.exponent > 0 && time.digits && time.digits <= TRACE_TIME_LIMIT_NS; time.exponent--)
        time.digits *= 10;
    for (; time.exponent < 0 && time.digits; time.exponent++)
        time.digits = (time.digits + (time.exponent == -1 ? 5 : 0)) / 10;
    if (time.digits > TRACE_TIME_LIMIT_NS)
        return false;
    *time_ns = is_negative ? -(int64_t)time.digits : (int64_t)time.digits;
    return true;
}

/* Up to four digits that are at most `most`, and then `ending`. */
static bool take_part(struct span *text, int most, const char *ending, int *part)
{
    size_t length = 0;

    for (*part = 0; length < text->length && length < 4 && is_digit(text->text[length]); length++)
        *part = *part * 10 + text->text[length] - '0';
    *text = (struct span){text->text + length, text->length - length};
    return length > 0 && *part <= most && span_drop_prefix(text, ending);
}

bool read_time_of_day(struct span text, int64_t *time_ns)
{
    int hours;
    int minutes;
    int64_t seconds_ns;

    if (!take_part(&text, 99, ":", &hours) || !take_part(&text, 59, ":", &minutes) ||
        !read_time(text, SECOND_NS, &seconds_ns) || seconds_ns < 0 || seconds_ns >= 61 * SECOND_NS)
        return false;
    *time_ns = hours * HOUR_NS + 60 * SECOND_NS * minutes + seconds_ns;
    return true;
}

static bool read_zone(struct span text, int64_t *offset_ns)
{
    int hours;
    int minutes = 0;

    text = span_trim(text);
    if (text.length == 0 || span_is(text, "z") || span_is(text, "utc"))
        return true;
    bool is_negative = take_sign(&text);
    if (!take_part(&text, 2359, "", &hours))
        return false;
    if (span_drop_prefix(&text, ":")) {
        if (!take_part(&text, 59, "", &minutes))
            return false;
    } else if (hours > 23) {
        minutes = hours % 100;
        hours /= 100;
    }
    *offset_ns = (is_negative ? -1 : 1) * (hours * HOUR_NS + 60 * SECOND_NS * minutes);
    return text.length == 0;
}

bool read_date_time(struct span text, int64_t *time_ns)
{
    int year;
    int month;
    int day;
    int64_t of_day_ns;
    int64_t offset_ns = 0;
    const char *mark = text.length > 4 && text.text[4] == '/' ? "/" : "-";

    if (!take_part(&text, 2100, mark, &year) || year < 1900 ||
        !take_part(&text, 12, mark, &month) || !take_part(&text, 31, "", &day) ||
        !(span_drop_prefix(&text, "T") || span_drop_prefix(&text, " ")))
        return false;

    const char *zone = text.text;
    while (zone < span_end(text) && (is_digit(*zone) || *zone == ':' || *zone == '.'))
        zone++;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    int64_t midnight_s = timegm(&date);
    if (date.tm_mon != month - 1 || !read_time_of_day(span_between(text.text, zone), &of_day_ns) ||
        !read_zone(span_between(zone, span_end(text)), &offset_ns))
        return false;
    *time_ns = midnight_s * SECOND_NS + of_day_ns - offset_ns;
    return true;
}

int64_t on_nearest_day(int64_t time_ns, int64_t near_ns)
{
    int64_t gap_ns = near_ns - time_ns;
    return time_ns + (gap_ns + (gap_ns < 0 ? -DAY_NS : DAY_NS) / 2) / DAY_NS * DAY_NS;
}

int64_t time_unit_named(struct span name)
{
    static const struct {
        int64_t unit_ns;
        const char *names[8];
    } units[] = {
        {1, {"ns", "nsec", "nsecs", "nanos", "nanoseconds"}},
        {MICROSECOND_NS, {"us", "µs", "μs", "\xb5s", "usec", "usecs", "micros", "microseconds"}},
        {1000 * MICROSECOND_NS, {"ms", "msec", "msecs", "millis", "milliseconds"}},
        {SECOND_NS, {"s", "sec", "secs", "seconds"}},
    };

    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t j = 0; j < COUNT_OF(units[i].names) && units[i].names[j]; j++)
            if (span_is(name, units[i].names[j]))
                return units[i].unit_ns;
    return 0;
}
