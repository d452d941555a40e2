#include "support.h"

#include "runtime/switchboard.h"

static struct settings settings;
static struct catalog catalog = {.arena = &test_arena};
static struct perforation perforation = {.settings = &settings, .catalog = &catalog};

static const struct test_loop loops[] = {
    {.key = 1, "f", 1, "a.c", 10},
    {.key = 2, "list", 1, "a.c", 20, "not-counted", 1 << QOSPROF_SAMPLE},
    {.key = 3, "spin", 1, "a.c", 30, "no-test"},
    {.key = 4, "dead", 1, "a.h", 40, "unused"},
    {.key = 5, "f", 1, "b.c", 10},
};

/* Two controls, for the keys 1 and 2. The gates have the first, the second and none. */
static struct unit {
    struct qosprof_switchboard header;
    uint32_t words[9];
    struct qosprof_control controls[2];
    uint8_t gates[3];
} unit = {
    .header = {1, 2, 3,
               offsetof(struct unit, controls) - offsetof(struct unit, header.controls_offset),
               offsetof(struct unit, gates) - offsetof(struct unit, header.gates_offset)},
    .words = {1, 0, 2, 0, 1, 0, 1, 1, 0}};

static const struct note board = {QOSPROF_NOTE_SWITCHBOARD, (const char *)&unit,
                                  sizeof unit.header + sizeof unit.words};

static void load(const struct test_loop *module, size_t count)
{
    add_module(&catalog, module, count);
    cr_assert(perforation_update(&perforation));
}

static void start(const char *entries)
{
    capture_messages();
    cr_assert(entry_list_parse(&settings.entries, entries, &test_arena));
    load(loops, COUNT(loops));
}

static void assert_line(const char *part)
{
    const char *line = take_messages();
    cr_assert_eq(count_lines(line), 1, "%s", line);
    assert_contains(line, part);
}

Test(perforation, the_last_entry_for_a_loop_holds)
{
    start("loop:1:0.1,loop:f@1:0.5,loop:f@1~b.c:0.25:random");
    load(loops, 1);
    cr_assert_str_eq(perforation_describe(&perforation, &test_arena),
                     "loop:f@1~a.c:0.5:sample,loop:f@1~b.c:0.25:random");
    *perforation_find(&perforation, 1)->ran = *perforation_find(&perforation, 5)->ran = true;
    cr_assert(perforation_report(&perforation));
    cr_assert_str_empty(take_messages());
}

Test(perforation, a_missing_strategy_is_explained_once)
{
    start("loop:list@1:0.5:truncate");
    load(loops, 2);
    cr_assert_not(perforation_report(&perforation));
    assert_line("'loop:list@1:0.5:truncate': the loop list@1 (a.c:20) does not allow the strategy "
                "truncate: the test does not compare");
    cr_assert_null(perforation_find(&perforation, 2));
}

Test(perforation, a_loop_that_is_not_perforable_is_explained)
{
    start("loop:a.c:30:0.5,loop:dead@1:0.5");
    assert_line("spin@1 (a.c:30) is not perforable: the loop has no test");
    cr_assert_not(perforation_report(&perforation));
    assert_line("dead@1 (a.h:40) is not perforable: nothing reaches the loop");
}

Test(perforation, an_unmatched_selector_waits_for_the_exit)
{
    start("loop:nothing@1:0.5");
    cr_assert_str_empty(take_messages());
    cr_assert_not(perforation_report(&perforation));
    assert_line("'loop:nothing@1:0.5': the selector matched no loop");
}

Test(perforation, a_late_library_can_answer_an_entry)
{
    static const struct test_loop library[] = {{.key = 4, "dead", 1, "a.h", 40},
                                               {.key = 6, "late", 1, "l.c", 1}};
    start("loop:dead@1:0.5,loop:6:0.5");
    load(library, COUNT(library));
    *perforation_find(&perforation, 4)->ran = true;
    cr_assert(perforation_report(&perforation));
    assert_line("'loop:6:0.5': the loop late@1 (l.c:1) never ran");
}

