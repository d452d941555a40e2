#include "analysis/lib/import/csv-layout.h"

#include <ctype.h>
#include <stdlib.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/import/reading.h"

enum {
    TITLE_LIMIT_BYTES = 64,
    HEADER_SEARCH_LINES = 200,
};

/* In lower case, without what is not a letter or a digit. An earlier title is preferred. */
static const char *const titles_of[ROLE_COUNT] = {
    [ROLE_TIME] = " start starttime begin begintime timestamp time ts t datetime date when ",
    [ROLE_PHASE] = " phase ph kind type eventtype edge action event ",
    [ROLE_NAME] = " name eventname event function label marker region operation type message task ",
    [ROLE_DURATION] = " duration dur elapsed elapsedtime ",
    [ROLE_END] = " end endtime stop stoptime finish ",
    [ROLE_THREAD] = " tid threadid thread threadname ",
    [ROLE_PID] = " pid processid ",
    [ROLE_CPU] = " cpu cpuid core coreid processor ",
    [ROLE_VALUE] = " value val ",
};

struct title {
    char word[TITLE_LIMIT_BYTES + 3]; /* between spaces */
    int64_t unit_ns;
};

struct span csv_cell(const struct rows *rows, size_t column)
{
    if (column >= rows->count)
        return span_of("");
    return (struct span){rows->cells[column].text, rows->cells[column].length};
}

static struct title simplify(struct span text)
{
    struct title title = {.word = " "};
    size_t length = 1;

    for (size_t i = 0; i < text.length && length <= TITLE_LIMIT_BYTES; i++)
        if (isalnum((unsigned char)text.text[i]) || (unsigned char)text.text[i] >= 0x80)
            title.word[length++] = (char)ascii_lower(text.text[i]);
    title.word[length] = ' ';
    return title;
}

bool csv_phase_find(struct span word, struct csv_phase *phase)
{
    static const struct {
        const char *words;
        struct csv_phase phase;
    } phases[] = {
        {" b begin start enter entry ", {STEP_BEGIN, EVENT_CALL}},
        {" e end stop exit leave return finish ", {STEP_END, EVENT_CALL}},
        {" x complete span call ", {STEP_WHOLE, EVENT_CALL}},
        {" i instant mark ", {STEP_WHOLE, EVENT_MARK}},
        {" c ", {STEP_WHOLE, EVENT_COUNTER}},
    };
    struct title title = simplify(word);

    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (strstr(phases[i].words, title.word)) {
            *phase = phases[i].phase;
            return true;
        }
    }
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        if (span_is(word, kind_name(kind))) {
            *phase = (struct csv_phase){STEP_WHOLE, kind};
            return true;
        }
    }
    return false;
}

/* Where the title is in the role's list, or NULL. "Time (ms)" and "time_in_ms" give a unit. */
static const char *rank_title(struct span text, enum column_role role, int64_t *unit_ns)
{
    struct title title = simplify(text);
    const char *rank = strstr(titles_of[role], title.word);
    size_t length = strlen(title.word) - 1;

    *unit_ns = 0;
    if (rank || (role != ROLE_TIME && role != ROLE_DURATION && role != ROLE_END))
        return rank;
    for (size_t split = 2; split < length && !rank; split++) {
        struct span unit = {title.word + split, length - split};
        span_drop_prefix(&unit, "in");
        *unit_ns = time_unit_named(unit);
        if (*unit_ns)
            rank = strstr(titles_of[role], simplify((struct span){title.word, split}).word);
    }
    return rank;
}

static bool is_taken(const struct csv_layout *layout, size_t column)
{
    for (enum column_role role = 0; role < ROLE_COUNT; role++)
        if (layout->columns[role] == column)
            return true;
    return false;
}

/* The rows that follow, for a look that leaves `rows` where it is. Free its cells. */
static struct rows rows_after(const struct rows *rows)
{
    return (struct rows){.rest = rows->rest, .separator = rows->separator};
}

