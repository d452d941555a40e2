#include "analysis/lib/diff/digest.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/phrases.h"

enum {
    CHAIN_LINKS_SHOWN = 5
};

static const struct {
    const char *title;
    const char *noun;
    const char *counted;
    bool has_self;
} layouts[DIFF_TABLE_COUNT] = {
    [DIFF_FUNCTIONS] = {"Functions", "function", "calls", true},
    [DIFF_CONTEXTS] = {"Calling contexts", "context", "calls", true},
    [DIFF_LOOPS] = {"Loops", "loop", "iterations", false},
    [DIFF_REGIONS] = {"Regions", "region", "calls", false},
    [DIFF_SIGNATURES] = {"Signatures", "signature", "calls", false},
};

enum section section_of(const struct diff_finding *finding)
{
    if (finding->level == LEVEL_FAILURE)
        return SECTION_FAILURES;
    return isnan(finding->effect) ? SECTION_OTHERS : SECTION_CAUSES;
}

void digest_print_section(const struct section_printer *printer, const struct diff *diff,
                          enum section section, const char *title, size_t limit, FILE *out)
{
    size_t count = 0;

    for (size_t i = 0; i < diff->finding_count; i++) {
        if (section_of(&diff->findings[i]) != section)
            continue;
        if (count == 0)
            printer->title(title, out);
        if (count++ < limit)
            printer->finding(diff, &diff->findings[i], out);
    }
    printer->left_out(count > limit ? count - limit : 0, out);
}

static bool has_changes(const struct diff *diff)
{
    for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++)
        for (size_t i = 0; i < diff->tables[table].count; i++)
            if (diff_row_changed(&diff->tables[table].rows[i]))
                return true;
    return diff->finding_count > 0;
}

char *digest_headline(const struct diff *diff)
{
    const struct diff_row *whole = &diff->whole;
    double old = whole->sides[OLD].total;
    double new = whole->sides[NEW].total;
    struct text text = {0};

    if (diff->summary)
        return xstrdup(diff->summary);
    text_format(&text, "%s: ", clock_noun(diff->unit));
    text.data[0] = (char)toupper((unsigned char)text.data[0]);
    if (whole->change == CHANGE_NONE)
        text_format(&text, "%s, %s", phrase_amount(diff, new).text,
                    has_changes(diff) ? "the same in all" : "no change");
    else
        text_format(&text, "%s (%s%s)", phrase_amounts(diff, old, new).text,
                    phrase_growth(old > 0 ? (new - old) / old : INFINITY).text,
                    whole->change == CHANGE_UNSURE ? ", not significant" : "");
    if (diff->runs[OLD] > 1 || diff->runs[NEW] > 1)
        text_format(&text, ", the means of %zu and %zu runs", diff->runs[OLD], diff->runs[NEW]);
    return text_take(&text);
}

char *digest_place(const struct diff_finding *finding)
{
    const char *file = finding->file ? portable_path(finding->file) : "";
    return *file && finding->line ? xformat("%s:%u", file, finding->line) : xstrdup(file);
}

/* "main > draw #2 > blit", or the last few after "... > ". */
static char *chain_text(const struct diff *diff, size_t context)
{
    const struct diff_row *rows = diff->tables[DIFF_CONTEXTS].rows;
    size_t links[CHAIN_LINKS_SHOWN];
    size_t length = 0;
    struct text text = {0};

    for (; context != NO_INDEX && length < CHAIN_LINKS_SHOWN; context = rows[context].parent)
        links[length++] = context;
    text_append(&text, context == NO_INDEX ? "" : "... > ");
    while (length-- > 0) {
        text_append(&text, rows[links[length]].name);
        if (rows[links[length]].site)
            text_format(&text, " #%zu", rows[links[length]].site);
        text_append(&text, length ? " > " : "");
    }
    return text_take(&text);
}

static double self_change(const struct diff_row *row)
{
    return row->self_changed ? row->sides[NEW].self - row->sides[OLD].self : 0;
}

static double total_change(const struct diff_row *row)
{
    return row->sides[NEW].total - row->sides[OLD].total;
}

/* Of two that changed as much, the smaller is the inner one, where the change arose. */
static int compare_changes(const void *left, const void *right, void *data)
{
    const struct diff_row *a = (struct diff_row *)data + *(const size_t *)left;
    const struct diff_row *b = (struct diff_row *)data + *(const size_t *)right;
    int order = COMPARE(fabs(self_change(b)), fabs(self_change(a)));

    if (!order)
        order = COMPARE(fabs(total_change(b)), fabs(total_change(a)));
    if (!order)
        order = COMPARE(a->sides[NEW].total, b->sides[NEW].total);
    return order ? order : COMPARE(a, b);
}

