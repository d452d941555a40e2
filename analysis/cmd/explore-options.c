#include "analysis/cmd/explore-options.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/environment.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/profile/clock.h"
#include "analysis/lib/search/alone.h"
#include "runtime/common/rate.h"

#define ORDER_CHOICES "harmonic, geometric, arithmetic, speed or loss"
#define MEMCHECK_CHOICES "front, best, all or none"
#define AT(field) offsetof(struct explore_settings, field)

enum {
    MOST_JOBS = 512
};

const struct option_spec explore_options[] = {
    {'o', "output", "FILE", OPTION_TEXT, AT(output),
     "also save the report as JSON, which QOSPROF_PLAN and `qosprof pick` read; - is standard "
     "output"},
    {0, "json", NULL, OPTION_FLAG, AT(json), "print JSON"},
    {0, "no-locations", NULL, OPTION_FLAG, AT(no_locations),
     "write JSON to commit: sorted by name, and with no line numbers or absolute paths"},
    {0, "all", NULL, OPTION_FLAG, AT(all), "show every trial in the text, not a few of each loop"},
    HTML_OPTIONS(AT(html)),
    {0, "input", "INPUT", OPTION_LIST, AT(inputs),
     "what " INPUT_PLACEHOLDER " stands for; a loop must pass on each"},
    {0, "held-out", "INPUT", OPTION_LIST, AT(held_out),
     "an input that only validates and times the result"},
    {0, "rate", "RATE", OPTION_LIST, AT(rates),
     "a fraction of iterations to skip (default: 0.1 to 0.9 as they show promise, or "
     "0.5 with --strategy)"},
    {0, "strategy", "STRATEGY", OPTION_LIST, AT(strategies),
     "which iterations to skip: {strategies} (default: all as they show promise, or the first two "
     "with --rate)"},
    {0, "no-repairs", NULL, OPTION_FLAG, AT(no_repairs), "do not try " REPAIR_CHOICES},
    {0, "order", "ORDER", OPTION_TEXT, AT(order),
     "combine the loops in one greedy pass, ranked by: " ORDER_CHOICES
     " (default: harmonic, and further passes for a faster result)"},
    {0, "speed-weight", "FRACTION", OPTION_FRACTION, AT(speed_weight),
     "the weight of speed against loss in a mean, from 0 to 1 (default: 0.5)"},
    {0, "memcheck", "WHAT", OPTION_TEXT, AT(memcheck),
     "what runs under Valgrind: " MEMCHECK_CHOICES " (default: front)"},
    {0, "clock", "CLOCK", OPTION_TEXT, AT(clock),
     "what the search's speedups count: " CLOCK_CHOICES " (default: work)"},
    {'j', "jobs", "N", OPTION_COUNT, AT(jobs),
     "how many trials run at once (default: one for each processor)"},
    {0, "timed-pairs", "N", OPTION_COUNT, AT(timed_pairs),
     "pairs of timed runs that confirm the result; 0 for none (default: 10 to 120)"},
    {0, "baseline", "PLAIN", OPTION_TEXT, AT(baseline),
     "also time the result against this command, the plain gcc build; a single word takes "
     "COMMAND's arguments"},
    {0, "time-budget", "SECONDS", OPTION_SECONDS, AT(budget),
     "leave out the trials that do not fit into this time"},
    {0, "journal", "FILE", OPTION_TEXT, AT(journal),
     "keep finished trials here, and resume from them (default: beside the report, until it is "
     "complete)"},
    QUALITY_OPTIONS(AT(quality_options)),
    RUNNER_OPTIONS(AT(runner)),
    {0},
};

const struct explore_settings explore_defaults = {
    .speed_weight = 0.5,
    .memcheck = "front",
    .clock = "work",
    .timed_pairs = TIMING_AUTOMATIC,
    .budget = NAN,
};