/* A column such as `type` may as well hold the program's own words. */
static bool holds_phases(const struct rows *header, size_t column)
{
    struct rows rows = rows_after(header);
    struct csv_phase phase;
    int balance = 0;

    while (rows_next(&rows))
        if (csv_cell(&rows, column).length > 0)
            balance += csv_phase_find(csv_cell(&rows, column), &phase) ? 1 : -1;
    free(rows.cells);
    return balance > 0;
}

static void assign(struct csv_layout *layout, const struct rows *header, enum column_role role)
{
    const char *best = NULL;
    const char *tried = NULL;

    for (size_t i = 0; i < header->count; i++) {
        int64_t unit_ns;
        const char *rank = rank_title(csv_cell(header, i), role, &unit_ns);
        if (!rank || (best && rank >= best) || is_taken(layout, i))
            continue;
        if (role == ROLE_PHASE && (rank == tried || !holds_phases(header, i))) {
            tried = rank;
            continue;
        }
        best = rank;
        layout->columns[role] = i;
        layout->units_ns[role] = unit_ns;
    }
}

static bool is_header(struct csv_layout *layout, const struct rows *row)
{
    size_t *columns = layout->columns;

    for (enum column_role role = 0; role < ROLE_COUNT; role++)
        columns[role] = NO_INDEX;
    for (enum column_role role = 0; role < ROLE_COUNT && (!role || columns[ROLE_TIME] != NO_INDEX);
         role++)
        assign(layout, row, role);

    /* In `time,event` the events may well be called start and end. */
    int64_t unit_ns;
    if (columns[ROLE_NAME] == NO_INDEX &&
        rank_title(csv_cell(row, columns[ROLE_PHASE]), ROLE_NAME, &unit_ns)) {
        columns[ROLE_NAME] = columns[ROLE_PHASE];
        columns[ROLE_PHASE] = NO_INDEX;
    }
    return columns[ROLE_NAME] != NO_INDEX;
}

struct evidence {
    int for_comma; /* less that for a point */
    bool has_doubtful_comma;
    bool has_doubtful_point;
};

static void weigh_number(struct span cell, struct evidence *evidence)
{
    const char *last = NULL;
    bool is_repeated = false;
    bool has_both = false;

    for (const char *at = cell.text; at < span_end(cell); at++) {
        if (*at != '.' && *at != ',')
            continue;
        is_repeated = last && *last == *at;
        has_both |= last && *last != *at;
        last = at;
    }
    /* A time of day may have either mark, whatever the numbers have. */
    if (!last || !is_digit(span_end(cell)[-1]) || memchr(cell.text, ':', cell.length))
        return;
    bool may_group =
        !has_both && span_end(cell) - last == 4 && last - cell.text <= 3 && cell.text[0] != '0';
    if (is_repeated || !may_group)
        evidence->for_comma += (*last == ',') != is_repeated ? 1 : -1;
    else
        *(*last == ',' ? &evidence->has_doubtful_comma : &evidence->has_doubtful_point) = true;
}

static void find_decimal_mark(struct csv_layout *layout, const struct rows *header)
{
    static const enum column_role numbers[] = {ROLE_TIME, ROLE_DURATION, ROLE_END, ROLE_VALUE};
    struct rows rows = rows_after(header);
    struct evidence evidence = {0};

    while (rows_next(&rows))
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            weigh_number(csv_cell(&rows, layout->columns[numbers[i]]), &evidence);
    free(rows.cells);

    layout->is_mark_a_guess = evidence.for_comma == 0 && evidence.has_doubtful_comma;
    bool is_comma = layout->is_mark_a_guess ? layout->separator != ',' : evidence.for_comma > 0;
    layout->decimal_mark = is_comma ? ',' : '.';
}

/* A fraction that is all zeros, as pandas writes whole numbers, is none. */
static bool has_fraction(struct span cell, char mark)
{
    const char *at = memchr(cell.text, mark, cell.length);
    int64_t time_ns;

    if (!at)
        return false;
    if (read_time(cell, 1, &time_ns) &&
        (memchr(at, 'e', span_end(cell) - at) || memchr(at, 'E', span_end(cell) - at)))
        return memchr(at, '-', span_end(cell) - at) != NULL;
    while (++at < span_end(cell) && *at == '0')
        ;
    return at < span_end(cell) && is_digit(*at);
}

