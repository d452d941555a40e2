#include "support.h"

#include "runtime/settings.h"

static struct settings settings;

/* Returns the messages. */
static const char *read_with(const char *name, const char *value)
{
    setenv(name, value, 1);
    settings_read(&settings, &test_arena);
    unsetenv(name);
    return take_messages();
}

static void set_up(void)
{
    enter_scratch();
    capture_messages();
}

TestSuite(settings, .init = set_up, .fini = leave_scratch);

Test(settings, an_empty_variable_is_an_unset_one)
{
    setenv("QOSPROF_PROFILE", "", 1);
    cr_assert_not(settings_are_present());
    setenv("QOSPROF_SEED", "1", 1);
    cr_assert(settings_are_present());
}

Test(settings, sound_values_are_read_in_silence)
{
    setenv("QOSPROF_SEED", " 18446744073709551615\r", 1);
    setenv("QOSPROF_WORK_LIMIT", "1000", 1);
    setenv("QOSPROF_STRICT", "True", 1);
    cr_assert_str_empty(read_with("QOSPROF_CLOCK", "Work"));
    cr_assert(settings.seed == UINT64_MAX && settings.work_limit == 1000);
    cr_assert(settings.strict && !settings.malformed);
}

Test(settings, a_problem_gets_one_line_with_the_variable_and_the_cause)
{
    static const char *const cases[][3] = {
        {"QOSPROF_SEED", "-1", "expected a whole number"},
        {"QOSPROF_SEED", "18446744073709551616", "expected a whole number"},
        {"QOSPROF_WORK_LIMIT", "1e9", "there is no limit"},
        {"QOSPROF_WORK_LIMIT", "0", "there is no limit"},
        {"QOSPROF_CLOCK", "papi:", "no such clock"},
        {"QOSPROF_CLOCK", "sundial", "no such clock"},
        {"QOSPROF_TRACE_FUNCTIONS", "draw,-", "expected a pattern"},
        {"QOSPROF_TRACE_FUNCTIONS", ",", "expected patterns"},
        {"QOSPROF_TRACE_MIN_DURATION", "5 min", "expected a time"},
        {"QOSPROF_TRACE_KEEP_MIB", "0", "the whole trace is kept"},
        {"QOSPROF_STRICT", "2", "expected 0 or 1"},
        {"QOSPROF_PLAN", "absent.json", "No such file"},
        {"QOSPROF_PERFORATE", "loop:1:2", "above 1"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *line = read_with(cases[i][0], cases[i][1]);
        cr_assert(settings.malformed && count_lines(line) == 1, "%s", line);
        for (size_t part = 0; part < 3; part++)
            assert_contains(line, cases[i][part]);
        cr_assert(settings.seed == 0 && settings.work_limit == UINT64_MAX);
    }
}

Test(settings, the_plan_comes_first_and_one_malformed_entry_disables_all)
{
    write_text("plan", "{\"format\":\"qosprof-explore\",\"version\":1,"
                       "\"best\":{\"perforate\":\"loop:1:0.5\"}}");
    setenv("QOSPROF_PLAN", "plan", 1);
    cr_assert_str_empty(read_with("QOSPROF_PERFORATE", "loop:2:0.5"));
    cr_assert(settings.entries.count == 2 && settings.entries.entries[0].selector.number == 1);
    cr_assert_str_eq(settings_entry_origin(&settings, 0), "QOSPROF_PLAN");
    cr_assert_str_eq(settings_entry_origin(&settings, 1), "QOSPROF_PERFORATE");

    cr_assert_eq(count_lines(read_with("QOSPROF_PERFORATE", "x,loop:2:0.5,y")), 2);
    cr_assert_eq(settings.entries.count, 0);
}

Test(settings, a_malformed_seed_is_0_as_its_line_says_whatever_the_plan_has)
{
    write_text("plan", "{\"format\":\"qosprof-explore\",\"version\":1,\"seed\":7,"
                       "\"best\":{\"perforate\":\"loop:1:0.5\"}}");
    cr_assert_str_empty(read_with("QOSPROF_PLAN", "plan"));
    cr_assert_eq(settings.seed, 7);
    setenv("QOSPROF_PLAN", "plan", 1);
    assert_contains(read_with("QOSPROF_SEED", "x"), "the seed is 0");
    cr_assert_eq(settings.seed, 0);
}

Test(settings, control_is_full_light_or_off)
{
    cr_assert_str_empty(read_with("QOSPROF_CONTROL", "Yes"));
    cr_assert_eq(settings.control, FULL_CONTROL);
    cr_assert_str_empty(read_with("QOSPROF_CONTROL", " LIGHT\r"));
    cr_assert_eq(settings.control, LIGHT_CONTROL);
    assert_contains(read_with("QOSPROF_CONTROL", "2"), "expected 0, 1 or light");
    cr_assert(settings.control == NO_CONTROL && settings.malformed);
}
