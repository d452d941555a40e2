#include "analysis/lib/query/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/csv.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/trace/selection.h"

#define QUERY_FORMAT "qosprof-query"

enum unit {
    UNIT_NONE,
    UNIT_TIME,
    UNIT_DURATION,
    UNIT_COUNT,
};

static enum unit unit_of(const struct results *results, int column)
{
    static const struct {
        const char *name;
        enum unit unit;
    } units[] = {
        {"start", UNIT_TIME},    {"duration", UNIT_DURATION}, {"total", UNIT_DURATION},
        {"mean", UNIT_DURATION}, {"longest", UNIT_DURATION},  {"count", UNIT_COUNT},
    };

    for (size_t i = 0; results->database && i < COUNT_OF(units); i++)
        if (strcmp(results->names.items[column], units[i].name) == 0)
            return units[i].unit;
    return UNIT_NONE;
}

static void add_name(struct strings *names, const char *name)
{
    char *unique = valid_utf8(name);

    while (strings_contain(names, unique)) {
        char *longer = xformat("%s:%zu", unique, names->count + 1);
        free(unique);
        unique = longer;
    }
    strings_add_owned(names, unique);
}

static void end_field(const struct results *results, size_t column)
{
    fputs(column + 1 < results->names.count ? "," : "\r\n", results->out);
}

void results_begin(struct results *results, sqlite3_stmt *statement)
{
    size_t count = (size_t)sqlite3_column_count(statement);

    results->columns = xcalloc(count, sizeof *results->columns);
    results->table = (struct table){.columns = results->columns, .column_count = count};
    for (size_t i = 0; i < count; i++) {
        add_name(&results->names, checked((void *)sqlite3_column_name(statement, (int)i)));
        results->columns[i] = (struct column){printable(results->names.items[i]), ALIGN_RIGHT};
    }
    if (results->format == RESULTS_JSON) {
        printer_begin(&results->printer, results->out, QUERY_FORMAT, 1);
        printer_member(&results->printer, "columns", json_texts(&results->names));
        printer_begin_array(&results->printer, "rows");
    }
    for (size_t i = 0; results->format == RESULTS_CSV && i < count; i++) {
        csv_write_text(results->names.items[i], results->out);
        end_field(results, i);
    }
}

/* JSON is printed with 15 digits, but for integers. */
static json_t *json_of_real(double number)
{
    bool is_long_and_whole =
        fabs(number) >= 1e15 && fabs(number) < 0x1p63 && number == floor(number);

    return is_long_and_whole ? checked(json_integer((json_int_t)number)) : json_double(number);
}

/* A blob is given in hexadecimal. */
static char *text_at(sqlite3_stmt *statement, int column)
{
    struct text text = {0};

    if (sqlite3_column_type(statement, column) == SQLITE_BLOB) {
        const unsigned char *bytes = sqlite3_column_blob(statement, column);
        for (int i = 0; i < sqlite3_column_bytes(statement, column); i++)
            text_format(&text, "%02x", bytes[i]);
    } else if (sqlite3_column_type(statement, column) == SQLITE_FLOAT) {
        text_append(&text, exact_digits(sqlite3_column_double(statement, column)).text);
    } else if (sqlite3_column_type(statement, column) != SQLITE_NULL) {
        text_append(&text, checked((void *)sqlite3_column_text(statement, column)));
    }
    return text_take(&text);
}

static bool is_number_at(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static char *shown_at(const struct results *results, sqlite3_stmt *statement, int column)
{
    switch (is_number_at(statement, column) ? unit_of(results, column) : UNIT_NONE) {
    case UNIT_TIME:
        return trace_time_text(results->database, sqlite3_column_int64(statement, column));
    case UNIT_DURATION:
        return with_time_unit(sqlite3_column_double(statement, column));
    case UNIT_COUNT:
        return with_commas((uint64_t)sqlite3_column_int64(statement, column));
    default:
        return text_at(statement, column);
    }
}

static void add_to_table(struct results *results, sqlite3_stmt *statement)
{
    for (int i = 0; i < (int)results->names.count; i++) {
        bool is_number = is_number_at(statement, i);
        char *text = shown_at(results, statement, i);
        if (!is_number && *text)
            results->columns[i].alignment = ALIGN_LEFT;
        table_add_owned(&results->table, text);
    }
}

static void add_to_csv(const struct results *results, sqlite3_stmt *statement)
{
    for (int i = 0; i < (int)results->names.count; i++) {
        bool is_bare =
            is_number_at(statement, i) || sqlite3_column_type(statement, i) == SQLITE_NULL;
        char *text = text_at(statement, i);
        if (is_bare)
            fputs(text, results->out);
        else
            csv_write_text(text, results->out);
        end_field(results, (size_t)i);
        free(text);
    }
}

static json_t *json_at(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER:
        return checked(json_integer(sqlite3_column_int64(statement, column)));
    case SQLITE_FLOAT:
        return json_of_real(sqlite3_column_double(statement, column));
    default:
        return json_owned_text(text_at(statement, column));
    }
}

static void add_to_json(struct results *results, sqlite3_stmt *statement)
{
    json_t *row = checked(json_object());

    for (int i = 0; i < (int)results->names.count; i++)
        json_object_set_new(row, results->names.items[i], json_at(statement, i));
    printer_element(&results->printer, row);
}

bool results_add(struct results *results, sqlite3_stmt *statement)
{
    if (results->row_count == results->limit) {
        results->is_truncated = true;
        return false;
    }
    results->row_count++;
    if (results->format == RESULTS_TEXT)
        add_to_table(results, statement);
    else if (results->format == RESULTS_CSV)
        add_to_csv(results, statement);
    else
        add_to_json(results, statement);
    return true;
}

void results_end(struct results *results, bool is_whole)
{
    if (is_whole && results->format == RESULTS_JSON) {
        printer_end_array(&results->printer);
        printer_member(&results->printer, "truncated", json_boolean(results->is_truncated));
        printer_end(&results->printer);
    }
    if (is_whole && results->format == RESULTS_TEXT && results->row_count > 0)
        table_print(&results->table, results->out);
    else
        strings_free(&results->table.cells);
    for (size_t i = 0; i < results->names.count; i++)
        free((char *)results->columns[i].title);
    free(results->columns);
    strings_free(&results->names);
}
