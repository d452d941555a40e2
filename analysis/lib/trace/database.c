#include "analysis/lib/trace/database.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/trace/readers.h"
#include "analysis/lib/trace/writer.h"

#define EXPECTED "a database from `qosprof import`"

bool is_sqlite_file(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];

    return file_peek(path, start, sizeof start) == sizeof start &&
           memcmp(start, magic, sizeof magic) == 0;
}

static bool check_file(const char *path, struct error *error)
{
    struct stat status;

    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_set_errno(error, "%s", path);
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s: found %s, expected " EXPECTED, path,
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size == 0)
        return error_set(error, "%s: found an empty file, expected " EXPECTED, path);
    return is_sqlite_file(path) ||
           error_set(error,
                     "%s: found a file that is not SQLite, expected " EXPECTED
                     "; import a trace first",
                     path);
}

/* Takes one row. Returns false if it makes no sense. */
typedef bool row_reader(struct trace_database *database, sqlite3_stmt *row, void *data);

static bool read_rows(struct trace_database *database, const char *query, row_reader *take,
                      void *data, struct error *error)
{
    sqlite3_stmt *select;
    int result = sqlite3_prepare_v2(database->sql, query, -1, &select, NULL);

    if (result == SQLITE_OK)
        while ((result = sqlite3_step(select)) == SQLITE_ROW && take(database, select, data))
            continue;
    bool ok = result == SQLITE_DONE || refuse_damage(database, "its lists disagree", error);
    sqlite3_finalize(select);
    return ok;
}

static const char *text_at(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static char *optional_text_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NULL : xstrdup(text_at(row, column));
}

static int64_t optional_number_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NO_NUMBER
                                                           : sqlite3_column_int64(row, column);
}

static bool has_id(sqlite3_stmt *row, size_t id)
{
    return id < TRACE_SERIES_LIMIT && sqlite3_column_int64(row, 0) == (int64_t)id;
}

static bool take_number(struct trace_database *database, sqlite3_stmt *row, void *number)
{
    (void)database;
    *(int64_t *)number = sqlite3_column_int64(row, 0);
    return true;
}

static bool take_source(struct trace_database *database, sqlite3_stmt *row, void *has_events)
{
    if (!has_id(row, database->source_count))
        return false;
    struct trace_source *source = APPEND(database->sources, database->source_count);
    *source = (struct trace_source){
        .path = xstrdup(text_at(row, 1)),
        .format = xstrdup(text_at(row, 2)),
        .place_unit = xstrdup(text_at(row, 3)),
        .shift_ns = sqlite3_column_int64(row, 4),
        .start_ns = sqlite3_column_int64(row, 5),
        .end_ns = sqlite3_column_int64(row, 6),
        .event_count = (uint64_t)sqlite3_column_int64(row, 7),
        .calls_cross = sqlite3_column_int(row, 8) != 0,
        .regions_cross = strcmp(text_at(row, 2), TRACE_OWN_FORMAT) != 0,
    };
    if (source->event_count > 0) {
        if (!*(bool *)has_events || source->start_ns < database->start_ns)
            database->start_ns = source->start_ns;
        if (!*(bool *)has_events || source->end_ns > database->end_ns)
            database->end_ns = source->end_ns;
        *(bool *)has_events = true;
    }
    return -TRACE_TIME_LIMIT_NS <= source->start_ns && source->start_ns <= source->end_ns &&
           source->end_ns <= TRACE_TIME_LIMIT_NS;
}

static bool take_thread(struct trace_database *database, sqlite3_stmt *row, void *data)
{
    (void)data;
    if (!has_id(row, database->thread_count))
        return false;
    *APPEND(database->threads, database->thread_count) = (struct trace_thread){
        .pid = optional_number_at(row, 1),
        .tid = optional_number_at(row, 2),
        .name = optional_text_at(row, 3),
        .process = optional_text_at(row, 4),
        .label = xstrdup(text_at(row, 5)),
    };
    return true;
}

static bool take_name(struct trace_database *database, sqlite3_stmt *row, void *data)
{
    (void)data;
    if (!has_id(row, database->names.count))
        return false;
    strings_add(&database->names, text_at(row, 1));
    return true;
}

/* `rows_left` counts down the events that the file can still hold. */
static bool take_series(struct trace_database *database, sqlite3_stmt *row, void *rows_left)
{
    int64_t count = sqlite3_column_int64(row, 6);
    struct series series = {
        .source = (uint32_t)sqlite3_column_int64(row, 1),
        .key.name = (uint32_t)sqlite3_column_int64(row, 3),
        .key.thread = (uint32_t)optional_number_at(row, 4),
        .key.cpu = (int32_t)optional_number_at(row, 5),
        .event_count = (uint64_t)count,
        .depth_count = (uint32_t)sqlite3_column_int64(row, 7),
        .has_values = sqlite3_column_int64(row, 8) > 0,
        .root = sqlite3_column_int64(row, 9),
    };

    if (!has_id(row, database->series_count) || !kind_find(text_at(row, 2), &series.key.kind) ||
        series.source >= database->source_count || series.key.name >= database->names.count ||
        (series.key.thread != NO_THREAD && series.key.thread >= database->thread_count) ||
        series.key.cpu < NO_NUMBER || series.depth_count == 0 ||
        series.depth_count > TRACE_DEPTH_LIMIT || count <= 0 || count > *(int64_t *)rows_left)
        return false;
    *(int64_t *)rows_left -= count;
    *APPEND(database->series, database->series_count) = series;
    return true;
}

