#include "analysis/cmd/inputs.h"

#include "analysis/cmd/command.h"
#include "analysis/lib/base/document.h"

/* A pipe can be read only once, so the first file is loaded as either kind. */
static bool load_first(const char *path, struct inputs *inputs, struct error *error)
{
    static const struct document_kind kinds[] = {
        {PROFILE_FORMAT, PROFILE_VERSION},
        {COMPONENT_MODEL_FORMAT, COMPONENT_MODEL_VERSION},
    };
    size_t kind = 0;
    json_t *document =
        document_load_any(path, kinds, COUNT_OF(kinds),
                          "a profile from `qosprof record`, or a component model", &kind, error);

    if (!document)
        return false;
    inputs->is_model = kind == 1;
    bool ok = inputs->is_model ? component_model_read(&inputs->model, document, path, error)
                               : profile_read(document, &inputs->profile, error) ||
                                     error_prefix(error, "%s", path);
    json_decref(document);
    return ok;
}

static bool add_rest(const struct strings *paths, struct inputs *inputs, struct error *error)
{
    struct profile rest = {0};

    if (inputs->is_model)
        return component_model_load_all(&inputs->model, paths, error);

    bool ok = profile_load_all(paths->items, paths->count, PROFILES_ALL, &rest, error) &&
              (profile_merge(&inputs->profile, &rest, error) ||
               error_prefix(error, "%s", paths->items[0]));
    profile_free(&rest);
    return ok;
}

bool inputs_load(const struct strings *paths, struct inputs *inputs, struct error *error)
{
    struct strings files = {0};

    for (size_t i = 0; i < paths->count; i++)
        strings_add(&files, paths->items[i]);
    command_name_stdin(&files);

    struct strings rest = {files.items + 1, files.count - 1};
    bool ok = load_first(files.items[0], inputs, error) &&
              (rest.count == 0 || add_rest(&rest, inputs, error));
    strings_free(&files);
    return ok;
}

void inputs_free(struct inputs *inputs)
{
    profile_free(&inputs->profile);
    component_model_free(&inputs->model);
}
