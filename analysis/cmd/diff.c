/* qosprof diff: compares two files, and fails a build that got worse. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/html-options.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/diff/checks.h"
#include "analysis/lib/diff/formats.h"
#include "analysis/lib/html/diff.h"
#include "analysis/lib/profile/profile.h"

enum {
    ROWS_SHOWN = 10
};

static const struct format {
    const char *name;
    diff_printer *print;
} formats[] = {
    {"text", diff_print_text},
    {"markdown", diff_print_markdown},
    {"json", diff_print_json},
    {"sarif", diff_print_sarif},
};

struct settings {
    const char *fail_over;
    struct strings budgets;
    struct strings budget_files;
    struct strings fail_on;
    const char *noise;
    const char *format;
    bool json;
    uint64_t top;
    bool all;
    bool git;
    struct html_settings html;
};

struct job {
    const struct settings *settings;
    struct diff_request request;
    const struct format *format;
};

static bool choose_format(struct job *job, struct error *error)
{
    const struct settings *settings = job->settings;
    const char *name = settings->format ? settings->format : settings->json ? "json" : "text";

    if (settings->json && strcasecmp(name, "json") != 0)
        return error_set(error, "found --json and --format %s, expected one of them", name);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            job->format = &formats[i];
    return job->format ||
           error_set(error, "--format: found '%s', expected text, markdown, json or sarif", name);
}

/* Options come after the files, so that they win. */
static bool read_options(struct job *job, struct error *error)
{
    const struct settings *settings = job->settings;
    struct diff_request *request = &job->request;

    if (settings->fail_over && !percent_parse(settings->fail_over, &request->fail_over, error))
        return error_prefix(error, "--fail-over");
    if (settings->noise && !percent_parse(settings->noise, &request->drift, error))
        return error_prefix(error, "--noise");
    for (size_t i = 0; i < settings->budgets.count; i++)
        if (!request_add_budget(request, settings->budgets.items[i], error))
            return error_prefix(error, "--budget");
    for (size_t i = 0; i < settings->fail_on.count; i++)
        if (!request_add_rule(request, settings->fail_on.items[i], error))
            return error_prefix(error, "--fail-on");
    if (!choose_format(job, error))
        return false;
    if (settings->git && settings->html.path)
        return error_set(error, "found --git and --html, expected one of them");
    return html_settings_check(&settings->html, error);
}

static bool save_page(const struct html_settings *settings, const struct diff *diff,
                      struct error *error)
{
    struct page page;

    html_begin(settings, "Diff", diff->paths, SIDE_COUNT, &page);
    page_add_diff(&page, diff);
    return html_finish(settings, &page, error);
}

static int show(const struct job *job, const char *old, const char *new)
{
    struct diff diff;
    struct error error;
    bool ok = diff_compute((const char *[]){old, new}, &job->request, &diff, &error);
    int status = diff.failed ? STATUS_CHECK_FAILED : STATUS_OK;

    for (size_t i = 0; ok && i < diff.warnings.count; i++)
        command_note("warning: %s", diff.warnings.items[i]);
    if (ok && job->settings->html.path)
        ok = save_page(&job->settings->html, &diff, &error);
    if (ok)
        job->format->print(
            &diff, job->settings->all || !job->settings->top ? SIZE_MAX : job->settings->top,
            stdout);
    diff_free(&diff);
    return ok ? status : command_fail(&error);
}

/* Git gives a path, then a file, a hash and a mode for each side, and for a rename a new path and a
 * header. For an unmerged file it gives only the path. It stops at any status but 0. */
static int show_for_git(const struct job *job, const struct strings *operands)
{
    char *const *words = operands->items;

    if (operands->count != 1 && operands->count != 7 && operands->count != 9)
        return command_misused(&diff_command,
                               "--git: found %zu arguments, expected the 1, 7 or 9 that git gives",
                               operands->count);

    char *old = printable(words[0]);
    char *new = printable(words[operands->count == 9 ? 7 : 0]);
    printf("diff --qosprof a/%s b/%s\n", old, new);
    fflush(stdout);
    if (operands->count == 1)
        puts("It is unmerged.");
    else if (strcmp(words[1], "/dev/null") == 0 || strcmp(words[4], "/dev/null") == 0)
        puts(strcmp(words[1], "/dev/null") == 0 ? "It is new." : "It was deleted.");
    else if (show(job, words[1], words[4]) == STATUS_BAD_INPUT)
        puts("The two cannot be compared; `git diff --no-ext-diff` shows their lines.");
    putchar('\n');
    free(old);
    free(new);
    return STATUS_OK;
}

