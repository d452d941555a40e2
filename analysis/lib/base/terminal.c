#include "analysis/lib/base/terminal.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/environment.h"
#include "runtime/common/text.h"

bool terminal_is_capable(FILE *out)
{
    const char *kind = environment_get(VARIABLE_TERM);
    return kind && *kind && strcmp(kind, "dumb") != 0 && isatty(fileno(out));
}

/* By the locale's name, since a container or a remote machine often lacks the locale itself. */
bool locale_is_utf8(void)
{
    static const enum variable variables[] = {VARIABLE_LC_ALL, VARIABLE_LC_CTYPE, VARIABLE_LANG};

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *name = environment_get(variables[i]);
        if (name && *name)
            return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
    }
    return false;
}

static bool takes_colour(FILE *out)
{
    const char *refusal = environment_get(VARIABLE_NO_COLOR);
    return !(refusal && *refusal) && terminal_is_capable(out);
}

void print_styled(FILE *out, enum style style, const char *format, ...)
{
    static const int codes[] = {
        [STYLE_TITLE] = 1, [STYLE_GOOD] = 32, [STYLE_DOUBT] = 33, [STYLE_BAD] = 31};
    bool is_styled = style != STYLE_PLAIN && takes_colour(out);
    va_list arguments;

    if (is_styled)
        fprintf(out, "\033[%dm", codes[style]);
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    if (is_styled)
        fputs("\033[0m", out);
}

/* The program stays in the C locale, in which wcwidth knows only ASCII. Where the system has no
 * C.UTF-8, or that does not know the character, it is taken to be narrow. */
static size_t character_width(uint32_t code)
{
    static locale_t utf8;
    static bool was_sought;

    if (code < 0x80)
        return 1;
    if (!was_sought)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    was_sought = true;
    if (!utf8)
        return 1;

    locale_t earlier = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(earlier);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps over one character, or one byte that is none, and returns its width. */
static size_t advance(const char *text, size_t *offset)
{
    uint32_t code;
    size_t length = utf8_decode(text + *offset, &code);

    *offset += length ? length : 1;
    return length ? character_width(code) : 1;
}

size_t text_width_of(const char *text, size_t length)
{
    size_t width = 0;

    for (size_t offset = 0; offset < length;)
        width += advance(text, &offset);
    return width;
}

size_t text_width(const char *text)
{
    return text_width_of(text, strlen(text));
}

size_t text_fitting(const char *text, size_t length, size_t columns)
{
    size_t fitting = 0;

    for (size_t offset = 0, width = 0; offset < length; fitting = offset) {
        width += advance(text, &offset);
        if (width > columns)
            break;
    }
    return fitting;
}