static bool add_rate(const char *text, struct search_request *request, struct error *error)
{
    uint64_t rate = 0;
    const char *problem = rate_parse(text, strlen(text), &rate);
    if (problem)
        return error_set(error, "--rate: the rate '%s' %s", text, problem);
    for (size_t i = 0; i < request->rate_count; i++)
        if (request->rates[i] == rate)
            return true;
    *APPEND(request->rates, request->rate_count) = rate;
    return true;
}

static bool read_rates(const struct strings *texts, struct search_request *request,
                       struct error *error)
{
    for (size_t i = 0; i < texts->count; i++)
        if (!add_rate(texts->items[i], request, error))
            return false;
    for (size_t i = 0; !request->is_grid && i < LADDER_RUNGS; i++)
        *APPEND(request->rates, request->rate_count) = ladder_rates[i];
    return request->rate_count > 0 || add_rate("0.5", request, error);
}

static bool read_strategies(const struct strings *names, struct search_request *request,
                            struct error *error)
{
    for (size_t i = 0; i < names->count; i++) {
        enum qosprof_strategy strategy = 0;
        if (!strategy_parse(names->items[i], strlen(names->items[i]), &strategy))
            return error_set(error, "--strategy: found '%s', expected %s", names->items[i],
                             strategy_choices().text);
        request->strategies |= 1U << strategy;
    }
    if (names->count == 0)
        request->strategies =
            request->is_grid ? 1U << QOSPROF_SAMPLE | 1U << QOSPROF_TRUNCATE : STRATEGY_ALL;
    return true;
}

static bool read_order(const struct explore_settings *settings, struct search_request *request,
                       struct error *error)
{
    request->is_one_pass = settings->order;
    if (settings->order)
        request->order = word_index(settings->order, order_names, ORDER_COUNT);
    if (request->order == ORDER_COUNT)
        return error_set(error, "--order: found '%s', expected " ORDER_CHOICES, settings->order);
    return settings->speed_weight <= 1 ||
           error_set(error, "--speed-weight: found %g, expected from 0 to 1",
                     settings->speed_weight);
}

static bool read_memcheck(const char *name, struct search_request *request, struct error *error)
{
    request->memcheck = word_index(name, memcheck_scope_names, MEMCHECK_SCOPE_COUNT);
    return request->memcheck < MEMCHECK_SCOPE_COUNT ||
           error_set(error, "--memcheck: found '%s', expected " MEMCHECK_CHOICES, name);
}

static bool read_clock(const char *name, struct search_request *request, struct error *error)
{
    static const char *const names[] = {
        [SEARCH_CLOCK_WORK] = "work", [SEARCH_CLOCK_WALL] = "wall", [SEARCH_CLOCK_CPU] = "cpu"};
    request->clock_name = name;
    request->clock = word_index(name, names, SEARCH_CLOCK_PAPI);
    return request->clock != SEARCH_CLOCK_PAPI ||
           (starts_with(name, PAPI_CLOCK_PREFIX) && strlen(name) > strlen(PAPI_CLOCK_PREFIX)) ||
           error_set(error, "--clock: found '%s', expected " CLOCK_CHOICES, name);
}

static bool read_budget(double seconds, struct search_request *request, struct error *error)
{
    const double year = 365 * 86400.0;
    if (seconds == 0)
        return error_set(error, "--time-budget: found 0, expected a number of seconds above 0");
    if (!isnan(seconds))
        request->budget_ns = (uint64_t)ceil(fmin(seconds, year) * 1e9);
    return true;
}

static bool check_counts(const struct explore_settings *settings, struct error *error)
{
    uint64_t pairs = settings->timed_pairs;
    if (settings->jobs > MOST_JOBS)
        return error_set(error, "--jobs: found %" PRIu64 ", expected at most %d", settings->jobs,
                         MOST_JOBS);
    if (pairs != 0 && pairs != TIMING_AUTOMATIC &&
        (pairs < TIMING_FEWEST_PAIRS || pairs > TIMING_MOST_PAIRS))
        return error_set(error, "--timed-pairs: found %" PRIu64 ", expected 0, or from %d to %d",
                         pairs, TIMING_FEWEST_PAIRS, TIMING_MOST_PAIRS);
    return true;
}

