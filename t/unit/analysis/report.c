#include "t/unit/analysis/support.h"

#include "analysis/lib/base/number.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/report/outline.h"

static char *text_report(const struct profile *profile, double least_share)
{
    struct report report;
    struct capture capture;

    report_compute(profile, least_share, REPORT_BY_WORK, &report);
    report_print_text(&report, capture_begin(&capture));
    report_free(&report);
    return capture_end(&capture);
}

Test(report, is_unchanged_when_lines_move)
{
    struct profile profile = random_profile(3);
    char *plain = json_report(&profile, 0, false);
    char *located = json_report(&profile, 0, true);

    for (size_t i = 1; i < profile.context_count; i++)
        profile.contexts[i].site.line += 100;
    for (size_t i = 0; i < profile.recursion_count; i++)
        profile.recursions[i].site.line += 100;
    profile.functions[0].line++;
    profile.loops[0].line++;
    profile.cpu_ns++;
    expect_owned(json_report(&profile, 0, false), plain);
    char *moved = json_report(&profile, 0, true);
    cr_expect_str_neq(moved, located);
    free(plain);
    free(located);
    free(moved);
    profile_free(&profile);
}

Test(report, leaves_out_the_small_and_says_so)
{
    struct profile profile = new_profile();
    size_t root = add_call(&profile, NO_INDEX, add_function(&profile, "main", "a.c"), at(0), 981);

    add_call(&profile, root, add_function(&profile, "enough", "a.c"), at(1), 10);
    add_run(&profile, add_call(&profile, root, add_function(&profile, "tiny", "a.c"), at(2), 9),
            add_loop(&profile, "tiny", 1, NO_INDEX), 9);
    add_loop(&profile, "idle", 1, NO_INDEX);

    char *text = text_report(&profile, 0.01);
    char *all = json_report(&profile, 0, false);
    EXPECT_CONTAINS(text, "enough");
    EXPECT_CONTAINS(text, "(1 more under 1% of the work; see --all)");
    cr_expect_null(strstr(text, "tiny"));
    EXPECT_CONTAINS(all, "tiny@1");
    cr_expect_null(strstr(all, "idle@1"));
    free(text);
    free(all);
    profile_free(&profile);
}

Test(report, keeps_names_as_text_and_paths_portable)
{
    struct profile profile = new_profile();

    add_call(&profile, NO_INDEX, add_function(&profile, "op\"%s\033\xff", "/usr/x/a.c"), at(0), 1);
    char *json = json_report(&profile, 0, true);
    char *text = text_report(&profile, 0);
    EXPECT_CONTAINS(json,
                    "{\"path\": [\"op\\\"%s\\u001B\xef\xbf\xbd\"], \"sites\": [1], \"count\"");
    EXPECT_CONTAINS(json, "\"file\": \"a.c\"");
    EXPECT_CONTAINS(text, "op\"%s\\x1b\\xff  a.c:1\n");
    free(json);
    free(text);
    profile_free(&profile);
}

Test(report, of_nothing_says_so)
{
    struct profile profile = new_profile();

    expect_owned(
        text_report(&profile, 0),
        "Work: 0 units, each about one instruction\n"
        "No code that was built with qcc or q++ ran, or only with --qosprof-only=perforation.\n");
    char *json = json_report(&profile, 0, false);
    EXPECT_CONTAINS(json, "\"contexts\": [],");
    free(json);
    profile_free(&profile);
}

static char *report_on(const char *clock)
{
    struct profile profile = new_profile();
    size_t root =
        add_call(&profile, NO_INDEX, add_function(&profile, "main", "a.c"), at(0), 2500000);

    free(profile.clock);
    profile.clock = xstrdup(clock);
    profile.probe_readings = 2000;
    profile.probe_allowance = 24000;
    add_run(&profile, root, add_loop(&profile, "main", 1, NO_INDEX), 1500);
    profile.contexts[root].runs[0].is_estimated = true;
    add_region(&profile, "a\033b", 40);
    char *text = text_report(&profile, 0);
    profile_free(&profile);
    return text;
}

Test(report, uses_the_units_of_its_clock_and_marks_estimates)
{
    char *wall = report_on("wall");
    char *events = report_on("papi:PAPI_L1_DCM");

    EXPECT_CONTAINS(wall, "Wall time: 2.50ms\nProbes: 2,000 readings, whose cost of 24.0us is");
    EXPECT_CONTAINS(wall, "  ~1.50us  ");
    EXPECT_CONTAINS(wall, "(~ is an estimate");
    EXPECT_CONTAINS(wall, "40ns  40ns  a\\x1bb\n");
    EXPECT_CONTAINS(events, "Events: 2,500,000 of PAPI_L1_DCM\n");
    EXPECT_CONTAINS(events, "  ~1.50k  ");
    expect_owned(with_time_unit(999.6), "1.00us");
    expect_owned(with_time_unit(4321e9), "4321s");
    free(wall);
    free(events);
}

