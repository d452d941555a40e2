#include "analysis/lib/base/number.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"

char *with_commas(uint64_t number)
{
    struct text text = {0};
    uint64_t unit = 1;

    while (number / unit >= 1000)
        unit *= 1000;
    text_format(&text, "%" PRIu64, number / unit);
    while ((unit /= 1000) > 0)
        text_format(&text, ",%03" PRIu64, number / unit % 1000);
    return text_take(&text);
}

/* Each of the units is a thousand times the one before. */
static char *with_unit(double number, const char *const *units, size_t unit_count)
{
    size_t unit = 0;

    for (; number >= 999.5 && unit + 1 < unit_count; unit++)
        number /= 1000;

    bool is_whole = unit == 0 && number == (double)(int)number;
    int decimals = is_whole || number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
    return xformat("%.*f%s", decimals, number, units[unit]);
}

char *with_prefix(double number)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    return with_unit(number, prefixes, COUNT_OF(prefixes));
}

char *with_time_unit(double time_ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return with_unit(time_ns, units, COUNT_OF(units));
}

struct digits exact_digits(double number)
{
    struct digits digits;

    for (int count = DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", count, number);
        if (strtod(digits.text, NULL) == number)
            break;
    }
    return digits;
}
