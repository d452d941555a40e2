/* qosprof why, as text. */
#include <math.h>
#include <stdlib.h>

#include "analysis/cmd/hiding-options.h"
#include "analysis/cmd/why.h"
#include "analysis/lib/base/falling.h"
#include "analysis/lib/base/forest.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/frames/shorten.h"
#include "analysis/lib/profile/clock.h"
#include "analysis/lib/statistics/deviation.h"

/* With these, a line stays within 100 columns. */
enum {
    NAME_WIDTH = 40,
    SURVEY_NAME_WIDTH = 24,
    FILE_WIDTH = 22,
    TREE_WIDTH = 66,
    LINKS_SHOWN = 3,
};

/* Smaller shares are left to the JSON. */
static const double CAUSE_SHOWN = 0.005;
static const double PART_SHOWN = 0.02;

struct page {
    const struct why_results *results;
    const struct named_profile *named;
    enum clock_kind clock;
    FILE *out;
};

static char *shorten_owned(char *text, size_t width)
{
    char *shorter = shorten(text, width);
    free(text);
    return shorter;
}

/* Never "-0.0%". */
static void add_share(struct table *table, double share)
{
    table_add(table, "%.1f%%", round(1000 * share) / 10 + 0.0);
}

static void add_cause(struct table *table, const struct page *page, const struct shares *shares,
                      const struct cause *cause, size_t width)
{
    static const char *const openings[CAUSE_KIND_COUNT] = {
        [CAUSE_ITERATIONS] = "iterations of",
        [CAUSE_CALLS] = "calls of",
        [CAUSE_OWN] = "own code of",
        [CAUSE_CALLER] = "where it is called from",
        [CAUSE_UNSEEN] = "calls that were not observed",
    };
    bool has_name = cause->kind != CAUSE_CALLER && cause->kind != CAUSE_UNSEEN;
    char *name = shorten_owned(cause_name(page->named, shares, cause), width);

    add_share(table, cause->share);
    table_add(table, "%s%s%s", openings[cause->kind], has_name ? " " : "", has_name ? name : "");
    free(name);
}

static void add_place(struct table *table, const struct page *page, const struct shares *shares,
                      const struct cause *cause)
{
    struct source_place place = cause_place(page->named->profile, shares, cause);
    char *file = shorten(base_name(place.file), FILE_WIDTH);

    if (cause->kind == CAUSE_CALLER || cause->kind == CAUSE_UNSEEN)
        table_add(table, "%s", "");
    else
        table_add(table, "%s:%u", file, place.line);
    free(file);
}