static void find_fractions(struct csv_layout *layout, const struct rows *header)
{
    struct rows rows = rows_after(header);

    while (rows_next(&rows))
        for (enum column_role role = 0; role < ROLE_COUNT; role++)
            if (role == ROLE_TIME || role == ROLE_END ||
                (role == ROLE_DURATION && !layout->units_ns[role]))
                layout->has_fractions |=
                    has_fraction(csv_cell(&rows, layout->columns[role]), layout->decimal_mark);
    free(rows.cells);
}

/* Fields need keys, and different ones. */
static void keep_titles(struct csv_layout *layout, const struct rows *header)
{
    struct map seen = {0};

    for (size_t i = 0; i < header->count; i++) {
        struct span title = csv_cell(header, i);
        size_t *first = map_at(&seen, title.text, title.length);
        if (title.length == 0)
            strings_add_owned(&layout->titles, xformat("column %zu", i + 1));
        else if (*first != NO_INDEX)
            strings_add_owned(&layout->titles, xformat("%.*s %zu", EXCERPT(title), i + 1));
        else
            strings_add_owned(&layout->titles, xstrndup(title.text, title.length));
        *first = i;
    }
    map_free(&seen);
}

static int64_t unit_in(struct span cell)
{
    struct title title = simplify(cell);
    return time_unit_named((struct span){title.word + 1, strlen(title.word) - 2});
}

/* Passes over a row such as `ms,,(us)` under the header. */
static void take_units(struct csv_layout *layout, struct rows *header)
{
    static const enum column_role times[] = {ROLE_TIME, ROLE_DURATION, ROLE_END};
    struct rows row = rows_after(header);
    bool has_unit = false, has_digit = false;

    if (!rows_next(&row))
        row.count = 0;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct span cell = csv_cell(&row, layout->columns[times[i]]);
        has_unit |= unit_in(cell) != 0;
        for (size_t j = 0; j < cell.length; j++)
            has_digit |= is_digit(cell.text[j]);
    }
    if (has_unit && !has_digit) {
        for (size_t i = 0; i < COUNT_OF(times); i++)
            if (!layout->units_ns[times[i]])
                layout->units_ns[times[i]] = unit_in(csv_cell(&row, layout->columns[times[i]]));
        header->rest = row.rest;
        header->lines_passed += row.lines_passed;
    }
    free(row.cells);
}

static bool try_line(struct span rest, char separator, struct csv_layout *layout)
{
    struct rows rows = {.rest = rest, .separator = separator};
    bool found = rows_next(&rows) && rows.count > 1 && is_header(layout, &rows);

    if (found) {
        layout->separator = separator;
        take_units(layout, &rows);
        layout->header_bytes += rest.length - rows.rest.length;
        layout->header_lines += rows.lines_passed;
        keep_titles(layout, &rows);
        find_decimal_mark(layout, &rows);
        find_fractions(layout, &rows);
    }
    free(rows.cells);
    return found;
}

bool csv_layout_find(struct span head, struct csv_layout *layout, struct error *error)
{
    struct span first = {0};

    *layout = (struct csv_layout){0};
    for (; layout->header_lines < HEADER_SEARCH_LINES; layout->header_lines++) {
        struct span rest = {head.text + layout->header_bytes, head.length - layout->header_bytes};
        struct span line = {rest.text, strcspn(rest.text, "\r\n")};
        for (const char *separator = ",;\t|"; *separator; separator++)
            if (memchr(line.text, *separator, line.length) && try_line(rest, *separator, layout))
                return true;
        if (first.length == 0)
            first = line;
        if (line.length == rest.length)
            break;
        layout->header_bytes += line.length + 1 + starts_with(span_end(line), "\r\n");
    }
    return error_set(error,
                     "found '%.*s', expected a header with a column of times (time, timestamp or "
                     "start) and one of names (name, event or function)",
                     EXCERPT(first));
}