Test(switchboard, opens_only_the_gates_of_chosen_loops)
{
    start("loop:list@1:0.5");
    cr_assert(switchboard_set(board, &perforation, 0));
    const struct qosprof_schedule *schedule = unit.controls[1].schedule;
    cr_assert(!unit.controls[0].schedule && schedule && schedule->stride == 2);
    cr_assert_arr_eq(unit.gates, "\0\1\0", 3);

    uint64_t mask = __qosprof_mask(schedule, 0, 0);
    cr_assert(switchboard_set(board, &perforation, QOSPROF_GATE_PROFILE));
    cr_assert_arr_eq(unit.gates, "\2\3\2", 3);
    cr_assert_eq(unit.controls[1].schedule->first_masks[0], mask);
}

Test(switchboard, a_damaged_one_is_left_alone)
{
    start("loop:1:0.5");
    for (struct note cut = board; cut.size-- > 0;)
        cr_assert_not(switchboard_set(cut, &perforation, QOSPROF_GATE_PROFILE));
    unit.words[5] = 2;
    cr_assert_not(switchboard_set(board, &perforation, QOSPROF_GATE_PROFILE));
    cr_assert(!unit.controls[0].schedule && !unit.gates[0]);
}

static const char *replace(const char *entries)
{
    const char *problem = perforation_replace(&perforation, entries, &test_arena);
    cr_assert(switchboard_set(board, &perforation, 0));
    return problem;
}

static const char *in_force(void)
{
    return perforation_describe(&perforation, &test_arena);
}

Test(replacement, takes_the_place_of_the_variables_for_good)
{
    start("loop:1:0.5,loop:nothing@1:0.5");
    cr_assert_null(replace("loop:list@1:0.1,loop:list@1:0.75"));
    load(loops, 2);
    cr_assert_str_eq(in_force(), "loop:list@1:0.75:sample");
    cr_assert_eq(unit.controls[1].schedule->stride, 4);
    cr_assert(perforation_report(&perforation));
    cr_assert_str_empty(take_messages());
}

Test(replacement, a_bad_one_changes_nothing)
{
    start("loop:1:0.5");
    assert_contains(replace("loop:list@1:0.5,loop:1:2"), "'loop:1:2': the rate '2'");
    assert_contains(replace("loop:list@1:0.5,loop:g@1:1"), "'loop:g@1:1': the selector matched no");
    assert_contains(replace("loop:list@1:0.5:truncate"), "does not allow the strategy truncate");
    assert_contains(replace("loop:dead@1:0.5"), "dead@1 (a.h:40) is not perforable");
    cr_assert_str_eq(in_force(), "loop:f@1~a.c:0.5:sample");
    cr_assert_null(replace("loop:1:0.25"));
    cr_assert_str_eq(in_force(), "loop:f@1~a.c:0.25:sample");
    cr_assert_str_empty(take_messages());
}

Test(replacement, off_closes_the_gate_but_leaves_a_schedule_to_follow)
{
    start("");
    cr_assert_null(replace("loop:1:0.5"));
    cr_assert_arr_eq(unit.gates, "\1\0\0", 3);
    cr_assert_null(replace(""));
    cr_assert_arr_eq(unit.gates, "\0\0\0", 3);
    cr_assert_eq(__qosprof_mask(unit.controls[0].schedule, 100, 63), 0);
    cr_assert_eq(__qosprof_skips(unit.controls[0].schedule, 100, 1), 0);
    cr_assert_null(unit.controls[1].schedule);
}

Test(replacement, ever_new_rates_take_bounded_memory)
{
    char entry[64];

    start("");
    for (int i = 1; i < 20000; i++) {
        snprintf(entry, sizeof entry, "loop:1:0.%06d", i * 50 - 1);
        cr_assert_null(replace(entry));
    }
    cr_assert_leq(perforation.stock.count, PERFORATION_EXACT_CHOICES + 1001);
    cr_assert_str_eq(in_force(), "loop:f@1~a.c:0.999:sample");
    cr_assert_null(replace("loop:1:0.000049"));
    cr_assert_str_eq(in_force(), "loop:f@1~a.c:0.000049:sample");
}

Test(switchboard, standing_by_opens_only_gates_that_have_controls)
{
    start("");
    cr_assert(switchboard_set(board, &perforation, QOSPROF_GATE_PERFORATE));
    cr_assert_arr_eq(unit.gates, "\1\1\0", 3);
}
