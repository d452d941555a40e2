/* Patterns, against the paper's tables and against answers worked out the slow way. */
#include "t/unit/analysis/support.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/lib/patterns/during.h"
#include "t/unit/analysis/traces.h"

TestSuite(patterns, .init = enter_scratch, .fini = leave_scratch);

static struct error error;

static struct pattern found(struct trace_database *database, const char *sequence, const char *key,
                            const char *deadline)
{
    struct pattern_request request = {.sequence = sequence, .key = key, .deadline = deadline};
    struct pattern pattern = {0};

    cr_assert(pattern_find(database, &request, &pattern, &error), "%s", error.message);
    return pattern;
}

static void add_time(struct text *text, int64_t time, const char *after)
{
    if (time == NO_TIME)
        text_format(text, "-%s", after);
    else
        text_format(text, "%" PRId64 "%s", time, after);
}

/* Start, end, duration and delay, and "!" for a miss. Frees the pattern. */
static char *rows_of(struct pattern pattern)
{
    struct text rows = {0};

    for (size_t i = 0; i < pattern.count; i++) {
        const struct occurrence *occurrence = &pattern.occurrences[i];
        add_time(&rows, occurrence_start(occurrence), " ");
        add_time(&rows, occurrence_end(&pattern, occurrence), " ");
        add_time(&rows, occurrence_duration(occurrence), " ");
        add_time(&rows, occurrence->since_previous_ns, occurrence->is_miss ? "!; " : "; ");
    }
    pattern_free(&pattern);
    return text_take(&rows);
}

static const char *const letters[] = {"A", "B", "C", "D", "."};

/* A mark for each letter, at the times from 1, in two threads by turns. */
static struct trace_database spell(const char *word)
{
    struct test_trace trace = {0};

    for (int i = 0; word[i]; i++)
        put_mark(&trace, letters[word[i] == '.' ? 4 : word[i] - 'A'], 1 + i / 2 % 2, i + 1);

    struct trace_database database = database_of(&trace);
    free(trace.events);
    return database;
}

static void expect_spelt(const char *word, const char *sequence, const char *key,
                         const char *deadline, const char *expected)
{
    struct trace_database database = spell(word);

    expect_owned(rows_of(found(&database, sequence, key, deadline)), expected);
    trace_database_close(&database);
}

Test(patterns, table_1_gives_table_2)
{
    expect_spelt("A.B.A.A.B.B", "A,B", NULL, NULL, "1 3 2 -; 5 - - -; 7 9 2 6; - 11 - -; ");
}

Test(patterns, longer_sequences_need_their_steps_in_order)
{
    expect_spelt("ABBCACBCABC", "A,B,C", NULL, NULL, "1 4 3 -; 5 6 - -; - 8 - -; 9 11 2 8; ");
    expect_spelt("BABC", "A,B,C", NULL, NULL, "- - - -; 2 4 2 -; ");
    expect_spelt("ACBDACBCD", "A,B,C,D", NULL, NULL, "1 4 - -; 5 9 4 -; ");
}

Test(patterns, a_name_may_repeat)
{
    expect_spelt("AA.A.", "A,A", NULL, "1", "1 2 1 -; 2 4 2 1!; ");
    expect_spelt("AA.A.", "A,A", "order", "1", "1 2 1 -; 2 4 2 1!; ");
    expect_spelt("ABABA", "A,B,A", NULL, NULL, "1 3 2 -; 3 5 2 2; ");
    expect_spelt("AAAB", "A,A,B", NULL, NULL, "1 - - -; 2 4 2 -; ");
    expect_spelt("ABABAC", "A,B,A,C", NULL, NULL, "1 - - -; 3 6 3 -; ");
    expect_spelt("ABBAB", "A,B,B", NULL, NULL, "1 3 2 -; 4 - - -; ");
}

Test(patterns, an_incomplete_one_misses_if_it_waited_past_the_deadline)
{
    expect_spelt("AA..A.BBA..", "A,B", NULL, "2", "1 - - -; 2 - - -!; 5 7 2 -; - 8 - -; 9 - - -; ");
    expect_spelt("ABA...", "A,B", NULL, "2", "1 2 1 -; 3 - - -!; ");
}

