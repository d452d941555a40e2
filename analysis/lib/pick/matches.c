/* Picks by a regular expression, a line at a time. Each group of each match is one number. With no
 * group, every number of a matching line counts. */
#include "analysis/lib/pick/pickers.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <ctype.h>
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/pick/commas.h"

/* Matching can take the square of a line's length, so a ruined output's lines are bounded. */
enum {
    LINE_GROWTH = 4,
    LINE_ALLOWANCE_BYTES = 1000,
    HEAP_LIMIT_KIB = 64 * 1024,
    MESSAGE_SIZE = 120,
};

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    uint32_t groups;
};

static bool explain(int code, struct error *error)
{
    PCRE2_UCHAR message[MESSAGE_SIZE];
    pcre2_get_error_message(code, message, sizeof message);
    return error_set(error, "%s", (const char *)message);
}

struct regex *regex_compile(const char *expression, struct error *error)
{
    int problem = 0;
    size_t offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, 0, &problem, &offset, NULL);
    if (!code) {
        explain(problem, error);
        error_prefix(error, "after '%.*s'", (int)offset, expression);
        return NULL;
    }

    struct regex *pattern = xcalloc(1, sizeof *pattern);
    pattern->code = code;
    pattern->match = checked(pcre2_match_data_create_from_pattern(code, NULL));
    pattern->limits = checked(pcre2_match_context_create(NULL));
    pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT_KIB);
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &pattern->groups);
    return pattern;
}

void regex_free(struct regex *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}

/* Whether the number goes on to the left of `start`. The dash of 10-20 is no sign. */
static bool starts_late(struct span line, size_t start)
{
    unsigned char before = peek(line, start - 1);
    unsigned char earlier = peek(line, start - 2);
    bool in_exponent = tolower(earlier) == 'e' && isdigit(peek(line, start - 3));

    if (!isdigit(peek(line, start)) && peek(line, start) != '.')
        return false;
    return isdigit(before) || (before == '.' && isdigit(earlier)) ||
           (before == '-' && !isalnum(earlier) && earlier != '-') ||
           ((before == '-' || before == '+') && in_exponent);
}

static bool ends_early(struct span line, size_t end)
{
    unsigned char next = peek(line, end);
    bool has_sign = peek(line, end + 1) == '-' || peek(line, end + 1) == '+';

    if (!isdigit(peek(line, end - 1)) && peek(line, end - 1) != '.')
        return false;
    return isdigit(next) || (next == '.' && isdigit(peek(line, end + 1))) ||
           ((tolower(next) == 'e' || (tolower(next) == 'd' && has_sign)) &&
            isdigit(peek(line, end + 1 + has_sign)));
}

static bool is_comma_in_digits(struct span line, size_t at)
{
    return peek(line, at) == ',' && isdigit(peek(line, at - 1)) && isdigit(peek(line, at + 1));
}

/* ([0-9.]+) would take 1.5 from -1.5e+20, and a ruined result could then pass. */
static bool add_group(struct number_series *series, struct span line, const size_t span[2],
                      enum decimal_mark decimal, struct error *error)
{
    struct span group = {line.text + span[0], span[1] - span[0]};
    bool at_comma = is_comma_in_digits(line, span[0] - 1) || is_comma_in_digits(line, span[1]);

    if (group.length > 0 && (starts_late(line, span[0]) || ends_early(line, span[1]) ||
                             (at_comma && decimal == DECIMAL_COMMA)))
        return error_set(error, "the group '%.*s' is only part of a number; (\\S+) takes it all",
                         EXCERPT(group));
    if (at_comma && decimal == DECIMAL_UNSTATED)
        return error_set(error,
                         "the group '%.*s' stops at a comma between digits; take it in, or give "
                         "--decimal point if it separates numbers",
                         EXCERPT(group));
    return series_add_figure(series, group, decimal, error);
}

static int match_from(const struct regex *pattern, struct span line, size_t start)
{
    return pcre2_match(pattern->code, (PCRE2_SPTR)line.text, line.length, start, PCRE2_NOTEMPTY,
                       pattern->match, pattern->limits);
}

static bool pick_in_line(const struct picker *picker, struct span line,
                         struct number_series *series, struct error *error)
{
    const struct regex *pattern = picker->pattern;
    const size_t *spans = pcre2_get_ovector_pointer(pattern->match);

    for (size_t at = 0; at < line.length; at = at < spans[1] ? spans[1] : at + 1) {
        int count = match_from(pattern, line, at);
        if (count < 0)
            return count == PCRE2_ERROR_NOMATCH || explain(count, error);
        if (pattern->groups == 0) {
            series_add_all(series, line, picker->decimal);
            break;
        }
        for (size_t group = 1; group < (size_t)count; group++)
            if (spans[2 * group] != PCRE2_UNSET &&
                !add_group(series, line, &spans[2 * group], picker->decimal, error))
                return false;
    }
    return true;
}

/* Lines that do not match are left empty, so that the rest keep their place. */
static char *caveat_of_matching_lines(const struct regex *pattern, struct span text)
{
    struct text kept = {0};
    for (struct span line; span_take_line(&text, &line); text_append(&kept, "\n"))
        if (match_from(pattern, line, 0) > 0)
            text_append_bytes(&kept, line.text, line.length);
    char *caveat = commas_caveat(span_of_text(&kept));
    free(kept.data);
    return caveat;
}

bool pick_matches(const struct picker *picker, struct span text, const struct number_series *like,
                  struct number_series *series, struct error *error)
{
    size_t limit = like ? LINE_GROWTH * like->longest_line + LINE_ALLOWANCE_BYTES : SIZE_MAX;
    struct span line;

    if (!like && picker->pattern->groups == 0 && picker->decimal == DECIMAL_UNSTATED)
        series->caveat = caveat_of_matching_lines(picker->pattern, text);
    for (size_t number = 1; span_take_line(&text, &line); number++) {
        if (line.length > limit)
            return error_set(error, "line %zu has grown to %zu bytes", number, line.length);
        if (line.length > series->longest_line)
            series->longest_line = line.length;
        if (!pick_in_line(picker, line, series, error))
            return error_prefix(error, "line %zu", number);
    }
    return like || series->count > 0 || error_set(error, "the pattern picks no number");
}
