/* requirement = share "of" ["function" | "region"] subject (budget | pace)
 * share       = number "%" | fraction | "all"
 * budget      = "within" amount
 * pace        = "at" number ("/s" | "a second" | ...) [("+-" | "within" | ...) number ["%"]]
 *
 * A region's name may hold any of these words, so the last clause is found from the right. */
#include "analysis/lib/deadlines/requirement.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/text.h"

#define RATE_LIMIT (100000000 * BILLION)

static const char *const give_or_take[] = {"+-", "+/-", "\u00b1", "within", ", within", NULL};
static const char *const odd_spaces[] = {"\t", "\r", "\n", "\u00a0", "\u202f", NULL};

static char *trimmed_copy(const char *text, size_t length)
{
    struct span span = span_trim((struct span){text, length});
    return xstrndup(span.text, span.length);
}

/* Text pasted from a document has no-break spaces before its units. */
static char *with_plain_spaces(const char *sentence)
{
    struct text text = {0};

    text_append(&text, "");
    while (*sentence) {
        const char *const *space = odd_spaces;
        while (*space && !starts_with(sentence, *space))
            space++;
        text_append_bytes(&text, *space ? " " : sentence, 1);
        sentence += *space ? strlen(*space) : 1;
    }
    char *plain = trimmed_copy(text.data, text.length);
    free(text.data);
    return plain;
}

/* `start` is NULL if there is no such clause. */
struct clause {
    const char *start;
    const char *value;
};

static struct clause last_clause(const char *text, const char *word)
{
    struct clause clause = {0};

    for (const char *space = text; (space = strchr(space, ' ')); space++) {
        const char *value = space;
        if (space[1] != ' ' && take_words(&value, word))
            clause = (struct clause){space, value + strspn(value, " ")};
    }
    return clause;
}

static bool take_tolerance(const char **cursor, struct pace *pace)
{
    uint128 tolerance;

    if (!take_decimal(cursor, &tolerance) || tolerance > RATE_LIMIT)
        return false;
    if (take_words(cursor, "%"))
        tolerance = tolerance * pace->rate / BILLION / 100;
    else
        take_per_second(cursor);
    take_words(cursor, "of it");
    pace->tolerance = tolerance < pace->rate ? (uint64_t)tolerance : pace->rate;
    return true;
}

static bool parse_pace(const char *text, struct pace *pace, struct error *error)
{
    const char *rest = text;
    uint128 rate = 0;
    bool ok = take_rate(&rest, &rate);

    if (ok && (rate == 0 || rate > RATE_LIMIT))
        return error_set(error, "found the rate '%.100s', expected one above 0 and up to 10^8/s",
                         text);
    *pace = (struct pace){.rate = (uint64_t)rate};
    pace->has_tolerance = ok && take_any(&rest, give_or_take);
    if (!ok || (pace->has_tolerance && !take_tolerance(&rest, pace)) || !at_end(rest))
        return error_set(error, "found the rate '%.100s', expected one such as 29.97/s or 30/s +-5",
                         text);
    return pace->tolerance < pace->rate ||
           error_set(error, "found the rate '%.100s', expected a tolerance below the rate", text);
}

/* Returns where the clause starts, or NULL. */
static const char *parse_limit(const char *text, struct requirement *requirement,
                               struct error *error)
{
    struct clause at = last_clause(text, "at");
    struct clause within = last_clause(text, "within");
    struct budget *budget = &requirement->budget;
    bool has_budget = within.start && budget_parse(within.value, budget, error);
    bool has_rate = at.start && (!within.start || (*at.value && strchr("0123456789.", *at.value)));

    if (has_rate && parse_pace(at.value, &requirement->pace, error)) {
        *budget = (struct budget){0};
        return at.start;
    }
    requirement->pace = (struct pace){0};
    /* "look at 4k within 3ms" names a region, and "frame at 30 within 5" lacks a unit. */
    if (has_budget && (!has_rate || (budget->is_time && !take_rate(&at.value, &(uint128){0}))))
        return within.start;
    if (!at.start && !within.start)
        error_set(error, "found no limit, expected an ending such as 'within 33ms' or "
                         "'at 30/s +-5'");
    return NULL;
}

static bool parse_subject(char *words, struct requirement *requirement, struct error *error)
{
    const char *function = words;
    const char *region = words;
    const char *name = words;

    if (take_words(&function, "function") && *function == ' ') {
        requirement->kind = SUBJECT_FUNCTION;
        name = function;
    } else if (take_words(&region, "region") && *region == ' ') {
        requirement->kind = SUBJECT_REGION;
        name = region;
    }
    requirement->subject = trimmed_copy(name, strlen(name));
    free(words);
    return *requirement->subject ||
           error_set(error, "found no name after 'of', expected a function or a region");
}

static bool parse(struct requirement *requirement, struct error *error)
{
    const char *rest = requirement->text;

    if (take_words(&rest, "all"))
        requirement->share = BILLION;
    if (!(requirement->share || take_share(&rest, &requirement->share)) || !take_words(&rest, "of"))
        return error_set(error, "expected a share up to 100%% at the start, as in '95%% of frame "
                                "within 33ms' or '99.9%% of frame at 30/s +-5'");

    const char *end = parse_limit(rest, requirement, error);
    return end && parse_subject(trimmed_copy(rest, (size_t)(end - rest)), requirement, error);
}

bool requirements_parse(struct requirements *list, const char *sentence, struct error *error)
{
    if (strlen(sentence) > REQUIREMENT_LIMIT_BYTES)
        return error_set(error, "found a requirement of %zu bytes, expected %d at most",
                         strlen(sentence), REQUIREMENT_LIMIT_BYTES);

    struct requirement *requirement = APPEND(list->items, list->count);
    requirement->text = with_plain_spaces(sentence);
    requirement->confidence = DEFAULT_CONFIDENCE;
    return parse(requirement, error) || error_prefix(error, "'%.200s'", requirement->text);
}

void requirements_free(struct requirements *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].text);
        free(list->items[i].subject);
    }
    free(list->items);
    *list = (struct requirements){0};
}
