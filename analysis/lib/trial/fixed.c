#include "analysis/lib/trial/fixed.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/lib/trial/mapped.h"
#include "analysis/lib/trial/words.h"

bool trial_has_fixed_files(const struct trial *trial)
{
    return trial->fixed_files && trial->fixed_files[0];
}

static struct timespec last_change(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ctim : (struct timespec){0};
}

/* A file's times move in ticks, or on some file systems in whole seconds. A change within the tick
 * of the last one would not show. */
static void let_the_tick_pass(struct timespec changed)
{
    struct timespec tick =
        changed.tv_nsec ? (struct timespec){.tv_nsec = 12000000} : (struct timespec){.tv_sec = 2};
    if (labs(time(NULL) - changed.tv_sec) <= 2)
        nanosleep(&tick, NULL);
}

struct timespec *fixed_files_note(const struct trial *trial)
{
    struct timespec *times = NULL;
    for (size_t count = 0; trial->fixed_files && trial->fixed_files[count];) {
        char *path = expand_word(trial->fixed_files[count], trial, NULL);
        struct timespec changed = last_change(path);
        let_the_tick_pass(changed);
        *APPEND(times, count) = changed;
        free(path);
    }
    return times;
}

void fixed_files_collect(const struct trial *trial, const struct timespec *before,
                         struct trial_result *result)
{
    for (size_t i = 0; trial->fixed_files && trial->fixed_files[i]; i++) {
        char *path = expand_word(trial->fixed_files[i], trial, NULL);
        struct timespec now = last_change(path);
        struct span content;
        if ((now.tv_sec != before[i].tv_sec || now.tv_nsec != before[i].tv_nsec) &&
            content_map(".", path, &content) == 0) {
            /* A copy, since the next trial writes over the file. */
            *APPEND(result->files, result->file_count) =
                (struct trial_file){xstrdup(trial->fixed_files[i]), content_copy(content)};
            content_release(content);
        }
        free(path);
    }
}
