#include "analysis/lib/diff/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct diff_rule diff_rules[RULE_COUNT] = {
    [RULE_FAIL_OVER] = {"fail-over", "The total grew by more than is allowed."},
    [RULE_BUDGET] = {"budget", "A function, region or loop went over its budget."},
    [RULE_UNCHECKED] = {"unchecked", "The files cannot show that a check is met."},
    [RULE_OWN_WORK] = {"own-work", "A call of a function costs more or less in its own code."},
    [RULE_CALLS] = {"calls", "A caller calls a function more or less often."},
    [RULE_COST] = {"cost", "The calls of a signature cost more or less."},
    [RULE_ERRATIC] = {"erratic", "Steady calls turned erratic, or the reverse."},
    [RULE_PERFORATABLE] = {"perforatable", "A loop stopped being perforatable, or the reverse."},
    [RULE_PLAN_BOUND] = {"plan-bound", "The old plan no longer meets its bound."},
    [RULE_PLAN_UNTRIED] = {"plan-untried", "The new search did not try the old plan."},
    [RULE_PLAN_SPEEDUP] = {"plan-speedup", "The best plan, or its speedup, changed."},
    [RULE_USAGE] = {"usage", "A call of a modelled function needs more or less of the machine."},
    [RULE_INTERFACE] = {"interface", "A model lost a function or its calls, or the reverse."},
    [RULE_RENAMED] = {"renamed", "A function or a loop has another name."},
};

const char *const level_names[LEVEL_COUNT] = {
    [LEVEL_FAILURE] = "failure",
    [LEVEL_WORSE] = "worse",
    [LEVEL_BETTER] = "better",
    [LEVEL_NOTE] = "note",
};

static char *without_marks(const char *marked)
{
    char *plain = xstrdup(marked);
    char *end = plain;

    for (; *marked; marked++)
        if (*marked != *NAME_START && *marked != *NAME_END)
            *end++ = *marked;
    *end = '\0';
    return plain;
}

/* Takes over `marked`. */
static struct diff_finding *add(struct diff *diff, enum rule rule, enum diff_level level,
                                const char *subject, char *marked)
{
    struct diff_finding *finding = APPEND(diff->findings, diff->finding_count);

    *finding = (struct diff_finding){.rule = &diff_rules[rule],
                                     .level = level,
                                     .subject = xstrdup(subject),
                                     .message = without_marks(marked),
                                     .marked = marked,
                                     .effect = NAN,
                                     .values = {NAN, NAN}};
    return finding;
}

struct diff_finding *finding_add(struct diff *diff, enum rule rule, enum diff_level level,
                                 const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *marked = xvformat(format, arguments);
    va_end(arguments);
    return add(diff, rule, level, subject, marked);
}

struct diff_finding *finding_add_for(struct diff *diff, enum rule rule, enum diff_level level,
                                     const struct diff_row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *marked = xvformat(format, arguments);
    va_end(arguments);

    struct diff_finding *finding = add(diff, rule, level, row->name, marked);
    finding_place(finding, row->file, row->line);
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++)
        if (row->sides[side].presence != PRESENCE_OMITTED)
            finding->values[side] = row->sides[side].total;
    return finding;
}

void finding_place(struct diff_finding *finding, const char *file, uint32_t line)
{
    free(finding->file);
    finding->file = copy_or_null(file);
    finding->line = line;
}

void finding_values(struct diff_finding *finding, double old, double new)
{
    finding->values[OLD] = old;
    finding->values[NEW] = new;
}

/* Causes, for better or worse, come between the failures and the rest. */
static int rank_of(const struct diff_finding *finding)
{
    if (finding->level == LEVEL_FAILURE)
        return 0;
    return isnan(finding->effect) ? 1 + (int)finding->level : 1;
}

static int compare_findings(const void *left, const void *right, void *data)
{
    size_t i = *(const size_t *)left;
    size_t j = *(const size_t *)right;
    const struct diff_finding *a = (struct diff_finding *)data + i;
    const struct diff_finding *b = (struct diff_finding *)data + j;
    int order = COMPARE(rank_of(a), rank_of(b));

    if (!order && rank_of(a) == 1)
        order = COMPARE(fabs(b->effect), fabs(a->effect));
    if (!order)
        order = COMPARE(a->rule, b->rule);
    return order ? order : COMPARE(i, j);
}

void findings_sort(struct diff *diff)
{
    size_t *order = sorted_indexes(diff->finding_count, compare_findings, diff->findings);
    struct diff_finding *sorted = NULL;
    size_t count = 0;

    for (size_t i = 0; i < diff->finding_count; i++)
        *APPEND(sorted, count) = diff->findings[order[i]];
    free(diff->findings);
    diff->findings = sorted;
    free(order);
}

void diff_warn(struct diff *diff, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *marked = xvformat(format, arguments);
    va_end(arguments);

    strings_add_owned(&diff->warnings, without_marks(marked));
    strings_add_owned(&diff->marked_warnings, marked);
}

/* Those of `list` that `other` lacks. The caller frees it. */
static char *describe_lacking(const struct strings *list, const struct strings *other)
{
    struct text text = {0};

    for (size_t i = 0; i < list->count; i++)
        if (!strings_contain(other, list->items[i]))
            text_format(&text, "%s'" NAME "'", text.length ? " and " : "", list->items[i]);
    return text_take(&text);
}

static void warn_of_list(struct diff *diff, const char *noun, const struct strings *old,
                         const struct strings *new)
{
    char *gone = describe_lacking(old, new);
    char *added = describe_lacking(new, old);

    if (old->count > 0 && new->count > 0 && (*gone || *added))
        diff_warn(diff, "The %s differ, which by itself changes the figures: %s%s%s%s%s.", noun,
                  *gone ? "the old build had " : "", gone, *gone && *added ? ", and " : "",
                  *added ? "the new build has " : "", added);
    free(gone);
    free(added);
}

void diff_warn_of_builds(struct diff *diff, const struct provenance *old,
                         const struct provenance *new)
{
    warn_of_list(diff, "compilers", &old->compilers, &new->compilers);
    warn_of_list(diff, "compiler options", &old->options, &new->options);
}
