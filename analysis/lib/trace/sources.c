/* The source that is being written: its series, its span of time, and its problems. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lib/trace/writer-parts.h"

const char *problem_kind_name(enum problem_kind kind)
{
    static const char *const names[PROBLEM_KIND_COUNT] = {
        [PROBLEM_MALFORMED] = "malformed",
        [PROBLEM_UNMATCHED] = "unmatched",
        [PROBLEM_UNORDERED] = "unordered",
        [PROBLEM_UNSUPPORTED] = "unsupported",
    };
    return names[kind];
}

void trace_begin_source(struct trace_writer *writer, const struct source_spec *spec)
{
    source_finish(writer);
    writer->source = (struct written_source){
        .spec = *spec,
        .id = writer->source_count++,
        .start_ns = INT64_MAX,
        .end_ns = INT64_MIN,
    };
    writer->source.spec.path = valid_utf8(spec->path);
}

static bool is_within_limit(__int128 time_ns)
{
    return time_ns >= -TRACE_TIME_LIMIT_NS && time_ns <= TRACE_TIME_LIMIT_NS;
}

static void write_source(struct trace_writer *writer)
{
    const struct written_source *source = &writer->source;
    bool is_empty = source->event_count == 0;
    __int128 shift_ns = is_empty ? 0 : source->spec.shift_ns;

    if (source->spec.starts_at_zero && !is_empty)
        shift_ns -= source->start_ns;
    __int128 start_ns = is_empty ? 0 : source->start_ns + shift_ns;
    __int128 end_ns = is_empty ? 0 : source->end_ns + shift_ns;
    if (!is_within_limit(shift_ns) || !is_within_limit(start_ns) || !is_within_limit(end_ns))
        writer_fail(writer, "%s: the shift moves its times beyond 146 years from zero",
                    source->spec.path);
    writer_execute(writer,
                   "INSERT INTO sources VALUES (%u, %Q, %Q, %Q, %lld, %lld, %lld, %lld, %d)",
                   source->id, source->spec.path, source->spec.format, source->spec.place_unit,
                   (long long)shift_ns, (long long)start_ns, (long long)end_ns,
                   (long long)source->event_count, source->calls_cross);
    for (enum problem_kind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (source->problem_counts[kind] > 0)
            writer_execute(writer, "INSERT INTO problem_counts VALUES (%u, %Q, %lld)", source->id,
                           problem_kind_name(kind), (long long)source->problem_counts[kind]);
}

void source_finish(struct trace_writer *writer)
{
    struct written_source *source = &writer->source;

    if (!source->spec.path)
        return;
    pairing_finish(writer);
    blocks_flush(writer);
    staging_finish(writer);
    blocks_flush(writer);
    write_source(writer);

    free((char *)source->spec.path);
    map_free(&source->series_by_key);
    map_free(&source->family_by_key);
    free(source->families);
    free(source->tracks);
    *source = (struct written_source){0};
}

bool trace_source_has_events(struct trace_writer *writer, struct error *error)
{
    const struct written_source *source = &writer->source;
    sqlite3_stmt *first = NULL;

    if (source->start_ns <= source->end_ns)
        return true;
    error_set(error, "%s: found no event in this %s trace", source->spec.path, source->spec.format);
    sqlite3_prepare_v2(writer->sql, "SELECT place, text FROM problems WHERE source = ?", -1, &first,
                       NULL);
    sqlite3_bind_int64(first, 1, source->id);
    if (sqlite3_step(first) == SQLITE_ROW)
        error_set(error, "%s: found no usable event; %s %lld: %s", source->spec.path,
                  source->spec.place_unit, sqlite3_column_int64(first, 0),
                  sqlite3_column_text(first, 1));
    sqlite3_finalize(first);
    return false;
}

void trace_remark(struct trace_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = xvformat(format, arguments);
    va_end(arguments);

    char *text = valid_utf8(raw);
    writer_execute(writer, "INSERT INTO remarks VALUES (%u, %Q)", writer->source.id, text);
    free(text);
    free(raw);
}

void trace_calls_cross(struct trace_writer *writer)
{
    writer->source.calls_cross = true;
    trace_remark(writer, "some of its calls overlap without nesting; an outline counts such time "
                         "once for each thread");
}

void trace_problem(struct trace_writer *writer, enum problem_kind kind, uint64_t place,
                   const char *format, ...)
{
    if (++writer->source.problem_counts[kind] > TRACE_PROBLEMS_KEPT)
        return;

    char raw[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    sqlite3_stmt *insert =
        writer_statement(writer, INSERT_PROBLEM, "INSERT INTO problems VALUES (?, ?, ?, ?)");
    sqlite3_bind_int64(insert, 1, writer->source.id);
    sqlite3_bind_text(insert, 2, problem_kind_name(kind), -1, SQLITE_STATIC);
    sqlite3_bind_int64(insert, 3, (int64_t)place);
    sqlite3_bind_text(insert, 4, valid_utf8(raw), -1, free);
    writer_run(writer, insert);
}

static uint32_t find_family(struct written_source *source, struct series_key key)
{
    key.cpu = NO_NUMBER;
    size_t *index = map_at(&source->family_by_key, &key, sizeof key);

    if (*index == NO_INDEX) {
        *index = source->family_count;
        APPEND(source->families, source->family_count)->last_end_ns = INT64_MIN;
    }
    return (uint32_t)*index;
}

static size_t find_series(struct trace_writer *writer, struct series_key key)
{
    struct written_source *source = &writer->source;
    size_t *index = map_at(&source->series_by_key, &key, sizeof key);
    if (*index != NO_INDEX)
        return *index;
    if (writer->series_count == TRACE_SERIES_LIMIT) {
        writer_fail(writer,
                    "%s: found more than %d combinations of name, thread and CPU, which is the "
                    "limit; a number that changes belongs in a value, not in a name",
                    source->spec.path, TRACE_SERIES_LIMIT);
        return NO_INDEX;
    }
    *index = writer->series_count;
    *APPEND(writer->series, writer->series_count) = (struct written_series){
        .key = key,
        .source = source->id,
        .family = key.kind <= EVENT_REGION ? find_family(source, key) : 0,
        .last_start_ns = INT64_MIN,
        .last_end_ns = INT64_MIN,
    };
    return *index;
}

static bool is_series(const struct trace_writer *writer, size_t index, struct series_key key)
{
    if (index >= writer->series_count)
        return false;

    const struct written_series *series = &writer->series[index];
    return series->key.name == key.name && series->key.thread == key.thread &&
           series->key.cpu == key.cpu && series->key.kind == key.kind &&
           series->source == writer->source.id;
}

size_t source_series(struct trace_writer *writer, struct series_key key)
{
    if (key.cpu < 0)
        key.cpu = NO_NUMBER;

    uint32_t *recent = &writer->source.recent_series[key.name % RECENT_SERIES];
    size_t index = is_series(writer, *recent, key) ? *recent : find_series(writer, key);
    *recent = (uint32_t)index;
    return index;
}

bool source_admit(struct trace_writer *writer, int64_t start_ns, int64_t duration_ns,
                  uint64_t place)
{
    struct written_source *source = &writer->source;

    if (writer->has_failed)
        return false;
    if (duration_ns < 0) {
        trace_problem(writer, PROBLEM_MALFORMED, place,
                      "found a duration of %" PRId64 " ns, expected 0 or more", duration_ns);
        return false;
    }
    if (!is_within_limit(start_ns) || !is_within_limit((__int128)start_ns + duration_ns)) {
        trace_problem(writer, PROBLEM_MALFORMED, place,
                      "found a time beyond 146 years from zero; is its unit right?");
        return false;
    }
    int64_t end_ns = start_ns + duration_ns;

    if (start_ns < source->start_ns)
        source->start_ns = start_ns;
    if (end_ns > source->end_ns)
        source->end_ns = end_ns;
    return true;
}
