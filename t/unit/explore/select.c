/* The selection algorithm, with a table of answers in place of trials. */
#include <criterion/criterion.h>
#include <string.h>

#include "analysis/lib/search/select.h"
#include "runtime/common/rate.h"

TestSuite(select, .timeout = 60);

#define A "loop:a@1:0.5:sample"
#define A_CUT "loop:a@1:0.5:truncate"
#define B "loop:b@1:0.5:sample"
#define B_CUT "loop:b@1:0.5:truncate"
#define C "loop:c@1:0.5:sample"

struct answer {
    const char *setting;
    double speedup;
    double loss;
};

static const double max_loss = 0.1;

/* A setting that is not listed crashes. */
static struct judgement look_up(const struct answer *answer, const char *setting, double to_beat)
{
    while (answer->setting && strcmp(answer->setting, setting) != 0)
        answer++;
    enum verdict verdict = !answer->setting             ? VERDICT_CRASH
                           : answer->loss > max_loss    ? VERDICT_HIGH_LOSS
                           : answer->speedup <= to_beat ? VERDICT_NO_GAIN
                                                        : VERDICT_PERFORATABLE;
    return (struct judgement){.verdict = verdict, .speedup = answer->speedup, .loss = answer->loss};
}

static bool answer_all(void *answers, const char *const *settings, size_t count, double to_beat,
                       struct judgement *judgements, struct error *error)
{
    (void)error;
    for (size_t i = 0; i < count; i++)
        judgements[i] = look_up(answers, settings[i], to_beat);
    return true;
}

/* One candidate for each letter. */
static struct search search_among(const char *letters, unsigned allowed, struct answer *answers)
{
    struct search_request request = {
        .rates = (uint64_t[]){RATE_ONE / 2},
        .rate_count = 1,
        .strategies = 1U << QOSPROF_SAMPLE | 1U << QOSPROF_TRUNCATE,
        .max_loss = max_loss,
    };
    struct judge judge = {answer_all, answers};
    struct search search = {0};
    struct error error;

    for (; *letters; letters++)
        *APPEND(search.candidates, search.candidate_count) =
            (struct candidate){.name = xformat("%c@1", *letters), .strategies = allowed};
    select_variants(&request, &search);
    cr_assert(select_alone(&request, &judge, &search, &error));
    cr_assert(select_together(&judge, &search, &error));
    return search;
}

Test(select, the_score_is_the_harmonic_mean_of_gain_and_similarity)
{
    cr_expect_float_eq(select_score(2, 0, 0.1), 1, 1e-12);
    cr_expect_float_eq(select_score(2, 0.05, 0.1), 2.0 / 3, 1e-12);
    cr_expect_float_eq(select_score(1.25, 0.025, 0.1), 0.375, 1e-12);
    cr_expect_float_eq(select_score(2, 0, 0), 1, 1e-12);
    cr_expect_eq(select_score(0.9, 0, 0.1), 0);
    cr_expect_eq(select_score(3, 0.2, 0.1), 0);
}

Test(select, a_balanced_loop_ranks_above_a_faster_one_near_the_bound)
{
    struct search search = search_among("abc", 1U << QOSPROF_SAMPLE,
                                        (struct answer[]){{B, 3, 0.099}, {C, 1.5, 0.01}, {0}});
    cr_assert_eq(search.variant_count, 3);
    cr_expect_str_eq(search.variants[0].perforate, C);
    cr_expect_str_eq(search.variants[1].perforate, B);
    cr_expect_str_eq(search.variants[2].perforate, A);
    search_free(&search);
}

Test(select, a_loop_that_breaks_the_bound_together_is_dropped_and_the_next_is_tried)
{
    struct answer answers[] = {{A, 1.6, 0.04},       {B, 1.5, 0.07},        {C, 1.1, 0.01},
                               {A "," B, 2.4, 0.11}, {A "," C, 1.76, 0.05}, {0}};
    struct search search = search_among("abc", 1U << QOSPROF_SAMPLE, answers);
    cr_assert_eq(search.step_count, 3);
    cr_expect_eq(search.steps[1].judgement.verdict, VERDICT_HIGH_LOSS);
    cr_expect_str_eq(search.best->perforate, A "," C);
    cr_expect_eq(search.outcome, OUTCOME_FOUND);
    search_free(&search);
}

Test(select, a_loop_that_adds_no_speed_is_dropped)
{
    struct answer answers[] = {{A, 2, 0}, {B, 1.5, 0}, {A "," B, 1.9, 0}, {0}};
    struct search search = search_among("ab", 1U << QOSPROF_SAMPLE, answers);
    cr_expect_eq(search.steps[1].judgement.verdict, VERDICT_NO_GAIN);
    cr_expect_str_eq(search.best->perforate, A);
    search_free(&search);
}

Test(select, a_loop_is_kept_once_and_a_dropped_one_is_tried_with_its_other_strategy)
{
    struct answer answers[] = {{A, 2, 0.01},       {A_CUT, 2, 0.02},       {B, 1.5, 0.01},
                               {B_CUT, 1.5, 0.02}, {A "," B_CUT, 3, 0.03}, {0}};
    struct search search = search_among("ab", STRATEGY_ALL, answers);
    cr_expect_eq(search.step_count, 3);
    cr_expect_str_eq(search.best->perforate, A "," B_CUT);
    search_free(&search);
}

static enum outcome outcome_among(const char *letters, unsigned allowed)
{
    struct search search = search_among(letters, allowed, (struct answer[]){{A, 2, 0.5}, {0}});
    enum outcome outcome = search.outcome;
    cr_expect_null(search.best);
    search_free(&search);
    return outcome;
}

Test(select, each_way_of_finding_nothing_has_its_own_outcome)
{
    cr_expect_eq(outcome_among("", STRATEGY_ALL), OUTCOME_NO_CANDIDATE);
    cr_expect_eq(outcome_among("a", 1U << QOSPROF_RANDOM), OUTCOME_NONE_PERFORABLE);
    cr_expect_eq(outcome_among("a", STRATEGY_ALL), OUTCOME_NONE_PASSED);
}

Test(select, a_saving_far_above_the_share_is_suspect)
{
    cr_expect(select_is_beyond_share(26, 0.03));
    cr_expect_not(select_is_beyond_share(1.93, 0.98));
}
