/* qosprof explore: from the command line to a search, and from the search to its reports. */
#include "analysis/cmd/explore.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/explore-options.h"
#include "analysis/cmd/progress-line.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/html/search.h"
#include "analysis/lib/quality/metric.h"
#include "runtime/common/strategy.h"

static void warn(const struct search_request *request)
{
    command_note_wrapped(
        "your command will run many times, and most runs will give wrong results on "
        "purpose. Keep it away from files and services that matter. Ctrl-C stops it.");
    if (request->model->max_loss >= 1 && !request->model->max_loss_is_implied)
        command_note("--max-loss %g is %g%%, so even a ruined output can pass; 10%% is 0.1",
                     request->model->max_loss, 100 * request->model->max_loss);
}

static int die_of(int signal_number, const char *journal)
{
    command_note("interrupted; every trial was stopped, and no report was written");
    if (journal && access(journal, F_OK) == 0)
        command_note("the same command will resume from %s", journal);
    else if (!journal)
        command_note("with -o FILE, a search keeps its trials, and resumes from them");
    return command_die_of(signal_number);
}

static bool save_page(const struct html_settings *settings, const struct findings *findings,
                      const json_t *document, struct error *error)
{
    const struct search *search = findings->search;
    struct search_choice choice = {findings->request->model->max_loss,
                                   search->best ? search->best->perforate : ""};
    char **paths = xcalloc(search->candidate_count, sizeof *paths);
    struct page page;

    for (size_t i = 0; i < search->candidate_count; i++)
        paths[i] = search->candidates[i].file;
    html_begin(settings, "Search", findings->command, 1, &page);
    bool is_read = page_add_search(&page, document, choice, paths, error);
    free(paths);
    if (is_read)
        return html_finish(settings, &page, error);
    page_free(&page);
    return false;
}

/* The files come first, since a closed pipe on standard output would end the process. */
static int publish(const struct explore_settings *settings, const struct findings *findings)
{
    const struct search *search = findings->search;
    struct error error;
    json_t *document = explore_document(findings);
    json_t *written =
        settings->no_locations ? checked(json_deep_copy(document)) : json_incref(document);

    if (settings->no_locations)
        explore_strip_locations(written);
    bool saved = !settings->output || document_save(written, settings->output, &error);
    if (saved && settings->html.path)
        saved = save_page(&settings->html, findings, document, &error);
    if (saved && settings->own_journal && !search->is_cut_short)
        unlink(settings->own_journal);
    if (settings->json) {
        document_print(written, stdout);
    } else {
        explore_print_tables(findings, stdout);
        explore_print_advice(findings, stdout);
    }
    json_decref(document);
    json_decref(written);
    if (!saved)
        return command_fail(&error);
    return search->best && fails_held_out(search->best) ? STATUS_CHECK_FAILED : STATUS_OK;
}

static bool check_output(const struct explore_settings *settings, const char *path,
                         const char *program, struct error *error)
{
    return command_check_output(path, program, &settings->inputs, error) &&
           output_spares(path, settings->held_out.items, settings->held_out.count, error);
}

static int explore(struct explore_settings *settings, char *const *command)
{
    struct search_request *request = &settings->request;
    struct search search = {0};
    struct findings findings = {command, request, &search, settings->output, settings->all};
    struct progress_line line;
    struct runner runner;
    struct error error;

    if (!check_output(settings, settings->output, command[0], &error) ||
        !html_settings_check(&settings->html, &error) ||
        !check_output(settings, settings->html.path, command[0], &error) ||
        !runner_open(&runner, command, &error))
        return command_fail(&error);
    if (!runner_settings_apply(&settings->runner, &runner, &error)) {
        runner_close(&runner);
        return command_fail(&error);
    }
    warn(request);
    request->progress = progress_line_start(&line);
    bool finished = search_run(request, &runner, &search, &error);
    progress_line_clear(&line);
    runner_close(&runner);

    int status = runner.interrupted_by ? die_of(runner.interrupted_by, request->journal)
                 : finished            ? publish(settings, &findings)
                                       : command_fail_at_length(&error);
    search_free(&search);
    return status;
}

static char *list_strategies(void)
{
    return xstrdup(strategy_choices().text);
}

static int run(void *given, struct strings *command)
{
    struct explore_settings *settings = given;
    struct error error;
    int status = explore_settings_read(settings, command, &error)
                     ? explore(settings, command->items)
                     : command_misused(&explore_command, "%s", error.message);

    explore_settings_free(settings);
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
                "combined, checked for memory errors, and timed. Most runs give wrong results on "
                "purpose, so "
                "keep COMMAND away from files and services that matter.\n\n"
                "In COMMAND, " INPUT_PLACEHOLDER
                " stands for each --input in turn, and " OUTPUT_PLACEHOLDER
                " for a scratch file that is then judged. Without " OUTPUT_PLACEHOLDER
                ", standard output is judged.\n\n"
                "Examples:\n"
                "  qosprof explore -- ./simulate 1000\n"
                "  qosprof explore --input a.txt --input b.txt -- ./solve {input} {output}",
            .lists = (const struct help_list[]){{"{strategies}", list_strategies},
                                                {"{metrics}", metric_choices},
                                                {0}},
            .options = explore_options,
            .runs_command = true,
        },
    .defaults = &explore_defaults,
    .settings_size = sizeof explore_defaults,
    .run = run,
};
