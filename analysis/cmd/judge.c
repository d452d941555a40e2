/* qosprof judge: applies a model to two saved outputs, as a search would. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/quality-options.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/quality/metric.h"
#include "analysis/lib/quality/saved.h"

struct settings {
    bool json;
    const char *input;
    struct quality_options model;
};

static const struct option_spec options[] = {
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0, "input", "INPUT", OPTION_TEXT, offsetof(struct settings, input),
     "what " INPUT_PLACEHOLDER " stands for in the model"},
    QUALITY_OPTIONS(offsetof(struct settings, model)),
    {0},
};

static void print_json(const struct model *model, const struct assessment *assessment)
{
    json_t *document = document_new("qosprof-judge", 1);
    json_object_update_new(
        document,
        JSON_RECORD(
            {"passes", json_boolean(assessment->passes)},
            {"valid", json_boolean(assessment->is_valid)}, {"loss", json_double(assessment->loss)},
            {"max_loss", json_double(model->max_loss)}, {"bias", json_double(assessment->bias)},
            {"compensated_loss", json_double(assessment->compensated_loss)},
            {"detail", json_text(*assessment->detail ? assessment->detail : NULL)},
            {"metric_fallback", json_text(model->fallback)},
            {"metric_caveat", json_text(model->caveat)},
            {"criteria", assessment_criteria_json(model, assessment)},
            {"model", model_to_json(model)}));
    document_print(document, stdout);
    json_decref(document);
}

/* Rounding leaves specks such as 1e-14%, and a negative zero. */
static double percent(double fraction)
{
    return fabs(fraction) < 1e-12 ? 0 : 100 * fraction;
}

static void print_criteria(const struct model *model, const struct assessment *assessment)
{
    static const struct column columns[] = {
        {"criterion", ALIGN_LEFT}, {"value", ALIGN_RIGHT},       {"loss", ALIGN_RIGHT},
        {"bias", ALIGN_RIGHT},     {"compensated", ALIGN_RIGHT}, {"", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < model->criterion_count; i++) {
        const struct criterion *criterion = &model->criteria[i];
        const struct figures *figures = &assessment->criteria[i];
        const char *verdict = figures->within_bound ? "within its bound" : "past its bound";
        table_add(&table, "%s", criterion->name);
        if (isnan(figures->value))
            table_add(&table, "-");
        else
            table_add(&table, "%.*g%s", fabs(figures->value) < 1e6 ? 6 : 12, figures->value,
                      criterion->metric->unit);
        table_add(&table, "%.4g%%", percent(figures->loss));
        table_add(&table, "%.4g%%", percent(figures->bias));
        table_add(&table, "%.4g%%", percent(figures->compensated_loss));
        table_add(&table, "%s", criterion_has_bound(criterion) ? verdict : "");
    }
    table_print(&table, stdout);
}

/* On one line, the last, so that it serves as the message of a validator that runs this command. */
static void print_verdict(const struct model *model, const struct assessment *assessment)
{
    char *detail = printable(assessment->detail);
    print_styled(stdout, assessment->passes ? STYLE_GOOD : STYLE_BAD, "%s",
                 assessment->passes ? "Passes" : "Fails");
    printf(": a loss of %.4g%%", percent(assessment->loss));
    if (!model->max_loss_is_implied)
        printf(", where %.4g%% is allowed", percent(model->max_loss));
    printf("%s%s\n", *detail ? "; " : "", detail);
    free(detail);
}

static void print_text(const struct model *model, const struct assessment *assessment)
{
    char *summary = model_summary(model);

    print_criteria(model, assessment);
    putchar('\n');
    print_wrapped(stdout, 0, "Loss is %s.", summary);
    if (model->fallback)
        print_wrapped(stdout, 0, "Note: %s, so it is compared exactly.%s", model->fallback,
                      assessment->loss > 0 ? " To allow a change, " FALLBACK_ADVICE "." : "");
    if (model->caveat)
        print_wrapped(stdout, 0, "Note: %s; see --decimal.", model->caveat);
    print_verdict(model, assessment);
    free(summary);
}

static bool assess(struct model *model, const char *input, const char *reference_path,
                   const struct saved_run runs[2], struct assessment *assessment,
                   struct error *error)
{
    static char *const no_command[] = {NULL};
    struct runner runner;

    if (!runner_open(&runner, no_command, error))
        return false;
    struct reference *reference = reference_prepare(model, &runner, input, &runs[0].result, error);
    bool ok = reference && reference_judge(reference, &runs[1].result, assessment, error);
    if (!reference)
        error_prefix(error, "%s", reference_path);
    reference_free(reference);
    runner_close(&runner);
    if (runner.interrupted_by)
        command_die_of(runner.interrupted_by);
    /* Any further lines advise on a search's command. */
    if (!ok)
        *strchrnul(error->message, '\n') = '\0';
    return ok;
}

static int judge(const struct settings *settings, struct model *model, char *const *paths)
{
    struct saved_run runs[2] = {0};
    struct assessment assessment;
    struct error error;
    bool ok = saved_run_load(&runs[0], paths[0], model, &error) &&
              saved_run_load(&runs[1], paths[1], model, &error) &&
              assess(model, settings->input, paths[0], runs, &assessment, &error);

    saved_run_free(&runs[0]);
    saved_run_free(&runs[1]);
    if (!ok)
        return command_fail(&error);
    (settings->json ? print_json : print_text)(model, &assessment);
    return assessment.passes ? STATUS_OK : STATUS_CHECK_FAILED;
}

static int run(void *given, struct strings *paths)
{
    const struct settings *settings = given;
    struct model model = {0};
    struct error error;

    if (paths->count != 2)
        return command_misused(&judge_command, "expected two outputs, the unperforated first");
    int status = model_from_options(&settings->model, &model, &error)
                     ? judge(settings, &model, paths->items)
                     : command_misused(&judge_command, "%s", error.message);
    model_free(&model);
    return status;
}

const struct command judge_command = {
    .usage =
        {
            .name = "judge",
            .operands = "REFERENCE OUTPUT",
            .summary = "measure one output against another, as explore would",
            .details = "Applies an acceptability model to two saved outputs, so that it can be "
                       "tried before a search. REFERENCE is the unperforated one. If the model "
                       "reads several sources, each is a folder with a file named after each "
                       "source.\n\n"
                       "The status is 0 if OUTPUT passes and 1 if it does not.\n\n"
                       "Examples:\n"
                       "  qosprof judge --column price exact.csv fast.csv\n"
                       "  qosprof judge --metric psnr --at-least 35 exact.png fast.png",
            .lists = (const struct help_list[]){{"{metrics}", metric_choices}, {0}},
            .options = options,
        },
    .settings_size = sizeof(struct settings),
    .run = run,
};
