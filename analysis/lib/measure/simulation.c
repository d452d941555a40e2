#include "analysis/lib/measure/simulation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/measure/dumps.h"
#include "analysis/lib/measure/rounds.h"

#define SECONDS_A_CALL 35e-6

enum {
    LEAST_WAYS = 8,
    LEAST_CALL_LIMIT = 100000,
    /* For counting instructions where the caches are not known. */
    USUAL_LINE_BYTES = 64,
    USUAL_CACHE_BYTES = 32 << 10,
    LARGEST_CACHE_BYTES = 1 << 30,
};

#define EVENT(name) (1U << SIMULATED_##name)
#define FIRST_MISSES (EVENT(I1MR) | EVENT(D1MR) | EVENT(D1MW))
#define LAST_MISSES (EVENT(ILMR) | EVENT(DLMR) | EVENT(DLMW))

/* Each figure is a sum of events. */
struct recipe {
    struct bench *bench;
    struct evidence *evidence;
    const struct platform *platform;
    unsigned events[FIGURE_COUNT];
};

/* The number of sets must be a power of two. */
char *simulation_cache(uint64_t size_bytes, uint64_t line_bytes)
{
    uint64_t lines =
        (size_bytes < LARGEST_CACHE_BYTES ? size_bytes : LARGEST_CACHE_BYTES) / line_bytes;
    uint64_t sets = 1;

    while (2 * sets * LEAST_WAYS <= lines)
        sets *= 2;
    uint64_t ways = (lines + sets / 2) / sets;
    return xformat("%" PRIu64 ",%" PRIu64 ",%" PRIu64, sets * ways * line_bytes, ways, line_bytes);
}

static double value_of(const struct recipe *recipe, enum figure_id id,
                       const struct simulated_call *call)
{
    double sum = 0;

    for (int event = 0; event < SIMULATED_EVENT_COUNT; event++)
        if (recipe->events[id] & 1U << event)
            sum += call->events[event];
    if (id == FIGURE_BUS_BYTES)
        sum = (sum + call->events[SIMULATED_DLMW]) * (double)recipe->platform->line_bytes;
    return sum > 0 ? sum : 0;
}

static void add_call(const struct recipe *recipe, struct witness *witness, enum figure_id id,
                     const struct simulated_call *call)
{
    struct figure_series *series = &witness->figures[id];
    double value = value_of(recipe, id, call);
    struct sample sample = {
        .calls = call->weight, .sum = call->weight * value, .min = value, .max = value};

    series->source = SOURCE_SIMULATED;
    series->is_probed |= call->is_probed;
    series->is_sampled |= call->weight != 1;
    evidence_add(recipe->evidence, witness, id, recipe->bench->variant, sample);
    for (size_t i = 0; i < call->parameter_count; i++) {
        sample.parameter = evidence_parameter(recipe->evidence, call->parameters[i].name);
        sample.from = sample.upto = sample.mean = call->parameters[i].value;
        if (sample.parameter != NO_INDEX)
            *APPEND(series->samples.items, series->samples.count) = sample;
    }
}

static void hear(const struct simulated_call *call, void *data)
{
    const struct recipe *recipe = data;
    struct witness *witness = evidence_witness(recipe->evidence, call->function);

    for (enum figure_id id = 0; witness && call->weight > 0 && id < FIGURE_COUNT; id++)
        if (recipe->events[id])
            add_call(recipe, witness, id, call);
}

static bool read_dumps(void *data, struct error *error)
{
    const struct recipe *recipe = data;
    return dumps_read(recipe->bench->folder, hear, data, error);
}

static void ask_for(struct recipe *recipe, enum figure_id id, unsigned events)
{
    if (recipe->evidence->has_samples[id])
        return;
    recipe->events[id] = events;
    recipe->evidence->is_simulable[id] = true;
}

static void give_up(struct recipe *recipe, const char *reason)
{
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        if (!recipe->events[id])
            continue;
        evidence_withdraw(recipe->evidence, id, SOURCE_SIMULATED, reason);
        recipe->evidence->is_simulable[id] = false;
    }
    memset(recipe->events, 0, sizeof recipe->events);
}

static void add_cache(struct strings *words, const char *name, const struct platform *platform,
                      int level)
{
    char *cache = platform_last_level(platform)
                      ? simulation_cache(platform->cache_bytes[level - 1], platform->line_bytes)
                      : simulation_cache(USUAL_CACHE_BYTES, USUAL_LINE_BYTES);

    strings_add_owned(words, xformat("--%s=%s", name, cache));
    free(cache);
}

static enum pass_end simulate(struct recipe *recipe, int level, const char *stage,
                              struct error *error)
{
    struct pass pass = {
        .mode = "simulate", .stage = stage, .read_folder = read_dumps, .data = recipe};

    strings_add(&pass.launcher, "valgrind");
    dumps_add_options(&pass.launcher, recipe->bench->folder);
    add_cache(&pass.launcher, "I1", recipe->platform, 1);
    add_cache(&pass.launcher, "D1", recipe->platform, 1);
    add_cache(&pass.launcher, "LL", recipe->platform, level);
    strings_add(&pass.launcher, "--");

    enum pass_end end = bench_run(recipe->bench, &pass, error);
    if (end != PASS_FAILED)
        return end;

