/* qosprof explore: from the command line to a search, and from the search to its reports. */
#include "analysis/cmd/explore.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/file.h"
#include "runtime/common/rate.h"

enum {
    MOST_JOBS = 512
};

struct settings {
    const char *output;
    bool json;
    double max_loss;
    struct strings rates;
    struct strings strategies;
    struct strings inputs;
    const char *metric;
    const char *clock;
    uint64_t jobs;
    uint64_t timed_pairs;
};

static const struct option_spec options[] = {
    {'o', "output", "FILE", OPTION_TEXT, offsetof(struct settings, output),
     "also save the report as JSON, which QOSPROF_PLAN reads"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON instead of text"},
    {0, "max-loss", "X", OPTION_NUMBER, offsetof(struct settings, max_loss),
     "the largest acceptable loss, as a fraction (default 0.1)"},
    {0, "rate", "R", OPTION_LIST, offsetof(struct settings, rates),
     "a fraction of iterations to skip; repeatable (default 0.5)"},
    {0, "strategy", "S", OPTION_LIST, offsetof(struct settings, strategies),
     STRATEGY_CHOICES "; repeatable (default sample and truncate)"},
    {0, "input", "X", OPTION_LIST, offsetof(struct settings, inputs),
     "what " INPUT_PLACEHOLDER " stands for; repeatable, and a loop must pass on each"},
    {0, "metric", "M", OPTION_TEXT, offsetof(struct settings, metric),
     "how loss is measured: numbers (default), exact or size"},
    {0, "clock", "C", OPTION_TEXT, offsetof(struct settings, clock),
     "what the search's speedups count: work (default), wall or cpu"},
    {'j', "jobs", "N", OPTION_COUNT, offsetof(struct settings, jobs),
     "how many trials run at once (default one for each processor)"},
    {0, "timed-pairs", "N", OPTION_COUNT, offsetof(struct settings, timed_pairs),
     "pairs of timed runs that confirm the result; 0 for none (default 10 to 120)"},
    {0},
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
    return texts->count > 0 || add_rate("0.5", request, error);
}

static bool read_strategies(const struct strings *names, struct search_request *request,
                            struct error *error)
{
    for (size_t i = 0; i < names->count; i++) {
        enum qosprof_strategy strategy = 0;
        if (!strategy_parse(names->items[i], strlen(names->items[i]), &strategy))
            return error_set(error, "--strategy: found '%s', expected " STRATEGY_CHOICES,
                             names->items[i]);
        request->strategies |= 1U << strategy;
    }
    if (names->count == 0)
        request->strategies = 1U << QOSPROF_SAMPLE | 1U << QOSPROF_TRUNCATE;
    return true;
}

static bool read_metric(const char *name, struct search_request *request, struct error *error)
{
    request->metric = metric_find(name);
    return request->metric ||
           error_set(error, "--metric: found '%s', expected numbers, exact or size", name);
}

static bool read_clock(const char *name, struct search_request *request, struct error *error)
{
    for (request->clock = 0; request->clock < SEARCH_CLOCK_COUNT; request->clock++)
        if (strcmp(name, search_clock_names[request->clock]) == 0)
            return true;
    return error_set(error, "--clock: found '%s', expected work, wall or cpu", name);
}

static bool check_counts(const struct settings *settings, struct error *error)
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

static bool check_command(const struct strings *command, const struct strings *inputs,
                          struct error *error)
{
    if (command->count == 0)
        return error_set(error, "expected a command to run, as in: qosprof explore -- ./program");
    bool takes_input = command_mentions(command->items, INPUT_PLACEHOLDER);
    if (takes_input && inputs->count == 0)
        return error_set(error, "the command has " INPUT_PLACEHOLDER ", but there is no --input");
    if (!takes_input && inputs->count > 0)
        return error_set(error, "--input needs " INPUT_PLACEHOLDER " somewhere in the command");
    return true;
}

/* The caller frees the request's rates, whatever the result. */
static bool make_request(const struct settings *settings, struct search_request *request,
                         struct error *error)
{
    *request = (struct search_request){
        .inputs = settings->inputs,
        .max_loss = settings->max_loss,
        .jobs = settings->jobs,
        .timed_pairs = settings->timed_pairs,
    };
    return read_rates(&settings->rates, request, error) &&
           read_strategies(&settings->strategies, request, error) &&
           read_metric(settings->metric, request, error) &&
           read_clock(settings->clock, request, error) && check_counts(settings, error);
}

static void warn(const struct search_request *request)
{
    explore_note("your command will run many times, and most runs will give wrong results on "
                 "purpose. Keep it away from files and services that matter. Ctrl-C stops it.");
    if (request->max_loss >= 1)
        command_note("--max-loss %g is %g%%, so even a ruined output can pass; 10%% is 0.1",
                     request->max_loss, 100 * request->max_loss);
}

/* The search's messages go on to say what to do, in further lines. */
static int fail_at_length(const struct error *error)
{
    const char *prefix = "qosprof: ";
    for (const char *next = error->message; *next; prefix = "  ") {
        char *line = xstrndup(next, strcspn(next, "\n"));
        char *safe = printable(line);
        fprintf(stderr, "%s%s\n", prefix, safe);
        next += strlen(line);
        next += *next == '\n';
        free(safe);
        free(line);
    }
    return STATUS_BAD_INPUT;
}

/* Dying of the signal, rather than exiting, stops a shell loop around us too. */
static int die_of(int signal_number)
{
    command_note("interrupted; every trial was stopped, and no report was written");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    return 128 + signal_number;
}

/* The file comes first, since a closed pipe on standard output would end the process. */
static int publish(const struct settings *settings, const struct findings *findings)
{
    struct error error;
    json_t *document = explore_document(findings);
    bool saved = !settings->output || document_save(document, settings->output, &error);

    if (settings->json) {
        document_print(document, stdout);
    } else {
        explore_print_tables(findings, stdout);
        explore_print_advice(findings, stdout);
    }
    json_decref(document);
    return saved ? STATUS_OK : command_fail(&error);
}

static int explore(const struct settings *settings, struct search_request *request,
                   char *const *command)
{
    struct search search = {0};
    struct progress_line line;
    struct runner runner;
    struct error error;

    if (settings->output && !output_check(settings->output, &error))
        return command_fail(&error);
    if (!runner_open(&runner, command, &error))
        return command_fail(&error);
    warn(request);
    request->progress = progress_line_start(&line);
    bool finished = search_run(request, &runner, &search, &error);
    progress_line_clear(&line);
    runner_close(&runner);

    int status = runner.interrupted_by ? die_of(runner.interrupted_by)
                 : finished ? publish(settings, &(struct findings){command, request, &search})
                            : fail_at_length(&error);
    search_free(&search);
    return status;
}

static int run(char **argv)
{
    struct settings settings = {
        .max_loss = 0.1,
        .metric = metrics[0].name,
        .clock = search_clock_names[SEARCH_CLOCK_WORK],
        .timed_pairs = TIMING_AUTOMATIC,
    };
    struct search_request request = {0};
    struct strings command = {0};
    struct error error;
    int status = STATUS_OK;

    if (command_parse(&explore_command, argv, &settings, &command, &status)) {
        if (make_request(&settings, &request, &error) &&
            check_command(&command, &settings.inputs, &error))
            status = explore(&settings, &request, command.items);
        else
            status = command_misused(&explore_command, "%s", error.message);
        strings_free(&command);
    }
    free(request.rates);
    strings_free(&settings.rates);
    strings_free(&settings.strategies);
    strings_free(&settings.inputs);
    return status;
}

const struct command explore_command = {
    .usage =
        {
            .name = "explore",
            .operands = "[--] COMMAND [ARGUMENT]...",
            .summary = "find the loops that can skip iterations, and what that gains and loses",
            .details =
                "Runs COMMAND, which is or starts a program built with qcc, many times over. Each "
                "loop that does more than 1% of the work is perforated alone. Those that pass are "
                "combined, and the result is timed. Most runs give wrong results on purpose, so "
                "keep COMMAND away from files and services that matter.\n\n"
                "In COMMAND, " INPUT_PLACEHOLDER
                " stands for each --input in turn, and " OUTPUT_PLACEHOLDER
                " for a scratch file that is then judged. Without " OUTPUT_PLACEHOLDER
                ", standard output is judged.\n\n"
                "  qosprof explore -- ./simulate 1000\n"
                "  qosprof explore --input a.txt --input b.txt -- ./solve {input} {output}",
            .options = options,
            .runs_command = true,
        },
    .run = run,
};
