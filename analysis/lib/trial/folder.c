#include "analysis/lib/trial/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/file.h"

enum {
    LAST_WORDS_BYTES = 1000
};

static bool make_subfolder(const char *folder, const char *name, struct error *error)
{
    char *path = xformat("%s/%s", folder, name);
    bool made = mkdir(path, S_IRWXU) == 0 || error_set_errno(error, "%s: cannot create it", path);
    free(path);
    return made;
}

char *folder_create(struct error *error)
{
    char *folder = scratch_create(error);
    if (!folder)
        return NULL;
    if (make_subfolder(folder, FOLDER_TMP, error) && make_subfolder(folder, FOLDER_JUDGED, error))
        return folder;
    remove_tree(folder);
    free(folder);
    return NULL;
}

/* Returns 0 or errno. O_NONBLOCK is for a command that left a FIFO in the file's place. */
static int map_file(const char *folder, const char *name, struct content *content)
{
    char *path = xformat("%s/%s", folder, name);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int problem = fd < 0 ? errno : 0;
    struct stat status;

    free(path);
    if (fd < 0)
        return problem;
    if (fstat(fd, &status) != 0) {
        problem = errno;
    } else if (!S_ISREG(status.st_mode)) {
        problem = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    } else if (status.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (bytes == MAP_FAILED)
            problem = errno;
        else
            *content = (struct content){bytes, (size_t)status.st_size};
    }
    close(fd);
    return problem;
}

static void unmap_file(struct content content)
{
    if (content.size > 0)
        munmap((void *)content.bytes, content.size);
}

static int is_not_hidden(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* The file is {output} itself or, failing that, the only one there: {output}.png, say. */
static char *collect_output_file(const char *folder, struct content *content)
{
    int problem = map_file(folder, FOLDER_OUTPUT, content);
    if (problem == ENOENT) {
        char *judged = xformat("%s/" FOLDER_JUDGED, folder);
        struct dirent **entries = NULL;
        int count = scandir(judged, &entries, is_not_hidden, NULL);
        if (count == 1)
            problem = map_file(judged, entries[0]->d_name, content);
        for (int i = 0; i < count; i++)
            free(entries[i]);
        free((void *)entries);
        free(judged);
        if (count > 1)
            return xformat("wrote %d files named after " OUTPUT_PLACEHOLDER ", not one", count);
    }
    if (problem == ENOENT)
        return xstrdup("wrote no " OUTPUT_PLACEHOLDER " file");
    return problem ? xformat("left an unreadable " OUTPUT_PLACEHOLDER ": %s", strerror(problem))
                   : NULL;
}

static char *collect_standard_output(const char *folder, struct content *content)
{
    int problem = map_file(folder, FOLDER_STDOUT, content);
    return problem ? xformat("left an unreadable output: %s", strerror(problem)) : NULL;
}

static char *collect_last_words(const char *folder)
{
    struct content all = {0};
    if (map_file(folder, FOLDER_STDERR, &all) != 0 || all.size == 0)
        return xstrdup("");
    size_t start = all.size > LAST_WORDS_BYTES ? all.size - LAST_WORDS_BYTES : 0;
    const char *newline = memchr(all.bytes + start, '\n', all.size - start - 1);
    if (start > 0 && newline)
        start = (size_t)(newline + 1 - all.bytes);
    char *words = xstrndup(all.bytes + start, all.size - start);
    unmap_file(all);
    return words;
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

void folder_collect(const char *folder, char *const *command, struct trial_result *result)
{
    result->last_words = collect_last_words(folder);
    if (result->end == TRIAL_EXITED || result->end == TRIAL_SIGNALLED ||
        result->end == TRIAL_OVER_TIME)
        collect_profile(folder, result);
    if (!trial_succeeded(result))
        return;
    result->output_problem = command_mentions(command, OUTPUT_PLACEHOLDER)
                                 ? collect_output_file(folder, &result->output)
                                 : collect_standard_output(folder, &result->output);
}

void trial_result_free(struct trial_result *result)
{
    profile_free(&result->profile);
    unmap_file(result->output);
    free(result->profile_problem);
    free(result->output_problem);
    free(result->last_words);
    *result = (struct trial_result){0};
}

bool trial_succeeded(const struct trial_result *result)
{
    return result->end == TRIAL_EXITED && result->code == 0;
}

char *trial_describe_end(const struct trial_result *result)
{
    switch (result->end) {
    case TRIAL_EXITED:
        return xformat("ended with status %d", result->code);
    case TRIAL_SIGNALLED:
        if (sigabbrev_np(result->code))
            return xformat("died of SIG%s", sigabbrev_np(result->code));
        return xformat("died of signal %d", result->code);
    case TRIAL_NOT_STARTED:
        return xformat("could not be started: %s", strerror(result->code));
    case TRIAL_OVER_WORK:
        return xstrdup("ran past the work limit");
    case TRIAL_OVER_TIME:
        return xstrdup("ran past the time limit");
    case TRIAL_OVER_MEMORY:
        return xstrdup("ran past the memory limit");
    case TRIAL_OVER_DISK:
        return xstrdup("wrote past the output limit");
    case TRIAL_OVER_PROCESSES:
        break;
    }
    return xstrdup("started too many processes");
}
