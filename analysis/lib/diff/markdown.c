/* A diff for a pull request, in GitHub's Markdown. Users' names are set as code, in which nothing
 * is markup, a link or a mention. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/digest.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/formats.h"
#include "analysis/lib/diff/phrases.h"

static void print_prose(const char *raw, FILE *out)
{
    char *text = printable(raw);

    for (const char *next = text; *next; next++) {
        if (strchr("\\`*_[]<|~&$", *next) || starts_with(next, "://"))
            fputc('\\', out);
        fputc(*next, out);
    }
    free(text);
}

/* A bar would end a table's cell and a backtick the span, so such names go as HTML. */
static void print_code(const char *raw, FILE *out)
{
    char *text = printable(raw);

    if (*text && *text != ' ' && !strpbrk(text, "`|")) {
        fprintf(out, "`%s`", text);
    } else {
        fputs("<code>", out);
        for (const char *next = text; *next; next++)
            if (ispunct((unsigned char)*next))
                fprintf(out, "&#%d;", *next);
            else
                fputc(*next, out);
        fputs("</code>", out);
    }
    free(text);
}

static void print_marked(const char *marked, FILE *out)
{
    for (bool is_name = false; *marked; is_name = !is_name) {
        size_t length = strcspn(marked, is_name ? NAME_END : NAME_START);
        char *part = xstrndup(marked, length);
        (is_name ? print_code : print_prose)(part, out);
        free(part);
        marked += length + (marked[length] != '\0');
    }
}

static void print_left_out(size_t count, FILE *out)
{
    if (count > 0)
        fprintf(out, "\n... and %s more.\n", phrase_count((double)count).text);
}

static void print_finding(const struct diff *diff, const struct diff_finding *finding, FILE *out)
{
    char *place = digest_place(finding);

    fputs("- ", out);
    if (section_of(finding) == SECTION_CAUSES)
        fprintf(out, "**%s** ", phrase_signed(diff, finding->effect).text);
    else if (section_of(finding) == SECTION_OTHERS)
        fprintf(out, "**%s** ", level_names[finding->level]);
    print_code(finding->subject, out);
    fputs(": ", out);
    print_marked(finding->marked, out);
    if (*place) {
        fputs(", at ", out);
        print_code(place, out);
    }
    fputc('\n', out);
    free(place);
}

static void print_heading(const char *title, FILE *out)
{
    fprintf(out, "\n#### %s\n\n", title);
}

static const struct section_printer sections = {print_heading, print_finding, print_left_out};

static void print_sheet(struct digest_sheet sheet, FILE *out)
{
    size_t last = sheet.column_count - 1;

    if (sheet.cells.count == 0)
        return;
    fprintf(out, "\n<details><summary>%s</summary>\n\n|", sheet.title);
    for (size_t i = 0; i <= last; i++)
        fprintf(out, " %s |", sheet.titles[i]);
    fputs("\n|", out);
    for (size_t i = 0; i <= last; i++)
        fputs(i < last ? "--:|" : "---|\n", out);
    for (size_t i = 0; i < sheet.cells.count; i++) {
        bool is_name = i % sheet.column_count == last;
        fputs("| ", out);
        (is_name ? print_code : print_prose)(sheet.cells.items[i], out);
        fputs(is_name ? " |\n" : " ", out);
    }
    print_left_out(sheet.left_out, out);
    fputs("\n</details>\n", out);
    strings_free(&sheet.cells);
}

void diff_print_markdown(const struct diff *diff, size_t limit, FILE *out)
{
    char *headline = digest_headline(diff);

    fprintf(out, "### %s%s\n",
            !diff->is_checked ? ""
            : diff->failed    ? "Failed. "
                              : "Passed. ",
            headline);
    free(headline);
    for (size_t i = 0; i < diff->warnings.count; i++) {
        fputs("\n> **Warning:** ", out);
        print_marked(diff->marked_warnings.items[i], out);
        fputc('\n', out);
    }
    digest_print_section(&sections, diff, SECTION_CAUSES, "Causes", limit, out);
    digest_print_section(&sections, diff, SECTION_FAILURES, "Failed checks", SIZE_MAX, out);
    digest_print_section(&sections, diff, SECTION_OTHERS, "Changes", limit, out);
    for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++)
        print_sheet(sheet_of(diff, table, limit), out);
    print_sheet(sheet_of_figures(diff, limit), out);
}
