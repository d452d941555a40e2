#include "runtime/common/moments.h"

#include <string.h>

void moments_merge(struct moments *into, const struct moments *from)
{
    if (!from->count)
        return;
    if (!into->count || from->min < into->min)
        into->min = from->min;
    if (from->max > into->max)
        into->max = from->max;
    into->count += from->count;
    into->sum += from->sum;
    into->squares += from->squares;
}

double moments_mean(const struct moments *moments)
{
    return moments->count ? (double)((long double)moments->sum / moments->count) : 0;
}

/* Subtracting two huge floating-point numbers would lose a small spread. So take the squares about
 * the mean's whole part in integers, and leave only its fraction to floating point. */
double moments_variance(const struct moments *moments)
{
    if (!moments->count)
        return 0;
    uint128 whole = moments->sum / moments->count;
    uint128 remainder = moments->sum % moments->count;
    uint128 about_whole = moments->squares - whole * (moments->sum + remainder);
    long double fraction = (long double)remainder / moments->count;
    long double variance = (long double)about_whole / moments->count - fraction * fraction;
    return variance > 0 ? (double)variance : 0;
}

char *uint128_format(uint128 value, char buffer[UINT128_TEXT_BYTES])
{
    char *end = buffer + UINT128_TEXT_BYTES;
    char *first = end;
    *--first = '\0';
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    return memmove(buffer, first, (size_t)(end - first));
}

bool uint128_parse(const char *text, uint128 *value)
{
    uint128 result = 0;
    do {
        if (*text < '0' || *text > '9' || __builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, *text - '0', &result))
            return false;
    } while (*++text);
    *value = result;
    return true;
}
