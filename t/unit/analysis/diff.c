#include <math.h>

#include "analysis/lib/diff/checks.h"
#include "analysis/lib/diff/noise.h"
#include "analysis/lib/statistics/student.h"
#include "t/unit/analysis/support.h"

TestSuite(diff, .init = enter_scratch, .fini = leave_scratch);

static void save(const struct profile *profile, const char *path)
{
    FILE *file = fopen(path, "w");
    profile_write(profile, file);
    cr_assert_eq(fclose(file), 0);
}

static void save_report(const struct profile *profile, double least_share, const char *path)
{
    char *report = json_report(profile, least_share, false);
    write_text(path, report);
    free(report);
}

static struct diff compare(const char *old, const char *new)
{
    struct diff_request request = diff_request_new();
    struct diff diff;
    struct error error;

    cr_assert(diff_compute((const char *[]){old, new}, &request, &diff, &error), "%s",
              error.message);
    return diff;
}

/* Two runs that have some calls in common, in different numbers. */
static void make_pair(uint64_t seed, struct profile profiles[SIDE_COUNT])
{
    uint64_t state = seed;

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        profiles[side] = (struct profile){0};
        for (size_t runs = 1 + next_random(&state, 3); runs > 0; runs--)
            absorb(&profiles[side], random_profile(seed + next_random(&state, 3)));
    }
    save(&profiles[OLD], "old");
    save(&profiles[NEW], "new");
}

Test(diff, has_causes_that_add_up_to_the_change)
{
    size_t causes = 0;

    for (uint64_t seed = 1; seed <= 100; seed++) {
        struct profile profiles[SIDE_COUNT];
        make_pair(seed, profiles);
        struct diff diff = compare("old", "new");
        double rest = diff.whole.sides[NEW].total - diff.whole.sides[OLD].total;
        for (size_t i = 0; i < diff.finding_count; i++) {
            rest -= isnan(diff.findings[i].effect) ? 0 : diff.findings[i].effect;
            causes += !isnan(diff.findings[i].effect);
        }
        /* Effects under half a unit are dropped. */
        cr_expect_lt(fabs(rest), 2, "seed %d leaves %g", (int)seed, rest);
        diff_free(&diff);
        profile_free(&profiles[OLD]);
        profile_free(&profiles[NEW]);
    }
    cr_expect_gt(causes, 300);
}

Test(diff, finds_nothing_between_reports_of_one_run_whatever_they_omit)
{
    size_t omitted = 0;

    for (uint64_t seed = 1; seed <= 100; seed++) {
        struct profile profile = random_profile(seed);
        save_report(&profile, (double)(seed % 7) / 20, "old");
        save_report(&profile, (double)(seed % 5) / 10, "new");
        struct diff diff = compare("old", "new");
        cr_expect_eq(diff.finding_count, 0, "seed %d", (int)seed);
        for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++) {
            for (size_t i = 0; i < diff.tables[table].count; i++) {
                cr_expect_not(diff_row_changed(&diff.tables[table].rows[i]), "seed %d", (int)seed);
                omitted += diff.tables[table].rows[i].change == CHANGE_UNSURE;
            }
        }
        diff_free(&diff);
        profile_free(&profile);
    }
    cr_expect_gt(omitted, 100);
}

Test(diff, has_the_tails_of_student_s_t)
{
    cr_expect_float_eq(student_tails(12.706, 1), 0.05, 1e-5);
    cr_expect_float_eq(student_tails(-3.169, 10), 0.01, 1e-5);
    cr_expect_float_eq(student_tails(1, 2), 1 - 1 / sqrt(3), 1e-9);
    cr_expect_eq(student_tails(0, 5), 1);
}

/* Of 10,000 comparisons of runs whose times are near normal, those that were found to differ. */
static int count_alarms(size_t runs, double deviation, double ratio)
{
    struct noise noise = {.clock = CLOCK_KIND_CPU, .drift = 0, .tests = 1};
    uint64_t state = 1;
    int alarms = 0;

    noise.sides[OLD] = noise.sides[NEW] = (struct conditions){.runs = runs, .total = 1};
    for (int trial = 0; trial < 10000; trial++) {
        struct noisy_amount measures[SIDE_COUNT] = {0};
        for (size_t run = 0; run < SIDE_COUNT * runs; run++) {
            double time = run % 2 ? ratio : 1;
            for (int term = 0; term < 12; term++)
                time += deviation * ((double)next_random(&state, 1001) / 1000 - 0.5);
            measures[run % 2].value += time / (double)runs;
            measures[run % 2].sum += time;
            measures[run % 2].squares += time * time;
        }
        alarms += noise_compare(&noise, measures, 1) != 0;
    }
    return alarms;
}

Test(diff, gives_one_false_alarm_in_a_hundred_and_sees_a_real_change)
{
    cr_expect_leq(count_alarms(3, 0.1, 1), 130);
    cr_expect_leq(count_alarms(10, 0.1, 1), 130);
    cr_expect_geq(count_alarms(10, 0.1, 1), 60);
    cr_expect_geq(count_alarms(10, 0.1, 1.25), 9500);
}
