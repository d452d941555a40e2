#include "analysis/lib/pick/rows.h"

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/pick/pickers.h"

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static bool separates(const struct rows *rows, char c)
{
    return c == rows->separator || (rows->separator == ' ' && c == '\t');
}

static void skip_padding(struct rows *rows)
{
    while (span_starts_with(rows->rest, " ") ||
           (rows->separator != '\t' && span_starts_with(rows->rest, "\t")))
        rows->rest = span_after(rows->rest, 1);
}

/* Where the quoted part of the next cell ends: 0 if it has none. */
static size_t pass_quotes(struct rows *rows)
{
    struct span text = rows->rest;
    size_t at = 0;

    while (at < text.length && text.text[at] == '"') {
        for (at++; at < text.length && text.text[at] != '"'; at++)
            rows->lines_passed += text.text[at] == '\n';
        rows->has_open_quote = at == text.length;
        at += at < text.length;
    }
    return at;
}

static struct span take_cell(struct rows *rows)
{
    struct span cell = rows->rest;
    size_t quoted = pass_quotes(rows);
    size_t end = quoted;

    while (end < cell.length && !ends_line(cell.text[end]) && !separates(rows, cell.text[end]))
        end++;
    rows->rest = span_after(cell, end);
    cell = trim_spaces((struct span){cell.text, end});
    if (quoted >= 2 && quoted == cell.length)
        return trim_spaces((struct span){cell.text + 1, quoted - 2});
    return cell;
}

static bool at_end_of_row(const struct rows *rows)
{
    return rows->rest.length == 0 || ends_line(rows->rest.text[0]);
}

bool rows_next(struct rows *rows)
{
    struct span line_end;
    if (rows->rest.length == 0)
        return false;
    rows->text = rows->rest;
    rows->line = ++rows->lines_passed;
    rows->count = 0;
    for (;;) {
        skip_padding(rows);
        if (rows->separator == ' ' && at_end_of_row(rows))
            break;
        struct span cell = take_cell(rows);
        if (rows->count < ROW_MOST_CELLS)
            *APPEND(rows->cells, rows->count) = cell;
        if (at_end_of_row(rows))
            break;
        rows->rest = span_after(rows->rest, 1);
    }
    rows->text.length -= rows->rest.length;
    span_take_line(&rows->rest, &line_end);
    return true;
}
