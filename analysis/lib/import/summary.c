#include "analysis/lib/import/summary.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/json.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/table.h"

#define IMPORT_FORMAT "qosprof-import"

static enum problem_kind problem_kind_at(sqlite3_stmt *row, int column)
{
    const char *name = (const char *)sqlite3_column_text(row, column);
    enum problem_kind kind = 0;

    while (kind + 1 < PROBLEM_KIND_COUNT && strcmp(name, problem_kind_name(kind)) != 0)
        kind++;
    return kind;
}

static void take_count(struct import_summary *summary, sqlite3_stmt *row)
{
    uint64_t count = (uint64_t)sqlite3_column_int64(row, 1);

    summary->problem_counts[problem_kind_at(row, 0)] += count;
    summary->problem_total += count;
}

static void take_problem(struct import_summary *summary, sqlite3_stmt *row)
{
    *APPEND(summary->problems, summary->problem_count) = (struct listed_problem){
        (size_t)sqlite3_column_int64(row, 0), problem_kind_at(row, 1),
        (uint64_t)sqlite3_column_int64(row, 2), xstrdup((const char *)sqlite3_column_text(row, 3))};
}

static bool read_rows(struct import_summary *summary, const char *query,
                      void (*take)(struct import_summary *summary, sqlite3_stmt *row),
                      struct error *error)
{
    sqlite3_stmt *row = NULL;
    int result = sqlite3_prepare_v2(summary->database.sql, query, -1, &row, NULL);

    while (row && (result = sqlite3_step(row)) == SQLITE_ROW)
        take(summary, row);
    sqlite3_finalize(row);
    return result == SQLITE_DONE ||
           error_set(error, "%s: %s", summary->database.path, sqlite3_errstr(result));
}

/* A trace that shares no moment with any other was most likely timed by another clock. */
static void check_overlap(struct import_summary *summary)
{
    const struct trace_database *database = &summary->database;
    size_t count = database->source_count;

    for (size_t i = count; count > 1 && i-- > 0;) {
        const struct trace_source *source = &database->sources[i];
        bool overlaps = false;
        for (size_t j = 0; j < count && !overlaps; j++)
            overlaps = j != i && database->sources[j].start_ns <= source->end_ns &&
                       source->start_ns <= database->sources[j].end_ns;
        if (!overlaps) {
            strings_add_owned(&summary->cautions,
                              xformat("%s: its times overlap no other trace's; if it has another "
                                      "clock, use --align or --shift",
                                      source->path));
            return;
        }
    }
}

bool import_summary_read(struct import_summary *summary, const char *path, struct error *error)
{
    struct trace_database *database = &summary->database;

    if (!trace_database_open(database, path, error))
        return false;
    for (size_t i = 0; i < database->series_count; i++) {
        summary->kind_counts[database->series[i].key.kind] += database->series[i].event_count;
        summary->event_count += database->series[i].event_count;
    }
    trace_cautions(database, &summary->cautions);
    check_overlap(summary);
    return read_rows(summary, "SELECT kind, count FROM problem_counts", take_count, error) &&
           read_rows(summary,
                     "SELECT source, kind, place, text FROM problems ORDER BY source, place, rowid",
                     take_problem, error);
}

void import_summary_free(struct import_summary *summary)
{
    for (size_t i = 0; i < summary->problem_count; i++)
        free(summary->problems[i].text);
    free(summary->problems);
    strings_free(&summary->cautions);
    trace_database_close(&summary->database);
}

static void append_count(struct text *line, uint64_t count, const char *what)
{
    char *number = with_commas(count);

    text_format(line, "%s%s %s", line->length ? ", " : "", number, what);
    free(number);
}

static void print_line(FILE *out, const char *title, struct text *line)
{
    char *text = text_take(line);

    fprintf(out, "%-10s", title);
    print_wrapped(out, 10, "%s", *text ? text : "none");
    free(text);
}

