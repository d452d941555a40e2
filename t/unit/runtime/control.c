/* Runs the formula of qosprof-abi.h on the runtime's controls, against the rules in the manual. */
#include "support.h"

#include "runtime/common/moments.h"
#include "runtime/control.h"
#include "runtime/thread.h"

#include <pthread.h>

static atomic_bool ran;

static bool control_skips(const struct qosprof_control *control, uint64_t first, uint64_t k,
                          uint64_t n)
{
    uint64_t cut = (uint64_t)((uint128)n * control->share >> 64);
    uint64_t x = first + ((cut - n) & control->from_end) + k * control->step;
    return x < control->limit + cut && (!control->chance || hash_mix(x) < control->chance);
}

static uint64_t share_of(uint64_t n, uint64_t rate)
{
    return (uint64_t)((uint128)n * rate / RATE_ONE);
}

static bool rule_skips(const struct choice *choice, uint64_t k, uint64_t n)
{
    if (choice->strategy == QOSPROF_SAMPLE)
        return share_of(k + 1, choice->rate) > share_of(k, choice->rate);
    if (choice->strategy == QOSPROF_TRUNCATE)
        return k >= n - share_of(n, choice->rate);
    return k < share_of(n, choice->rate);
}

static void check_against_rule(const struct choice *choice, uint64_t n)
{
    struct qosprof_control control = {0};
    control_switch_on(&control, choice);
    uint64_t first = __qosprof_begin(&control);
    size_t wrong = 0;

    cr_assert(control.on && !control.wants_begin && first == control.start);
    for (uint64_t i = 0; i < 100 && i < n; i++) {
        uint64_t k = n <= 100 ? i : test_random() % n;
        wrong += control_skips(&control, first, k, n) != rule_skips(choice, k, n);
        if (choice->strategy == QOSPROF_SAMPLE && control.stride)
            wrong += (k % control.stride != 0) != rule_skips(choice, k, n);
    }
    cr_assert_eq(wrong, 0, "%s at %lu of %lu", strategy_name(choice->strategy), choice->rate, n);
}

Test(control, skips_exactly_what_the_decimal_rate_says)
{
    static const uint64_t trips[] = {1, 7, 10, 100, UINT64_C(1000000000000)};

    for (uint64_t hundredths = 0; hundredths <= 100; hundredths++)
        for (int strategy = 0; strategy < QOSPROF_RANDOM; strategy++)
            for (size_t i = 0; i < COUNT(trips); i++)
                check_against_rule(
                    &(struct choice){RATE_ONE / 100 * hundredths, strategy, .ran = &ran}, trips[i]);
    cr_assert(ran);
}

Test(control, an_even_sample_has_a_stride)
{
    struct qosprof_control control = {0};
    control_switch_on(&control, &(struct choice){.rate = RATE_ONE / 10 * 9, .ran = &ran});
    cr_assert_eq(control.stride, 10);
}

/* Of 100 executions with 100 iterations each. */
static unsigned randomly_skipped(uint64_t rate)
{
    struct choice choice = {rate, QOSPROF_RANDOM, .stream = 5, .ran = &ran};
    struct qosprof_control control = {0};
    unsigned skipped = 0;

    control_switch_on(&control, &choice);
    for (int execution = 0; execution < 100; execution++) {
        uint64_t first = control.wants_begin ? __qosprof_begin(&control) : control.start;
        for (uint64_t k = 0; k < 100; k++)
            skipped += control_skips(&control, first, k, 100);
    }
    return skipped;
}

Test(control, random_skips_its_share)
{
    cr_assert_eq(randomly_skipped(0), 0);
    cr_assert_eq(randomly_skipped(RATE_ONE), 10000);
    cr_assert_lt(abs((int)randomly_skipped(RATE_ONE / 4) - 2500), 150);
}

struct draws {
    size_t other_loop; /* which runs in between */
    uint64_t firsts[3];
};

static void *draw(void *data)
{
    struct draws *draws = data;
    struct choice choice = {RATE_ONE / 2, QOSPROF_RANDOM, .stream = 5, .ran = &ran};
    struct qosprof_control control = {0};

    control_switch_on(&control, &choice);
    for (size_t i = 0; i < COUNT(draws->firsts); i++) {
        draws->firsts[i] = __qosprof_begin(&control);
        thread_count_execution(draws->other_loop);
    }
    return NULL;
}

Test(control, random_repeats_whatever_other_threads_and_loops_do)
{
    struct draws draws[] = {{.other_loop = 1}, {.other_loop = 500}};

    threads_start(UINT64_MAX);
    for (size_t i = 0; i < COUNT(draws); i++) {
        pthread_t thread;
        cr_assert(!pthread_create(&thread, NULL, draw, &draws[i]) && !pthread_join(thread, NULL));
    }
    cr_assert_arr_eq(draws[0].firsts, draws[1].firsts, sizeof draws[0].firsts);
    cr_assert_neq(draws[0].firsts[0], draws[0].firsts[1]);
}
