/* The database file, from its opening to its renaming, and the writer's dealings with SQLite. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/output.h"
#include "analysis/lib/trace/writer-parts.h"

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};

static const char *volatile unfinished_path;

static void remove_unfinished(void)
{
    if (unfinished_path)
        unlink(unfinished_path);
}

static void die_tidily(int signal_number)
{
    remove_unfinished();
    raise(signal_number);
}

/* The handlers stay, and then do just what the default actions would. */
static void guard(const char *path)
{
    static bool has_handlers;

    unfinished_path = path;
    if (has_handlers)
        return;
    has_handlers = true;
    atexit(remove_unfinished);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction action;
        if (sigaction(fatal_signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = die_tidily, .sa_flags = (int)SA_RESETHAND};
        sigaction(fatal_signals[i], &action, NULL);
    }
}

void writer_fail(struct trace_writer *writer, const char *format, ...)
{
    if (writer->has_failed)
        return;
    writer->has_failed = true;

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(writer->error.message, sizeof writer->error.message, format, arguments);
    va_end(arguments);
}

bool writer_check(struct trace_writer *writer, int result)
{
    if (result != SQLITE_OK && result != SQLITE_DONE && result != SQLITE_ROW) {
        int cause = result == SQLITE_IOERR ? sqlite3_system_errno(writer->sql) : 0;
        writer_fail(writer, "%s: cannot write it, or a scratch file in TMPDIR: %s",
                    writer->output.path, cause ? strerror(cause) : sqlite3_errmsg(writer->sql));
    }
    return !writer->has_failed;
}

void writer_execute(struct trace_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = checked(sqlite3_vmprintf(format, arguments));
    va_end(arguments);

    if (!writer->has_failed)
        writer_check(writer, sqlite3_exec(writer->sql, text, NULL, NULL, NULL));
    sqlite3_free(text);
}

sqlite3_stmt *writer_statement(struct trace_writer *writer, enum writer_statement which,
                               const char *text)
{
    sqlite3_stmt **statement = &writer->statements[which];

    if (!*statement && !writer->has_failed)
        writer_check(writer, sqlite3_prepare_v2(writer->sql, text, -1, statement, NULL));
    return *statement;
}

void writer_run(struct trace_writer *writer, sqlite3_stmt *statement)
{
    if (writer->has_failed)
        return;
    writer_check(writer, sqlite3_step(statement));
    sqlite3_reset(statement);
}

bool trace_writer_failed(const struct trace_writer *writer)
{
    return writer->has_failed;
}

/* A file that fails is thrown away whole, so it needs no journal. */
static void create_tables(struct trace_writer *writer)
{
    writer_check(writer,
                 schema_open(writer->output.temporary, SQLITE_OPEN_READWRITE, &writer->sql));
    writer_execute(writer,
                   "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                   "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = FILE;"
                   "PRAGMA temp.journal_mode = OFF; PRAGMA secure_delete = OFF;"
                   "PRAGMA cache_size = -8192; BEGIN; %s"
                   "CREATE TEMP TABLE blocks (series, start, summary);"
                   "CREATE TEMP TABLE staged (series, thread, kind, ordinal, start, duration,"
                   " flags, value, fields);",
                   trace_schema);
}

struct trace_writer *trace_writer_open(const char *path, struct error *error)
{
    if (!output_is_replaceable(path)) {
        error_set(error, "%s: cannot write a database there: expected the name of a plain file",
                  path);
        return NULL;
    }
    struct trace_writer *writer = xcalloc(1, sizeof *writer);
    writer->roll = roll_new();
    if (output_open(&writer->output, path, error)) {
        guard(writer->output.temporary);
        create_tables(writer);
        if (!writer->has_failed)
            return writer;
        *error = writer->error;
    }
    trace_writer_discard(writer);
    return NULL;
}

static void close_database(struct trace_writer *writer)
{
    for (size_t i = 0; i < WRITER_STATEMENT_COUNT; i++) {
        sqlite3_finalize(writer->statements[i]);
        writer->statements[i] = NULL;
    }
    sqlite3_close(writer->sql);
    writer->sql = NULL;
}

bool trace_writer_commit(struct trace_writer *writer, struct error *error)
{
    source_finish(writer);
    summaries_finish(writer);
    roll_write(writer);
    /* Last, so that what SIGKILL leaves is not taken for a database. */
    writer_execute(writer, "COMMIT; PRAGMA user_version = %d; PRAGMA application_id = %d",
                   TRACE_DATABASE_VERSION, TRACE_APPLICATION_ID);
    close_database(writer);

    bool ok = !writer->has_failed;
    if (ok) {
        char *path = xstrdup(writer->output.temporary);
        guard(path);
        ok = output_commit(&writer->output, error);
        guard(NULL);
        free(path);
    } else {
        *error = writer->error;
    }
    trace_writer_discard(writer);
    return ok;
}

void trace_writer_discard(struct trace_writer *writer)
{
    writer->has_failed = true;
    source_finish(writer);
    close_database(writer);
    unfinished_path = NULL;
    output_discard(&writer->output);
    free(writer->series);
    map_free(&writer->name_by_text);
    strings_free(&writer->names);
    roll_free(writer->roll);
    free(writer);
}
