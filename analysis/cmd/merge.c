/* qosprof merge: adds profiles up, or joins component models. */
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/component/component.h"
#include "analysis/lib/profile/profile.h"

struct settings {
    const char *output;
};

/* Both take the first file as a document, since a pipe can be read only once, and release it. */

static bool merge_profiles(json_t *first, const struct strings *paths, FILE *out,
                           struct error *error)
{
    struct profile profile = {0};
    struct profile rest = {0};
    bool ok = profile_read(first, &profile, error) || error_prefix(error, "%s", paths->items[0]);

    json_decref(first);
    if (ok && paths->count > 1)
        ok = profile_load_all(paths->items + 1, paths->count - 1, PROFILES_ALL, &rest, error) &&
             (profile_merge(&profile, &rest, error) || error_prefix(error, "%s", paths->items[1]));
    profile_free(&rest);
    if (ok)
        profile_write(&profile, out);
    profile_free(&profile);
    return ok;
}

static bool merge_models(json_t *first, const struct strings *paths, FILE *out, struct error *error)
{
    struct component_model model = {0};
    struct strings rest = {paths->items + 1, paths->count - 1};
    bool ok = component_model_read(&model, first, paths->items[0], error);

    json_decref(first);
    ok = ok && component_model_load_all(&model, &rest, error);
    if (ok)
        component_model_write(&model, out);
    component_model_free(&model);
    return ok;
}

static int merge(struct strings *paths, const char *destination)
{
    static const struct document_kind kinds[] = {
        {PROFILE_FORMAT, PROFILE_VERSION},
        {COMPONENT_MODEL_FORMAT, COMPONENT_MODEL_VERSION},
    };
    struct output output;
    struct error error;
    size_t kind = 0;

    command_name_stdin(paths);
    json_t *first =
        document_load_any(paths->items[0], kinds, COUNT_OF(kinds),
                          "a profile from `qosprof record`, or a component model", &kind, &error);
    if (!first || !output_open(&output, destination, &error)) {
        json_decref(first);
        return command_fail(&error);
    }
    if (!(kind == 0 ? merge_profiles : merge_models)(first, paths, output.stream, &error)) {
        output_discard(&output);
        return command_fail(&error);
    }
    return output_commit(&output, &error) ? STATUS_OK : command_fail(&error);
}

static int run(char **argv)
{
    struct settings settings = {.output = "-"};
    struct strings paths = {0};
    int status;

    if (!command_parse(&merge_command, argv, &settings, &paths, &status))
        return status;
    if (paths.count == 0)
        status = command_misused(&merge_command, "found no profile, expected one or more");
    else
        status = merge(&paths, strcmp(settings.output, "-") == 0 ? "/dev/stdout" : settings.output);
    strings_free(&paths);
    return status;
}

static const struct option_spec options[] = {
    {'o', "output", "FILE", OPTION_TEXT, offsetof(struct settings, output),
     "where to write the sum; it may be one of the files (default: standard output)"},
    {0},
};

const struct command merge_command = {
    .usage =
        {
            .name = "merge",
            .operands = "PROFILE... | MODEL...",
            .summary = "add profiles up into one, or join component models",
            .details =
                "Writes the profile that one run of all those processes would have had. Counts, "
                "means and deviations are exact, and percentiles lose nothing. The profiles must "
                "be of one clock. Component models are joined, and keep each platform's figures.\n"
                "\n"
                "Example:\n"
                "  qosprof merge -o all.json clip1.json clip2.json\n",
            .options = options,
        },
    .run = run,
};
