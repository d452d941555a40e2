/* A table with an event in each row. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/import/csv-layout.h"
#include "analysis/lib/import/decoder.h"
#include "analysis/lib/import/field-list.h"
#include "analysis/lib/import/reading.h"

enum {
    ROW_GUESS_BYTES = 1 << 12,
    ROW_LIMIT_BYTES = 1 << 20,
};

struct reader {
    const struct decoding *decoding;
    struct csv_layout layout;
    struct rows rows;
    uint64_t line;
    int64_t unit_ns; /* of a time that gives none, in a column that gives none */
    bool has_assumed_unit;
    bool has_time_of_day;
    int64_t last_time_ns;
    uint64_t word_line; /* of the first value that is no number, or 0 */
    struct text fields;
    struct text scratch;
};

static struct span cell_of(const struct reader *reader, enum column_role role)
{
    return csv_cell(&reader->rows, reader->layout.columns[role]);
}

static bool refuse(const struct reader *reader, enum column_role role, const char *expected)
{
    size_t column = reader->layout.columns[role];

    trace_problem(reader->decoding->writer, PROBLEM_MALFORMED, reader->line,
                  "%s: found '%.*s', expected %s",
                  column == NO_INDEX ? "value" : reader->layout.titles.items[column],
                  EXCERPT(cell_of(reader, role)), expected);
    return false;
}

/* With each doubled quote of a quoted cell made single. It lies in the scratch text. */
static struct span cell_text(struct reader *reader, struct span cell)
{
    const char *before = cell.text;

    while (cell.length && before > reader->rows.text.text && before[-1] == ' ')
        before--;
    bool is_quoted = cell.length && before > reader->rows.text.text && before[-1] == '"';

    reader->scratch.length = 0;
    for (const char *quote; is_quoted && (quote = memmem(cell.text, cell.length, "\"\"", 2));) {
        text_append_bytes(&reader->scratch, cell.text, (size_t)(quote + 1 - cell.text));
        cell = span_between(quote + 2, span_end(cell));
    }
    text_append_bytes(&reader->scratch, cell.text, cell.length);
    return span_of_text(&reader->scratch);
}

static bool starts_group(const char *at, const char *end)
{
    return end - at >= 3 && is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]) &&
           (end - at == 3 || !is_digit(at[3]));
}

/* With a decimal point, and no marks between thousands. It lies in the scratch text. */
static struct span plain_number(struct reader *reader, struct span cell)
{
    static const char *const group_marks[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
    bool is_fraction = false;

    reader->scratch.length = 0;
    text_append(&reader->scratch, span_drop_prefix(&cell, "\xe2\x88\x92") ? "-" : ""); /* U+2212 */
    for (const char *at = cell.text; at < span_end(cell); at++) {
        bool is_mark = *at == reader->layout.decimal_mark;
        bool may_group = !is_mark && !is_fraction && !is_digit(*at) && at > cell.text;
        for (size_t i = 0; may_group && i < COUNT_OF(group_marks); i++) {
            struct span rest = span_between(at, span_end(cell));
            if (span_drop_prefix(&rest, group_marks[i]) && starts_group(rest.text, span_end(cell)))
                at = rest.text;
        }
        is_fraction |= is_mark;
        text_append_bytes(&reader->scratch, is_mark ? "." : at, 1);
    }
    return span_of_text(&reader->scratch);
}

static bool read_clock(struct reader *reader, struct span cell, enum column_role role,
                       int64_t *time_ns)
{
    struct span text = cell_text(reader, cell);
    char *comma = strchr(reader->scratch.data, ',');

    if (comma)
        *comma = '.';
    if (role != ROLE_DURATION && read_date_time(text, time_ns))
        return true;
    if (!read_time_of_day(text, time_ns))
        return false;
    if (role != ROLE_DURATION) {
        if (reader->has_time_of_day && *time_ns < DAY_NS)
            *time_ns = on_nearest_day(*time_ns, reader->last_time_ns);
        reader->has_time_of_day = true;
        reader->last_time_ns = *time_ns;
    }
    return true;
}

static bool read_time_cell(struct reader *reader, enum column_role role, int64_t *time_ns)
{
    struct span cell = cell_of(reader, role);
    const char *unit = span_end(cell);

    if (memchr(cell.text, ':', cell.length))
        return read_clock(reader, cell, role, time_ns) ||
               refuse(reader, role, "a time such as 2024-03-01 14:05:09.25 or 14:05:09.25");

    while (unit > cell.text && !is_digit(unit[-1]))
        unit--;
    struct span number = plain_number(reader, span_between(cell.text, unit));
    int64_t unit_ns = reader->layout.units_ns[role];
    if (unit < span_end(cell)) {
        unit_ns = time_unit_named(span_trim(span_between(unit, span_end(cell))));
    } else if (!unit_ns) {
        unit_ns = reader->unit_ns;
        reader->has_assumed_unit = true;
    }
    return (unit_ns && read_time(number, unit_ns, time_ns)) || refuse(reader, role, "a time");
}

/* Leaves the duration negative if the row has none. */
static bool read_times(struct reader *reader, struct event *event)
{
    enum column_role role = cell_of(reader, ROLE_DURATION).length ? ROLE_DURATION : ROLE_END;

    event->duration_ns = -1;
    if (!read_time_cell(reader, ROLE_TIME, &event->start_ns))
        return false;
    if (cell_of(reader, role).length == 0)
        return true;
    if (!read_time_cell(reader, role, &event->duration_ns))
        return false;
    if (role == ROLE_END)
        event->duration_ns -= event->start_ns;
    return event->duration_ns >= 0 ||
           refuse(reader, role, role == ROLE_END ? "a time from the start on" : "0 or more");
}

/* Tables with gaps have whole numbers as 7.0. */
static struct span whole_cell(const struct reader *reader, enum column_role role)
{
    struct span cell = cell_of(reader, role);

