#include "wrappers/diagnostics.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A name from a plan or a command could hold a terminal's control codes. */
static void diagnose(const char *kind, const char *pattern, va_list values)
{
    char text[16384];
    char shown[4 * sizeof text] = "";
    char *out = shown;

    vsnprintf(text, sizeof text, pattern, values);
    for (const unsigned char *byte = (unsigned char *)text; *byte; byte++)
        out += snprintf(out, 5, *byte < ' ' || *byte == 0x7f ? "\\x%02x" : "%c", *byte);
    fprintf(stderr, "%s: %s: %s\n", program_invocation_short_name, kind, shown);
}

void note(const char *pattern, ...)
{
    va_list values;

    va_start(values, pattern);
    diagnose("note", pattern, values);
    va_end(values);
}

void complain(const char *pattern, ...)
{
    va_list values;

    va_start(values, pattern);
    diagnose("error", pattern, values);
    va_end(values);
}

void fatal(const char *pattern, ...)
{
    va_list values;

    va_start(values, pattern);
    diagnose("error", pattern, values);
    va_end(values);
    exit(EXIT_FAILURE);
}
