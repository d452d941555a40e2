#include "analysis/lib/trial/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/trial/mapped.h"
#include "analysis/lib/trial/words.h"

enum {
    LAST_WORDS_BYTES = 1000,
    MOST_FILES = 1000, /* each takes one of the process's 65,530 mappings */
};

static bool make_subfolder(const char *folder, const char *name, struct error *error)
{
    char *path = xformat("%s/%s", folder, name);
    bool made = mkdir(path, S_IRWXU) == 0 || error_set_errno(error, "%s: cannot create it", path);
    free(path);
    return made;
}

static bool save_operands(const char *folder, const struct trial *trial, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < trial->operand_count; i++) {
        char *path = operand_path(trial, i, folder);
        ok = trial->operands[i].text || content_save(trial->operands[i].content, path) ||
             error_set_errno(error, "%s: cannot write it", path);
        free(path);
    }
    return ok;
}

char *folder_create(const struct trial *trial, struct error *error)
{
    char *folder = scratch_create(error);
    if (!folder)
        return NULL;
    if (make_subfolder(folder, FOLDER_TMP, error) && make_subfolder(folder, FOLDER_JUDGED, error) &&
        (trial->kind != TRIAL_MEMCHECK || make_subfolder(folder, FOLDER_LOGS, error)) &&
        (!writes_output_folder(trial) || make_subfolder(folder, FOLDER_OUTPUT, error)) &&
        save_operands(folder, trial, error))
        return folder;
    remove_tree(folder);
    free(folder);
    return NULL;
}

static void collect_files(const char *judged, const char *prefix, struct trial_result *result);

/* A link to a folder is not followed, since it could lead round in a circle. */
static void collect_entry(const char *judged, const char *name, struct trial_result *result)
{
    char *path = xformat("%s/%s", judged, name);
    struct span content;
    struct stat status;
    int problem = 0;

    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        char *prefix = xformat("%s/", name);
        collect_files(judged, prefix, result);
        free(prefix);
    } else if (result->file_count == MOST_FILES) {
        result->output_problem = xformat("wrote more than %d files", MOST_FILES);
    } else if ((problem = content_map(judged, name, &content)) != 0) {
        result->output_problem =
            xformat("left an unreadable " OUTPUT_PLACEHOLDER ": %s", strerror(problem));
    } else {
        char *shown = starts_with(name, FOLDER_OUTPUT_NAME)
                          ? xformat(OUTPUT_PLACEHOLDER "%s", name + strlen(FOLDER_OUTPUT_NAME))
                          : xstrdup(name);
        *APPEND(result->files, result->file_count) = (struct trial_file){shown, content};
    }
    free(path);
}

static void collect_files(const char *judged, const char *prefix, struct trial_result *result)
{
    char *path = xformat("%s/%s", judged, prefix);
    struct strings names = {0};

    folder_list(path, NULL, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *name = xformat("%s%s", prefix, names.items[i]);
        if (!result->output_problem)
            collect_entry(judged, name, result);
        free(name);
    }
    strings_free(&names);
    free(path);
}

/* The output is {output} itself or, failing that, the only file there: {output}.png, say. */
static void collect_output_file(const char *folder, struct trial_result *result)
{
    char *judged = xformat("%s/" FOLDER_JUDGED, folder);
    collect_files(judged, "", result);
    free(judged);
    if (result->output_problem)
        return;

    const struct span *named = trial_file(result, OUTPUT_PLACEHOLDER);
    if (named || result->file_count == 1)
        result->output = named ? *named : result->files[0].content;
    else if (result->file_count == 0)
        result->output_problem = xstrdup("wrote no " OUTPUT_PLACEHOLDER " file");
    else
        result->output_problem = xformat(
            "wrote %zu files named after " OUTPUT_PLACEHOLDER ", not one", result->file_count);
}

static char *last_words_of(struct span all)
{
    if (all.length == 0)
        return xstrdup("");
    size_t start = all.length > LAST_WORDS_BYTES ? all.length - LAST_WORDS_BYTES : 0;
    const char *newline = memchr(all.text + start, '\n', all.length - start - 1);
    if (start > 0 && newline)
        start = (size_t)(newline + 1 - all.text);
    return xstrndup(all.text + start, all.length - start);
}

static void collect_profile(const char *folder, struct trial_result *result)
{
    char *path = xformat("%s/" FOLDER_PROFILE, folder);
    struct error error;
    if (!profile_gather(path, PROFILES_OF_SURVIVORS, &result->profile, &error)) {
        profile_free(&result->profile);
        result->profile = (struct profile){0};
        result->profile_problem = xstrdup(error.message);
    } else if (result->profile.processes > 0) {
        result->used.work = profile_total(&result->profile);
        /* The profile is the witness, since a script around the program may hide its status. */
        if (strcmp(result->profile.ended, "work-limit") == 0)
            result->end = TRIAL_OVER_WORK;
    }
    free(path);
}

static void collect_memcheck(const char *folder, struct trial_result *result)
{
    struct memcheck *memcheck = &result->memcheck;
    if (result->end == TRIAL_NOT_STARTED && result->code == ENOENT) {
        *memcheck =
            (struct memcheck){.unchecked = xstrdup("Valgrind is not installed"), .is_unfit = true};
        return;
    }
    char *logs = xformat("%s/" FOLDER_LOGS, folder);
    *memcheck = memcheck_read(logs);
    free(logs);
    if (!memcheck->unchecked && !trial_succeeded(result) && result->end != TRIAL_CUT_SHORT) {
        char *end = trial_describe_end(result);
        memcheck->unchecked = xformat("under Valgrind, the command %s", end);
        free(end);
    }
}

void folder_collect(const char *folder, const struct trial *trial, struct trial_result *result)
{
    int problem = content_map(folder, FOLDER_STDOUT, &result->standard_output);
    content_map(folder, FOLDER_STDERR, &result->standard_error);
    result->last_words = last_words_of(result->standard_error);
    if (trial->kind == TRIAL_MEMCHECK)
        collect_memcheck(folder, result);
    else if (result->end == TRIAL_EXITED || result->end == TRIAL_SIGNALLED ||
             result->end == TRIAL_OVER_TIME)
        collect_profile(folder, result);
    if (!trial_succeeded(result))
        return;
    if (writes_output_file(trial))
        collect_output_file(folder, result);
    else if (problem)
        result->output_problem = xformat("left an unreadable output: %s", strerror(problem));
    else
        result->output = result->standard_output;
}
