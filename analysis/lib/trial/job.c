#include "analysis/lib/trial/job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/environment.h"
#include "analysis/lib/trial/parcel.h"
#include "analysis/lib/trial/wire.h"

#define JOB_FORMAT "qosprof-trial"

enum {
    JOB_VERSION = 1
};

static const char *const kind_names[] = {
    [TRIAL_PROFILED] = "profiled",
    [TRIAL_PERTURBED] = "perturbed",
    [TRIAL_TIMED] = "timed",
    [TRIAL_MEMCHECK] = "memcheck",
};

/* Owns all that it points to. */
struct job {
    char *release;
    char *folder;
    struct strings command;
    struct strings environment;
    char *standard_input;
    struct fingerprints files;
    enum trial_kind kind;
    char *input;
    char *perforate;
    struct resources limits;
    bool has_known_errors;
    struct memcheck known_errors;
};

static void add_fingerprints(json_t *array, const struct fingerprints *prints)
{
    for (size_t i = 0; i < prints->count; i++)
        json_array_append_new(array, JSON_RECORD({"path", wire_string(prints->items[i].path)},
                                                 {"digest", wire_string(prints->items[i].digest)}));
}

bool job_save(const char *path, const struct trial *trial, const struct job_setting *setting,
              struct error *error)
{
    char *folder = getcwd(NULL, 0);
    if (!folder)
        return error_set_errno(error, "cannot name the current folder");

    json_t *files = json_array();
    add_fingerprints(files, setting->programs);
    add_fingerprints(files, setting->inputs);
    json_t *document = document_new(JOB_FORMAT, JOB_VERSION);
    json_object_update_new(
        document,
        JSON_RECORD(
            {"release", json_text(QOSPROF_VERSION)}, {"folder", wire_string(folder)},
            {"command", wire_strings(setting->command)}, {"environment", wire_strings(environ)},
            {"standard_input", wire_string(setting->standard_input)}, {"files", files},
            {"kind", json_text(kind_names[trial->kind])}, {"input", wire_string(trial->input)},
            {"perforate", wire_string(trial->perforate)},
            {"limits", wire_resources(&trial->limits)},
            {"known_errors",
             trial->known_errors ? wire_memcheck(trial->known_errors) : json_null()}));
    bool ok = document_save(document, path, error);
    json_decref(document);
    free(folder);
    return ok;
}

static void read_fingerprint(struct fields *fields, const json_t *record, void *data)
{
    struct fingerprints *prints = data;
    struct fingerprint *print = APPEND(prints->items, prints->count);
    print->path = wire_read_string(fields, record, "path");
    print->digest = wire_read_string(fields, record, "digest");
}

static void read_job(struct fields *fields, const json_t *document, struct job *job)
{
    job->release = wire_read_string(fields, document, "release");
    job->folder = wire_read_string(fields, document, "folder");
    job->command = wire_read_strings(fields, document, "command");
    if (job->command.count == 0)
        fields_fail(fields, "command", "found no word, expected one or more");
    job->environment = wire_read_strings(fields, document, "environment");
    job->standard_input = wire_read_optional(fields, document, "standard_input");
    field_records(fields, document, "files", read_fingerprint, &job->files);
    job->kind = field_choice(fields, document, "kind", kind_names, COUNT_OF(kind_names));
    job->input = wire_read_optional(fields, document, "input");
    job->perforate = wire_read_optional(fields, document, "perforate");
    field_record(fields, document, "limits", wire_read_resources, &job->limits);
    job->has_known_errors = !field_is_absent(document, "known_errors");
    if (job->has_known_errors)
        field_record(fields, document, "known_errors", wire_read_memcheck, &job->known_errors);
}

static bool load(const char *path, struct job *job, struct error *error)
{
    struct fields fields = {.error = error};
    json_t *document = document_load(path, JOB_FORMAT, JOB_VERSION, error);
    if (!document)
        return false;
    read_job(&fields, document, job);
    json_decref(document);
    return !fields.failed || error_prefix(error, "%s", path);
}

static void job_free(struct job *job)
{
    free(job->release);
    free(job->folder);
    strings_free(&job->command);
    strings_free(&job->environment);
    free(job->standard_input);
    fingerprints_free(&job->files);
    free(job->input);
    free(job->perforate);
    memcheck_free(&job->known_errors);
}

/* TMPDIR stays this machine's, and is dropped if a scheduler copied one that is not here. */
static void take_environment(const struct strings *settings)
{
    const char *own = environment_get(VARIABLE_TMPDIR);
    char *scratch = own && access(own, W_OK | X_OK) == 0 ? xstrdup(own) : NULL;

    clearenv();
    for (size_t i = 0; i < settings->count; i++) {
        const char *setting = settings->items[i];
        char *name = xstrndup(setting, strcspn(setting, "="));
        if (setting[strlen(name)] && strcmp(name, "TMPDIR") != 0)
            setenv(name, setting + strlen(name) + 1, 0);
        free(name);
    }
    if (scratch)
        setenv("TMPDIR", scratch, 1);
    free(scratch);
}

static bool stand_in(const struct job *job, struct error *error)
{
    const char *input = job->standard_input ? job->standard_input : "/dev/null";
    if (strcmp(job->release, QOSPROF_VERSION) != 0)
        return error_set(error, "found qosprof " QOSPROF_VERSION ", expected the search's %s",
                         job->release);
    if (chdir(job->folder) != 0)
        return error_set_errno(error, "%s: cannot enter the search's folder", job->folder);
    if (!freopen(input, "r", stdin))
        return error_set_errno(error, "%s: cannot read it", input);
    take_environment(&job->environment);
    return fingerprints_check(&job->files, error);
}

static bool run(const struct job *job, const char *destination, struct error *error)
{
    struct trial trial = {job->kind, job->input, job->perforate, job->limits,
                          .known_errors = job->has_known_errors ? &job->known_errors : NULL};
    struct trial_result result;
    struct runner runner;

    if (!runner_open(&runner, job->command.items, error))
        return false;
    bool ok =
        runner_run_one(&runner, &trial, &result, error) && parcel_save(destination, &result, error);
    trial_result_free(&result);
    runner_close(&runner);
    return ok;
}

bool job_serve(const char *path, struct error *error)
{
    char *whole = realpath(path, NULL);
    if (!whole)
        return error_set_errno(error, "%s: cannot read the job; is its folder shared?", path);

    struct job job = {0};
    char *destination = xformat("%s" JOB_RESULT_SUFFIX, whole);
    bool ok = load(path, &job, error) && stand_in(&job, error) && run(&job, destination, error);
    job_free(&job);
    free(destination);
    free(whole);
    return ok;
}