    span_drop_suffix(&cell, ".0");
    return cell;
}

static bool read_place(struct reader *reader, struct series_key *key)
{
    struct trace_writer *writer = reader->decoding->writer;
    struct span thread = whole_cell(reader, ROLE_THREAD);
    struct span process = whole_cell(reader, ROLE_PID);
    struct span cpu = whole_cell(reader, ROLE_CPU);
    int64_t pid = NO_NUMBER;
    int64_t tid;

    if (span_drop_prefix(&cpu, "cpu") || span_drop_prefix(&cpu, "CPU"))
        cpu = span_trim(cpu);
    if (cpu.length && !span_equals(cpu, "-1") && !read_cpu(cpu, &key->cpu))
        return refuse(reader, ROLE_CPU, "the number of a CPU");
    if (process.length && !read_natural(process, &pid))
        return refuse(reader, ROLE_PID, "the number of a process");
    if (read_natural(thread.length ? thread : process, &tid))
        key->thread = trace_thread(writer, pid, tid);
    else if (thread.length)
        key->thread =
            trace_thread_called(writer, cell_text(reader, cell_of(reader, ROLE_THREAD)).text);
    return true;
}

static bool read_kind(struct reader *reader, struct import_step *step)
{
    struct span value = cell_of(reader, ROLE_VALUE);
    struct span word = cell_of(reader, ROLE_PHASE);
    bool has_duration = step->event.duration_ns >= 0;
    bool has_value = read_double(plain_number(reader, value), &step->event.value);
    struct csv_phase phase = {STEP_WHOLE, has_duration ? EVENT_CALL
                                          : has_value  ? EVENT_COUNTER
                                                       : EVENT_MARK};

    if (word.length && !csv_phase_find(word, &phase))
        return refuse(reader, ROLE_PHASE, "begin, end, or a kind such as mark");
    if (phase.kind == EVENT_COUNTER && !has_value)
        return refuse(reader, ROLE_VALUE, "a number for a counter");
    if (phase.type == STEP_WHOLE && kind_is_span(phase.kind) && !has_duration)
        return refuse(reader, ROLE_PHASE, "a duration or an end with it");
    if (phase.type != STEP_WHOLE || !kind_is_span(phase.kind))
        step->event.duration_ns = 0;
    if (value.length && !has_value && !reader->word_line)
        reader->word_line = reader->line;
    step->type = phase.type;
    step->key.kind = phase.kind;
    return true;
}

/* A value that is no number is a field too. */
static bool is_field(const struct reader *reader, size_t column, const struct event *event)
{
    for (enum column_role role = 0; role < ROLE_COUNT; role++)
        if (reader->layout.columns[role] == column)
            return role == ROLE_VALUE && isnan(event->value);
    return true;
}

static const char *fields_of(struct reader *reader, const struct event *event)
{
    for (size_t i = 0; i < reader->rows.count; i++) {
        struct span cell = csv_cell(&reader->rows, i);
        double number;
        if (cell.length == 0 || !is_field(reader, i, event))
            continue;
        bool is_number =
            memchr(cell.text, ',', cell.length) && read_double(plain_number(reader, cell), &number);
        field_list_add(&reader->fields, span_of(reader->layout.titles.items[i]),
                       is_number ? span_of_text(&reader->scratch) : cell_text(reader, cell));
    }
    return field_list_take(&reader->fields);
}

static void add_row(struct reader *reader)
{
    struct import_step step = {.key = {.thread = NO_THREAD, .cpu = NO_NUMBER},
                               .event.value = NAN,
                               .place = reader->line,
                               .may_overlap = true};

    if (!read_times(reader, &step.event) || !read_kind(reader, &step))
        return;
    bool is_nameless = cell_of(reader, ROLE_NAME).length == 0;
    if (is_nameless && step.type != STEP_END) {
        refuse(reader, ROLE_NAME, "a name");
        return;
    }
    if (!read_place(reader, &step.key))
        return;
    struct span name = cell_text(reader, cell_of(reader, ROLE_NAME));
    step.key.name =
        is_nameless ? ANY_NAME : trace_name(reader->decoding->writer, name.text, name.length);
    step.event.fields = fields_of(reader, &step.event);
    steps_add(reader->decoding->steps, &step);
}

/* A spreadsheet's #N/A is none, and a name may be anything. */
static bool is_comment(const struct reader *reader)
{
    const char *row = reader->rows.text.text;
    return reader->rows.count == 1
               ? row[0] == '#'
               : starts_with(row, "# ") && reader->layout.columns[ROLE_NAME] != 0;
}

/* An empty row, a comment, or the header again where files were joined. */
static bool holds_nothing(const struct reader *reader)
{
    const struct csv_layout *layout = &reader->layout;
    struct span time = cell_of(reader, ROLE_TIME);

    span_drop_prefix(&time, "\xef\xbb\xbf");
    return reader->rows.count == 0 || is_comment(reader) ||
           span_equals(time, layout->titles.items[layout->columns[ROLE_TIME]]);
}

static void read_row(struct reader *reader)
{
    struct rows *rows = &reader->rows;

    while (rows->count > 0 && rows->cells[rows->count - 1].length == 0)
        rows->count--;
    if (holds_nothing(reader))
        return;
    if (rows->count <= reader->layout.titles.count)
        add_row(reader);
    else
        trace_problem(reader->decoding->writer, PROBLEM_MALFORMED, reader->line,
                      "found %zu cells, expected the header's %zu; quote a cell that has a '%c'",
                      rows->count, reader->layout.titles.count, rows->separator);
}

/* A quote that is never closed, or is closed by one that was meant to open a later cell. */
static bool has_stray_quote(const struct rows *rows)
{
    for (size_t i = 0; i < rows->count && rows->lines_passed > 1; i++) {
        struct span cell = csv_cell(rows, i);
        if (cell.length && cell.text[0] == '"' && cell.text[1] != '"' &&
            memchr(cell.text, '\n', cell.length))
            return true;
    }
    return rows->has_open_quote;
}

/* Gives the bytes that the next row takes: 0 at the end, and the limit or more if it is too long.
 */
static size_t split_row(struct reader *reader)
{
    struct rows *rows = &reader->rows;

    for (size_t size = ROW_GUESS_BYTES;;) {
        struct span bytes = input_peek(reader->decoding->input, size);
        *rows = (struct rows){.rest = bytes, .separator = rows->separator, .cells = rows->cells};
        rows_next(rows);
        if (rows->rest.length > 0 || bytes.length < size || bytes.length >= ROW_LIMIT_BYTES)
            return bytes.length - rows->rest.length;
        size = 2 * bytes.length;
    }
}

static void read_rows(struct reader *reader)
{
    const struct decoding *decoding = reader->decoding;
    struct line line;

    for (size_t size; (size = split_row(reader)) && !trace_writer_failed(decoding->writer);) {
        bool is_stray = has_stray_quote(&reader->rows);
        if (is_stray || size >= ROW_LIMIT_BYTES) {
            trace_problem(decoding->writer, PROBLEM_MALFORMED, reader->line++, "found %s",
                          is_stray ? "a quote that is not closed"
                                   : "a row that is larger than the limit of 1 MiB");
            input_line(decoding->input, &line);
        } else {
            read_row(reader);
            input_skip(decoding->input, size);
            reader->line += reader->rows.lines_passed;
        }
    }
}

static bool decode(const struct decoding *decoding, struct error *error)
{
    struct reader reader = {.decoding = decoding};
    struct csv_layout *layout = &reader.layout;

    if (!csv_layout_find(input_peek(decoding->input, DECODER_HEAD_BYTES), layout, error))
        return false;
    input_skip(decoding->input, layout->header_bytes);
    reader.line = layout->header_lines + 1;
    reader.rows.separator = layout->separator;

    int64_t given_ns =
        decoding->time_unit_ns ? decoding->time_unit_ns : layout->units_ns[ROLE_TIME];
    reader.unit_ns = given_ns ? given_ns : layout->has_fractions ? SECOND_NS : 1;
    read_rows(&reader);

    if (reader.has_assumed_unit && !given_ns)
        strings_add(decoding->notes,
                    layout->has_fractions
                        ? "times have fractions and no unit, so they were taken as seconds; "
                          "--time-unit chooses another"
                        : "times have no unit, so they were taken as nanoseconds; --time-unit "
                          "chooses another");
    if (layout->is_mark_a_guess)
        strings_add_owned(
            decoding->notes,
            xformat("the comma of a number such as 1,234 was taken %s",
                    layout->decimal_mark == ',' ? "as a decimal comma" : "to group thousands"));
    if (reader.word_line)
        strings_add_owned(
            decoding->notes,
            xformat("values that are not numbers were kept as fields, first on line %" PRIu64,
                    reader.word_line));
    strings_free(&layout->titles);
    free(reader.rows.cells);
    free(reader.fields.data);
    free(reader.scratch.data);
    return true;
}

static bool recognises(struct span head)
{
    struct csv_layout layout;
    struct error error;
    bool found = csv_layout_find(head, &layout, &error);

    strings_free(&layout.titles);
    return found;
}

const struct decoder csv_decoder = {"csv", false, recognises, decode};
