/* qosprof why: finds what makes a function's cost vary from call to call. */
#include "analysis/cmd/why.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/hiding-options.h"
#include "analysis/lib/profile/cautions.h"
#include "analysis/lib/profile/clock.h"
#include "analysis/lib/signatures/signatures.h"

enum {
    DEFAULT_TOP = 12
};

struct settings {
    struct strings functions;
    struct hiding hiding;
    uint64_t top;
    bool all;
    bool json;
};

static bool explain_named(const struct variance_source *source, struct why_results *results,
                          struct error *error)
{
    bool ok = true;

    for (size_t i = 0; ok && i < results->names->count; i++) {
        struct subject subject;
        ok = subject_find(&results->named, results->names->items[i], SUBJECT_FUNCTION, &subject,
                          error);
        if (ok && subject.function_count > 1)
            ok = error_set(error, "%zu functions are named '%s'; name one, such as '%s' or '%s'",
                           subject.function_count, results->names->items[i],
                           results->named.summary.functions[subject.functions[0]].name,
                           results->named.summary.functions[subject.functions[1]].name);
        if (ok)
            explain(source, subject.contexts, subject.context_count,
                    APPEND(results->explanations, results->count));
        subject_free(&subject);
    }
    return ok;
}

static void add_cautions(const struct variance_source *source, struct strings *cautions)
{
    const struct profile *profile = source->named->profile;
    bool has_parts = false;

    profile_cautions(profile, cautions);
    if (clock_kind_of(profile->clock) == CLOCK_KIND_WALL)
        strings_add(cautions,
                    "On the wall clock, a call in which the thread lost its core counts as "
                    "a slow one, and a few of those can outweigh all else. The cpu and "
                    "work clocks leave them out.");
    for (size_t i = 0; i < profile->context_count; i++) {
        if (profile->contexts[i].observation)
            return;
        has_parts |= (context_has_parts(source, i) || source->is_recursive[i]) &&
                     profile->contexts[i].calls.count > 1;
    }
    if (has_parts)
        strings_add(cautions, "The profile has no observations of single calls. Record it again, "
                              "without `--observe none` or QOSPROF_OBSERVE=0.");
}

static int answer(const struct profile *profile, const struct strings *paths,
                  const struct settings *settings)
{
    struct why_results results = {paths, &settings->functions, &settings->hiding,
                                  .top =
                                      settings->top && !settings->all ? settings->top : SIZE_MAX};
    struct erratic_limits limits = {signature_defaults.min_share,
                                    signature_defaults.thresholds.high,
                                    signature_defaults.min_count};
    struct variance_source source;
    struct error error;

    named_profile_make(profile, &results.named);
    variance_source_make(&results.named, &settings->hiding, &source);
    add_cautions(&source, &results.cautions);
    if (settings->functions.count == 0)
        results.explanations = explain_erratic(&source, limits, &results.count);
    bool ok = explain_named(&source, &results, &error);
    if (ok)
        (settings->json ? why_print_json : why_print_text)(&results, stdout);

    for (size_t i = 0; i < results.count; i++)
        explanation_free(&results.explanations[i]);
    free(results.explanations);
    strings_free(&results.cautions);
    variance_source_free(&source);
    named_profile_free(&results.named);
    return ok ? STATUS_OK : command_fail(&error);
}

static bool is_meant_as_function(const char *operand)
{
    return !strpbrk(operand, "./ -") && access(operand, F_OK) != 0;
}

static int run(void *given, struct strings *paths)
{
    struct profile profile = {0};
    int status = command_load_profiles(&why_command, paths, &profile)
                     ? answer(&profile, paths, given)
                     : STATUS_BAD_INPUT;

    if (status == STATUS_BAD_INPUT && paths->count > 0 && is_meant_as_function(paths->items[0]))
        command_note("to explain a function of that name, give --function");
    profile_free(&profile);
    return status;
}

static const struct option_spec options[] = {
    {'f', "function", "NAME", OPTION_LIST, offsetof(struct settings, functions),
     "the function to explain, or its calls from some callers, as in 'play > decode'"},
    HIDING_OPTIONS(offsetof(struct settings, hiding)),
    {0, "top", "N", OPTION_COUNT, offsetof(struct settings, top),
     "show N rows of each list; 0 for all (default: 12)"},
    {0, "all", NULL, OPTION_FLAG, offsetof(struct settings, all), "show every row"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command why_command = {
    .usage =
        {
            .name = "why",
            .operands = "[PROFILE]...",
            .summary = "find what makes a function's cost vary from call to call",
            .details =
                "Ranks the loops, calls and code inside a function by their share of its variance. "
                "Without --function it lists the erratic functions, each with its main cause. "
                "Several profiles are pooled; the default is " PROFILE_DEFAULT_PATH ".\n"
                "\n"
                "Example:\n"
                "  qosprof record -o play.json -- ./play clip.y4m\n"
                "  qosprof why --function decode_frame play.json\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .top = DEFAULT_TOP),
    .run = run,
};