Test(patterns, order_pairs_the_oldest)
{
    expect_spelt("BAAB.BA", "A,B", "order", NULL, "- 1 - -; 2 4 2 -; 3 6 3 1; 7 - - -; ");
}

static void expect_refusal(struct trace_database *database, const char *sequence, const char *key,
                           const char *expected)
{
    struct pattern_request request = {.sequence = sequence, .key = key};
    struct pattern pattern = {0};

    cr_expect(!pattern_find(database, &request, &pattern, &error), "%s", sequence);
    EXPECT_CONTAINS(error.message, expected);
    pattern_free(&pattern);
}

Test(patterns, names_keep_their_commas_and_colons)
{
    struct test_trace trace = {0};
    put_span(&trace, EVENT_CALL, "map<int, a::b>::find", 1, 1, 3);
    put_span(&trace, EVENT_CALL, "Thread::exit", 1, 5, 8);
    put_mark(&trace, "a", 1, 10);
    put_mark(&trace, "a,b", 1, 20);
    put_mark(&trace, "b:exit", 1, 30);

    struct trace_database database = database_of(&trace);
    expect_owned(rows_of(found(&database, "map<int, a::b>::find,Thread::exit", NULL, NULL)),
                 "1 5 4 -; ");
    expect_owned(
        rows_of(found(&database, "map<int, a::b>::find:exit , Thread::exit:exit", NULL, NULL)),
        "3 8 5 -; ");
    expect_owned(rows_of(found(&database, "map*:entry,a%2Cb,b:exit", NULL, NULL)), "1 30 29 -; ");
    expect_refusal(&database, "a", NULL, "found one step");
    expect_refusal(&database, "a,", NULL, "found nothing as step 2");
    expect_refusal(&database, "a,a:exit", NULL, "'a' is an instant");
    expect_refusal(&database, "a,Thread::exot", NULL, "did you mean 'Thread::exit'");
    expect_refusal(&database, "a,a", "frame", "no event of 'a' has 'frame'");
    expect_refusal(&database, "a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a",
                   NULL, "over 32 steps");
    trace_database_close(&database);
    free(trace.events);
}

Test(patterns, an_entry_pairs_with_its_own_exit)
{
    struct test_trace trace = {0};
    put_span(&trace, EVENT_CALL, "f", 1, 0, 1)->flags = EVENT_NO_BEGIN;
    put_span(&trace, EVENT_CALL, "f", 1, 2, 9);
    put_span(&trace, EVENT_CALL, "f", 1, 3, 5);
    put_span(&trace, EVENT_CALL, "f", 2, 4, 7);
    put_span(&trace, EVENT_CALL, "f", 2, 8, 20)->flags = EVENT_NO_END;
    put_span(&trace, EVENT_RUNNING, "f", 2, 0, 20);

    struct trace_database database = database_of(&trace);
    expect_owned(rows_of(found(&database, "f,f:exit", NULL, "6")),
                 "- 1 - -; 2 9 7 -!; 3 5 2 1; 4 7 3 1; 8 - - -!; ");
    expect_owned(rows_of(found(&database, "f:exit,f:exit", "thread", NULL)),
                 "1 5 4 -; 5 9 4 4; 7 - - -; ");
    trace_database_close(&database);
    free(trace.events);
}