    bool is_illegal = strstr(error->message, "SIGILL") || strstr(error->message, "status 132");
    error->message[strcspn(error->message, "\n")] = '\0';
    progress_remark(&recipe->bench->progress, "the simulation is left out: %s%s", error->message,
                    is_illegal ? ". Valgrind lacks some instructions, such as AVX-512's; try a "
                                 "build without -march=native"
                               : "");
    if (is_illegal)
        error_set(error, "Valgrind met an instruction that it lacks");
    give_up(recipe, error->message);
    return end;
}

/* A write reaches a level when it misses the one before. One that misses the last also dirties a
 * line, which must cross the bus again. */
static void plan(struct recipe *whole, struct recipe *middle, int last)
{
    enum figure_id misses = FIGURE_L1_MISSES + last - 1, writes = FIGURE_L1_WRITES + last - 1;

    ask_for(whole, FIGURE_INSTRUCTIONS, EVENT(IR));
    if (last == 0)
        return;
    if (!whole->evidence->has_samples[misses] || !whole->evidence->has_samples[writes]) {
        ask_for(whole, FIGURE_BUS_MISSES, LAST_MISSES);
        ask_for(whole, FIGURE_BUS_WRITES, EVENT(DLMW));
        ask_for(whole, FIGURE_BUS_BYTES, LAST_MISSES);
    }
    ask_for(whole, FIGURE_L1_MISSES, FIRST_MISSES);
    ask_for(whole, FIGURE_L1_WRITES, EVENT(DW));
    ask_for(whole, FIGURE_L2_WRITES, EVENT(D1MW));
    ask_for(whole, misses, LAST_MISSES);
    if (last == CACHE_LEVELS) {
        ask_for(middle, FIGURE_L2_MISSES, LAST_MISSES);
        ask_for(middle, FIGURE_L3_WRITES, EVENT(DLMW));
    }
}

/* Those of one round. Inlined calls are not simulated. */
static double real_calls(const struct witness *witness)
{
    const struct figure_series *time = &witness->figures[FIGURE_TIME];
    double calls = 0;

    for (size_t i = 0; !time->is_probed && i < time->samples.count; i++)
        if (time->samples.items[i].parameter == ALL_CALLS && time->samples.items[i].round == 0)
            calls += time->samples.items[i].calls;
    return calls;
}

static int order_by_calls(const void *a, const void *b, void *data)
{
    const double *calls = data;
    size_t one = *(const size_t *)a, other = *(const size_t *)b;

    return calls[one] != calls[other] ? COMPARE(calls[one], calls[other]) : COMPARE(one, other);
}

/* Each call of a chosen function is slow under callgrind, however short it is. So the busiest are
 * left asleep, where they still count for their callers. Returns whether any call is left. */
static bool leave_out_busiest(const struct bench *bench, struct evidence *evidence,
                              double budget_seconds)
{
    double *calls = xcalloc(evidence->count, sizeof *calls);
    double limit = fmax(LEAST_CALL_LIMIT, budget_seconds / SECONDS_A_CALL);
    double all = 0, kept = 0;
    size_t left_out = 0;

    for (size_t i = 0; i < evidence->count; i++)
        calls[i] = real_calls(&evidence->witnesses[i]);
    size_t *order = sorted_indexes(evidence->count, order_by_calls, calls);
    for (size_t i = 0; i < evidence->count; i++) {
        all += calls[order[i]];
        evidence->witnesses[order[i]].is_too_busy = all > limit;
        left_out += all > limit;
        kept = all > limit ? kept : all;
    }
    if (left_out)
        progress_remark(&bench->progress,
                        "%s%s has too many calls to simulate. Use a smaller input, or "
                        "--time-budget %.0f.",
                        evidence->witnesses[order[evidence->count - 1]].listed->name,
                        left_out > 1 ? ", among others," : "", ceil(all * SECONDS_A_CALL));
    free(order);
    free(calls);
    return kept > 0 || left_out == 0;
}

bool simulation_run(struct bench *bench, struct evidence *evidence, const struct platform *platform,
                    const char *obstacle, double budget_seconds, struct error *error)
{
    struct recipe whole = {.bench = bench, .evidence = evidence, .platform = platform};
    struct recipe middle = whole;
    int last = platform_last_level(platform);
    uint64_t start_ns = bench->spent_ns;

    if (evidence->has_samples[FIGURE_INSTRUCTIONS] &&
        (last == 0 || evidence->has_samples[FIGURE_L1_MISSES + last - 1]))
        return true;
    plan(&whole, &middle, last);
    if (obstacle) {
        give_up(&whole, obstacle);
        give_up(&middle, obstacle);
        return true;
    }
    if (!leave_out_busiest(bench, evidence, budget_seconds))
        return true;
    if (!rounds_choose_all(bench, evidence, error))
        return false;
    enum pass_end end = simulate(
        &whole, last, "simulating, some 50 times slower (--no-simulation skips it)", error);
    if (end != PASS_DONE)
        give_up(&middle, error->message);
    else if ((double)(bench->spent_ns - start_ns) > 1e9 * budget_seconds)
        give_up(&middle, "a second simulation would have passed --time-budget");
    else if (middle.events[FIGURE_L2_MISSES] || middle.events[FIGURE_L3_WRITES])
        end = simulate(&middle, 2, "simulating the L2 cache", error);
    return end != PASS_STOPPED;
}
