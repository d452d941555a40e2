#include "analysis/lib/base/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct phrase phrase(const char *format, ...)
{
    struct phrase result;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct phrase phrase_of(const char *prefix, char *owned)
{
    struct phrase result = phrase("%s%s", prefix, owned);

    free(owned);
    return result;
}