Test(patterns, a_key_is_the_same_however_it_is_written)
{
    struct test_trace trace = {0};
    put_mark(&trace, "A", 1, 1)->fields = "{\"n\":7}";
    put_mark(&trace, "A", 1, 2)->fields = "{\"n\":9007199254740993}";
    put_mark(&trace, "A", 1, 3)->fields = "{\"n\":9007199254740992}";
    put_mark(&trace, "A", 1, 4)->fields = "{\"n\":0.0}";
    put_mark(&trace, "B", 2, 5)->fields = "{\"n\":9007199254740993}";
    put_mark(&trace, "B", 2, 6)->fields = "{\"n\":\"7\"}";
    put_mark(&trace, "B", 2, 7)->fields = "{\"n\":-0.0}";
    put_mark(&trace, "B", 2, 8);

    struct trace_database database = database_of(&trace);
    struct pattern pattern = found(&database, "A,B", "n", NULL);
    EXPECT_CONTAINS(pattern.notes.items[0], "left out: 1");
    expect_owned(rows_of(pattern), "1 6 5 -; 2 5 3 1; 3 - - -; 4 7 3 2; ");
    trace_database_close(&database);
    free(trace.events);
}

/* The documented rule: cut a key's events before each first step and after each last one. */
static char *rows_by_cutting(const struct test_trace *trace, int last, bool has_key)
{
    bool *is_used = xcalloc(trace->count, sizeof *is_used);
    int64_t previous = NO_TIME;
    struct text rows = {0};

    for (size_t i = 0; i < trace->count; i++) {
        const struct test_event *first = &trace->events[i];
        int64_t end = NO_TIME;
        int in_order = 0;
        if (is_used[i])
            continue;
        for (size_t j = i; j < trace->count && end == NO_TIME; j++) {
            int step = *trace->events[j].name - 'A';
            if (has_key && trace->events[j].value != first->value)
                continue;
            if (j > i && step == 0)
                break;
            is_used[j] = true;
            in_order += step == in_order;
            end = step == last ? trace->events[j].start : NO_TIME;
        }
        add_time(&rows, *first->name == 'A' ? first->start : NO_TIME, " ");
        add_time(&rows, end, " ");
        add_time(&rows, in_order > last ? end - first->start : NO_TIME, " ");
        add_time(&rows, in_order > last && previous != NO_TIME ? first->start - previous : NO_TIME,
                 "; ");
        previous = in_order > last ? first->start : previous;
    }
    free(is_used);
    return text_take(&rows);
}

static void expect_misses_before_each_time(const struct pattern *pattern)
{
    for (int64_t time = -1; time < 700; time++) {
        size_t misses = 0;
        for (size_t i = 0; i < pattern->count; i++)
            misses += pattern->occurrences[i].is_miss && pattern->occurrences[i].at_ns < time;
        cr_assert_eq(pattern_misses_before(pattern, pattern_seek(pattern, time)), misses);
    }
}

Test(patterns, random_traces_follow_the_rule)
{
    static const char *const sequences[] = {NULL, "A,B", "A,B,C", "A,B,C,D"};

    for (uint64_t seed = 1; seed <= 12; seed++) {
        struct test_trace trace = {0};
        uint64_t state = seed;
        size_t last = 1 + seed % 3, step = 0;
        for (int64_t time = 0; trace.count < 300; time += 1 + (int64_t)next_random(&state, 3)) {
            step = next_random(&state, 2) ? (step + 1) % (last + 1) : next_random(&state, last + 1);
            struct test_event *mark =
                put_mark(&trace, letters[step], 1 + (int)next_random(&state, 3), time);
            mark->value = (double)next_random(&state, 3);
        }

        struct trace_database database = database_of(&trace);
        for (int has_key = 0; has_key < 2; has_key++) {
            char *slow = rows_by_cutting(&trace, (int)last, has_key);
            expect_owned(rows_of(found(&database, sequences[last], has_key ? "value" : NULL, NULL)),
                         slow);
            free(slow);
        }

        struct pattern late = found(&database, sequences[last], "value", "6");
        cr_assert_gt(late.miss_count, 0);
        expect_misses_before_each_time(&late);
        pattern_free(&late);
        trace_database_close(&database);
        free(trace.events);
    }
}

/* Calls are listed outermost first, so the last that is open is the innermost. */
static int64_t own_time(const struct test_trace *trace, const char *name, int tid,
                        struct window window)
{
    int64_t total = 0;

