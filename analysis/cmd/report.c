/* qosprof report: shows a profile or a component model as text, or as JSON to commit. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/html-options.h"
#include "analysis/cmd/inputs.h"
#include "analysis/lib/component/text.h"
#include "analysis/lib/html/profile.h"
#include "analysis/lib/profile/threads.h"
#include "analysis/lib/report/report.h"

#define TEXT_LEAST_SHARE 0.005
#define JSON_LEAST_SHARE 0.0001
#define SPELLING_OF(token) #token
#define VALUE_OF(macro) SPELLING_OF(macro)

struct settings {
    bool all;
    bool json;
    bool locations;
    bool by_thread;
    const char *thread;
    double least_share; /* below 0 until it is given */
    struct html_settings html;
};

static double choose_least_share(const struct settings *settings)
{
    if (settings->all)
        return 0;
    if (settings->least_share >= 0)
        return settings->least_share;
    return settings->json ? JSON_LEAST_SHARE : TEXT_LEAST_SHARE;
}

static bool show_one_thread(struct report *report, const struct settings *settings,
                            struct error *error)
{
    struct profile_thread thread;
    bool ok = threads_pick(report->profile, settings->thread, &thread, error);

    if (ok)
        report_split(report, &thread, 1);
    if (ok && settings->json)
        ok = report_print_part_json(report, settings->locations, stdout, error);
    else if (ok)
        report_print_part_text(report, stdout);
    thread_free(&thread);
    return ok;
}

static bool show_all(struct report *report, const struct settings *settings, struct error *error)
{
    if (settings->by_thread)
        report_split(report, report->profile->by_thread, report->profile->thread_count);
    if (settings->json)
        return report_print_json(report, settings->locations, stdout, error);
    report_print_text(report, stdout);
    return true;
}

static void add_threads(struct page *page, const struct report *report)
{
    for (size_t i = 0; i < report->part_count; i++) {
        const struct profile_thread *thread = report->parts[i].thread;
        char *name = xformat("Thread %zu: %s", i + 1,
                             *thread->name ? thread->name : thread_kind_names[thread->kind]);
        page_add_report(page, name, &report->parts[i].report);
        free(name);
    }
}

/* A page has room for all that ran, so it leaves out only what the user asks it to. */
static bool save_page(const struct profile *profile, const char *path,
                      const struct settings *settings, struct error *error)
{
    double least_share = settings->least_share < 0 ? 0 : choose_least_share(settings);
    struct profile_thread thread = {0};
    struct report report;
    struct page page;

    if (settings->thread && !threads_pick(profile, settings->thread, &thread, error)) {
        thread_free(&thread);
        return error_prefix(error, "%s", path);
    }
    report_compute(profile, page_least_share(profile, least_share), REPORT_BY_WORK, &report);
    html_begin(&settings->html, "Profile", (char *[]){(char *)path}, 1, &page);
    page_add_heading(&page, &report);
    if (settings->thread) {
        report_split(&report, &thread, 1);
        page_add_fact(&page, FACT_PLAIN, "Shown: --thread %s", thread.name);
    } else {
        page_add_report(&page, "All threads", &report);
    }
    if (settings->by_thread)
        report_split(&report, profile->by_thread, profile->thread_count);
    add_threads(&page, &report);
    report_free(&report);
    thread_free(&thread);
    return html_finish(&settings->html, &page, error);
}

static bool show_profile(struct profile *profile, const char *path, const struct settings *settings,
                         struct error *error)
{
    struct report report;

    if (settings->by_thread || settings->thread)
        threads_complete(profile);
    if (settings->html.path && !save_page(profile, path, settings, error))
        return false;
    report_summarise(profile, choose_least_share(settings),
                     settings->json ? REPORT_BY_NAME : REPORT_BY_WORK, &report);
    report.rounds_down = settings->json && settings->least_share < 0;
    report_select(&report);
    bool ok = (settings->thread ? show_one_thread : show_all)(&report, settings, error) ||
              error_prefix(error, "%s", path);
    report_free(&report);
    return ok;
}

static bool show_model(const struct component_model *model, char *path,
                       const struct settings *settings, struct error *error)
{
    if (settings->by_thread || settings->thread || settings->least_share >= 0)
        return error_set(error,
                         "%s: found a component model, but --min-share, --thread and --by-thread "
                         "are for profiles",
                         path);
    if (settings->html.path && !html_save_model(&settings->html, model, path, error))
        return false;
    if (settings->json)
        component_model_write(model, stdout);
    else
        component_model_print(model, settings->all, stdout);
    return true;
}

static int show(char *path, const struct settings *settings)
{
    struct inputs inputs = {0};
    struct error error;
    bool ok = html_settings_check(&settings->html, &error) &&
              inputs_load(&(struct strings){&path, 1}, &inputs, &error) &&
              (inputs.is_model ? show_model(&inputs.model, path, settings, &error)
                               : show_profile(&inputs.profile, path, settings, &error));

    inputs_free(&inputs);
    return ok ? STATUS_OK : command_fail(&error);
}

static int run(void *given, struct strings *operands)
{
    const struct settings *settings = given;

    if (operands->count > 1)
        return command_misused(&report_command, "found %zu profiles, expected one",
                               operands->count);
    if (!command_default_profile(&report_command, operands))
        return STATUS_BAD_INPUT;
    if (settings->least_share > 1)
        return command_misused(&report_command,
                               "--min-share: found %g, expected a fraction from 0 to 1",
                               settings->least_share);
    if (settings->by_thread && settings->thread)
        return command_misused(&report_command,
                               "found --by-thread and --thread, expected one of them");
    return show(operands->items[0], settings);
}

static const struct option_spec options[] = {
    {0, "all", NULL, OPTION_FLAG, offsetof(struct settings, all),
     "keep all that ran, however little work it did"},
    {0, "min-share", "FRACTION", OPTION_FRACTION, offsetof(struct settings, least_share),
     "leave out what has less of the work than this (default: " VALUE_OF(
         TEXT_LEAST_SHARE) ", or at most " VALUE_OF(JSON_LEAST_SHARE) " with --json)"},
    {0, "by-thread", NULL, OPTION_FLAG, offsetof(struct settings, by_thread),
     "list the threads, and report each by itself"},
    {0, "thread", "THREAD", OPTION_TEXT, offsetof(struct settings, thread),
     "report only the thread with this number in that list, or all with this name or kind"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json),
     "print JSON to commit: sorted by name, one record a line, the same for the same work"},
    {0, "locations", NULL, OPTION_FLAG, offsetof(struct settings, locations),
     "add files and line numbers to the JSON"},
    HTML_OPTIONS(offsetof(struct settings, html)),
    {0},
};

const struct command report_command = {
    .usage =
        {
            .name = "report",
            .operands = "[PROFILE | MODEL]",
            .summary = "show the work by function, calling context and loop",
            .details =
                "Shows where a profile's work went: by function, by calling context, by "
                "loop, and by the nesting of loops across calls. PROFILE is " PROFILE_DEFAULT_PATH
                " by default, and - is standard input. Given a component model, it shows that.\n"
                "\n"
                "Example:\n"
                "  qosprof report --json encoder.json >work.json\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .least_share = -1),
    .run = run,
};
