#include "analysis/lib/measure/intervals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/measure/sweep.h"

static bool read_interval(char *word, struct interval *interval)
{
    char *dots = strstr(word, "..");

    if (dots)
        *dots = '\0';
    return parameter_value_read(word, &interval->from) &&
           parameter_value_read(dots ? dots + 2 : word, &interval->upto) &&
           interval->from <= interval->upto;
}

static bool read_list(struct intervals *intervals, const char *list, struct error *error)
{
    for (const char *next = list;; next++) {
        next += strspn(next, " ");
        int length = (int)strcspn(next, ",");
        char *word = xstrndup(next, (size_t)length);
        struct interval *interval = APPEND(intervals->items, intervals->count);
        bool is_read = read_interval(word, interval);

        free(word);
        if (!is_read)
            return error_set(error, "found '%.*s', expected FROM..UPTO, as in 1..99", length, next);
        if (intervals->count > 1 && interval->from <= interval[-1].upto)
            return error_set(error, "found '%.*s', expected an interval above %.15g", length, next,
                             interval[-1].upto);
        next += length;
        if (!*next)
            return true;
    }
}

static bool read_word(struct interval_plan *plan, const char *word, struct error *error)
{
    const char *equals = strrchr(word, '=');

    if (!equals || equals == word) {
        plan->most = word[strspn(word, "0123456789")] ? 0 : strtoul(word, NULL, 10);
        return plan->most > 0 ||
               error_set(error, "found '%s', expected a count or NAME=FROM..UPTO,...", word);
    }
    char *name = xstrndup(word, (size_t)(equals - word));
    bool is_repeated = interval_plan_given(plan, name);
    struct given_intervals *given = APPEND(plan->given, plan->given_count);

    given->parameter = name;
    if (is_repeated)
        return error_set(error, "found %s twice, expected all its intervals at once", name);
    return read_list(&given->intervals, equals + 1, error);
}

bool interval_plan_read(struct interval_plan *plan, const struct strings *words,
                        struct error *error)
{
    *plan = (struct interval_plan){.most = DEFAULT_INTERVAL_COUNT};
    for (size_t i = 0; i < words->count; i++)
        if (!read_word(plan, words->items[i], error))
            return error_prefix(error, "--intervals");
    return true;
}

void interval_plan_free(struct interval_plan *plan)
{
    for (size_t i = 0; i < plan->given_count; i++) {
        free(plan->given[i].parameter);
        free(plan->given[i].intervals.items);
    }
    free(plan->given);
}

const struct intervals *interval_plan_given(const struct interval_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->given_count; i++)
        if (strcmp(plan->given[i].parameter, name) == 0)
            return &plan->given[i].intervals;
    return NULL;
}

static int order_intervals(const void *a, const void *b, void *data)
{
    (void)data;
    return COMPARE(((const struct interval *)a)->from, ((const struct interval *)b)->from);
}

void intervals_join(struct intervals *intervals)
{
    struct interval *items = intervals->items;
    size_t kept = 0;

    array_sort(items, intervals->count, sizeof *items, order_intervals, NULL);
    for (size_t i = 0; i < intervals->count; i++) {
        if (kept > 0 && items[i].from <= items[kept - 1].upto)
            items[kept - 1].upto = fmax(items[kept - 1].upto, items[i].upto);
        else
            items[kept++] = items[i];
    }
    intervals->count = kept;
}

struct intervals intervals_group(const struct intervals *intervals, size_t most)
{
    size_t count = intervals->count < most ? intervals->count : most;
    struct intervals groups = {xcalloc(count, sizeof *groups.items), count};

    for (size_t i = 0; i < count; i++)
        groups.items[i] =
            (struct interval){intervals->items[i * intervals->count / count].from,
                              intervals->items[(i + 1) * intervals->count / count - 1].upto};
    return groups;
}