static void print_causes(const struct page *page, const struct explanation *explanation)
{
    static const struct column columns[] = {
        {"variance", ALIGN_RIGHT}, {"cause", ALIGN_LEFT}, {"where", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t shown = 0;
    double rest = 0;

    for (size_t i = 0; i < explanation->cause_count; i++) {
        const struct cause *cause = &explanation->causes[i];
        if (shown == page->results->top || (shown && fabs(cause->share) < CAUSE_SHOWN)) {
            rest += cause->share;
            continue;
        }
        add_cause(&table, page, &explanation->shares, cause, NAME_WIDTH);
        add_place(&table, page, &explanation->shares, cause);
        shown++;
    }
    if (fabs(rest) >= CAUSE_SHOWN / 10) {
        add_share(&table, rest);
        table_add(&table, "%zu more", explanation->cause_count - shown);
        table_add(&table, "%s", "");
    }
    fputc('\n', page->out);
    table_print(&table, page->out);
}

/* The branches with a notable share, and those that lead to them. */
static struct forest notable_tree(const struct shares *shares)
{
    struct forest tree = forest_new(shares->branch_count);
    size_t *order = falling_indexes(shares->branch_count, BY_MEMBER(shares->branches, share));
    bool *is_shown = xcalloc(shares->branch_count, sizeof *is_shown);

    for (size_t i = shares->branch_count; i-- > 1;) {
        is_shown[i] |= fabs(shares->branches[i].share) >= PART_SHOWN;
        is_shown[shares->branches[i].parent] |= is_shown[i];
    }
    for (size_t i = shares->branch_count; i-- > 0;)
        if (is_shown[order[i]])
            forest_link(&tree, order[i], shares->branches[order[i]].parent);
    free(is_shown);
    free(order);
    return tree;
}

static void add_branch(struct table *table, const struct page *page, const struct shares *shares,
                       const struct walk *walk)
{
    const struct branch *whole = &shares->branches[0];
    const struct branch *branch = &shares->branches[walk->node];
    size_t indent = 2 * walk->depth < TREE_WIDTH ? 2 * walk->depth : TREE_WIDTH;
    char *name = shorten_owned(branch_name(page->named, branch), TREE_WIDTH - indent);
    double times = branch->times / whole->times;

    add_share(table, branch->share);
    add_share(table, branch->cost / whole->cost);
    if (times < 1)
        table_add(table, "%.2g", times);
    else
        table_add_amount(table, times);
    table_add_nested(table, walk->depth, "%s", name);
    free(name);
}

static void print_tree(const struct page *page, const struct shares *shares)
{
    const struct column columns[] = {{"variance", ALIGN_RIGHT},
                                     {clock_noun(page->clock), ALIGN_RIGHT},
                                     {"times", ALIGN_RIGHT},
                                     {"part, with all that is inside it", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    struct forest tree = notable_tree(shares);

    if (tree.first_root != NO_INDEX) {
        for (struct walk walk = walk_start(&tree); walk_next(&walk);)
            if (walk.entering)
                add_branch(&table, page, shares, &walk);
        fputc('\n', page->out);
        table_print(&table, page->out);
    }
    free(tree.nodes);
}

static void add_calls(struct table *table, const struct page *page, const struct moments *calls)
{
    table_add_count(table, calls->count);
    table_add_owned(table, clock_amount(page->clock, moments_mean(calls)));
    table_add(table, "%.2f", moments_variation(calls));
}

static void print_callers(const struct page *page, const struct explanation *explanation)
{
    static const struct column columns[] = {{"calls", ALIGN_RIGHT},
                                            {"mean", ALIGN_RIGHT},
                                            {"CoV", ALIGN_RIGHT},
                                            {"context", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t shown = 0;

    for (; shown < explanation->context_count && shown < page->results->top; shown++) {
        size_t context = explanation->contexts[shown];
        add_calls(&table, page, &page->named->profile->contexts[context].calls);
        table_add_owned(
            &table, shorten_owned(context_chain(page->named, context, LINKS_SHOWN), TREE_WIDTH));
    }
    fputc('\n', page->out);
    table_print(&table, page->out);
    if (shown < explanation->context_count)
        fprintf(page->out, "and %zu more\n", explanation->context_count - shown);
}

static void print_heading(const struct page *page, const char *name, const struct shares *shares)
{
    char *count = with_commas(shares->calls.count);
    char *observed = with_commas(shares->observed);
    char *mean = clock_amount(page->clock, moments_mean(&shares->calls));
    char *deviation = clock_amount(page->clock, moments_stddev(&shares->calls));

    print_wrapped(page->out, 0, "%s: %s call%s (%s observed), mean %s, deviation %s, CoV %.2f",
                  name, count, plural(shares->calls.count),
                  shares->observed >= shares->calls.count ? "all" : observed, mean, deviation,
                  moments_variation(&shares->calls));
    free(count);
    free(observed);
    free(mean);
    free(deviation);
}

static void print_note(const struct page *page, const char *note)
{
    fputc('\n', page->out);
    print_wrapped(page->out, 0, "%s", note);
}

/* Of the largest such cause, if it is large at all. */
static void print_cut(const struct page *page, const struct explanation *explanation)
{
    const struct shares *shares = &explanation->shares;

    for (size_t i = 0; i < explanation->cause_count; i++) {
        const struct cause *cause = &explanation->causes[i];
        const struct branch *branch = &shares->branches[cause->branch];
        if (cause->kind != CAUSE_OWN || cause->share < PART_SHOWN || !branch->is_cut_off)
            continue;
        size_t function = page->named->profile->contexts[branch->context].function;
        bool is_outermost =
            function == page->named->profile->contexts[explanation->contexts[0]].function;
        char *name = shorten(page->named->summary.functions[function].name, NAME_WIDTH);
        fputc('\n', page->out);
        print_wrapped(
            page->out, 0,
            "The own code of %s takes in calls or loops that were not looked into. %s", name,
            is_outermost
                ? "`qosprof record --observe all` or a higher QOSPROF_MEMORY_MIB may reach them."
                : "Give that function to --function to look further.");
        free(name);
        return;
    }
}

static void print_remarks(const struct page *page, const struct explanation *explanation)
{
    const struct shares *shares = &explanation->shares;

    print_cut(page, explanation);
    if (shares->has_inner_calls)
        print_note(page, "It is recursive. Where it was not observed, inner calls count too.");
    else if (explanation->is_recursive)
        print_note(page, "It is recursive. These are its outermost calls, and how often it calls "
                         "itself shows as its own code and as the counts of its parts.");
    if (shares->has_overlap)
        print_note(page, "Through recursion, some parts hold the same work. The own code around "
                         "them is too low by as much, and can be negative.");
    if (shares->unseen_share >= PART_SHOWN)
        print_note(page, "`qosprof record --observe all` looks into every call, if "
                         "QOSPROF_MEMORY_MIB leaves room.");
}

static void print_explanation(const struct page *page, const char *name,
                              const struct explanation *explanation)
{
    const struct shares *shares = &explanation->shares;
    char *title = shorten(name, TREE_WIDTH);

    print_heading(page, title, shares);
    free(title);
    if (explanation->cause_count == 0) {
        print_note(page, shares->calls.count > 1
                             ? "Every call cost the same."
                             : "One call has no variance. Name a function that is called for each "
                               "frame or item, or leave --function out for a list.");
        return;
    }
    print_causes(page, explanation);
    print_tree(page, shares);
    if (shares->caller_share >= PART_SHOWN)
        print_callers(page, explanation);
    print_remarks(page, explanation);
}

static void print_next_command(const struct page *page)
{
    const struct why_results *results = page->results;
    char *name = branch_name(page->named, results->explanations[0].shares.branches);
    char *line = why_command_line(name, results->hiding, results->paths);

    fprintf(page->out, "\nFor all the causes in one function: %s\n", line);
    free(line);
    free(name);
}

static void print_survey(const struct page *page)
{
    const struct why_results *results = page->results;
    const struct summary *summary = &page->named->summary;
    const struct column columns[] = {{clock_noun(page->clock), ALIGN_RIGHT},
                                     {"calls", ALIGN_RIGHT},
                                     {"CoV", ALIGN_RIGHT},
                                     {"function", ALIGN_LEFT},
                                     {"variance", ALIGN_RIGHT},
                                     {"main cause", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t shown = 0;

    for (; shown < results->count && shown < results->top; shown++) {
        const struct explanation *explanation = &results->explanations[shown];
        const struct shares *shares = &explanation->shares;
        size_t function = page->named->profile->contexts[explanation->contexts[0]].function;
        table_add_share(&table, summary_share(summary, summary->functions[function].total));
        table_add_amount(&table, (double)shares->calls.count);
        table_add(&table, "%.2f", moments_variation(&shares->calls));
        table_add_owned(&table, shorten(summary->functions[function].name, SURVEY_NAME_WIDTH));
        add_cause(&table, page, shares, &explanation->causes[0], SURVEY_NAME_WIDTH + 4);
    }
    table_print(&table, page->out);
    if (shown < results->count)
        fprintf(page->out, "and %zu more; --all shows them\n", results->count - shown);
    print_next_command(page);
}

void why_print_text(const struct why_results *results, FILE *out)
{
    struct page page = {results, &results->named, clock_kind_of(results->named.profile->clock),
                        out};

    for (size_t i = 0; i < results->names->count; i++) {
        if (i > 0)
            fputc('\n', out);
        print_explanation(&page, results->names->items[i], &results->explanations[i]);
    }
    if (results->count == 0)
        print_wrapped(out, 0, "No function is erratic. --function NAME explains a steadier one.");
    else if (results->names->count == 0)
        print_survey(&page);
    for (size_t i = 0; i < results->cautions.count; i++)
        print_note(&page, results->cautions.items[i]);
}