static int run_job(struct job *job, const struct strings *operands)
{
    const struct settings *settings = job->settings;
    struct error error;

    for (size_t i = 0; i < settings->budget_files.count; i++)
        if (!request_load(&job->request, settings->budget_files.items[i], &error))
            return command_fail(&error);
    if (!read_options(job, &error))
        return command_misused(&diff_command, "%s", error.message);
    if (settings->git)
        return show_for_git(job, operands);
    if (operands->count == 1 && is_regular_file(PROFILE_DEFAULT_PATH))
        return show(job, operands->items[OLD], PROFILE_DEFAULT_PATH);
    if (operands->count == 1)
        return command_misused(&diff_command,
                               "found 1 file, expected OLD and NEW: there is no %s here",
                               PROFILE_DEFAULT_PATH);
    if (operands->count != 2)
        return command_misused(&diff_command, "found %zu files, expected OLD and NEW",
                               operands->count);
    if (strcmp(operands->items[OLD], "-") == 0 && strcmp(operands->items[NEW], "-") == 0)
        return command_misused(&diff_command, "found - twice, expected standard input on one side");
    return show(job, operands->items[OLD], operands->items[NEW]);
}

static int run(void *given, struct strings *operands)
{
    struct job job = {.settings = given, .request = diff_request_new()};
    int status = run_job(&job, operands);

    diff_request_free(&job.request);
    return status;
}

static const struct option_spec options[] = {
    {0, "fail-over", "PERCENT", OPTION_TEXT, offsetof(struct settings, fail_over),
     "fail if the total grew by more; for searches, also if the best plan's work did, or "
     "the old one is past its bound; for models, if a figure of a call did"},
    {0, "budget", "NAME=LIMIT", OPTION_LIST, offsetof(struct settings, budgets),
     "fail if this function, region or loop grew by more (5%), or totals more (2.5M, 33ms)"},
    {0, "fail-on", "RULE", OPTION_LIST, offsetof(struct settings, fail_on),
     "fail on a change for the worse of this kind: {rules}"},
    {0, "budgets", "FILE", OPTION_LIST, offsetof(struct settings, budget_files),
     "take those three from a file"},
    {0, "noise", "PERCENT", OPTION_TEXT, offsetof(struct settings, noise),
     "by how much a whole run may be slower by chance (default: 0 on the work clock, otherwise 50, "
     "125 on a busy machine, "
     "5 for repeated runs, or 100 for the times in a model)"},
    {0, "format", "FORMAT", OPTION_TEXT, offsetof(struct settings, format),
     "what to print: text, markdown, json or sarif (default: text)"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "the same as --format json"},
    {0, "top", "N", OPTION_COUNT, offsetof(struct settings, top),
     "show the N largest changes of each list; 0 for all (default: 10)"},
    {0, "all", NULL, OPTION_FLAG, offsetof(struct settings, all), "show every change"},
    HTML_FILE_OPTION(offsetof(struct settings, html)),
    {0, "git", NULL, OPTION_FLAG, offsetof(struct settings, git),
     "take the arguments that git gives a diff driver"},
    {0},
};

const struct command diff_command = {
    .usage =
        {
            .name = "diff",
            .operands = "OLD [NEW]",
            .summary = "compare two profiles, reports, searches, signatures or models",
            .details = "Shows what changed from OLD to NEW, and its cause. A profile can be "
                       "compared with a JSON report. A folder stands for repeated runs, which a "
                       "timed clock needs to show small changes, and - is standard input. The "
                       "status is 1 if a check fails. NEW is " PROFILE_DEFAULT_PATH " by default.\n"
                       "\n"
                       "Example:\n"
                       "  qosprof diff --fail-over 2 --budget encode=5% work.json profile.json\n",
            .lists = (const struct help_list[]){{"{rules}", request_rule_choices}, {0}},
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .top = ROWS_SHOWN),
    .run = run,
};
