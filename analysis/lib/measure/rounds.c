#include "analysis/lib/measure/rounds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/output.h"
#include "analysis/lib/measure/readings.h"
#include "runtime/common/meter.h"

/* A function is timed apart from those that it calls, since their probes would disturb it. Each
 * layer has runs of its own. */
enum {
    HIGHEST_LAYER = 3, /* from there on, heights share one */
    INLINED_LAYER,     /* functions that have calls, but no real one */
    LAYER_COUNT,
};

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
    size_t *layers; /* of each witness */
    uint64_t round;
};

/* With no `layers`, all are chosen but those that are too busy. */
static bool write_choice(const struct bench *bench, const struct evidence *evidence,
                         const size_t *layers, size_t layer, struct error *error)
{
    struct output output;

    if (!output_open(&output, bench->choice_path, error))
        return false;
    for (size_t i = 0; i < evidence->count; i++)
        if (layers ? layers[i] == layer : !evidence->witnesses[i].is_too_busy)
            fprintf(output.stream, "%016" PRIx64 "%s\n", evidence->witnesses[i].listed->id,
                    layer == INLINED_LAYER ? "+" : "");
    return output_commit(&output, error);
}

bool rounds_choose_all(const struct bench *bench, const struct evidence *evidence,
                       struct error *error)
{
    return write_choice(bench, evidence, NULL, 0, error);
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
    size_t index = word_index(event, (const char *const *)run->events.items, run->events.count);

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
            progress_remark(&schedule->bench->progress, "no counter gives %s: %s",
                            figure_kinds[id].name, schedule->evidence->reasons[id]);
    }
    return end != PASS_STOPPED;
}

static bool time_calls(const struct schedule *schedule, struct error *error)
{
    struct intake intake = new_intake(schedule, SOURCE_TIMED);
    struct pass pass = {.mode = "time", .read = intake_read, .data = &intake};

    intake_feed(&intake, FIGURE_TIME, 0);
    intake_feed(&intake, FIGURE_CPU_TIME, 1);
    return bench_run(schedule->bench, &pass, error) == PASS_DONE;
}

static bool is_called(const struct witness *witness)
{
    return witness->figures[FIGURE_WORK].samples.count > 0;
}

static bool run_layer(struct schedule *schedule, size_t layer, struct error *error)
{
    const struct evidence *evidence = schedule->evidence;
    bool is_needed = false;

    for (size_t i = 0; i < evidence->count; i++)
        is_needed |= schedule->layers[i] == layer && is_called(&evidence->witnesses[i]) &&
                     !saturation_is_reached(&evidence->witnesses[i].saturation);
    if (!is_needed)
        return true;

    bool ok = write_choice(schedule->bench, evidence, schedule->layers, layer, error) &&
              time_calls(schedule, error);
    for (size_t i = 0; ok && layer != INLINED_LAYER && i < schedule->run_count; i++)
        ok = count(schedule, &schedule->runs[i], error);
    for (size_t i = 0; i < evidence->count; i++)
        if (schedule->layers[i] == layer && is_called(&evidence->witnesses[i]) &&
            !evidence->witnesses[i].figures[FIGURE_TIME].source)
            schedule->layers[i] = INLINED_LAYER;
    return ok;
}

static bool run_round(struct schedule *schedule, struct error *error)
{
    const struct progress *progress = &schedule->bench->progress;
    bool ok = true;

    if (progress->report)
        progress->report(progress->data, "timing, until the ranges stop growing", schedule->round,
                         0);
    for (size_t layer = 0; ok && layer < LAYER_COUNT; layer++)
        ok = run_layer(schedule, layer, error);
    schedule->round++;
    return ok;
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
        progress_remark(&schedule->bench->progress, "%s ended the rounds before saturation",
                        option);
    return !option;
}

bool rounds_run(struct bench *bench, struct evidence *evidence, const struct counters *counters,
                struct round_limits limits, struct error *error)
{
    struct schedule schedule = {
        .bench = bench, .evidence = evidence, .layers = xcalloc(evidence->count, sizeof(size_t))};
    uint64_t start_ns = bench->spent_ns;
    bool ok;

    for (size_t i = 0; i < evidence->count; i++) {
        size_t height = evidence->witnesses[i].height;
        schedule.layers[i] = height < HIGHEST_LAYER ? height : HIGHEST_LAYER;
    }
    plan_counters(&schedule, counters);
    do {
        ok = run_round(&schedule, error);
    } while (ok && !end_round(evidence) && has_room(&schedule, limits, bench->spent_ns - start_ns));
    for (size_t i = 0; i < schedule.run_count; i++) {
        strings_free(&schedule.runs[i].events);
        free(schedule.runs[i].ratio);
    }
    free(schedule.layers);
    return ok;
}
