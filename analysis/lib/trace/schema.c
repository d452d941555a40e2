#include "analysis/lib/trace/schema.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

/* No view uses a function, so any SQLite can read them. */
const char trace_schema[] =
    "CREATE TABLE sources (id INTEGER PRIMARY KEY, path TEXT, format TEXT, place_unit TEXT,"
    " shift INTEGER, start INTEGER, end INTEGER, count INTEGER, calls_cross INTEGER);"
    "CREATE TABLE remarks (source INTEGER REFERENCES sources, text TEXT);"
    "CREATE TABLE problem_counts (source INTEGER REFERENCES sources, kind TEXT, count INTEGER);"
    "CREATE TABLE problems (source INTEGER REFERENCES sources, kind TEXT, place INTEGER,"
    " text TEXT);"
    "CREATE TABLE threads (id INTEGER PRIMARY KEY, pid INTEGER, tid INTEGER, name TEXT,"
    " process TEXT, label TEXT);"
    "CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT);"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, source INTEGER REFERENCES sources, kind TEXT,"
    " name INTEGER REFERENCES names, thread INTEGER REFERENCES threads, cpu INTEGER,"
    " count INTEGER, depths INTEGER, value_count INTEGER, root INTEGER REFERENCES summaries);"
    "CREATE TABLE event_rows (id INTEGER PRIMARY KEY, series INTEGER REFERENCES series,"
    " ordinal INTEGER, start INTEGER, duration INTEGER, depth INTEGER, flags INTEGER DEFAULT 0,"
    " value REAL, fields TEXT);"
    "CREATE TABLE summaries (id INTEGER PRIMARY KEY, " SUMMARY_COLUMNS ");"
    "CREATE VIEW events AS SELECT r.id AS id, s.source AS source, s.kind AS kind, n.name AS name,"
    " t.pid AS pid, t.tid AS tid, t.label AS thread, s.cpu AS cpu, r.start + o.shift AS start,"
    " r.start + o.shift + r.duration AS end, r.duration AS duration, r.depth AS depth,"
    " r.value AS value, r.fields AS fields, r.flags AS flags, r.ordinal AS ordinal,"
    " r.series AS series"
    " FROM event_rows r CROSS JOIN series s ON s.id = r.series"
    " LEFT JOIN names n ON n.id = s.name LEFT JOIN sources o ON o.id = s.source"
    " LEFT JOIN threads t ON t.id = s.thread;";

int schema_open(const char *path, int flags, sqlite3 **sql)
{
    char *plain = xformat("%s%s", path[0] == '/' ? "" : "./", path);

    /* Its count of memory takes a lock at each allocation. Too late is harmless. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    int result = sqlite3_open_v2(plain, sql, flags | SQLITE_OPEN_NOMUTEX, NULL);
    free(plain);
    return result;
}

double column_value(sqlite3_stmt *statement, int column)
{
    return sqlite3_column_type(statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(statement, column);
}

void summary_bind(sqlite3_stmt *statement, const struct block_summary *summary)
{
    const struct tally *tally = &summary->tally;

    sqlite3_bind_int64(statement, 1, summary->first_child);
    sqlite3_bind_int(statement, 2, summary->child_count);
    sqlite3_bind_int(statement, 3, summary->level);
    sqlite3_bind_int64(statement, 4, summary->first_start_ns);
    sqlite3_bind_int64(statement, 5, summary->last_start_ns);
    sqlite3_bind_int64(statement, 6, summary->last_end_ns);
    sqlite3_bind_int64(statement, 7, tally->covered_ns);
    sqlite3_bind_int64(statement, 8, (int64_t)tally->count);
    sqlite3_bind_double(statement, 9, tally->duration_sum_ns);
    sqlite3_bind_int64(statement, 10, tally->duration_min_ns);
    sqlite3_bind_int64(statement, 11, tally->duration_max_ns);
    sqlite3_bind_int64(statement, 12, (int64_t)tally->value_count);
    sqlite3_bind_double(statement, 13, tally->value_sum);
    sqlite3_bind_double(statement, 14, tally->value_min);
    sqlite3_bind_double(statement, 15, tally->value_max);
    sqlite3_bind_int64(statement, 16, tally->outermost_ns);
}

struct block_summary summary_from_row(sqlite3_stmt *statement)
{
    return (struct block_summary){
        .first_child = sqlite3_column_int64(statement, 0),
        .child_count = sqlite3_column_int(statement, 1),
        .level = sqlite3_column_int(statement, 2),
        .first_start_ns = sqlite3_column_int64(statement, 3),
        .last_start_ns = sqlite3_column_int64(statement, 4),
        .last_end_ns = sqlite3_column_int64(statement, 5),
        .tally.covered_ns = sqlite3_column_int64(statement, 6),
        .tally.count = (uint64_t)sqlite3_column_int64(statement, 7),
        .tally.duration_sum_ns = sqlite3_column_double(statement, 8),
        .tally.duration_min_ns = sqlite3_column_int64(statement, 9),
        .tally.duration_max_ns = sqlite3_column_int64(statement, 10),
        .tally.value_count = (uint64_t)sqlite3_column_int64(statement, 11),
        .tally.value_sum = sqlite3_column_double(statement, 12),
        .tally.value_min = sqlite3_column_double(statement, 13),
        .tally.value_max = sqlite3_column_double(statement, 14),
        .tally.outermost_ns = sqlite3_column_int64(statement, 15),
    };
}

void summary_merge(struct block_summary *into, const struct block_summary *other)
{
    bool is_first = into->tally.count == 0;

    if (is_first || other->first_start_ns < into->first_start_ns)
        into->first_start_ns = other->first_start_ns;
    if (is_first || other->last_start_ns > into->last_start_ns)
        into->last_start_ns = other->last_start_ns;
    if (is_first || other->last_end_ns > into->last_end_ns)
        into->last_end_ns = other->last_end_ns;
    tally_merge(&into->tally, &other->tally);
    into->child_count++;
}

void summary_add_event(struct block_summary *into, enum event_kind kind, const struct event *event)
{
    struct block_summary one = {
        .first_start_ns = event->start_ns,
        .last_start_ns = event->start_ns,
        .last_end_ns = event->start_ns + event->duration_ns,
        .tally = tally_of(kind, event),
    };
    summary_merge(into, &one);
}
