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
    .header = {QOSPROF_ABI_VERSION, 2, 3,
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
    cr_assert(switchboard_set(board, &perforation, false));
    const struct qosprof_schedule *schedule = unit.controls[1].schedule;
    cr_assert(!unit.controls[0].schedule && schedule && schedule->stride == 2);
    cr_assert_arr_eq(unit.gates, "\0\1\0", 3);

    uint64_t mask = __qosprof_mask(schedule, 0, 0);
    cr_assert(switchboard_set(board, &perforation, true));
    cr_assert_arr_eq(unit.gates, "\2\3\2", 3);
    cr_assert_eq(unit.controls[1].schedule->first_masks[0], mask);
}

Test(switchboard, a_damaged_one_is_left_alone)
{
    start("loop:1:0.5");
    for (struct note cut = board; cut.size-- > 0;)
        cr_assert_not(switchboard_set(cut, &perforation, true));
    unit.words[5] = 2;
    cr_assert_not(switchboard_set(board, &perforation, true));
    cr_assert(!unit.controls[0].schedule && !unit.gates[0]);
}
