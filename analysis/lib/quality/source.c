#include "analysis/lib/quality/source.h"

#include <string.h>

#include "analysis/lib/base/text.h"

static const char *suffix_of(const char *name)
{
    return strrchr(base_name(name), '.');
}

static bool find_output(const struct trial_result *result, struct artefact *artefact,
                        struct error *error)
{
    artefact->content = result->output;
    for (size_t i = 0; i < result->file_count; i++)
        if (result->output.length > 0 && result->files[i].content.text == result->output.text)
            artefact->suffix = suffix_of(result->files[i].name);
    return !result->output_problem || error_set(error, "%s", result->output_problem);
}

bool source_find(const char *source, const struct trial_result *result, struct artefact *artefact,
                 struct error *error)
{
    const struct span *content = strcmp(source, SOURCE_STDOUT) == 0   ? &result->standard_output
                                 : strcmp(source, SOURCE_STDERR) == 0 ? &result->standard_error
                                                                      : trial_file(result, source);
    *artefact = (struct artefact){0};
    if (strcmp(source, SOURCE_OUTPUT) == 0)
        return find_output(result, artefact, error);
    if (!content)
        return error_set(error, "wrote no %s", source);
    *artefact = (struct artefact){*content, suffix_of(source)};
    return true;
}

bool source_is_fixed_file(const char *source)
{
    return strcmp(source, SOURCE_OUTPUT) != 0 && strcmp(source, SOURCE_STDOUT) != 0 &&
           strcmp(source, SOURCE_STDERR) != 0 && !starts_with(source, OUTPUT_PLACEHOLDER);
}
