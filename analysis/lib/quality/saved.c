#include "analysis/lib/quality/saved.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/quality/metric.h"
#include "analysis/lib/quality/source.h"

#define SAVED_LIMIT_BYTES ((size_t)1 << 31)

static struct strings list_sources(const struct model *model)
{
    struct strings sources = {0};
    for (size_t i = 0; i < model->criterion_count + model->validator_count; i++) {
        const char *source = i < model->criterion_count
                                 ? model->criteria[i].source
                                 : model->validators[i - model->criterion_count].source;
        if (!strings_contain(&sources, source))
            strings_add(&sources, source);
    }
    return sources;
}

static bool load_source(struct saved_run *run, const char *source, const char *path,
                        struct error *error)
{
    struct trial_result *result = &run->result;
    struct text file = {0};
    bool is_output = strcmp(source, SOURCE_OUTPUT) == 0;

    if (!file_read(path, SAVED_LIMIT_BYTES, &file, error))
        return false;
    struct span content = span_of_text(&file);
    /* The user's suffix goes with the output, for a decoder that needs one. */
    char *name = is_output ? xformat("/%s", path) : xstrdup(source);
    strings_add_owned(&run->buffers, file.data);
    strings_add_owned(&run->buffers, name);
    *APPEND(result->files, result->file_count) = (struct trial_file){name, content};
    if (is_output)
        result->output = content;
    else if (strcmp(source, SOURCE_STDOUT) == 0)
        result->standard_output = content;
    else if (strcmp(source, SOURCE_STDERR) == 0)
        result->standard_error = content;
    return true;
}

static bool load_folder(struct saved_run *run, const char *folder, const struct strings *sources,
                        struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < sources->count; i++) {
        const char *source = sources->items[i];
        char *path = starts_with(source, OUTPUT_PLACEHOLDER)
                         ? xformat("%s/output%s", folder, source + strlen(OUTPUT_PLACEHOLDER))
                         : xformat("%s/%s", folder, source);
        ok = load_source(run, source, path, error);
        free(path);
    }
    return ok;
}

bool saved_run_load(struct saved_run *run, const char *path, const struct model *model,
                    struct error *error)
{
    struct strings sources = list_sources(model);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool ok = false;

    if (exists && S_ISDIR(status.st_mode))
        ok = load_folder(run, path, &sources, error);
    else if (exists && sources.count > 1)
        error_set(error,
                  "%s: found a file, expected a folder, since the model reads both %s and %s", path,
                  sources.items[0], sources.items[1]);
    else
        ok = load_source(run, model->criteria->source, path, error);
    strings_free(&sources);
    return ok;
}

void saved_run_free(struct saved_run *run)
{
    free(run->result.files);
    strings_free(&run->buffers);
}