static void print_sources(const struct trace_database *database, FILE *out)
{
    static const struct column columns[] = {
        {"trace", ALIGN_LEFT},   {"format", ALIGN_LEFT}, {"events", ALIGN_RIGHT},
        {"starts", ALIGN_RIGHT}, {"lasts", ALIGN_RIGHT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < database->source_count; i++) {
        const struct trace_source *source = &database->sources[i];

        table_add(&table, "%s", source->path);
        table_add(&table, "%s", source->format);
        table_add_count(&table, source->event_count);
        table_add_owned(&table, with_time_unit((double)(source->start_ns - database->start_ns)));
        table_add_owned(&table, with_time_unit((double)(source->end_ns - source->start_ns)));
    }
    table_print(&table, out);
}

void import_summary_print(const struct import_summary *summary, FILE *out)
{
    const struct trace_database *database = &summary->database;
    char *length = with_time_unit((double)(database->end_ns - database->start_ns));
    struct text line = {0};

    print_sources(database, out);
    fputc('\n', out);
    text_format(&line, "%s", database->path);
    append_count(&line, summary->event_count, summary->event_count == 1 ? "event" : "events");
    append_count(&line, database->thread_count, database->thread_count == 1 ? "thread" : "threads");
    text_format(&line, ", %s", length);
    print_line(out, "database", &line);

    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        if (summary->kind_counts[kind] > 0)
            append_count(&line, summary->kind_counts[kind], kind_name(kind));
    print_line(out, "kinds", &line);

    for (enum problem_kind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (summary->problem_counts[kind] > 0)
            append_count(&line, summary->problem_counts[kind], problem_kind_name(kind));
    print_line(out, "problems", &line);
    free(length);
}

static json_t *source_json(const struct trace_source *source)
{
    return JSON_RECORD(
        {"path", json_text(source->path)}, {"format", json_text(source->format)},
        {"events", json_count(source->event_count)}, {"start", json_integer(source->start_ns)},
        {"end", json_integer(source->end_ns)}, {"shift", json_integer(source->shift_ns)});
}

static json_t *problem_json(const struct import_summary *summary,
                            const struct listed_problem *problem)
{
    const struct trace_source *source = &summary->database.sources[problem->source];
    json_t *record = JSON_RECORD({"path", json_text(source->path)},
                                 {"kind", json_text(problem_kind_name(problem->kind))});

    json_object_set_new(record, source->place_unit, json_count(problem->place));
    json_object_set_new(record, "text", json_text(problem->text));
    return record;
}

static void print_counts(const struct import_summary *summary, struct printer *printer)
{
    json_t *kinds = json_object();

    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        json_object_set_new(kinds, kind_name(kind), json_count(summary->kind_counts[kind]));
    printer_member(printer, "events", json_count(summary->event_count));
    printer_member(printer, "kinds", kinds);
    printer_member(printer, "threads", json_count(summary->database.thread_count));
    for (enum problem_kind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        printer_member(printer, problem_kind_name(kind), json_count(summary->problem_counts[kind]));
}

void import_summary_print_json(const struct import_summary *summary, const struct strings *notes,
                               FILE *out)
{
    const struct trace_database *database = &summary->database;
    struct printer printer;

    printer_begin(&printer, out, IMPORT_FORMAT, 1);
    printer_member(&printer, "database", json_text(database->path));
    printer_member(&printer, "start", json_integer(database->start_ns));
    printer_member(&printer, "end", json_integer(database->end_ns));
    print_counts(summary, &printer);
    printer_begin_array(&printer, "sources");
    for (size_t i = 0; i < database->source_count; i++)
        printer_element(&printer, source_json(&database->sources[i]));
    printer_end_array(&printer);
    printer_begin_array(&printer, "problems");
    for (size_t i = 0; i < summary->problem_count; i++)
        printer_element(&printer, problem_json(summary, &summary->problems[i]));
    printer_end_array(&printer);
    printer_member(&printer, "cautions", json_texts(&summary->cautions));
    printer_member(&printer, "notes", json_texts(notes));
    printer_end(&printer);
}
