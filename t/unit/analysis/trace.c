/* The trace database, against answers worked out one event and one nanosecond at a time. */
#include "t/unit/analysis/support.h"

#include <glob.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/trace/scan.h"
#include "analysis/lib/trace/tally.h"
#include "analysis/lib/trace/writer.h"

TestSuite(trace, .init = enter_scratch, .fini = leave_scratch);

static struct error error;

static struct trace_writer *begin_writing(int64_t shift_ns)
{
    struct trace_writer *writer = trace_writer_open("db", &error);
    cr_assert(writer, "%s", error.message);
    trace_begin_source(writer, &(struct source_spec){"a.csv", "csv", "line", shift_ns, false});
    return writer;
}

static struct trace_database finish_writing(struct trace_writer *writer)
{
    struct trace_database database;
    cr_assert(trace_writer_commit(writer, &error), "%s", error.message);
    cr_assert(trace_database_open(&database, "db", &error), "%s", error.message);
    return database;
}

static struct series_key key_of(struct trace_writer *writer, enum event_kind kind, const char *name,
                                int tid)
{
    return (struct series_key){kind, name ? trace_name(writer, name, strlen(name)) : ANY_NAME,
                               trace_thread(writer, 1, tid), NO_NUMBER};
}

static void add(struct trace_writer *writer, enum event_kind kind, const char *name, int64_t start,
                int64_t duration)
{
    trace_add(writer, key_of(writer, kind, name, 1), &(struct event){start, duration, .value = NAN},
              (uint64_t)start);
}

static void begin(struct trace_writer *writer, enum event_kind kind, const char *name, int64_t time)
{
    trace_begin(writer, key_of(writer, kind, name, 1), &(struct event){time, .value = NAN},
                (uint64_t)time);
}

static void end(struct trace_writer *writer, enum event_kind kind, const char *name, int64_t time)
{
    trace_end(writer, key_of(writer, kind, name, 1), time, 0, (uint64_t)time);
}

static int join_row(void *text, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        text_format(text, "%s%s", values[i] ? values[i] : "-", i + 1 < count ? " " : "; ");
    return 0;
}

static void expect_rows(struct trace_database *database, const char *query, const char *expected)
{
    struct text rows = {0};
    cr_assert_eq(sqlite3_exec(database->sql, query, join_row, &rows, NULL), SQLITE_OK, "%s",
                 sqlite3_errmsg(database->sql));
    expect_owned(text_take(&rows), expected);
}

#define SPANS "SELECT name, start, end, depth, flags FROM events ORDER BY start, depth"

