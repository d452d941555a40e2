#include "analysis/lib/base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

/* The arguments may point into the message itself, so it is formatted elsewhere first. */
static void compose(struct error *error, const char *suffix, const char *format, va_list arguments)
{
    char *head = xvformat(format, arguments);
    char *whole = xformat("%s%s%s", head, *suffix ? ": " : "", suffix);
    size_t length = strnlen(whole, sizeof error->message - 1);

    memcpy(error->message, whole, length);
    error->message[length] = '\0';
    free(whole);
    free(head);
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, "", format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_errno(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, strerror(errno), format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
    return false;
}
