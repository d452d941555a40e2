#include "analysis/lib/quality/commas.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

enum {
    LONGEST_FIGURE = 40,
    FIGURES_LOOKED_AT = 1000, /* a notation shows early, and outputs can be huge */
};

static const char one_number[] = "^([0-9]+,[0-9]+"                             /* 3,14 */
                                 "|[1-9][0-9]{0,2}(\\.[0-9]{3})+,[0-9]+"       /* 1.024,5 */
                                 "|[1-9][0-9]{0,2}(,[0-9]{3})+(\\.[0-9]+)?)$"; /* 1,024.5 */

/* Where the digits at `at` end, with the single points and commas between them. */
static size_t end_of_figure(struct content text, size_t at)
{
    for (; at < text.size; at++) {
        bool is_mark = text.bytes[at] == '.' || text.bytes[at] == ',';
        size_t digit = is_mark ? at + 1 : at;
        if (digit == text.size || !isdigit((unsigned char)text.bytes[digit]))
            break;
    }
    return at;
}

static char *judge_figure(const regex_t *pattern, const char *bytes, size_t length, size_t line)
{
    char *figure = xstrndup(bytes, length);
    char *caveat = NULL;
    if (regexec(pattern, figure, 0, NULL, 0) == 0)
        caveat = xformat("line %zu of the output has '%s', and a comma is read as a separator "
                         "between numbers",
                         line, figure);
    free(figure);
    return caveat;
}

static char *find_figure(const regex_t *pattern, struct content text)
{
    char *caveat = NULL;
    size_t line = 1;
    size_t seen = 0;

    for (size_t at = 0; !caveat && at < text.size && seen < FIGURES_LOOKED_AT;) {
        if (!isdigit((unsigned char)text.bytes[at])) {
            line += text.bytes[at++] == '\n';
            continue;
        }
        size_t length = end_of_figure(text, at) - at;
        if (length <= LONGEST_FIGURE && memchr(text.bytes + at, ',', length)) {
            caveat = judge_figure(pattern, text.bytes + at, length, line);
            seen++;
        }
        at += length;
    }
    return caveat;
}

char *commas_caveat(struct content reference)
{
    regex_t pattern;
    if (regcomp(&pattern, one_number, REG_EXTENDED | REG_NOSUB) != 0)
        return NULL;
    char *caveat = find_figure(&pattern, reference);
    regfree(&pattern);
    return caveat;
}
