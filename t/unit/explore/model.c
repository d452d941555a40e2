#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "t/unit/explore/judging.h"

TestSuite(model, .timeout = 60);

#define FIRST "'match': 'a=(\\\\S+)', 'name': 'a'"
#define SECOND "'match': 'b=(\\\\S+)', 'name': 'b'"

Test(model, weights_repeat_and_a_weight_of_zero_ignores_a_number)
{
    expect_figures(judge_texts("{'weights': [3, 1]}", "10 10 10 10", "9 10 10 12"), 0.0625, 0.0125);
    expect_figures(judge_texts("{'weights': [1, 0]}", "10 5", "9 nan"), 0.1, 0.1);
    expect_refusal("{'weights': [1, 2]}", BYTES("1 2 3"), "3 numbers, which 2 weights do not");
}

Test(model, a_change_for_the_better_is_no_loss)
{
    expect_figures(judge_texts("{'better': 'lower'}", "10 10", "5 11"), 0.05, 0.2);
    expect_figures(judge_texts("{'better': 'higher'}", "-10 -10", "-5 -11"), 0.05, 0.2);
    expect_figures(judge_texts("{'metric': 'size', 'better': 'lower'}", "abcd", "ab"), 0, 0.5);
    expect_figures(judge_texts("{'metric': 'size', 'better': 'lower'}", "ab", "abc"), 0.5, -0.5);
}

Test(model, dividing_by_one_minus_the_bias_gives_the_compensated_loss)
{
    cr_expect_float_eq(judge_texts("{}", "10 30", "5 15").compensated_loss, 0, 1e-12);
    /* The bias is 0.5, so 4 and 6 become 8 and 12. */
    cr_expect_float_eq(judge_texts("{}", "10 10", "4 6").compensated_loss, 0.2, 1e-12);
    cr_expect_eq(judge_texts("{}", "10 10", "0 0").compensated_loss, 1);
}

Test(model, the_loss_is_the_worst_of_the_criteria_or_their_weighted_mean)
{
    const char *before = "a=100 b=100";
    const char *after = "a=98 b=106";
    expect_figures(judge_texts("{" FIRST "}, {" SECOND "}", before, after), 0.06, -0.06);
    expect_figures(judge_texts("{" FIRST ", 'weight': 4}, {" SECOND "}", before, after), 0.08,
                   0.08);
    expect_figures(judge_texts("{'combine': 'mean', 'criteria': [{" FIRST ", 'weight': 3}, {" SECOND
                               "}]}",
                               before, after),
                   0.03, 0);
}

Test(model, a_criterion_with_its_own_bound_is_a_condition_and_stays_out_of_the_loss)
{
    const char *model = "{" FIRST "}, {" SECOND ", 'max_loss': 0.25}";
    struct assessment within = judge_texts(model, "a=100 b=100", "a=98 b=125");
    struct assessment past = judge_texts(model, "a=100 b=100", "a=98 b=126");
    struct assessment lossy = judge_texts(model, "a=100 b=100", "a=80 b=100");

    expect_figures(within, 0.02, 0.02);
    cr_expect(within.passes && !past.passes && !past.is_admissible);
    cr_expect_str_eq(past.detail, "b: a loss of 26% is over 25%");
    cr_expect(lossy.is_admissible && !lossy.passes);
}

Test(model, when_every_criterion_has_a_bound_no_default_tightens_them)
{
    struct assessment found = judge_texts("{'max_loss': 0.3}", "100", "75");
    expect_figures(found, 0.25, 0.25);
    cr_expect(found.passes);
    cr_expect(judge_texts("{'at_least': 1}", "100", "20").passes);
    cr_expect(judge_texts("{'at_most': 1000}", "100", "900").passes);
    cr_expect_not(judge_texts("{'at_most': 1000}", "100", "none").passes);
    cr_expect_not(
        judge_texts("{'max_loss': 0.2, 'criteria': [{'max_loss': 0.3}]}", "4", "3").passes);
}

