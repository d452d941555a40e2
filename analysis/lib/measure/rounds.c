#include "analysis/lib/measure/rounds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/measure/readings.h"
#include "runtime/common/meter.h"

/* Events that are counted together. */
struct counter_run {
    struct strings events;
    struct intake intake;
    char *ratio; /* for METER_RATIO_VARIABLE, or NULL */
};

struct schedule {
    struct bench *bench;
    struct evidence *evidence;
    struct counter_run runs[COUNTER_COUNT];
    size_t run_count;
    bool *is_inlined; /* for each witness: it has calls, but no real one */
    bool has_inlined;
    uint64_t round;
};

/* With `inlined`, only those functions, and with probes around their inlined calls. */
static bool write_choice(const struct bench *bench, const struct evidence *evidence,
                         const bool *inlined, struct error *error)
{
    struct output output;

    if (!output_open(&output, bench->choice_path, error))
        return false;
    for (size_t i = 0; i < evidence->count; i++)
        if (!inlined || inlined[i])
            fprintf(output.stream, "%016" PRIx64 "%s\n", evidence->witnesses[i].listed->id,
                    inlined ? "+" : "");
    return output_commit(&output, error);
}

bool rounds_choose_all(const struct bench *bench, const struct evidence *evidence,
                       struct error *error)
{
    return write_choice(bench, evidence, NULL, error);
}

static struct intake new_intake(const struct schedule *schedule, enum figure_source source)
{
    return (struct intake){.evidence = schedule->evidence,
                           .bench = schedule->bench,
                           .source = source,
                           .round = schedule->round,
                           .is_repeated = true};
}

static void add_counter(struct counter_run *run, const char *metric, const char *event)
{
    size_t index = 0;

    while (index < run->events.count && strcmp(run->events.items[index], event) != 0)
        index++;
    if (index == run->events.count)
        strings_add(&run->events, event);
    intake_feed(&run->intake, figure_named(metric), index);
}

static void add_ratio(struct counter_run *run)
{
    size_t cycles = NO_INDEX, instructions = NO_INDEX;

    for (size_t i = 0; i < run->intake.feed_count; i++) {
        const struct figure_feed *feed = &run->intake.feeds[i];
        cycles = feed->figure == FIGURE_CYCLES ? feed->quantity : cycles;
        instructions = feed->figure == FIGURE_INSTRUCTIONS ? feed->quantity : instructions;
    }
    if (cycles == NO_INDEX || instructions == NO_INDEX)
        return;
    run->ratio = xformat("%zu/%zu", cycles, instructions);
    intake_feed(&run->intake, FIGURE_CPI, run->events.count);
}

/* An event that the user chose may be one that the program defines, which only it can count. */
static void plan_counters(struct schedule *schedule, const struct counters *counters)
{
    schedule->run_count = counters->run_count;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        schedule->runs[i].intake = new_intake(schedule, SOURCE_PAPI);
    for (const struct counter *one = counters->items; one < counters->items + COUNTER_COUNT; one++)
        if (one->event)
            add_counter(&schedule->runs[one->run - 1], one->metric, one->event);
        else if (one->chosen)
            add_counter(&schedule->runs[schedule->run_count++], one->metric, one->chosen);
        else
            evidence_withdraw(schedule->evidence, figure_named(one->metric), SOURCE_PAPI,
                              "there is no hardware counter (see `qosprof doctor`)");
    for (size_t i = 0; i < schedule->run_count; i++)
        add_ratio(&schedule->runs[i]);
}