static bool check_command(const struct strings *command, const struct explore_settings *settings,
                          struct error *error)
{
    const struct strings *inputs = &settings->inputs;
    if (command->count == 0)
        return error_set(error, "expected a command to run, as in: qosprof explore -- ./program");
    bool takes_input = command_mentions(command->items, INPUT_PLACEHOLDER);
    if (takes_input && inputs->count == 0)
        return error_set(error, "the command has " INPUT_PLACEHOLDER ", but there is no --input");
    if (!takes_input && inputs->count + settings->held_out.count > 0)
        return error_set(error, "%s needs " INPUT_PLACEHOLDER " somewhere in the command",
                         inputs->count ? "--input" : "--held-out");
    for (size_t i = 0; i < settings->held_out.count; i++)
        if (strings_contain(inputs, settings->held_out.items[i]))
            return error_set(error, "--held-out: '%s' is also an --input, so it is not held out",
                             settings->held_out.items[i]);
    return true;
}

static bool read_baseline(struct explore_settings *settings, const struct strings *command,
                          struct error *error)
{
    struct strings *words = &settings->plain_command;
    if (!settings->baseline)
        return true;
    /* No shell runs it, since its start-up would be timed too. */
    if (!shell_split(settings->baseline, words, error))
        return error_prefix(error, "--baseline");
    if (words->count == 1)
        for (size_t i = 1; i < command->count; i++)
            strings_add(words, command->items[i]);
    settings->request.plain_command = words->items;
    return true;
}

/* A report that goes to a device, a pipe or a link such as /dev/stdout has no place beside it. */
static bool choose_journal(struct explore_settings *settings, struct error *error)
{
    struct stat status;
    const char *report = settings->output;
    if (!settings->journal && report && (lstat(report, &status) != 0 || S_ISREG(status.st_mode)))
        settings->own_journal = xformat("%s.journal", report);
    settings->request.journal = settings->journal ? settings->journal : settings->own_journal;
    return !(report && settings->journal && strcmp(report, settings->journal) == 0) ||
           error_set(error, "--journal: %s is also the report", report);
}

bool explore_settings_read(struct explore_settings *settings, const struct strings *command,
                           struct error *error)
{
    struct search_request *request = &settings->request;
    const char *seed = environment_get(VARIABLE_QOSPROF_SEED);
    if (names_standard_stream(settings->output)) {
        settings->output = NULL;
        settings->json = true;
    }
    *request = (struct search_request){
        .inputs = settings->inputs,
        .held_out = settings->held_out,
        .is_grid = settings->rates.count + settings->strategies.count > 0,
        .tries_repairs = !settings->no_repairs,
        .speed_weight = settings->speed_weight,
        .model = &settings->model,
        .seed = seed && *seed ? seed : NULL,
        .jobs = settings->jobs,
        .timed_pairs = settings->timed_pairs,
    };
    return read_rates(&settings->rates, request, error) &&
           read_strategies(&settings->strategies, request, error) &&
           read_order(settings, request, error) &&
           read_memcheck(settings->memcheck, request, error) &&
           model_from_options(&settings->quality_options, &settings->model, error) &&
           read_clock(settings->clock, request, error) && check_counts(settings, error) &&
           read_budget(settings->budget, request, error) &&
           check_command(command, settings, error) && read_baseline(settings, command, error) &&
           choose_journal(settings, error);
}

void explore_settings_free(struct explore_settings *settings)
{
    free(settings->request.rates);
    free(settings->own_journal);
    model_free(&settings->model);

    strings_free(&settings->plain_command);
}
