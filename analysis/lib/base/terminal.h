/* What a terminal makes of text: its width, and colour.
 *
 * Colour only repeats what the words say, so that nothing is lost in a pipe. It is for titles and
 * verdicts. A stream gets it if it is a terminal, TERM is set and not "dumb", and NO_COLOR is unset
 * or empty. */
#ifndef QOSPROF_BASE_TERMINAL_H
#define QOSPROF_BASE_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"

enum style {
    STYLE_PLAIN,
    STYLE_TITLE, /* bold */
    STYLE_GOOD,  /* green */
    STYLE_DOUBT, /* yellow */
    STYLE_BAD,   /* red */
};

/* Whether the stream is a terminal that obeys escape sequences. NO_COLOR has no say in that. */
bool terminal_is_capable(FILE *out);

bool locale_is_utf8(void);

/* As fprintf, so users' text must have been through printable(). */
void print_styled(FILE *out, enum style style, const char *format, ...) PRINTF_LIKE(3);

/* The columns that printable text takes, whatever the user's locale: two for a wide character and
 * none for a combining one. */
size_t text_width(const char *text);
size_t text_width_of(const char *text, size_t length);

/* The length in bytes of the longest start of the text that fits in so many columns. */
size_t text_fitting(const char *text, size_t length, size_t columns);

#endif