static bool count(const struct schedule *schedule, struct counter_run *run, struct error *error)
{
    struct pass pass = {.mode = "papi", .read = intake_read, .data = &run->intake};
    struct intake before = run->intake;
    struct text events = {0};

    if (run->intake.feed_count == 0)
        return true;
    for (size_t i = 0; i < run->events.count; i++)
        text_format(&events, "%s%s", i ? "\n" : METER_EVENTS_VARIABLE "=", run->events.items[i]);
    strings_add_owned(&pass.settings, text_take(&events));
    if (run->ratio)
        strings_add_owned(&pass.settings, xformat(METER_RATIO_VARIABLE "=%s", run->ratio));
    run->intake.round = schedule->round;

    enum pass_end end = bench_run(schedule->bench, &pass, error);
    if (end == PASS_FAILED) {
        error->message[strcspn(error->message, "\n")] = '\0';
        intake_withdraw(&run->intake, error->message);
    }
    for (size_t i = 0; i < before.feed_count; i++) {
        enum figure_id id = before.feeds[i].figure;
        if (schedule->evidence->reasons[id] && id != FIGURE_CPI)
            bench_remark(schedule->bench, "no counter gives %s: %s", figure_kinds[id].name,
                         schedule->evidence->reasons[id]);
    }
    return end != PASS_STOPPED;
}

static bool time_calls(const struct schedule *schedule, const char *stage, struct error *error)
{
    struct intake intake = new_intake(schedule, SOURCE_TIMED);
    struct pass pass = {.mode = "time", .stage = stage, .read = intake_read, .data = &intake};

    intake_feed(&intake, FIGURE_TIME, 0);
    intake_feed(&intake, FIGURE_CPU_TIME, 1);
    return bench_run(schedule->bench, &pass, error) == PASS_DONE;
}

static void find_inlined(struct schedule *schedule)
{
    for (size_t i = 0; i < schedule->evidence->count; i++) {
        const struct series *figures = schedule->evidence->witnesses[i].figures;
        schedule->is_inlined[i] =
            figures[FIGURE_WORK].samples.count > 0 && !figures[FIGURE_TIME].source;
        schedule->has_inlined |= schedule->is_inlined[i];
    }
}

static bool run_round(struct schedule *schedule, struct error *error)
{
    if (!time_calls(schedule, schedule->round ? NULL : "timing, until the ranges stop growing",
                    error))
        return false;
    for (size_t i = 0; i < schedule->run_count; i++)
        if (!count(schedule, &schedule->runs[i], error))
            return false;
    if (schedule->round == 0)
        find_inlined(schedule);
    return !schedule->has_inlined ||
           (write_choice(schedule->bench, schedule->evidence, schedule->is_inlined, error) &&
            time_calls(schedule, NULL, error) &&
            rounds_choose_all(schedule->bench, schedule->evidence, error));
}

/* Returns whether every function is saturated. */
static bool end_round(const struct evidence *evidence)
{
    bool is_over = true;

    for (size_t i = 0; i < evidence->count; i++) {
        struct saturation *saturation = &evidence->witnesses[i].saturation;
        if (!saturation_is_reached(saturation))
            saturation_end_round(saturation);
        is_over &= saturation_is_reached(saturation);
    }
    return is_over;
}

static bool has_room(const struct schedule *schedule, struct round_limits limits, uint64_t spent_ns)
{
    double rounds = (double)schedule->round;
    const char *option = schedule->round >= limits.rounds ? "--max-rounds"
                         : (double)spent_ns * (rounds + 1) / rounds > 1e9 * limits.seconds
                             ? "--time-budget"
                             : NULL;

    if (option)
        bench_remark(schedule->bench, "%s ended the rounds before saturation", option);
    return !option;
}

bool rounds_run(struct bench *bench, struct evidence *evidence, const struct counters *counters,
                struct round_limits limits, struct error *error)
{
    struct schedule schedule = {
        .bench = bench, .evidence = evidence, .is_inlined = xcalloc(evidence->count, sizeof(bool))};
    uint64_t start_ns = bench->spent_ns;
    bool ok;

    plan_counters(&schedule, counters);
    do {
        ok = run_round(&schedule, error);
        schedule.round++;
    } while (ok && !end_round(evidence) && has_room(&schedule, limits, bench->spent_ns - start_ns));
    for (size_t i = 0; i < schedule.run_count; i++) {
        strings_free(&schedule.runs[i].events);
        free(schedule.runs[i].ratio);
    }
    free(schedule.is_inlined);
    return ok;
}
