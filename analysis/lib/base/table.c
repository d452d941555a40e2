#include "analysis/lib/base/table.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"

enum {
    LINE_WIDTH = 80,
    GAP = 2,
    INDENT_LIMIT = 24,
    /* A longer cell pushes the rest of its own row aside, rather than widening every row. */
    COLUMN_WIDTH_LIMIT = 72,
};

static char *format_printable(const char *format, va_list arguments)
{
    char *raw = xvformat(format, arguments);
    char *safe = printable(raw);
    free(raw);
    return safe;
}

void table_add(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add_owned(&table->cells, format_printable(format, arguments));
    va_end(arguments);
}

void table_add_owned(struct table *table, char *text)
{
    table_add(table, "%s", text ? text : "");
    free(text);
}

void table_add_count(struct table *table, uint64_t count)
{
    strings_add_owned(&table->cells, with_commas(count));
}

void table_add_share(struct table *table, double share)
{
    table_add(table, "%.1f%%", 100 * share);
}

void table_add_amount(struct table *table, double amount)
{
    strings_add_owned(&table->cells, with_prefix(amount));
}

void table_add_nested(struct table *table, size_t depth, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *label = xvformat(format, arguments);
    va_end(arguments);

    if (depth <= INDENT_LIMIT)
        table_add(table, "%*s%s", 2 * (int)depth, "", label);
    else
        table_add(table, "%*s[%zu] %s", 2 * INDENT_LIMIT, "", depth, label);
    free(label);
}

void table_style(struct table *table, enum style style)
{
    while (table->style_count < table->cells.count)
        *APPEND(table->styles, table->style_count) = STYLE_PLAIN;
    table->styles[table->cells.count - 1] = style;
}

/* Titles are row 0. */
static const char *cell_at(const struct table *table, size_t row, size_t column)
{
    if (row == 0)
        return table->columns[column].title;

    size_t index = (row - 1) * table->column_count + column;
    return index < table->cells.count ? table->cells.items[index] : "";
}

static enum style style_at(const struct table *table, size_t row, size_t column)
{
    if (row == 0)
        return STYLE_TITLE;

    size_t index = (row - 1) * table->column_count + column;
    return index < table->style_count ? table->styles[index] : STYLE_PLAIN;
}

/* Spaces are held back until text follows them, so that no line ends in any. */
static void print_row(const struct table *table, const size_t *widths, size_t row, FILE *out)
{
    size_t spaces = 0;

    for (size_t column = 0; column < table->column_count; column++) {
        const char *cell = cell_at(table, row, column);
        size_t width = text_width(cell);
        size_t padding = widths[column] > width ? widths[column] - width : 0;
        size_t before = table->columns[column].alignment == ALIGN_RIGHT ? padding : 0;

        spaces += before;
        if (*cell) {
            print_styled(out, style_at(table, row, column), "%*s%s", (int)spaces, "", cell);
            spaces = 0;
        }
        spaces += padding - before + (widths[column] > 0 || *cell ? GAP : 0);
    }
    fputc('\n', out);
}

void table_print(struct table *table, FILE *out)
{
    size_t row_count = 1 + (table->cells.count + table->column_count - 1) / table->column_count;
    size_t *widths = xcalloc(table->column_count, sizeof *widths);

    for (size_t row = 0; row < row_count; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const char *cell = cell_at(table, row, column);
            size_t width = text_width(cell);
            if (width > widths[column] && width <= COLUMN_WIDTH_LIMIT)
                widths[column] = width;
        }
    }
    for (size_t row = 0; row < row_count; row++)
        print_row(table, widths, row, out);
    free(widths);
    free(table->styles);
    strings_free(&table->cells);
    *table = (struct table){.columns = table->columns, .column_count = table->column_count};
}

void print_wrapped(FILE *out, size_t indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_printable(format, arguments);
    va_end(arguments);

    size_t column = indent;
    for (const char *next = text; *next;) {
        size_t spaces = strspn(next, " ");
        size_t length = spaces + strcspn(next + spaces, " ");
        if (column > indent && column + text_width_of(next, length) > LINE_WIDTH) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
            next += spaces;
            length -= spaces;
        }
        fwrite(next, 1, length, out);
        column += text_width_of(next, length);
        next += length;
    }
    fputc('\n', out);
    free(text);
}
