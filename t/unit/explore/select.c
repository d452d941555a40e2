/* The selection algorithm, with a table of answers in place of trials. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/search/front.h"
#include "analysis/lib/search/ranking.h"
#include "analysis/lib/search/select.h"
#include "runtime/common/rate.h"

TestSuite(select, .timeout = 60);

#define A "loop:a@1:0.5:sample"
#define A_CUT "loop:a@1:0.5:truncate"
#define A_MORE "loop:a@1:0.75:sample"
#define A_MOST "loop:a@1:0.9:sample"
#define B "loop:b@1:0.5:sample"
#define B_CUT "loop:b@1:0.5:truncate"
#define B_LESS "loop:b@1:0.25:sample"
#define C "loop:c@1:0.5:sample"

#define SAMPLE (1U << QOSPROF_SAMPLE)

struct answer {
    const char *setting;
    double speedup;
    double loss;
};

/* A setting that is not listed crashes. */
struct script {
    const struct answer *answers;
    const char *faulty;   /* any setting that holds this text fails memcheck */
    const char *too_late; /* a setting that does not fit into the time for combining */
    unsigned repairs;
    size_t runs;
    size_t memchecks;
};

static struct model model = {.max_loss = 0.1};
static uint64_t half = RATE_ONE / 2;

static struct judgement look_up(const struct answer *answer, const char *setting)
{
    while (answer->setting && strcmp(answer->setting, setting) != 0)
        answer++;
    enum verdict verdict = !answer->setting                ? VERDICT_CRASH
                           : answer->loss > model.max_loss ? VERDICT_HIGH_LOSS
                           : answer->speedup <= 1.01       ? VERDICT_NO_GAIN
                                                           : VERDICT_PERFORATABLE;
    return (struct judgement){.verdict = verdict,
                              .speedup = answer->setting ? answer->speedup : NAN,
                              .assessment = {.loss = answer->loss, .is_valid = true},
                              .is_admissible = answer->speedup > 1.01};
}

static void answer_one(struct script *script, enum exam exam, struct setting *setting)
{
    if (exam == EXAM_TOGETHER && script->too_late && !strcmp(setting->perforate, script->too_late))
        return;
    if (exam == EXAM_ALONE || exam == EXAM_TOGETHER || exam == EXAM_RETRACE) {
        cr_expect_not(setting->is_judged, "%s was run twice", setting->perforate);
        setting->judgement = look_up(script->answers, setting->perforate);
        setting->is_judged = true;
        script->runs++;
    } else if (exam == EXAM_PERTURB) {
        setting->perturb = CHECK_CLEAN;
    } else if (exam == EXAM_MEMCHECK) {
        bool fails = script->faulty && strstr(setting->perforate, script->faulty);
        setting->memcheck = fails ? CHECK_FAILED : CHECK_CLEAN;
        if (fails)
            setting_condemn(setting, NULL, "invalid write");
        script->memchecks++;
    }
}

static bool answer_all(void *script, enum exam exam, const struct batch *batch, struct error *error)
{
    (void)error;
    for (size_t i = 0; i < batch->count; i++)
        answer_one(script, exam, batch->settings[i]);
    return true;
}

static struct search_request free_request(void)
{
    return (struct search_request){
        .strategies = STRATEGY_ALL, .tries_repairs = true, .speed_weight = 0.5, .model = &model};
}

static struct search_request classic_request(void)
{
    struct search_request request = free_request();
    request.strategies = SAMPLE | 1U << QOSPROF_TRUNCATE;
    request.is_grid = request.is_one_pass = true;
    request.rates = &half;
    request.rate_count = 1;
    return request;
}

/* One candidate for each letter. */
static struct search search_with(struct search_request request, const char *letters,
                                 unsigned allowed, struct script *script)
{
    struct judge judge = {answer_all, script};
    struct search search = {0};
    struct error error;

    for (; *letters; letters++)
        *APPEND(search.candidates, search.candidate_count) =
            (struct candidate){.name = xformat("%c@1", *letters),
                               .strategies = allowed,
                               .share = 1,
                               .repairs = script->repairs};
    cr_assert(select_run(&(struct select_job){&request, &judge, &search, &error}));
    return search;
}

static struct search search_among(const char *letters, unsigned allowed, struct answer *answers)
{
    return search_with(classic_request(), letters, allowed, &(struct script){.answers = answers});
}

