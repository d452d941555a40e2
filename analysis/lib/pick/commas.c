#include "analysis/lib/pick/commas.h"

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
static size_t end_of_figure(struct span text, size_t at)
{
    for (; at < text.length; at++) {
        bool is_mark = text.text[at] == '.' || text.text[at] == ',';
        size_t digit = is_mark ? at + 1 : at;
        if (digit == text.length || !isdigit((unsigned char)text.text[digit]))
            break;
    }
    return at;
}

static bool could_be_one_number(const regex_t *pattern, struct span text, size_t start, size_t end)
{
    if (end - start > LONGEST_FIGURE || (start > 0 && text.text[start - 1] == '['))
        return false;
    char *figure = xstrndup(text.text + start, end - start);
    bool matches = regexec(pattern, figure, 0, NULL, 0) == 0;
    free(figure);
    return matches;
}

static char *describe_figure(struct span text, size_t start)
{
    size_t line = 1;
    for (size_t at = 0; at < start; at++)
        line += text.text[at] == '\n';
    return xformat("line %zu of the output has '%.*s', and a comma is read as a separator between "
                   "numbers",
                   line, (int)(end_of_figure(text, start) - start), text.text + start);
}

static bool is_quoted(struct span text, size_t start, size_t end)
{
    start -= start > 0 && text.text[start - 1] == '-';
    return start > 0 && text.text[start - 1] == '"' && end < text.length && text.text[end] == '"';
}

/* One figure that can only be a list, such as 1,2,3 or [4,5], settles what commas are for, except
 * within a quoted field. */
static size_t find_doubtful_figure(const regex_t *pattern, struct span text)
{
    size_t first = NO_INDEX;
    size_t seen = 0;
    bool has_list = false;

    for (size_t at = 0; at < text.length && seen < FIGURES_LOOKED_AT; at++) {
        if (!isdigit((unsigned char)text.text[at]))
            continue;
        size_t start = at;
        at = end_of_figure(text, start);
        if (!memchr(text.text + start, ',', at - start))
            continue;
        if (seen++ == 0)
            first = start;
        if (!could_be_one_number(pattern, text, start, at))
            has_list = true;
        else if (is_quoted(text, start, at))
            return start;
    }
    return has_list ? NO_INDEX : first;
}

char *commas_caveat(struct span reference)
{
    regex_t pattern;
    if (regcomp(&pattern, one_number, REG_EXTENDED | REG_NOSUB) != 0)
        return NULL;
    size_t start = find_doubtful_figure(&pattern, reference);
    regfree(&pattern);
    return start == NO_INDEX ? NULL : describe_figure(reference, start);
}
