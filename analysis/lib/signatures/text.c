/* `qosprof signatures` as text. Signatures are numbered by falling total. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/falling.h"
#include "analysis/lib/base/forest.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/report/heading.h"
#include "analysis/lib/signatures/layout.h"
#include "analysis/lib/signatures/survey.h"
#include "analysis/lib/statistics/deviation.h"

enum {
    INDENT_LIMIT = 10, /* levels; deeper ones show their depth as a number */
    P95 = 1,           /* in `percentiles` */
};

struct page {
    const struct survey *survey;
    const struct signature_set *set;
    enum clock_kind clock;
    size_t *order;
    FILE *out;
};

static struct sheet new_sheet(const struct page *page, const struct column *columns, size_t count)
{
    return (struct sheet){.table = {.columns = columns, .column_count = count},
                          .clock = page->clock};
}

static void add_share_of_total(struct sheet *sheet, const struct page *page, uint64_t total)
{
    double share = summary_share(&page->survey->vocabulary.summary, total);
    table_add(&sheet->table, "%.2f%%", 100 * share);
}

static void print_heading(const struct page *page)
{
    const struct signature_settings *settings = &page->set->settings;
    const struct visible *visible = &page->survey->tree.visible;

    heading_print(&(struct report){.profile = visible->whole,
                                   .clock = page->clock,
                                   .summary = page->survey->vocabulary.summary},
                  page->out);
    print_wrapped(page->out, 2,
                  "Tags: low if cov (stddev / mean) <= %g, high if >= %g, given %" PRIu64 " call%s",
                  settings->thresholds.low, settings->thresholds.high, settings->min_count,
                  plural(settings->min_count));
    if (visible->reentered)
        print_wrapped(page->out, 2,
                      "Caution: hidden code, such as %s, runs inside itself. All that it calls is "
                      "shown under its outermost caller.",
                      visible->reentered->name);
}

/* ---- The tree ---- */

/* The significant contexts. After a filter, only those on the way to a signature that it kept. */
static bool *choose_contexts(const struct survey *survey, const size_t *numbers)
{
    const struct tree *tree = &survey->tree;
    bool *is_shown = xcalloc(tree->count, sizeof *is_shown);

    for (size_t i = tree->count; i-- > 0;) {
        is_shown[i] |= tree->annotations[i].is_significant && (!survey->filtered || numbers[i]);
        if (tree->parents[i] != NO_INDEX)
            is_shown[tree->parents[i]] |= is_shown[i];
    }
    return is_shown;
}

/* Returns how many contexts it leaves out. */
static size_t link_chosen(const struct survey *survey, const size_t *numbers, struct forest *forest)
{
    const struct tree *tree = &survey->tree;
    bool *is_shown = choose_contexts(survey, numbers);
    size_t *shown = NULL;
    size_t count = 0;

    for (size_t i = 0; i < tree->count; i++)
        if (is_shown[i])
            *APPEND(shown, count) = i;
    sort_falling(shown, count, BY_MEMBER(tree->contexts, total));
    for (size_t i = count; i-- > 0;)
        forest_link(forest, shown[i], tree->contexts[shown[i]].parent);
    free(shown);
    free(is_shown);
    return tree->count - count;
}

/* For each context, the number of the first signature that it is an occurrence of, or 0. */
static size_t *number_contexts(const struct page *page)
{
    const struct tree *tree = &page->survey->tree;
    size_t *numbers = xcalloc(tree->count, sizeof *numbers);

    for (size_t number = page->set->signature_count; number > 0; number--) {
        const struct prefix *chain = matches_of(&page->survey->matches, page->order[number - 1]);
        for (size_t i = 0; i < chain->occurrence_count; i++)
            numbers[visible_image(&tree->visible, chain->occurrences[i])] = number;
    }
    return numbers;
}

