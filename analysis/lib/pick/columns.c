/* Picks columns of a table, row by row. The headings, or else the last row, show the separator.
 * Title rows, empty rows, rules, comments and repeated headings are passed over. */
#include "analysis/lib/pick/pickers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/pick/commas.h"
#include "analysis/lib/pick/rows.h"

enum {
    TITLE_LINES = 1000, /* how far down the headings may be */
    SHORTEST_RULE = 3,
};

/* The likelier that one stands within a cell, the later it comes. */
static const char separators[] = "\t;,| ";

struct layout {
    struct rows rows; /* what is left of them is the data */
    struct span headings;
    size_t width;
    size_t *places; /* of the picker's columns */
};

static struct span without_comment_mark(struct span line)
{
    return span_after(line, span_starts_with(line, "# ") ? 2 : 0);
}

/* #1 and #ff0000 can start a row of data. */
static bool is_comment(const struct rows *rows)
{
    return span_starts_with(rows->text, "# ") || span_starts_with(rows->text, "##") ||
           (span_starts_with(rows->text, "#") && rows->count == 1);
}

static bool is_filler(const struct rows *rows)
{
    size_t dashes = 0;
    size_t others = 0;
    for (size_t i = 0; i < rows->count; i++)
        for (size_t at = 0; at < rows->cells[i].length; at++) {
            char c = rows->cells[i].text[at];
            dashes += c == '-' || c == '=';
            others += !c || !strchr("-=+|: ", c);
        }
    return (others == 0 && (dashes == 0 || dashes >= SHORTEST_RULE)) || is_comment(rows);
}

/* In either notation. */
static bool is_figure(struct span cell)
{
    struct number_series nowhere = {0};
    struct error ignored;
    return cell.length > 0 && (series_add_figure(&nowhere, cell, DECIMAL_POINT, &ignored) ||
                               series_add_figure(&nowhere, cell, DECIMAL_COMMA, &ignored));
}

static bool has_figure(const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (is_figure(rows->cells[i]))
            return true;
    return false;
}

static bool is_heading(struct span cell, const char *heading)
{
    for (size_t at = 0; at < cell.length; at++, heading++) {
        if (!*heading || tolower((unsigned char)cell.text[at]) != tolower((unsigned char)*heading))
            return false;
        at += span_starts_with(span_after(cell, at), "\"\"");
    }
    return !*heading;
}

static size_t count_headings(const struct rows *rows, const char *heading, size_t *place)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (is_heading(rows->cells[i], heading) && count++ == 0)
            *place = i;
    return count;
}

static bool has_headings(const struct picker *picker, const struct rows *rows)
{
    size_t place = 0;
    for (size_t i = 0; i < picker->column_count; i++)
        if (picker->columns[i].heading && !count_headings(rows, picker->columns[i].heading, &place))
            return false;
    return true;
}

static bool has_other_separator(struct span line)
{
    for (const char *separator = separators; *separator != ' '; separator++)
        if (memchr(line.text, *separator, line.length))
            return true;
    return false;
}

/* Leaves `rows` on the line, split so that it has the headings among at least `least` cells. */
static bool split_headings(const struct picker *picker, struct span line, size_t least,
                           struct rows *rows)
{
    for (const char *separator = separators; *separator; separator++) {
        rows->rest = without_comment_mark(line);
        rows->separator = *separator;
        if (*separator == ' ' && has_other_separator(line))
            break;
        if (rows_next(rows) && rows->count >= least && has_headings(picker, rows))
            return true;
    }
    return false;
}

/* A title such as "Mean price" also splits into cells, but the row below it does not fit them. */
static bool data_follows(const struct rows *headings, struct span rest)
{
    struct rows rows = {.rest = rest, .separator = headings->separator};
    bool found = false;
    while (!found && rows_next(&rows))
        found = !is_filler(&rows);
    bool fits = found && rows.count == headings->count && has_figure(&rows);
    free(rows.cells);
    return fits;
}

static bool find_headings_among(const struct picker *picker, struct span text, size_t least,
                                bool needs_data, struct layout *layout)
{
    struct rows *rows = &layout->rows;
    struct span line;

    for (size_t number = 1; number <= TITLE_LINES && span_take_line(&text, &line); number++)
        if (split_headings(picker, line, least, rows) &&
            (!needs_data || data_follows(rows, text))) {
            rows->rest = text;
            rows->lines_passed = number;
            layout->headings = line;
            layout->width = rows->count;
            return true;
        }
    return false;
}

static bool refuse_headings(const struct picker *picker, struct span text, struct error *error)
{
    struct span first = {"", 0};
    struct text names = {0};

    span_take_line(&text, &first);
    for (size_t i = 0; i < picker->column_count; i++)
        if (picker->columns[i].heading)
            text_format(&names, "%s'%s'", names.data ? " and " : "", picker->columns[i].heading);
    error_set(error, "no row has a column headed %s; the first line is '%.*s'", names.data,
              EXCERPT(first));
    free(names.data);
    return false;
}

