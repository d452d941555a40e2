/* qosprof deadlines: holds profiles against soft deadlines. */
#include "analysis/cmd/deadlines.h"

#include <stdlib.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/profile/cautions.h"

struct settings {
    struct strings sentences;
    struct strings files;
    const char *confidence;
    bool strict;
    bool json;
};

static bool read_requirements(const struct settings *settings, struct requirements *list,
                              struct error *error)
{
    double confidence = 0;

    if (settings->confidence && !confidence_parse(settings->confidence, &confidence, error))
        return error_prefix(error, "--confidence");
    for (size_t i = 0; i < settings->files.count; i++)
        if (!requirements_load(list, settings->files.items[i], error))
            return false;
    for (size_t i = 0; i < settings->sentences.count; i++)
        if (!requirements_parse(list, settings->sentences.items[i], error))
            return false;
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].is_strict |= settings->strict;
        if (settings->confidence)
            list->items[i].confidence = confidence;
    }
    return true;
}

/* Tells of every requirement that the profile cannot answer, not only of the first. */
static bool check_each(const struct requirements *list, struct deadline_results *results)
{
    bool ok = true;

    for (size_t i = 0; i < list->count; i++) {
        struct deadline *deadline = APPEND(results->deadlines, results->count);
        struct error error;
        if (!deadline_check(&results->named, &list->items[i], deadline, &error)) {
            command_fail(&error);
            ok = false;
        }
        results->failures += !deadline->passes;
    }
    return ok;
}

static int check(const struct profile *profile, const struct strings *paths,
                 const struct requirements *list, bool as_json)
{
    struct deadline_results results = {.paths = paths};
    int status = STATUS_BAD_INPUT;

    named_profile_make(profile, &results.named);
    profile_cautions(profile, &results.cautions);
    if (check_each(list, &results)) {
        (as_json ? deadlines_print_json : deadlines_print_text)(&results, stdout);
        status = results.failures ? STATUS_CHECK_FAILED : STATUS_OK;
    }
    for (size_t i = 0; i < results.count; i++)
        deadline_free(&results.deadlines[i]);
    free(results.deadlines);
    strings_free(&results.cautions);
    named_profile_free(&results.named);
    return status;
}

static int run(void *given, struct strings *paths)
{
    const struct settings *settings = given;
    struct requirements list = {0};
    struct profile profile = {0};
    struct error error;
    int status = STATUS_BAD_INPUT;

    if (settings->sentences.count + settings->files.count == 0)
        return command_misused(&deadlines_command, "found no requirement, expected --file FILE or "
                                                   "--require '95%% of frame within 33ms'");
    if (!read_requirements(settings, &list, &error))
        status = command_fail(&error);
    else if (command_load_profiles(&deadlines_command, paths, &profile))
        status = check(&profile, paths, &list, settings->json);
    profile_free(&profile);
    requirements_free(&list);
    return status;
}

static const struct option_spec options[] = {
    {'r', "require", "SENTENCE", OPTION_LIST, offsetof(struct settings, sentences),
     "a requirement, in quotes"},
    {'f', "file", "FILE", OPTION_LIST, offsetof(struct settings, files),
     "a JSON file of requirements"},
    {0, "confidence", "LEVEL", OPTION_TEXT, offsetof(struct settings, confidence),
     "the level of the bounds, as 99% or 0.99 (default: the file's, or 95%)"},
    {0, "strict", NULL, OPTION_FLAG, offsetof(struct settings, strict),
     "also fail if the calls are too few for the lower bound to reach the share"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command deadlines_command = {
    .usage =
        {
            .name = "deadlines",
            .operands = "[PROFILE]...",
            .summary = "check that enough calls keep to a budget or a rate",
            .details =
                "Gives the share of a function's or a region's calls that kept to a limit, with a "
                "confidence bound and the slack. The status is 1 if too few did, or if the profile "
                "is too coarse to tell. Several profiles are pooled; the default "
                "is " PROFILE_DEFAULT_PATH ".\n"
                "\n"
                "Requirements:\n"
                "  95% of frame within 33ms          a time: record with --clock wall or cpu\n"
                "  all of region mix within 2.5M     a count: the work clock, or PAPI's\n"
                "  99% of play > decode within 5ms   only the calls that play makes\n"
                "  95% of frame at 30/s +-5          from start to start: --clock wall\n"
                "  95% of frame at 30/s              that rate or a faster one\n"
                "\n"
                "Example:\n"
                "  qosprof record --clock wall -o play.json -- ./play clip.y4m\n"
                "  qosprof deadlines -r '95% of frame within 33ms' play.json\n",
            .options = options,
        },
    .settings_size = sizeof(struct settings),
    .run = run,
};
