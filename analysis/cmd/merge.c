/* qosprof merge: adds profiles up, or joins component models. */
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/inputs.h"
#include "analysis/lib/base/output.h"

struct settings {
    const char *output;
};

static int merge(const struct strings *paths, const char *destination)
{
    struct inputs inputs = {0};
    struct output output;
    struct error error;
    bool ok = inputs_load(paths, &inputs, &error) && output_open(&output, destination, &error);

    if (ok && inputs.is_model)
        component_model_write(&inputs.model, output.stream);
    else if (ok)
        profile_write(&inputs.profile, output.stream);
    ok = ok && output_commit(&output, &error);
    inputs_free(&inputs);
    return ok ? STATUS_OK : command_fail(&error);
}

static int run(void *given, struct strings *paths)
{
    const struct settings *settings = given;

    if (paths->count == 0)
        return command_misused(&merge_command, "found no profile, expected one or more");
    return merge(paths, settings->output);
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
    COMMAND_SETTINGS(struct settings, .output = "-"),
    .run = run,
};