static void add_context_name(struct sheet *sheet, const struct survey *survey, size_t context,
                             size_t depth)
{
    const struct call_word *call = vocabulary_call(&survey->vocabulary, context);
    char *indent = depth <= INDENT_LIMIT ? xformat("%*s", 2 * (int)depth, "")
                                         : xformat("%*s[%zu] ", 2 * INDENT_LIMIT, "", depth);
    struct text notes = {0};

    text_append(&notes, call->has_twin ? " at " : "");
    if (call->has_twin)
        chain_site_format(&call->site, &notes);
    if (survey->tree.annotations[context].is_recursive)
        text_append(&notes, " (recursive)");
    sheet_add_name(sheet, indent, survey->vocabulary.summary.functions[call->callee].name,
                   notes.data);
    free(notes.data);
    free(indent);
}

static void add_context(struct sheet *sheet, const struct page *page, const struct walk *walk,
                        size_t number)
{
    const struct profile_context *context = &page->survey->tree.contexts[walk->node];
    const struct annotation *annotation = &page->survey->tree.annotations[walk->node];
    double mean = moments_mean(&context->calls);

    add_share_of_total(sheet, page, context->total);
    table_add_count(&sheet->table, context->calls.count);
    sheet_add_amount(sheet, mean);
    table_add(&sheet->table, "%.2f", moments_variation(&context->calls));
    table_add(&sheet->table, "%s",
              annotation->is_tagged ? behaviour_names[annotation->behaviour] : "");
    table_add(&sheet->table, "%.0zu", number);
    add_context_name(sheet, page->survey, walk->node, walk->depth);
}

static void print_tree(const struct page *page)
{
    static const struct column columns[] = {
        {"total%", ALIGN_RIGHT}, {"calls", ALIGN_RIGHT}, {"mean", ALIGN_RIGHT},
        {"cov", ALIGN_RIGHT},    {"tag", ALIGN_LEFT},    {"#", ALIGN_RIGHT},
        {"context", ALIGN_LEFT},
    };
    struct sheet sheet = new_sheet(page, columns, COUNT_OF(columns));
    struct forest forest = forest_new(page->survey->tree.count);
    size_t *numbers = number_contexts(page);
    size_t omitted = link_chosen(page->survey, numbers, &forest);

    for (struct walk walk = walk_start(&forest); walk_next(&walk);)
        if (walk.entering)
            add_context(&sheet, page, &walk, numbers[walk.node]);
    sheet_print(&sheet, "Calling contexts (# is the signature; +N is a call's line in its caller)",
                page->out);
    if (omitted > 0 && page->survey->filtered > 0 && page->set->signature_count > 0)
        fprintf(page->out, "(%zu more that are small, or lead to no signature that was kept)\n",
                omitted);
    else if (omitted > 0 && page->survey->filtered == 0)
        fprintf(page->out, "(%zu more under %g%% of the %s; see --min-share)\n", omitted,
                100 * page->set->settings.min_share, clock_noun(page->clock));
    free(numbers);
    free(forest.nodes);
}

/* ---- The signatures ---- */

static void add_signature(struct sheet *sheet, const struct page *page, size_t number)
{
    const struct signature *signature = &page->set->signatures[page->order[number - 1]];
    const struct call_costs *costs = &signature->costs;

    table_add(&sheet->table, "%zu", number);
    table_add(&sheet->table, "%s", behaviour_names[signature->kind]);
    add_share_of_total(sheet, page, costs->total);
    table_add_count(&sheet->table, costs->count);
    sheet_add_amount(sheet, costs->mean);
    table_add(&sheet->table, "%.2f", call_costs_cov(costs));
    sheet_add_amount(sheet, costs->percentiles[P95]);
    sheet_add_chain(sheet, page->set, signature, signature->length);
}

