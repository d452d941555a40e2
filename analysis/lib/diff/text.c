/* A diff for a terminal. The verdict comes last, where a build's log ends. */
#include <stdlib.h>

#include "analysis/lib/base/table.h"
#include "analysis/lib/base/terminal.h"
#include "analysis/lib/diff/digest.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/formats.h"
#include "analysis/lib/diff/phrases.h"

enum {
    LABEL_WIDTH = 10
};

static const enum style styles[LEVEL_COUNT] = {
    [LEVEL_FAILURE] = STYLE_BAD, [LEVEL_WORSE] = STYLE_DOUBT, [LEVEL_BETTER] = STYLE_GOOD};

static void print_title(const char *title, enum style style, FILE *out)
{
    fputc('\n', out);
    print_styled(out, style, "%s", title);
    fputc('\n', out);
}

static void print_left_out(size_t count, FILE *out)
{
    if (count > 0)
        fprintf(out, "... and %s more; --all shows them.\n", phrase_count((double)count).text);
}

static void print_finding(const struct diff *diff, const struct diff_finding *finding, FILE *out)
{
    char *place = digest_place(finding);

    print_styled(out, styles[finding->level], "%*s", LABEL_WIDTH - 2,
                 section_of(finding) == SECTION_CAUSES ? phrase_signed(diff, finding->effect).text
                                                       : level_names[finding->level]);
    fputs("  ", out);
    print_wrapped(out, LABEL_WIDTH, "%s: %s%s%s%s", finding->subject, finding->message,
                  *place ? " [" : "", place, *place ? "]" : "");
    free(place);
}

static void print_heading(const char *title, FILE *out)
{
    print_title(title, STYLE_TITLE, out);
}

static const struct section_printer sections = {print_heading, print_finding, print_left_out};

static void print_sheet(struct digest_sheet sheet, FILE *out)
{
    struct column columns[SHEET_COLUMN_LIMIT];
    struct table table = {.columns = columns, .column_count = sheet.column_count};

    if (sheet.cells.count == 0)
        return;
    for (size_t i = 0; i < sheet.column_count; i++)
        columns[i] =
            (struct column){.title = sheet.titles[i],
                            .alignment = i + 1 < sheet.column_count ? ALIGN_RIGHT : ALIGN_LEFT};
    for (size_t i = 0; i < sheet.cells.count; i++)
        table_add(&table, "%s", sheet.cells.items[i]);
    print_title(sheet.title, STYLE_TITLE, out);
    table_print(&table, out);
    print_left_out(sheet.left_out, out);
    strings_free(&sheet.cells);
}

void diff_print_text(const struct diff *diff, size_t limit, FILE *out)
{
    char *headline = digest_headline(diff);

    print_wrapped(out, 0, "%s", headline);
    free(headline);
    digest_print_section(&sections, diff, SECTION_CAUSES, "Causes", limit, out);
    digest_print_section(&sections, diff, SECTION_OTHERS, "Changes", limit, out);
    for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++)
        print_sheet(sheet_of(diff, table, limit), out);
    print_sheet(sheet_of_figures(diff, limit), out);
    digest_print_section(&sections, diff, SECTION_FAILURES, "Failed", SIZE_MAX, out);
    if (diff->is_checked && !diff->failed)
        print_title("All checks passed.", STYLE_GOOD, out);
}
