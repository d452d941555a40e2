#include "support.h"

#include "runtime/hold/ladder.h"

#define REPORT(members)                                                                            \
    "{\"format\":\"qosprof-explore\",\"version\":1,\"max_loss\":0.1,"                              \
    "\"best\":{\"perforate\":\"\",\"memcheck\":\"clean\"}," members "}"
#define POINT(loop, speedup, loss, more)                                                           \
    "{\"perforate\":\"loop:" loop ":0.5\",\"speedup\":" #speedup ",\"loss\":" #loss more "}"
#define HELD_OUT(admissible, loss)                                                                 \
    ",\"held_out\":{\"admissible\":" #admissible ",\"loss\":" #loss "}"
#define ROW(loop, speedup, loss, verdict, memcheck)                                                \
    POINT(loop, speedup, loss, ",\"verdict\":\"" verdict "\",\"memcheck\":\"" memcheck "\"")

static struct ladder ladder;

/* The first letter of each level's loop, or the problem. */
static const char *climb(const char *text, double max_loss)
{
    static char letters[LADDER_LIMIT + 1];
    const char *problem = ladder_parse(&ladder, span_of(text), max_loss, &test_arena);

    if (problem)
        return problem;
    memset(letters, 0, sizeof letters);
    for (size_t i = 1; i < ladder.count; i++)
        letters[i - 1] = *ladder.rungs[i].entries.entries[0].selector.text;
    return letters;
}

/* clang-format off */
static const char front[] = REPORT("\"front\":["
    POINT("a@1", 1.1, 0.01, HELD_OUT(true, 0.04)) ","
    POINT("b@1", 1.2, 0.02, HELD_OUT(true, 0.01)) ","
    POINT("c@1", 1.3, 0.03, HELD_OUT(false, null)) ","
    POINT("d@1", 1.4, 0.04, ",\"criteria\":[{\"within_bound\":false}]") ","
    POINT("e@1", 1.5, 0.05, ",\"memcheck\":\"failed\"") ","
    POINT("f@1", 1.6, 0.1, "") ","
    POINT("g@1", 1.7, 0.09, HELD_OUT(true, 0.2)) "]");

#define ROWS                                                                                       \
    "\"front\":[" POINT("a@1", 1.5, 0.01, "") "],\"individual\":["                                 \
    ROW("a@1", 1.5, 0.01, "perforatable", "clean") ","                                             \
    ROW("b@1", 1.2, 0.02, "perforatable", "clean-in-plan") ","                                     \
    ROW("c@1", 1.1, 0.03, "perforatable", "clean") ","                                             \
    ROW("d@1", 1.3, 0.04, "perforatable", "not-run") ","                                           \
    ROW("e@1", null, null, "crash", "clean") "],\"candidates\":["                                  \
    "{\"loop\":\"a@1\",\"function\":\"a\"},"                                                       \
    "{\"loop\":\"b@1\",\"function\":\"b\",\"callers\":[\"actor\"]},"                               \
    "{\"loop\":\"c@1\",\"function\":\"c\",\"callers\":[\"actor\"]}]"
/* clang-format on */

Test(ladder, has_the_points_whose_worst_loss_is_within_the_bound)
{
    cr_assert_str_eq(climb(front, -1), "baf");
    cr_assert(ladder.rungs[2].loss == 0.04 && ladder.max_loss == 0.1);
    cr_assert_str_eq(climb(front, 0.03), "b");
    cr_assert_str_eq(climb(front, 0), "");
    cr_assert_str_eq(climb(front, 1), "bafg");
}

Test(ladder, has_single_loops_only_if_they_were_checked_as_the_front_was)
{
    cr_assert_str_eq(climb(REPORT(ROWS), -1), "abc");
    cr_assert(ladder.levels[1].is_on_front && !ladder.levels[2].is_on_front);
    cr_assert_str_eq(climb(REPORT(ROWS ",\"held_out_inputs\":[\"x\"]"), -1), "a");
}

Test(ladder, prefers_the_unbeaten_settings_in_or_under_a_function)
{
    climb(REPORT(ROWS), -1);
    cr_assert(ladder_prefer(&ladder, "actor") == 1 && ladder.levels[2].is_preferred);
    cr_assert(ladder_prefer(&ladder, "c") == 1 && ladder.levels[3].is_preferred);
    cr_assert(ladder_prefer(&ladder, "") == 0 && !ladder.levels[3].is_preferred);
}

Test(ladder, names_the_field_that_is_wrong)
{
    cr_assert(
        strstr(climb(REPORT("\"front\":[" POINT("a@1", "2", 0, "") "]"), -1), "front[].speedup"));
    cr_assert(strstr(climb(REPORT("\"front\":3"), -1), "a list of points"));
    cr_assert(strstr(climb(REPORT("\"front\":[" POINT("", 2, 0, "") "]"), -1), "'loop::0.5'"));
}