static const struct setting *find(const struct search *search, const char *perforate)
{
    size_t index = map_get(&search->setting_indexes, perforate, strlen(perforate));
    return index == NO_INDEX ? NULL : search->settings[index];
}

static double score(enum order order, double weight, double speedup, double loss)
{
    struct search_request request = {.order = order, .speed_weight = weight, .model = &model};
    return ranking_score(&request, speedup, loss);
}

Test(select, each_order_scores_by_its_own_mean_of_gain_and_similarity)
{
    cr_expect_float_eq(score(ORDER_HARMONIC, 0.5, 2, 0), 1, 1e-12);
    cr_expect_float_eq(score(ORDER_HARMONIC, 0.5, 2, 0.05), 2.0 / 3, 1e-12);
    cr_expect_float_eq(score(ORDER_HARMONIC, 0.5, 1.25, 0.025), 0.375, 1e-12);
    cr_expect_float_eq(score(ORDER_HARMONIC, 0.75, 4, 0.075), 0.8, 1e-12);
    cr_expect_float_eq(score(ORDER_GEOMETRIC, 0.5, 5, 0.075), 1, 1e-12);
    cr_expect_float_eq(score(ORDER_GEOMETRIC, 0.25, 17, 0), 2, 1e-12);
    cr_expect_float_eq(score(ORDER_ARITHMETIC, 0.25, 3, 0.06), 0.8, 1e-12);
    cr_expect_float_eq(score(ORDER_SPEED, 0.5, 3, 0.06), 2, 1e-12);
    cr_expect_float_eq(score(ORDER_LOSS, 0.5, 3, 0.06), 0.4, 1e-12);
    cr_expect_eq(score(ORDER_ARITHMETIC, 0.5, 0.9, 0), 0);
    cr_expect_eq(score(ORDER_SPEED, 0.5, 3, 0.2), 0);
}

Test(select, a_balanced_loop_ranks_above_a_faster_one_near_the_bound)
{
    struct search search =
        search_among("abc", SAMPLE, (struct answer[]){{B, 3, 0.099}, {C, 1.5, 0.01}, {0}});
    cr_assert_eq(search.variant_count, 3);
    cr_expect_str_eq(search.variants[0]->entry, C);
    cr_expect_str_eq(search.variants[1]->entry, B);
    cr_expect_str_eq(search.variants[2]->entry, A);
    cr_expect_str_eq(search.best->perforate, C);
    search_free(&search);
}

Test(select, with_no_order_given_the_fastest_setting_within_the_bound_is_the_result)
{
    struct script script = {.answers = (struct answer[]){{B, 3, 0.099}, {C, 1.5, 0.01}, {0}}};
    struct search search = search_with(free_request(), "abc", SAMPLE, &script);
    cr_expect_str_eq(search.best->perforate, B);
    cr_assert_eq(search.step_count, 1);
    cr_expect_eq(search.steps[0].setting, search.best);
    search_free(&search);
}

Test(select, a_loop_that_breaks_the_bound_together_is_dropped_and_the_next_is_tried)
{
    struct answer answers[] = {{A, 1.6, 0.04},       {B, 1.5, 0.07},        {C, 1.1, 0.01},
                               {A "," B, 2.4, 0.11}, {A "," C, 1.76, 0.05}, {0}};
    struct search search = search_among("abc", SAMPLE, answers);
    cr_assert_eq(search.step_count, 3);
    cr_expect_eq(search.steps[1].verdict, VERDICT_HIGH_LOSS);
    cr_expect_str_eq(search.best->perforate, A "," C);
    cr_expect_eq(search.outcome, OUTCOME_FOUND);
    search_free(&search);
}