static void expect_no_temporary(void)
{
    glob_t found;
    cr_expect_eq(glob(".qosprof-*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

Test(trace, pairs_calls_and_says_what_is_unmatched)
{
    struct trace_writer *writer = begin_writing(0);
    end(writer, EVENT_CALL, "early", 1);
    begin(writer, EVENT_CALL, "f", 2);
    begin(writer, EVENT_CALL, "f", 3);
    end(writer, EVENT_CALL, NULL, 4);
    begin(writer, EVENT_CALL, "g", 5);
    end(writer, EVENT_CALL, "f", 7);
    begin(writer, EVENT_CALL, "h", 8);
    add(writer, EVENT_MARK, "late", 6, 0);
    add(writer, EVENT_MARK, "last", 9, 0);

    struct trace_database database = finish_writing(writer);
    expect_rows(&database, SPANS,
                "end of early 1 1 0 0; f 2 7 0 0; f 3 4 1 4; g 5 7 1 2; late 6 6 0 0; h 8 9 0 2; "
                "last 9 9 0 0; ");
    expect_rows(&database, "SELECT kind, place FROM problems",
                "unmatched 1; unmatched 5; unmatched 8; ");
    trace_database_close(&database);
}

Test(trace, regions_in_flight_take_turns_in_two_lanes)
{
    struct trace_writer *writer = begin_writing(0);
    begin(writer, EVENT_REGION, "a", 1);
    begin(writer, EVENT_REGION, "b", 2);
    end(writer, EVENT_REGION, "a", 3);
    begin(writer, EVENT_REGION, "c", 4);
    end(writer, EVENT_REGION, "b", 5);
    end(writer, EVENT_REGION, "c", 6);

    struct trace_database database = finish_writing(writer);
    expect_rows(&database, SPANS, "a 1 3 0 0; b 2 5 1 0; c 4 6 0 0; ");
    expect_rows(&database, "SELECT * FROM problems", "");
    trace_database_close(&database);
}

Test(trace, whole_spans_in_any_order_get_their_depths)
{
    struct trace_writer *writer = begin_writing(100);
    add(writer, EVENT_CALL, "g", 2, 3);
    add(writer, EVENT_CALL, "f", 5, 5);
    add(writer, EVENT_CALL, "h", 2, 1);
    add(writer, EVENT_CALL, "f", 10, 1);
    add(writer, EVENT_CALL, "f", 0, 10);

    struct trace_database database = finish_writing(writer);
    expect_rows(&database, SPANS,
                "f 100 110 0 0; g 102 105 1 0; h 102 103 2 0; f 105 110 1 4; f 110 111 0 0; ");
    trace_database_close(&database);
}

Test(trace, sources_share_threads_and_one_time_line)
{
    struct trace_writer *writer = begin_writing(0);
    trace_name_thread(writer, trace_thread(writer, NO_NUMBER, 1), "bad\xff");
    add(writer, EVENT_MARK, "a", 50, 0);
    trace_begin_source(writer, &(struct source_spec){"b", "csv", "line", 7, true});
    add(writer, EVENT_MARK, "a", 9000, 0);
    trace_name_thread(writer, trace_thread(writer, 2, 1), "bad\xfe");

    struct trace_database database = finish_writing(writer);
    expect_rows(&database, "SELECT source, start, pid FROM events ORDER BY start",
                "1 7 1; 0 50 1; ");
    expect_rows(&database, "SELECT label FROM threads",
                "bad\uFFFD (1); bad\uFFFD (1) of process 2; ");
    cr_expect(database.start_ns == 7 && database.end_ns == 50);
    trace_database_close(&database);
}

enum {
    RANDOM_COUNT = 5000,
    RANDOM_SPAN_NS = 20000,
    SHIFT_NS = -777,
};

/* One series of spans that may touch or be empty, given partly out of order. */
static struct trace_database random_database(uint64_t *seed, struct event *events)
{
    struct trace_writer *writer = begin_writing(SHIFT_NS);
    struct series_key key = key_of(writer, EVENT_RUNNING, "running", 1);

    for (size_t i = 0; i < RANDOM_COUNT; i++) {
        size_t start = next_random(seed, 8) ? i * RANDOM_SPAN_NS / RANDOM_COUNT
                                            : next_random(seed, RANDOM_SPAN_NS);
        events[i] = (struct event){
            (int64_t)start, (int64_t)next_random(seed, next_random(seed, 500) ? 5 : 3000),
            .value = next_random(seed, 3) ? (double)next_random(seed, 99) - 50 : NAN};
        trace_add(writer, key, &events[i], i);
        events[i].start_ns += SHIFT_NS;
    }
    return finish_writing(writer);
}

static struct window random_window(uint64_t *seed, const struct trace_database *database)
{
    int64_t from_ns = database->start_ns + (int64_t)next_random(seed, RANDOM_SPAN_NS) - 9;
    int64_t length_ns = 1 + (int64_t)next_random(seed, next_random(seed, 2) ? 20 : 9000);

    if (next_random(seed, 4) == 0)
        return (struct window){database->start_ns, database->end_ns};
    return (struct window){from_ns, from_ns + length_ns};
}

static struct tally slow_tally(const struct event *events, int64_t from_ns, int64_t to_ns,
                               bool includes_end)
{
    struct tally tally = {.value_min = INFINITY};

    for (const struct event *event = events; event < events + RANDOM_COUNT; event++) {
        for (int64_t t = event->start_ns; t < event->start_ns + event->duration_ns; t++)
            tally.covered_ns += t >= from_ns && t < to_ns;
        if (event->start_ns < from_ns || event->start_ns >= to_ns + includes_end)
            continue;
        tally.count++;
        tally.duration_sum_ns += (double)event->duration_ns;
        if (event->duration_ns > tally.duration_max_ns)
            tally.duration_max_ns = event->duration_ns;
        if (!isnan(event->value)) {
            tally.value_count++;
            tally.value_sum += event->value;
            tally.value_min = fmin(tally.value_min, event->value);
        }
    }
    return tally;
}

Test(trace, tallies_are_exact_for_any_window)
{
    static struct event events[RANDOM_COUNT];
    uint64_t seed = 1;
    struct trace_database database = random_database(&seed, events);

    for (int round = 0; round < 40; round++) {
        struct grid grid =
            grid_of(&database, random_window(&seed, &database), 1 + next_random(&seed, 30));
        struct tally tallies[30] = {0};
        cr_assert(trace_tally(&database, 0, &grid, tallies, &error), "%s", error.message);
        for (size_t i = 0; i < grid.segment_count; i++) {
            const struct tally *got = &tallies[i];
            struct tally slow =
                slow_tally(events, grid_boundary(&grid, i), grid_boundary(&grid, i + 1),
                           grid.includes_end && i + 1 == grid.segment_count);
            cr_assert(got->covered_ns == slow.covered_ns && got->count == slow.count &&
                          got->duration_sum_ns == slow.duration_sum_ns &&
                          got->duration_max_ns == slow.duration_max_ns &&
                          got->value_count == slow.value_count &&
                          got->value_sum == slow.value_sum &&
                          (!slow.value_count || got->value_min == slow.value_min),
                      "round %d, segment %zu", round, i);
        }
    }
    trace_database_close(&database);
}

struct visited {
    int64_t ordinals[RANDOM_COUNT];
    size_t count;
};

static bool note(const struct found_event *found, void *data)
{
    struct visited *visited = data;
    visited->ordinals[visited->count++] = found->ordinal;
    return true;
}

static int by_start(const void *a, const void *b, void *data)
{
    const struct event *events = data;
    size_t left = *(const size_t *)a;
    size_t right = *(const size_t *)b;
    int order = COMPARE(events[left].start_ns, events[right].start_ns);
    return order ? order : COMPARE(left, right);
}

Test(trace, scans_give_just_the_window_in_order)
{
    static struct event events[RANDOM_COUNT];
    static struct visited visited;
    uint64_t seed = 2;
    struct trace_database database = random_database(&seed, events);
    size_t *sorted = sorted_indexes(RANDOM_COUNT, by_start, events);

    for (int round = 0; round < 40; round++) {
        struct scan_request request = {&(struct selection){(size_t[]){0}, 1},
                                       random_window(&seed, &database), round % 3 * 3};
        struct window window = request.window;
        int64_t last_before = -1;
        size_t count = 0;
        visited.count = 0;
        cr_assert(trace_scan(&database, &request, note, &visited, &error), "%s", error.message);
        for (size_t i = 0; i < RANDOM_COUNT; i++) {
            const struct event *event = &events[sorted[i]];
            bool is_before = event->start_ns < window.from_ns;
            last_before = is_before ? (int64_t)sorted[i] : last_before;
            if (event->duration_ns >= request.min_duration_ns &&
                (is_before ? event->start_ns + event->duration_ns > window.from_ns
                           : event->start_ns < window.to_ns || window.to_ns >= database.end_ns) &&
                visited.ordinals[count++] != (int64_t)sorted[i])
                cr_assert_fail("round %d, event %zu", round, count);
        }
        cr_assert_eq(visited.count, count);

        struct found_event found;
        cr_assert(trace_last_before(&database, 0, window.from_ns, &found, &error));
        cr_assert_eq(found.series ? found.ordinal : -1, last_before);
    }
    free(sorted);
    trace_database_close(&database);
}

Test(trace, cpu_time_is_shared_out_with_nothing_lost)
{
    struct grid grid = {{0, 30}, 3, true};
    struct tally tallies[3] = {0};

    tally_add_event(tallies, &grid, EVENT_CPU_TIME, &(struct event){0, 30, .value = 10});
    cr_expect(tallies[0].covered_ns == 3 && tallies[1].covered_ns == 3 &&
              tallies[2].covered_ns == 4);
}

static int count_step(void *steps)
{
    ++*(size_t *)steps;
    return 0;
}

static size_t steps_to_tally(int64_t event_count)
{
    struct trace_writer *writer = begin_writing(0);
    struct tally tallies[10] = {0};
    size_t steps = 0;

    for (int64_t i = 0; i < event_count; i++)
        add(writer, EVENT_MARK, "tick", i * 3, 0);
    struct trace_database database = finish_writing(writer);
    struct grid grid = grid_of(&database, (struct window){5, database.end_ns - 5}, 10);
    sqlite3_progress_handler(database.sql, 1, count_step, &steps);
    cr_assert(trace_tally(&database, 0, &grid, tallies, &error));
    trace_database_close(&database);
    return steps;
}

Test(trace, a_tally_reads_hardly_more_of_ten_times_the_events)
{
    size_t few = steps_to_tally(5000);
    size_t many = steps_to_tally(50000);
    cr_expect(few > 0 && many < few * 3 / 2, "%zu, then %zu steps", few, many);
}

Test(trace, an_edited_database_is_refused)
{
    static const char *const edits[] = {
        "DELETE FROM event_rows WHERE id = 70",
        "UPDATE event_rows SET duration = -1 WHERE id = 70",
        "UPDATE event_rows SET start = 9223372036854775807 WHERE id = 70",
        "UPDATE summaries SET first_child = id WHERE level > 0",
        "UPDATE summaries SET child_count = 99",
        "UPDATE series SET name = 5",
        "UPDATE series SET count = 1e15",
        "DROP TABLE summaries",
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        struct trace_writer *writer = begin_writing(0);
        struct trace_database database;
        struct tally tallies[50] = {0};
        sqlite3 *sql;
        for (int k = 0; k < 200; k++)
            add(writer, EVENT_MARK, "tick", k, 0);
        cr_assert(trace_writer_commit(writer, &error));
        sqlite3_open("db", &sql);
        cr_assert_eq(sqlite3_exec(sql, edits[i], NULL, NULL, NULL), SQLITE_OK);
        sqlite3_close(sql);

        cr_expect_not(
            trace_database_open(&database, "db", &error) &&
                trace_tally(&database, 0, &(struct grid){{0, 199}, 50, true}, tallies, &error),
            "%s", edits[i]);
        EXPECT_CONTAINS(error.message, "db: found a database that is damaged or edited");
        trace_database_close(&database);
    }
}

Test(trace, a_full_disk_keeps_the_earlier_file)
{
    struct rlimit limit;

    write_text("db", "earlier");
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, limit.rlim_max});
    struct trace_writer *writer = begin_writing(0);
    for (int i = 0; i < 30000; i++)
        add(writer, EVENT_MARK, "tick", i, 0);
    cr_expect_not(trace_writer_commit(writer, &error));
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_CONTAINS(error.message, "db: cannot write");
    expect_owned(read_text("db"), "earlier");
    expect_no_temporary();
}

Test(trace, a_signal_leaves_no_file)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        trace_writer_open("db", &error);
        raise(SIGINT);
        _exit(0);
    }
    waitpid(child, &status, 0);
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    cr_expect_neq(access("db", F_OK), 0);
    expect_no_temporary();
}

Test(trace, times_are_read_as_they_are_printed)
{
    struct trace_database database = {.start_ns = -5, .end_ns = 3000000000};
    struct window window;
    char *text = trace_time_text(&database, 1204518326);

    cr_expect_str_eq(text, "1.204518331s");
    cr_assert(window_parse(&database, "@-2ns", text, &window, &error));
    cr_expect(window.from_ns == -2 && window.to_ns == 1204518326);
    cr_expect_not(window_parse(&database, "2M", NULL, &window, &error));
    cr_expect_not(window_parse(&database, "2s", "1s", &window, &error));
    cr_expect_not(window_parse(&database, "4s", NULL, &window, &error));
    EXPECT_CONTAINS(error.message, "which lasts 3.000000005s");
    free(text);
}
