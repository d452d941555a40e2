#include "analysis/lib/measure/measure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/environment.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/measure/assembly.h"
#include "analysis/lib/measure/readings.h"
#include "analysis/lib/measure/simulation.h"
#include "runtime/common/meter.h"

static bool list_functions(struct bench *bench, struct inventory *inventory, struct error *error)
{
    struct pass pass = {.mode = "list",
                        .stage = "listing the command's functions",
                        .is_single = true,
                        .read = inventory_add,
                        .data = inventory};

    if (bench_run(bench, &pass, error) != PASS_DONE)
        return false;
    for (size_t i = 0; i < inventory->module_count; i++)
        if (inventory->modules[i].is_old)
            progress_remark(&bench->progress,
                            "an earlier QoSProf built %s; build it again to model it",
                            inventory->modules[i].path);
    return inventory->function_count > 0 ||
           error_set(error, "the command has no function that can be modelled");
}

static bool count_work(struct bench *bench, struct evidence *evidence, struct error *error)
{
    struct intake intake = {.evidence = evidence, .bench = bench, .source = SOURCE_WORK};
    struct pass pass = {.mode = "work",
                        .stage = "counting calls, work, memory and traffic",
                        .read = intake_read,
                        .data = &intake};

    intake_feed(&intake, FIGURE_WORK, 0);
    return bench_run(bench, &pass, error) == PASS_DONE;
}

static bool check_calls(const struct bench *bench, const struct evidence *evidence,
                        struct error *error)
{
    const struct listed_function *unseen = NULL;
    size_t unseen_count = 0;

    for (size_t i = 0; i < evidence->count; i++) {
        const struct witness *witness = &evidence->witnesses[i];
        if (witness->listed->has_unseen_calls && witness->figures[FIGURE_WORK].samples.count == 0) {
            unseen = unseen ? unseen : witness->listed;
            unseen_count++;
        }
    }
    if (unseen)
        progress_remark(
            &bench->progress,
            "GCC inlined %s%s, and with no loop inside, such calls cannot be seen. Build "
            "with -fPIC, which keeps public functions apart, or with -fno-inline for all.",
            unseen->name, unseen_count > 1 ? " and others" : "");
    if (evidence->has_samples[FIGURE_WORK])
        return true;
    if (evidence->count == 1)
        return error_set(error, "no call of %s was seen", evidence->witnesses[0].listed->name);
    return error_set(error, "no call of any of the %zu chosen functions was seen", evidence->count);
}

/* LD_PRELOAD cannot hold a space or a colon, so a tree that has one is reached by a link. */
static char *preload_setting(const struct bench *bench, struct error *error)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = xformat("%.*s../" METER_LIBRARY, self ? (int)(base_name(self) - self) : 0, self);
    char *link = xformat("%s/%s", bench->scratch, base_name(path));
    const char *usable = strpbrk(path, " :") ? link : path;
    const char *earlier = environment_get(VARIABLE_LD_PRELOAD);
    char *setting = NULL;

    if (access(path, R_OK) != 0)
        error_set(error, "this installation lacks " METER_LIBRARY);
    else if (strpbrk(usable, " :") || (usable == link && symlink(path, link) != 0))
        error_set(error, "LD_PRELOAD cannot name a path with a space or a colon; set TMPDIR");
    else
        setting = xformat("LD_PRELOAD=%s%s%s", usable, earlier ? ":" : "", earlier ? earlier : "");
    free(link);
    free(path);
    free(self);
    return setting;
}

static bool count_usage(struct bench *bench, struct evidence *evidence, struct error *error)
{
    struct intake intake = {.evidence = evidence, .bench = bench, .source = SOURCE_COUNTED};
    struct pass pass = {.mode = "usage", .read = intake_read, .data = &intake};
    char *preload = preload_setting(bench, error);
    enum pass_end end = PASS_FAILED;

    for (enum figure_id id = FIGURE_CLAIMED; id <= FIGURE_RECEIVED; id++)
        intake_feed(&intake, id, id - FIGURE_CLAIMED);
    if (preload) {
        strings_add_owned(&pass.settings, preload);
        end = bench_run(bench, &pass, error);
    }
    if (end == PASS_FAILED) {
        error->message[strcspn(error->message, "\n")] = '\0';
        if (preload)
            error_prefix(error, "with the counting library preloaded");
        progress_remark(&bench->progress, "memory and traffic are not counted: %s", error->message);
        intake_withdraw(&intake, error->message);
    }
    return end != PASS_STOPPED;
}

static bool simulate(const struct measure_request *request, struct bench *bench,
                     struct evidence *evidence, const struct platform *platform,
                     struct error *error)
{
    char *valgrind = shell_find("valgrind");
    const char *obstacle = request->skips_simulation ? "--no-simulation was given"
                           : valgrind                ? NULL
                                                     : "Valgrind is not installed";

    free(valgrind);
    return simulation_run(bench, evidence, platform, obstacle, request->limits.seconds, error);
}

static bool check_intervals(const struct interval_plan *plan, const struct evidence *evidence,
                            struct error *error)
{
    for (size_t i = 0; i < plan->given_count; i++)
        if (!strings_contain(&evidence->parameters, plan->given[i].parameter))
            return error_set(error,
                             "--intervals: found '%s', expected a name from --param or "
                             "QOSPROF_PARAMETER%s%s",
                             plan->given[i].parameter,
                             evidence->parameters.count ? ", such as " : "",
                             evidence->parameters.count ? evidence->parameters.items[0] : "");
    return true;
}

static bool measure_choice(const struct measure_request *request, struct bench *bench,
                           const struct choice *choice, struct component_model *model,
                           struct error *error)
{
    struct evidence evidence;

    evidence_open(&evidence, choice, &request->sweep);
    bool ok = rounds_choose_all(bench, &evidence, error) && count_work(bench, &evidence, error) &&
              check_calls(bench, &evidence, error) &&
              check_intervals(&request->intervals, &evidence, error) &&
              count_usage(bench, &evidence, error) &&
              rounds_run(bench, &evidence, &request->counters, request->limits, error) &&
              simulate(request, bench, &evidence, &model->platforms[0].machine, error);
    uint64_t strays = ok ? assemble_model(model, choice, &evidence, &request->intervals) : 0;
    if (strays)
        progress_remark(&bench->progress, "calls that are in none of the given intervals: %" PRIu64,
                        strays);
    evidence_close(&evidence);
    return ok;
}

bool measure_model(const struct measure_request *request, struct runner *runner,
                   struct component_model *model, struct error *error)
{
    struct bench bench = {.runner = runner,
                          .sweep = &request->sweep,
                          .progress = request->progress,
                          .timeout_seconds = request->timeout_seconds};
    struct named_platform *platform = APPEND(model->platforms, model->platform_count);
    struct inventory inventory = {0};
    struct choice choice = {0};

    platform->machine = platform_read("");
    platform->name = xstrdup(request->platform       ? request->platform
                             : platform->machine.cpu ? platform->machine.cpu
                                                     : "unknown");
    if (!bench_open(&bench, error))
        return false;
    bool ok = list_functions(&bench, &inventory, error) &&
              choice_make(&choice, &inventory, &request->components, &request->functions, error) &&
              measure_choice(request, &bench, &choice, model, error);
    choice_free(&choice);
    inventory_free(&inventory);
    bench_close(&bench);
    return ok;
}