static void add_total(struct digest_sheet *sheet, const struct diff *diff,
                      const struct diff_row *row, enum diff_side side)
{
    if (row->sides[side].presence == PRESENCE_OMITTED)
        strings_add_owned(&sheet->cells,
                          xformat("<%s", phrase_amount(diff, diff->floors[side]).text));
    else if (row->sides[side].presence == PRESENCE_ABSENT)
        strings_add(&sheet->cells, "-");
    else
        strings_add(&sheet->cells, phrase_amount(diff, row->sides[side].total).text);
}

static void add_counts(struct digest_sheet *sheet, const struct diff_row *row, bool of_iterations)
{
    struct phrase counts[SIDE_COUNT] = {{"?"}, {"?"}};

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++)
        if (row->sides[side].presence != PRESENCE_OMITTED)
            counts[side] =
                phrase_count(of_iterations ? row->sides[side].iterations : row->sides[side].count);
    if (strcmp(counts[OLD].text, counts[NEW].text) == 0)
        strings_add(&sheet->cells, counts[NEW].text);
    else
        strings_add_owned(&sheet->cells, xformat("%s -> %s", counts[OLD].text, counts[NEW].text));
}

static void add_cells(struct digest_sheet *sheet, const struct diff *diff,
                      enum diff_table_kind table, size_t index)
{
    const struct diff_row *row = &diff->tables[table].rows[index];
    if (layouts[table].has_self)
        strings_add(&sheet->cells,
                    row->self_changed ? phrase_signed(diff, self_change(row)).text : "");
    add_total(sheet, diff, row, OLD);
    add_total(sheet, diff, row, NEW);
    if (row->change == CHANGE_REMOVED || row->change == CHANGE_UNSURE || !diff_row_is_known(row))
        strings_add(&sheet->cells, row->change == CHANGE_REMOVED ? "gone" : "");
    else
        strings_add(
            &sheet->cells,
            phrase_growth(total_change(row) == 0 ? 0 : total_change(row) / row->sides[OLD].total)
                .text);
    add_counts(sheet, row, table == DIFF_LOOPS);
    strings_add_owned(&sheet->cells,
                      table == DIFF_CONTEXTS ? chain_text(diff, index) : xstrdup(row->name));
}

struct digest_sheet sheet_of(const struct diff *diff, enum diff_table_kind table, size_t limit)
{
    const char *titles[] = {
        "self", "old total", "new total", "change", layouts[table].counted, layouts[table].noun};
    const struct diff_table *rows = &diff->tables[table];
    struct digest_sheet sheet = {.title = layouts[table].title};
    size_t *changed = xcalloc(rows->count, sizeof *changed);
    size_t count = 0;

    for (size_t i = !layouts[table].has_self; i < COUNT_OF(titles); i++)
        sheet.titles[sheet.column_count++] = titles[i];
    /* A context that only inherited its change would repeat its callee's row. */
    for (size_t i = 0; i < rows->count; i++)
        if (table == DIFF_CONTEXTS
                ? rows->rows[i].self_changed || rows->rows[i].change == CHANGE_COUNTS
                : diff_row_changed(&rows->rows[i]))
            changed[count++] = i;
    array_sort(changed, count, sizeof *changed, compare_changes, rows->rows);
    for (size_t i = 0; i < count && i < limit; i++)
        add_cells(&sheet, diff, table, changed[i]);
    sheet.left_out = count > limit ? count - limit : 0;
    free(changed);
    return sheet;
}

static int compare_figures(const void *left, const void *right, void *data)
{
    const struct diff_figure *a = (struct diff_figure *)data + *(const size_t *)left;
    const struct diff_figure *b = (struct diff_figure *)data + *(const size_t *)right;
    int order = COMPARE(fabs(log1p(b->growth)), fabs(log1p(a->growth)));

    return order ? order : COMPARE(a, b);
}

struct digest_sheet sheet_of_figures(const struct diff *diff, size_t limit)
{
    struct digest_sheet sheet = {.title = "Averages a call",
                                 .titles = {"old", "new", "change", "figure", "source", "function"},
                                 .column_count = 6};
    size_t *order = sorted_indexes(diff->figure_count, compare_figures, diff->figures);
    size_t count = 0;

    for (size_t i = 0; i < diff->figure_count; i++) {
        const struct diff_figure *figure = &diff->figures[order[i]];
        if (!diff_figure_changed(figure) || count++ >= limit)
            continue;
        strings_add(&sheet.cells, phrase_figure(figure, OLD).text);
        strings_add(&sheet.cells, phrase_figure(figure, NEW).text);
        strings_add(&sheet.cells, phrase_growth(figure->growth).text);
        strings_add(&sheet.cells, figure_kinds[figure->id].name);
        strings_add(&sheet.cells, figure_source_names[figure->source]);
        strings_add(&sheet.cells, figure->label);
    }
    sheet.left_out = count > limit ? count - limit : 0;
    free(order);
    return sheet;
}