Test(model, a_bound_in_the_natural_unit_holds_for_each_number)
{
    cr_expect_str_eq(judge_texts("{'at_most': 5}", "1 4", "1 6").detail, "6 is above 5");
    cr_expect_str_eq(judge_texts("{'at_least': -1}", "1 4", "-2 9").detail, "-2 is below -1");
    cr_expect_str_eq(judge_texts("{'max_change': 1}", "0 4", "1 2").detail,
                     "a change of 2 is over 1");
    cr_expect(judge_texts("{'max_change': 1, 'better': 'lower'}", "3 4", "4 2").passes);
    expect_refusal("{'at_most': 5}", BYTES("6"), "on the unperforated output: 6 is above 5");
}

Test(model, no_mean_thins_out_a_criterion_that_could_not_be_measured)
{
    expect_ruin(judge_texts("{'combine': 'mean', 'criteria': [{" FIRST ", 'weight': 99}, {" SECOND
                            "}]}",
                            "a=1 b=1", "a=1"),
                "b: 0 numbers instead of 1");
}

Test(model, a_mistake_is_refused_by_its_place)
{
    expect_refusal(
        "{}, {'atleast': 3}", BYTES("1"),
        "criteria[1].atleast: found the unknown field 'atleast' (did you mean 'at_least'?)");
    expect_refusal("{'metric': 'psnr', 'column': 1}", BYTES("1"), "does not apply to the metric");
    expect_refusal("{'metric': 'psnr', 'max_change': 1}", BYTES("1"), "needs a file to measure");
    expect_refusal("{'metric': 'command'}", BYTES("1"), "measure: the metric command needs it");
    expect_refusal("{'match': 'a', 'column': 1}", BYTES("1"), "only one of");
    expect_refusal("{'match': 'a('}", BYTES("1"), "match: after 'a(': missing closing parenthesis");
    expect_refusal("{'better': 'less'}", BYTES("1"),
                   "found 'less', expected same, lower or higher");
    expect_refusal("{'weights': [0]}", BYTES("1"), "with one above 0");
    expect_refusal("{'max_loss': '5%'}", BYTES("1"), "found \"5%\", expected a number");
    expect_refusal("{'criteria': []}", BYTES("1"), "expected a criterion");
    expect_refusal("{'decode': 'cat {input}'}", BYTES("1"), "there is no --input");
    expect_refusal("{'from': 'stderr'}", BYTES("1"), "stderr is empty");
    expect_refusal("{'better': 'lower'}", BYTES("none"), "found no numbers");
}

Test(model, a_fallback_holds_for_the_inputs_that_came_before)
{
    struct model model = model_of("{}");
    struct trial_result runs[] = {
        {.output = BYTES("1.0")}, {.output = BYTES("none")}, {.output = BYTES("1.00")}};
    struct assessment found;
    struct error error;
    struct reference *first = reference_prepare(&model, NULL, NULL, &runs[0], &error);

    reference_free(reference_prepare(&model, NULL, NULL, &runs[1], &error));
    cr_expect(reference_judge(first, &runs[2], &found, &error) && found.loss == 1);
    cr_expect(reference_judge(first, &runs[0], &found, &error) && found.loss == 0);
    reference_free(first);
    model_free(&model);
}

static uint64_t digest_of(const char *definition)
{
    struct model model = model_of(definition);
    uint64_t digest = model_digest(&model);
    model_free(&model);
    return digest;
}

Test(model, the_digest_follows_the_criteria_but_not_their_spelling_or_the_overall_bound)
{
    uint64_t digest = digest_of("{'metric': 'size', 'at_most': 9}");
    cr_expect_eq(digest, digest_of("{'max_loss': 1, 'criteria': [{'at_most':9,'metric':'size'}]}"));
    cr_expect_neq(digest, digest_of("{'metric': 'size', 'at_most': 8}"));
}

Test(model, a_saved_assessment_comes_back_exactly_under_a_new_bound)
{
    struct assessment before = judge_texts("{}", "3 x", "2 y");
    struct model looser = model_of("{'max_loss': 0.5, 'criteria': [{}]}");
    struct assessment after;

    before.criteria[0].value = INFINITY;
    json_t *saved = assessment_save(&before);
    cr_assert(assessment_restore(&looser, saved, &after));
    cr_expect(after.loss == before.loss && after.bias == before.bias);
    cr_expect(isinf(after.criteria[0].value) && !before.passes && after.passes);
    cr_expect_str_eq(after.detail, "the words changed too");
    json_object_del(saved, "whole");
    cr_expect_not(assessment_restore(&looser, saved, &after));
    json_decref(saved);
    model_free(&looser);
}