static void expect_outline(const struct profile *profile, double least_share, const char *expected)
{
    struct report report;
    struct text text = {0};
    size_t count;

    report_compute(profile, least_share, REPORT_BY_WORK, &report);
    struct outline_row *rows = outline_rows(&report, &count);
    for (size_t i = 0; i < count; i++)
        text_format(&text, "%zu%s%c", rows[i].depth, profile->loops[rows[i].loop].function,
                    rows[i].is_repeat ? '^' : ' ');
    expect_owned(text_take(&text), expected);
    free(rows);
    report_free(&report);
}

/* Function i has loop i, and calls from inside it. */
static size_t nest(struct profile *profile, size_t parent, size_t function, uint64_t work)
{
    size_t loop = parent == NO_INDEX ? NO_INDEX : profile->contexts[parent].function;
    size_t context = add_call(profile, parent, function, in_loop(1, loop), 0);

    add_run(profile, context, function, work);
    return context;
}

Test(outline, opens_each_loop_once_and_loses_none)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    struct profile profile = new_profile();

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        add_function(&profile, names[i], "a.c");
        add_loop(&profile, names[i], 1, NO_INDEX);
    }
    size_t a = nest(&profile, NO_INDEX, 0, 40);
    size_t b = nest(&profile, NO_INDEX, 1, 60);
    nest(&profile, nest(&profile, a, 2, 15), 3, 1);
    nest(&profile, nest(&profile, b, 2, 15), 3, 1);
    add_recursion(&profile, a, a, in_loop(2, 0));
    profile.contexts[a].total = 100;
    expect_outline(&profile, 0, "0b 1c 2d 0a 1c^");
    expect_outline(&profile, 0.2, "0b 0a 0c ");
    char *text = text_report(&profile, 0);
    EXPECT_CONTAINS(text, "  a@1 (recurs into a@1)\n");
    EXPECT_CONTAINS(text, "    c@1 (inner loops as above)\n");
    free(text);
    profile_free(&profile);
}

static struct profile chain(size_t depth)
{
    struct profile profile = new_profile();

    for (size_t i = 0; i < depth; i++) {
        char name[32];
        snprintf(name, sizeof name, "f%zu", i);
        add_function(&profile, name, "a.c");
        add_loop(&profile, name, 1, NO_INDEX);
        nest(&profile, i ? i - 1 : NO_INDEX, i, 0);
    }
    return profile;
}

Test(report, of_a_deep_profile_grows_with_its_depth_and_no_faster)
{
    const size_t depth = 3 * REPORT_JSON_DEPTH_LIMIT;
    struct profile profile = chain(depth);
    struct report report;
    struct capture capture;
    struct error error;

    char *text = text_report(&profile, 0);
    cr_expect(strstr(text, "[29999] f29999\n") && strstr(text, "[29999] f29999@1\n"));
    cr_expect_lt(strlen(text), 400 * depth);
    report_compute(&profile, 0, REPORT_BY_NAME, &report);
    cr_expect_not(report_print_json(&report, false, capture_begin(&capture), &error));
    expect_owned(capture_end(&capture), "");
    EXPECT_CONTAINS(error.message, "found calls 30000 deep, expected at most 10000");
    report_free(&report);
    free(text);
    profile_free(&profile);
}

/* Like an interpreter: f0 calls each handler from outside any loop, and each loop calls f0. */
static char *report_of_handlers(size_t count)
{
    struct profile profile = chain(count);

    for (size_t i = 0; i < count; i++) {
        profile.contexts[i].parent = i ? 0 : NO_INDEX;
        profile.contexts[i].site.loop = NO_INDEX;
        add_recursion(&profile, i, 0, in_loop(2, i));
    }
    char *text = text_report(&profile, 0);
    profile_free(&profile);
    return text;
}

Test(report, follows_recursion_only_while_that_is_cheap)
{
    char *few = report_of_handlers(100);
    char *many = report_of_handlers(20000);

    EXPECT_CONTAINS(few, "f99@1 (recurs into f0@1, f1@1, f10@1 and 97 more)\n");
    cr_expect_null(strstr(few, "too many loops"));
    cr_expect(strstr(many, "too many loops") && !strstr(many, "recurs into"));
    free(few);
    free(many);
}