static bool check_version(struct trace_database *database, struct error *error)
{
    int64_t application = 0;
    int64_t version = 0;

    if (!read_rows(database, "PRAGMA application_id", take_number, &application, error) ||
        !read_rows(database, "PRAGMA user_version", take_number, &version, error))
        return false;
    if (application != TRACE_APPLICATION_ID)
        return error_set(error, "%s: found another program's SQLite database, expected " EXPECTED,
                         database->path);
    return (version >= 1 && version <= TRACE_DATABASE_VERSION) ||
           error_set(error, "%s: found version %lld, but this qosprof reads versions 1 to %d",
                     database->path, (long long)version, TRACE_DATABASE_VERSION);
}

static bool read_lists(struct trace_database *database, struct error *error)
{
    bool has_events = false;
    int64_t rows_left = 0;

    /* A row takes more than 8 bytes. */
    return read_rows(database,
                     "SELECT page_count * page_size / 8 FROM pragma_page_count, pragma_page_size",
                     take_number, &rows_left, error) &&
           read_rows(database,
                     "SELECT id, path, format, place_unit, shift, start, end, count, calls_cross"
                     " FROM sources ORDER BY id",
                     take_source, &has_events, error) &&
           read_rows(database, "SELECT id, pid, tid, name, process, label FROM threads ORDER BY id",
                     take_thread, NULL, error) &&
           read_rows(database, "SELECT id, name FROM names ORDER BY id", take_name, NULL, error) &&
           read_rows(database,
                     "SELECT id, source, kind, name, thread, cpu, count, depths, value_count, root"
                     " FROM series ORDER BY id",
                     take_series, &rows_left, error);
}

bool trace_database_open(struct trace_database *database, const char *path, struct error *error)
{
    *database = (struct trace_database){.path = xstrdup(path)};
    if (!check_file(path, error))
        return false;
    if (schema_open(path, SQLITE_OPEN_READONLY, &database->sql) != SQLITE_OK)
        return error_set(error, "%s: %s", path, sqlite3_errmsg(database->sql));

    sqlite3_limit(database->sql, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(database->sql, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->sql, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->sql, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    /* Outside a transaction, each statement would lock the file and look at its header. The page
     * cache stays small: an outline reads a page once, and fresh memory costs more than that. */
    sqlite3_exec(database->sql, "BEGIN", NULL, NULL, NULL);
    return check_version(database, error) && read_lists(database, error) &&
           readers_open(database, error);
}

void trace_database_close(struct trace_database *database)
{
    readers_close(database->readers);
    sqlite3_close_v2(database->sql);
    for (size_t i = 0; i < database->source_count; i++) {
        free(database->sources[i].path);
        free(database->sources[i].format);
        free(database->sources[i].place_unit);
    }
    for (size_t i = 0; i < database->thread_count; i++) {
        free(database->threads[i].name);
        free(database->threads[i].process);
        free(database->threads[i].label);
    }
    free(database->sources);
    free(database->threads);
    strings_free(&database->names);
    free(database->series);
    free(database->path);
    *database = (struct trace_database){0};
}

static bool take_caution(struct trace_database *database, sqlite3_stmt *row, void *cautions)
{
    (void)database;
    strings_add(cautions, text_at(row, 0));
    return true;
}

void trace_cautions(const struct trace_database *database, struct strings *cautions)
{
    static const char *const queries[] = {
        "SELECT format('%s: the recorder lost %s, in %,d place%s; `qosprof query --kind lost` says"
        " where', path, iif(sum(s.value_count) = 0, 'events', format('%s%,d events',"
        " iif(sum(s.value_count) < sum(s.count), 'more than ', ''), total(value_sum))),"
        " sum(s.count), iif(sum(s.count) = 1, '', 's'))"
        " FROM series s JOIN summaries m ON m.id = root JOIN sources o ON o.id = source"
        " WHERE kind = 'lost' GROUP BY source",
        "SELECT path || ': ' || text FROM remarks JOIN sources ON id = source",
        "SELECT format('%s: of its events, %s; `qosprof query --list problems` lists them', path,"
        " group_concat(format('%,d %s %s', p.count, iif(p.count = 1, 'was', 'were'), kind), ', '))"
        " FROM problem_counts p JOIN sources ON id = source GROUP BY source",
    };
    struct trace_database view = *database;
    struct error error;

    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (!read_rows(&view, queries[i], take_caution, cautions, &error))
            strings_add(cautions, error.message);
}