    for (int64_t time = window.from_ns; time < window.to_ns; time++) {
        const char *innermost = NULL;
        for (size_t i = 0; i < trace->count; i++)
            if (trace->events[i].tid == tid && is_open_at(&trace->events[i], time))
                innermost = trace->events[i].name;
        total += innermost && (!name || strcmp(innermost, name) == 0);
    }
    return total;
}

Test(patterns, own_times_are_exact_in_any_window)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        struct test_trace trace = {0};
        struct activity activity = {0};
        uint64_t state = seed;
        put_random_calls(&trace, &state, 1, 0, 500);
        put_random_calls(&trace, &state, 2, 0, 500);

        struct trace_database database = database_of(&trace);
        int64_t from = (int64_t)next_random(&state, 200);
        struct window window = {from, from + 50 + (int64_t)next_random(&state, 200)};
        cr_assert(activity_add(&database, window, &activity, &error));
        for (uint32_t thread = 0; thread < 2; thread++) {
            int tid = (int)database.threads[thread].tid;
            cr_assert_eq(activity_time(&activity, (struct actor){ROLE_THREAD, 0, thread}),
                         own_time(&trace, NULL, tid, window));
            for (uint32_t name = 0; name < 3; name++)
                cr_assert_eq(activity_time(&activity, (struct actor){ROLE_FUNCTION, name, thread}),
                             own_time(&trace, database.names.items[name], tid, window));
        }
        activity_free(&activity);
        trace_database_close(&database);
        free(trace.events);
    }
}

/* Thread 1 marks each frame and waits, 2 decodes it, and 3 sits in main. Frame 5 takes longer. */
static char *cause_of_late_frame(bool has_new_function, bool has_cpu_time)
{
    struct test_trace trace = {0};

    put_span(&trace, EVENT_CALL, "main", 3, 0, 1000);
    for (int64_t start = 0; start < 1000; start += 100) {
        int64_t end = start + (start == 500 ? 90 : 20);
        put_mark(&trace, "A", 1, start);
        put_span(&trace, EVENT_CALL, "wait", 1, start + 1, start + 99);
        put_span(&trace, EVENT_CALL, "decode", 2, start + 1, end);
        if (start == 500 && has_new_function)
            put_span(&trace, EVENT_CALL, "conceal", 2, start + 10, start + 70);
        put_mark(&trace, "B", has_cpu_time ? 1 : 2, end);
        if (has_cpu_time)
            put_span(&trace, EVENT_CPU_TIME, "cpu", 2, start, end)->value = (double)(end - start);
    }
    put_span(&trace, EVENT_LOST, "lost", 2, 550, 550)->value = 4;
    put_span(&trace, EVENT_PERFORATION, "perforation", 2, 560, 560)->fields = "{\"entries\":\"x\"}";

    struct trace_database database = database_of(&trace);
    struct pattern pattern = found(&database, "A,B", NULL, "30");
    struct typical typical = {0};
    struct during during = {0};
    cr_assert(pattern.miss_count == 1 && typical_find(&database, &pattern, &typical, &error) &&
              during_find(&database, &pattern, &typical, pattern.misses[0], &during, &error));

    json_t *json = during_json(&database, &during, 1, 0);
    expect_owned(json_encode(json_incref(json_object_get(json, "perforations"))),
                 "[{\"time\": 560, \"entries\": \"x\"}]");
    cr_expect(during.incident_count == 2 && during.incidents[0].lost_count == 4);

    char *cause = json_encode(json_incref(json_array_get(json_object_get(json, "functions"), 0)));
    json_decref(json);
    during_free(&during);
    typical_free(&typical);
    pattern_free(&pattern);
    trace_database_close(&database);
    free(trace.events);
    return cause;
}

Test(patterns, the_cause_leads_those_that_only_waited)
{
    for (int i = 0; i < 4; i++) {
        char *cause = cause_of_late_frame(i % 2, i / 2);
        EXPECT_CONTAINS(cause, i % 2 ? "\"conceal\", \"time\": 60, \"typical\": 0,"
                                     : "\"decode\", \"time\": 89, \"typical\": 19,");
        free(cause);
    }
}