static void print_signatures(const struct page *page)
{
    static const struct column columns[] = {
        {"#", ALIGN_RIGHT},     {"kind", ALIGN_LEFT},  {"total%", ALIGN_RIGHT},
        {"calls", ALIGN_RIGHT}, {"mean", ALIGN_RIGHT}, {"cov", ALIGN_RIGHT},
        {"p95", ALIGN_RIGHT},   {"chain", ALIGN_LEFT},
    };
    struct sheet sheet = new_sheet(page, columns, COUNT_OF(columns));
    const struct survey *survey = page->survey;

    for (size_t number = 1; number <= page->set->signature_count; number++)
        add_signature(&sheet, page, number);
    sheet_print(&sheet, "Signatures (the shortest chains whose calls all behave alike)", page->out);
    if (page->set->signature_count + survey->filtered + survey->undistinguished == 0)
        fputs("\nNo signatures: no context has a tag. See --min-count, --low and --high.\n",
              page->out);
    if (survey->filtered > 0 && page->set->signature_count == 0)
        fprintf(page->out, "\nNo signatures: of %zu, none passes --only, --kind and --min-mean.\n",
                survey->filtered);
    else if (survey->filtered > 0)
        fprintf(page->out, "(%zu more left out, as asked)\n", survey->filtered);
    if (survey->undistinguished > 0)
        fprintf(page->out,
                "(%zu tagged context%s no chain of up to %" PRIu64 " functions tells apart)\n",
                survey->undistinguished, survey->undistinguished == 1 ? " that" : "s that",
                page->set->settings.max_length);
}

/* ---- Early warnings ---- */

static void add_prediction(struct sheet *sheet, const struct page *page, size_t number,
                           size_t length)
{
    const struct signature *signature = &page->set->signatures[page->order[number - 1]];
    const struct prediction *prediction = &signature->predictions[length - 1];

    table_add(&sheet->table, "%zu", number);
    table_add_count(&sheet->table, prediction->count);
    if (isnan(prediction->ratio))
        table_add(&sheet->table, "-");
    else
        table_add(&sheet->table, prediction->ratio < 0.01 ? "%.1e" : "%.2f", prediction->ratio);
    sheet_add_share(sheet, prediction->probability);
    sheet_add_amount(sheet, prediction->lead);
    table_add(&sheet->table, "%s", prediction->is_sampled ? "~" : "");
    sheet_add_chain(sheet, page->set, signature, length);
}

static void print_predictions(const struct page *page)
{
    static const struct column columns[] = {
        {"#", ALIGN_RIGHT},           {"calls", ALIGN_RIGHT}, {"ratio", ALIGN_RIGHT},
        {"probability", ALIGN_RIGHT}, {"lead", ALIGN_RIGHT},  {"", ALIGN_LEFT},
        {"prefix", ALIGN_LEFT},
    };
    struct sheet sheet = new_sheet(page, columns, COUNT_OF(columns));
    bool has_sample = false;
    bool has_unknown = false;

    for (size_t number = 1; number <= page->set->signature_count; number++) {
        const struct signature *signature = &page->set->signatures[page->order[number - 1]];
        for (size_t length = 1; length < signature->length; length++) {
            const struct prediction *prediction = &signature->predictions[length - 1];
            add_prediction(&sheet, page, number, length);
            has_sample |= prediction->is_sampled;
            has_unknown |= isnan(prediction->probability) || isnan(prediction->lead);
        }
    }
    sheet_print(&sheet,
                "Early warnings (whether a prefix goes on to its whole chain, and how soon)",
                page->out);
    if (has_sample)
        fputs("(~ from a sample of the prefix's activations)\n", page->out);
    if (has_unknown)
        fputs("(- the observations cannot tell; `record --observe all` may help)\n", page->out);
}

void survey_print_text(const struct survey *survey, FILE *out)
{
    struct page page = {.survey = survey,
                        .set = &survey->set,
                        .clock = clock_kind_of(survey->set.clock),
                        .order = signatures_by_total(&survey->set),
                        .out = out};

    print_heading(&page);
    print_tree(&page);
    print_signatures(&page);
    print_predictions(&page);
    free(page.order);
}
