/* Follows the runtime's masks as generated code does, against the rules in the manual. */
#include "support.h"

#include "runtime/common/moments.h"
#include "runtime/control.h"
#include "runtime/thread.h"

#include <pthread.h>

enum {
    SPAN = QOSPROF_MASK_SPAN
};

static atomic_bool ran;

struct execution {
    const struct qosprof_schedule *schedule;
    uint64_t n;
    uint64_t k;
    uint64_t mask;
};

static struct execution begin(struct choice *choice, uint64_t n)
{
    struct qosprof_control control = {0};
    control_switch_on(&control, choice);
    uint64_t mask = control.schedule->first_masks[n < SPAN ? n : SPAN];
    return (struct execution){control.schedule, n, 0,
                              mask == 1 ? __qosprof_mask(control.schedule, n, 0) : mask};
}

static bool skips_next(struct execution *run)
{
    if (run->mask == 1)
        run->mask = __qosprof_mask(run->schedule, run->n, run->k += SPAN);
    bool skips = run->mask & 1;
    run->mask >>= 1;
    return skips;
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

static bool leap_skips(const struct qosprof_schedule *schedule, uint64_t k, uint64_t n)
{
    uint64_t cut = (uint64_t)((uint128)n * schedule->share >> 64);
    return (schedule->from_end ? k >= n - cut : k < cut) || k % schedule->stride != 0;
}

static void check_against_rule(struct choice *choice, uint64_t n)
{
    struct execution run = begin(choice, n);
    size_t wrong = 0;

    for (uint64_t k = 0; k < 300 && k < n; k++)
        wrong += skips_next(&run) != rule_skips(choice, k, n);
    for (int i = 0; i < 50; i++) {
        uint64_t k = test_random() % n;
        uint64_t mask = __qosprof_mask(run.schedule, n, k - k % SPAN);
        wrong += (mask >> k % SPAN & 1) != rule_skips(choice, k, n);
        if (run.schedule->stride)
            wrong += leap_skips(run.schedule, k, n) != rule_skips(choice, k, n);
    }
    cr_assert_eq(wrong, 0, "%s at %lu of %lu", strategy_name(choice->strategy), choice->rate, n);
}

Test(control, skips_exactly_what_the_decimal_rate_says)
{
    static const uint64_t trips[] = {1, 1, 7, 10, 62, 63, 64, 100, 126, UINT64_C(1000000000000)};

    for (uint64_t hundredths = 0; hundredths <= 100; hundredths++)
        for (int strategy = 0; strategy < QOSPROF_RANDOM; strategy++) {
            struct choice choice = {
                .rate = RATE_ONE / 100 * hundredths, .strategy = strategy, .ran = &ran};
            for (size_t i = 0; i < COUNT(trips); i++)
                check_against_rule(&choice, trips[i]);
        }
    cr_assert(ran);
}

Test(control, an_even_sample_has_a_stride)
{
    struct choice choice = {.rate = RATE_ONE / 10 * 9, .ran = &ran};
    cr_assert_eq(begin(&choice, 1).schedule->stride, 10);
}

/* Of 100 executions with 100 iterations each. */
static unsigned randomly_skipped(uint64_t rate, uint64_t n)
{
    struct choice choice = {.rate = rate, .strategy = QOSPROF_RANDOM, .stream = 5, .ran = &ran};
    unsigned skipped = 0;

    for (int execution = 0; execution < 100; execution++) {
        struct execution run = begin(&choice, n);
        for (uint64_t k = 0; k < 100; k++)
            skipped += skips_next(&run);
    }
    return skipped;
}

Test(control, random_skips_its_share)
{
    for (uint64_t n = 0; n <= 100; n += 100) {
        cr_assert_eq(randomly_skipped(0, n), 0);
        cr_assert_eq(randomly_skipped(RATE_ONE, n), 10000);
        cr_assert_lt(abs((int)randomly_skipped(RATE_ONE / 4, n) - 2500), 150);
    }
}

struct draws {
    size_t other_loop; /* which runs in between */
    uint64_t firsts[3];
};

static void *draw(void *data)
{
    struct draws *draws = data;
    struct choice choice = {
        .rate = RATE_ONE / 2, .strategy = QOSPROF_RANDOM, .stream = 5, .ran = &ran};

    for (size_t i = 0; i < COUNT(draws->firsts); i++) {
        draws->firsts[i] = begin(&choice, 100).mask;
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