static bool find_headings(const struct picker *picker, struct span text, struct layout *layout,
                          struct error *error)
{
    return find_headings_among(picker, text, 1, true, layout) ||
           find_headings_among(picker, text, 2, false, layout) ||
           find_headings_among(picker, text, 1, false, layout) ||
           refuse_headings(picker, text, error);
}

static struct span last_row(struct span text)
{
    struct rows rows = {.rest = text, .separator = ','};
    struct span last = {0};
    while (rows_next(&rows))
        if (!is_filler(&rows))
            last = rows.text;
    free(rows.cells);
    return last;
}

/* With no heading to go by, the data starts at the first row that has a number and is as
 * wide as the last. */
static void find_data(const struct picker *picker, struct span text, struct layout *layout)
{
    struct rows *rows = &layout->rows;
    struct span last = last_row(text);
    bool commas_separate = picker->decimal != DECIMAL_COMMA ||
                           (last.length > 0 && memchr(last.text, '"', last.length));

    for (const char *separator = separators; *separator && layout->width < 2; separator++) {
        rows->rest = last;
        rows->separator = *separator;
        if ((*separator != ',' || commas_separate) && rows_next(rows))
            layout->width = rows->count;
    }
    rows->rest = text;
    rows->lines_passed = 0;
    while (rows_next(rows))
        if (!is_filler(rows) && rows->count == layout->width && has_figure(rows)) {
            rows->rest = span_after(text, (size_t)(rows->text.text - text.text));
            rows->lines_passed = rows->line - 1;
            return;
        }
}

static bool find_places(const struct picker *picker, struct layout *layout, struct error *error)
{
    for (size_t i = 0; i < picker->column_count; i++) {
        const struct column_choice *column = &picker->columns[i];
        layout->places[i] = column->number - 1;
        if (column->heading &&
            count_headings(&layout->rows, column->heading, &layout->places[i]) > 1)
            return error_set(error, "several columns are headed '%s'; pick one by its number",
                             column->heading);
        if (layout->places[i] >= layout->width)
            return error_set(error, "there is no column %zu: the rows have %zu", column->number,
                             layout->width);
    }
    return true;
}

/* Empty cells at the end of a row, or of the headings, may come and go. */
static bool check_width(const struct layout *layout, size_t needed, struct error *error)
{
    const struct rows *rows = &layout->rows;
    size_t filled = rows->count;
    while (filled > 0 && rows->cells[filled - 1].length == 0)
        filled--;
    if (rows->has_open_quote)
        return error_set(error, "a quote is never closed");
    /* Between spaces, a cell that is left out moves the rest. */
    if (filled <= layout->width && rows->count >= (rows->separator == ' ' ? layout->width : needed))
        return true;
    return error_set(error, "found %zu cell%s in '%.*s', expected %zu", rows->count,
                     plural(rows->count), EXCERPT(rows->text), layout->width);
}

static bool pick_row(const struct picker *picker, const struct layout *layout,
                     struct number_series *series, struct error *error)
{
    for (size_t i = 0; i < picker->column_count; i++)
        if (!check_width(layout, layout->places[i] + 1, error) ||
            !series_add_figure(series, layout->rows.cells[layout->places[i]], picker->decimal,
                               error))
            return false;
    return true;
}

static bool pick_rows(const struct picker *picker, struct layout *layout,
                      struct number_series *series, struct error *error)
{
    struct rows *rows = &layout->rows;
    while (rows_next(rows))
        if (!is_filler(rows) && span_first_difference(rows->text, layout->headings) != SIZE_MAX &&
            !pick_row(picker, layout, series, error))
            return error_prefix(error, "line %zu", rows->line);
    return true;
}

bool pick_columns(const struct picker *picker, struct span text, const struct number_series *like,
                  struct number_series *series, struct error *error)
{
    struct layout layout = {.places = xcalloc(picker->column_count, sizeof *layout.places)};
    bool by_heading = false;

    for (size_t i = 0; i < picker->column_count; i++)
        by_heading |= picker->columns[i].heading != NULL;
    if (!by_heading)
        find_data(picker, text, &layout);
    if (!by_heading && !like && layout.rows.separator == ',' && picker->decimal == DECIMAL_UNSTATED)
        series->caveat = commas_caveat(text);
    bool ok = (!by_heading || find_headings(picker, text, &layout, error)) &&
              find_places(picker, &layout, error) && pick_rows(picker, &layout, series, error);
    free(layout.rows.cells);
    free(layout.places);
    return ok;
}
