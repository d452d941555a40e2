#include "analysis/lib/trial/parcel.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/trial/mapped.h"
#include "analysis/lib/trial/wire.h"

#define PARCEL_FORMAT "qosprof-trial-result"

enum {
    PARCEL_VERSION = 1,
    STREAM_COUNT = 2,
};

static const char *const end_names[] = {
    [TRIAL_EXITED] = "exited",           [TRIAL_SIGNALLED] = "signalled",
    [TRIAL_NOT_STARTED] = "not-started", [TRIAL_OVER_WORK] = "over-work",
    [TRIAL_OVER_TIME] = "over-time",     [TRIAL_OVER_MEMORY] = "over-memory",
    [TRIAL_OVER_DISK] = "over-disk",     [TRIAL_OVER_PROCESSES] = "over-processes",
    [TRIAL_CUT_SHORT] = "cut-short",
};

static struct span part_of(const struct trial_result *result, size_t number)
{
    if (number >= STREAM_COUNT)
        return result->files[number - STREAM_COUNT].content;
    return number == 0 ? result->standard_output : result->standard_error;
}

/* Which part `output` is. */
static json_t *output_json(const struct trial_result *result)
{
    for (size_t i = 0; result->output.length && i < STREAM_COUNT + result->file_count; i++)
        if (part_of(result, i).text == result->output.text)
            return json_count(i);
    return json_null();
}

static bool save_description(const char *folder, const struct trial_result *result,
                             struct error *error)
{
    json_t *files = json_array();
    for (size_t i = 0; i < result->file_count; i++)
        json_array_append_new(files,
                              JSON_RECORD({"name", wire_string(result->files[i].name)},
                                          {"bytes", json_count(result->files[i].content.length)}));
    json_t *document = document_new(PARCEL_FORMAT, PARCEL_VERSION);
    json_object_update_new(document,
                           JSON_RECORD({"end", json_text(end_names[result->end])},
                                       {"code", json_integer(result->code)},
                                       {"used", wire_resources(&result->used)},
                                       {"has_profile", json_boolean(result->profile.processes > 0)},
                                       {"profile_problem", wire_string(result->profile_problem)},
                                       {"stdout_bytes", json_count(result->standard_output.length)},
                                       {"stderr_bytes", json_count(result->standard_error.length)},
                                       {"files", files}, {"output", output_json(result)},
                                       {"output_problem", wire_string(result->output_problem)},
                                       {"last_words", wire_string(result->last_words)},
                                       {"memcheck", wire_memcheck(&result->memcheck)}));
    char *path = xformat("%s/result.json", folder);
    bool ok = document_save(document, path, error);
    json_decref(document);
    free(path);
    return ok;
}

static bool save_profile(const char *folder, const struct profile *profile, struct error *error)
{
    char *path = xformat("%s/profile", folder);
    struct output output;
    bool ok = output_open(&output, path, error);
    free(path);
    if (!ok)
        return false;
    profile_write(profile, output.stream);
    return output_commit(&output, error);
}

static bool save_parts(const char *folder, const struct trial_result *result, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < STREAM_COUNT + result->file_count; i++) {
        char *path = xformat("%s/%zu", folder, i);
        ok = content_save(part_of(result, i), path) ||
             error_set_errno(error, "%s: cannot write it", path);
        free(path);
    }
    return ok;
}

bool parcel_save(const char *path, const struct trial_result *result, struct error *error)
{
    char *folder = xformat("%s.XXXXXX", path);
    bool is_made = mkdtemp(folder) || error_set_errno(error, "%s: cannot create it", path);
    bool ok = is_made && save_parts(folder, result, error) &&
              (result->profile.processes == 0 || save_profile(folder, &result->profile, error)) &&
              save_description(folder, result, error) &&
              (rename(folder, path) == 0 || error_set_errno(error, "%s: cannot create it", path));
    if (is_made && !ok)
        remove_tree(folder);
    free(folder);
    return ok;
}

struct unpacking {
    const char *folder;
    struct trial_result *result;
};

/* A copy, because a mapping of a file on a network does not outlive its removal. */
static struct span read_part(struct fields *fields, const json_t *record, const char *key,
                             const char *folder, size_t number)
{
    uint64_t size = field_count(fields, record, key);
    char *name = xformat("%zu", number);
    struct span mapped;
    int problem = content_map(folder, name, &mapped);

    if (problem)
        fields_fail(fields, key, "cannot read part %s: %s", name, strerror(problem));
    else if (mapped.length != size)
        fields_fail(fields, key, "found %zu bytes in part %s, expected %zu", mapped.length, name,
                    (size_t)size);
    struct span copy = content_copy(mapped);
    content_release(mapped);
    free(name);
    return copy;
}

static void read_file(struct fields *fields, const json_t *record, void *data)
{
    const struct unpacking *unpacking = data;
    struct trial_result *result = unpacking->result;
    size_t number = STREAM_COUNT + result->file_count;
    struct trial_file *file = APPEND(result->files, result->file_count);
    file->name = wire_read_string(fields, record, "name");
    file->content = read_part(fields, record, "bytes", unpacking->folder, number);
}

static void read_result(struct fields *fields, const json_t *document, const char *folder,
                        struct trial_result *result)
{
    result->end = field_choice(fields, document, "end", end_names, COUNT_OF(end_names));
    result->code = (int)field_number(fields, document, "code", 0, INT_MAX);
    field_record(fields, document, "used", wire_read_resources, &result->used);
    result->profile_problem = wire_read_optional(fields, document, "profile_problem");
    result->standard_output = read_part(fields, document, "stdout_bytes", folder, 0);
    result->standard_error = read_part(fields, document, "stderr_bytes", folder, 1);
    field_records(fields, document, "files", read_file, &(struct unpacking){folder, result});
    if (!field_is_absent(document, "output"))
        result->output = part_of(result, field_number(fields, document, "output", 0,
                                                      STREAM_COUNT + result->file_count - 1));
    result->output_problem = wire_read_optional(fields, document, "output_problem");
    result->last_words = wire_read_string(fields, document, "last_words");
    field_record(fields, document, "memcheck", wire_read_memcheck, &result->memcheck);
}

bool parcel_load(const char *path, struct trial_result *result, struct error *error)
{
    char *description = xformat("%s/result.json", path);
    char *profile = xformat("%s/profile", path);
    json_t *document = document_load(description, PARCEL_FORMAT, PARCEL_VERSION, error);
    struct fields fields = {.error = error};
    bool ok = document != NULL;

    *result = (struct trial_result){0};
    if (ok) {
        read_result(&fields, document, path, result);
        bool has_profile = field_flag(&fields, document, "has_profile");
        ok = fields.failed ? error_prefix(error, "%s", description)
                           : !has_profile || profile_load(profile, &result->profile, error);
    }
    if (!ok)
        trial_result_free(result);
    json_decref(document);
    free(description);
    free(profile);
    return ok;
}
