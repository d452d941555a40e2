/* qosprof signatures: finds the steady and the erratic calls, or checks that they still are. */
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/hiding-options.h"
#include "analysis/cmd/signatures-options.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/html/signatures.h"

static bool save(const struct signature_set *set, const char *path, const struct strings *profiles,
                 struct error *error)
{
    struct output output;

    if (!output_spares(path, profiles->items, profiles->count, error) ||
        !output_open(&output, path, error))
        return false;
    signatures_write(set, output.stream);
    return output_commit(&output, error);
}

static bool save_page(const struct html_settings *settings, const struct strings *paths,
                      const struct signature_set *set, const struct profile *profile,
                      const struct check *check, struct error *error)
{
    struct page page;

    if (!settings->path)
        return true;
    html_begin(settings, check ? "Check of signatures" : "Signatures", paths->items, paths->count,
               &page);
    page_add_signatures(&page, set, profile, check);
    return html_finish(settings, &page, error);
}

/* On one line, so that it can be pasted. It names every profile, since some may lack the call. */
static void print_next_step(const struct survey *survey, const struct strings *paths)
{
    const struct signature *erratic = signatures_most_erratic(&survey->set);
    if (!erratic)
        return;

    char *subject = survey_subject(survey, erratic);
    char *line = why_command_line(subject, &survey->set.settings.hiding, paths);
    printf("\nTo see what makes an erratic call vary:\n  %s\n", line);
    free(line);
    free(subject);
}

static int show_survey(const struct survey *survey, const struct strings *paths,
                       const struct signatures_options *options)
{
    bool to_stdout = names_standard_stream(options->output);
    struct error error;

    if (options->output && !to_stdout && !save(&survey->set, options->output, paths, &error))
        return command_fail(&error);
    if (!save_page(&options->html, paths, &survey->set, survey->tree.visible.whole, NULL, &error))
        return command_fail(&error);
    if (options->json || to_stdout) {
        signatures_write(&survey->set, stdout);
    } else {
        survey_print_text(survey, stdout);
        print_next_step(survey, paths);
    }
    return STATUS_OK;
}

static int train(struct strings *paths, const struct signatures_options *options)
{
    struct signature_settings settings = signature_defaults;
    struct profile profile = {0};
    struct survey survey;
    struct error error;
    int status = STATUS_BAD_INPUT;

    settings.hiding = options->settings.hiding;
    if (!signatures_options_apply(options, &settings, &error))
        return command_misused(&signatures_command, "%s", error.message);
    if (command_load_profiles(&signatures_command, paths, &profile)) {
        survey_compute(&profile, &settings, &options->filter, &survey);
        status = show_survey(&survey, paths, options);
        survey_free(&survey);
    }
    profile_free(&profile);
    return status;
}

static int show_check(const struct signature_set *set, const struct profile *profile,
                      const struct strings *paths, const struct signatures_options *options)
{
    struct check result;
    struct error error;

    if (!check_compute(set, profile, signatures_options_demand(options), &result, &error)) {
        error_prefix(&error, "%s", paths->items[0]);
        return command_fail(&error);
    }
    if (!save_page(&options->html, paths, set, profile, &result, &error)) {
        check_free(&result);
        return command_fail(&error);
    }
    (options->json ? check_print_json : check_print_text)(&result, stdout);
    check_free(&result);
    return result.passed ? STATUS_OK : STATUS_CHECK_FAILED;
}

static int check(struct strings *paths, const struct signatures_options *options)
{
    struct signature_set set;
    struct profile profile = {0};
    struct error error;
    int status = STATUS_BAD_INPUT;

    if (!signatures_load(options->check, &set, &error))
        return command_fail(&error);
    if (!signatures_options_apply(options, &set.settings, &error))
        status = command_misused(&signatures_command, "%s", error.message);
    else if (command_load_profiles(&signatures_command, paths, &profile))
        status = show_check(&set, &profile, paths, options);
    profile_free(&profile);
    signatures_free(&set);
    return status;
}

static int run(void *given, struct strings *paths)
{
    struct signatures_options *options = given;
    struct error error;

    if (!signatures_options_settle(options, &error))
        return command_misused(&signatures_command, "%s", error.message);
    if (!html_settings_check(&options->html, &error))
        return command_fail(&error);
    return (options->check ? check : train)(paths, options);
}

const struct command signatures_command = {
    .usage =
        {
            .name = "signatures",
            .operands = "[PROFILE]...",
            .summary = "find the steady and the erratic calls, and what foretells them",
            .details =
                "Tags each calling context by how much its calls' cost varies, and gives it the "
                "shortest chain of calls that always means that behaviour. For each start of a "
                "chain it says how likely the rest is, and how soon. Several profiles are added "
                "up. PROFILE is " PROFILE_DEFAULT_PATH " by default, and - is standard input.\n"
                "\n"
                "Example:\n"
                "  qosprof signatures -o signatures.json clip1.json\n"
                "  qosprof signatures --check signatures.json --fail clip2.json\n",
            .options = signatures_option_specs,
        },
    .defaults = &signatures_no_options,
    .settings_size = sizeof signatures_no_options,
    .run = run,
};