Test(select, a_loop_that_adds_no_speed_is_dropped)
{
    struct answer answers[] = {{A, 2, 0}, {B, 1.5, 0}, {A "," B, 1.9, 0}, {0}};
    struct search search = search_among("ab", SAMPLE, answers);
    cr_expect_eq(search.steps[1].verdict, VERDICT_NO_GAIN);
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

static enum interaction interaction_of(double speedup, double loss)
{
    struct answer answers[] = {{A, 1.5, 0.02}, {B, 1.2, 0.03}, {A "," B, speedup, loss}, {0}};
    struct search search = search_among("ab", SAMPLE, answers);
    enum interaction interaction = ranking_expect(&search.steps[1], model.max_loss).interaction;
    search_free(&search);
    return interaction;
}

Test(select, loops_interact_when_the_whole_is_unlike_the_parts)
{
    cr_expect_eq(interaction_of(1.8, 0.05), INTERACTION_NONE, "nested");
    cr_expect_eq(interaction_of(2, 0.03), INTERACTION_NONE, "separate");
    cr_expect_eq(interaction_of(2.2, 0.05), INTERACTION_POSITIVE);
    cr_expect_eq(interaction_of(1.8, 0.01), INTERACTION_POSITIVE);
    cr_expect_eq(interaction_of(1.6, 0.05), INTERACTION_NEGATIVE);
    cr_expect_eq(interaction_of(1.8, 0.08), INTERACTION_NEGATIVE);
}

Test(select, rates_rise_while_they_pass_and_fall_after_a_near_miss)
{
    struct answer answers[] = {{A, 1.3, 0.01},      {A_MORE, 1.5, 0.11},        {B, 1.3, 0.12},
                               {B_LESS, 1.1, 0.05}, {A "," B_LESS, 1.45, 0.06}, {0}};
    struct script script = {.answers = answers};
    struct search search = search_with(free_request(), "abc", STRATEGY_ALL, &script);
    cr_expect_str_eq(search.best->perforate, A "," B_LESS);
    cr_expect_not_null(find(&search, "loop:a@1:0.5:random"));
    cr_expect_null(find(&search, A_MOST));
    cr_expect_null(find(&search, "loop:a@1:0.25:sample"));
    cr_expect_null(find(&search, "loop:b@1:0.75:sample"));
    cr_expect_null(find(&search, "loop:c@1:0.5:random"), "a loop that only crashes is given up");
    cr_expect_eq(search.variant_count, 12);
    search_free(&search);
}

Test(select, a_high_rate_that_leaves_no_room_does_not_hide_the_classic_result)
{
    struct answer answers[] = {{A, 1.5, 0.01},       {A_MORE, 2, 0.01},      {B, 1.5, 0.01},
                               {A "," B, 2.2, 0.02}, {A_MORE "," B, 3, 0.9}, {0}};
    struct search search =
        search_with(free_request(), "ab", SAMPLE, &(struct script){.answers = answers});
    cr_expect_str_eq(search.best->perforate, A "," B);
    search_free(&search);
}

Test(select, the_fastest_setting_is_the_result_even_if_its_best_loops_fail_as_a_pair)
{
    struct answer answers[] = {{A, 2, 0.02},
                               {B, 1.8, 0.02},
                               {C, 1.1, 0},
                               {A "," B, 3, 0.5},
                               {A "," C, 2.2, 0.02},
                               {A "," B "," C, 3.5, 0.05},
                               {0}};
    struct search search =
        search_with(free_request(), "abc", SAMPLE, &(struct script){.answers = answers});
    cr_expect_str_eq(search.best->perforate, A "," B "," C);
    cr_assert_eq(search.step_count, 3);
    cr_expect(search.steps[1].is_kept && search.steps[1].verdict == VERDICT_HIGH_LOSS);
    search_free(&search);
}

static bool picks_random(double sample_loss)
{
    struct answer answers[] = {{A, 1.5, sample_loss}, {"loop:a@1:0.5:random", 1.6, 0.001}, {0}};
    struct search search =
        search_with(free_request(), "a", STRATEGY_ALL, &(struct script){.answers = answers});
    bool is_random = search.best->parts[0]->manner.strategy == QOSPROF_RANDOM;
    search_free(&search);
    return is_random;
}

Test(select, random_is_used_only_where_the_regular_strategies_lose_far_more)
{
    cr_expect_not(picks_random(0.02));
    cr_expect(picks_random(0.06));
    cr_expect(picks_random(0.5));
}

Test(select, a_spoilt_loop_is_repaired_and_then_its_rate_rises)
{
    struct answer answers[] = {
        {A, 1.5, 0.5}, {A ":scale", 1.5, 0.001}, {A_MORE ":scale", 2, 0.002}, {C, 1.1, 0.001}, {0}};
    struct script script = {answers, .repairs = 1U << QOSPROF_SCALE | 1U << QOSPROF_FILL};
    struct search search = search_with(free_request(), "abc", SAMPLE, &script);
    cr_expect_str_eq(search.best->perforate, A_MORE ":scale");
    cr_expect_not_null(find(&search, B ":fill"));
    cr_expect_null(find(&search, B ":scale"), "scaling mends no crash");
    cr_expect_null(find(&search, C ":scale"), "nothing is wrong with it");
    search_free(&search);
}

static const struct answer three_loops[] = {{A, 1.6, 0.01},       {B, 1.5, 0.02},
                                            {C, 1.2, 0.03},       {A "," B, 2.4, 0.03},
                                            {A "," C, 1.9, 0.04}, {A "," B "," C, 2.9, 0.12},
                                            {B "," C, 1.8, 0.05}, {0}};

Test(select, only_the_front_goes_under_memcheck_and_it_reaches_past_the_bound)
{
    struct script script = {.answers = three_loops};
    struct search search = search_with(classic_request(), "abc", SAMPLE, &script);
    cr_assert_eq(search.front_count, 3);
    cr_expect_str_eq(search.front[0]->perforate, A);
    cr_expect_eq(search.front[1], search.best);
    cr_expect_str_eq(search.front[2]->perforate, A "," B "," C);
    cr_expect_eq(script.memchecks, 3);
    cr_expect_eq(find(&search, B)->memcheck, CHECK_CLEAN_IN_PLAN);
    search_free(&search);
}

Test(select, a_memory_error_is_traced_to_its_loop_and_the_choice_is_made_again)
{
    struct script script = {.answers = three_loops, .faulty = B};
    struct search search = search_with(classic_request(), "abc", SAMPLE, &script);
    cr_expect_eq(find(&search, B)->judgement.verdict, VERDICT_MEMORY_ERROR);
    cr_expect_eq(find(&search, A)->judgement.verdict, VERDICT_PERFORATABLE);
    cr_expect_str_eq(search.best->perforate, A "," C);
    cr_assert_eq(search.front_count, 2);
    for (size_t i = 0; i < search.front_count; i++)
        cr_expect_eq(search.front[i]->memcheck, CHECK_CLEAN);
    search_free(&search);
}

Test(select, a_memory_error_of_two_loops_together_condemns_neither)
{
    struct script script = {.answers = three_loops, .faulty = A "," B};
    struct search search = search_with(classic_request(), "abc", SAMPLE, &script);
    cr_expect_eq(find(&search, B)->memcheck, CHECK_CLEAN);
    cr_expect_eq(search.steps[1].verdict, VERDICT_MEMORY_ERROR);
    cr_expect_str_eq(search.best->perforate, A "," C);
    search_free(&search);
}

Test(select, a_crowded_front_is_thinned_and_keeps_the_result)
{
    static const char letters[] = "abcdefghijklmnopqrst";
    struct answer answers[sizeof letters] = {{0}};
    struct strings names = {0};
    for (size_t i = 0; letters[i]; i++) {
        strings_add_owned(&names, xformat("loop:%c@1:0.5:sample", letters[i]));
        answers[i] = (struct answer){names.items[i], pow(1.1, (double)i + 1), 0.004 * (double)i};
    }
    struct script script = {.answers = answers};
    struct search search = search_with(free_request(), letters, SAMPLE, &script);
    cr_assert_eq(search.front_count, FRONT_MOST_POINTS);
    cr_expect_eq(script.memchecks, FRONT_MOST_POINTS);
    cr_expect_str_eq(search.front[FRONT_MOST_POINTS - 1]->perforate, "loop:t@1:0.5:sample");
    for (size_t i = 1; i < search.front_count; i++)
        cr_expect_lt(setting_speedup(search.front[i]), 1.5 * setting_speedup(search.front[i - 1]));
    search_free(&search);
    strings_free(&names);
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
    cr_expect(ranking_is_beyond_share(26, 0.03));
    cr_expect_not(ranking_is_beyond_share(1.93, 0.98));
}

Test(select, the_steps_make_up_the_result_even_when_time_is_up)
{
    struct answer answers[] = {{A, 2, 0.04},
                               {B, 1.5, 0.02},
                               {C, 1.2, 0.001},
                               {"loop:d@1:0.5:sample", 3, 0.095},
                               {A "," B, 3, 0.06},
                               {B "," C, 1.8, 0.021},
                               {A "," B "," C, 3.6, 0.061},
                               {0}};
    struct search_request request = classic_request();
    request.order = ORDER_SPEED;
    request.is_one_pass = false;
    struct search search = search_with(request, "abcd", SAMPLE,
                                       &(struct script){.answers = answers, .too_late = A "," B});

    cr_expect_str_eq(search.best->perforate, A "," B "," C);
    cr_assert_eq(search.step_count, 3);
    cr_expect_str_eq(search.steps[1].setting->perforate, A "," B);
    search_free(&search);
}
