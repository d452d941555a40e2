#include "analysis/lib/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"

enum {
    LINK_LIMIT = 40
};

static char *beside(const char *path, const char *name)
{
    return xformat("%.*s%s", (int)(base_name(path) - path), path, name);
}

/* A link in /proc, where /dev/stdout leads, stands for an open file rather than for a name. */
static bool is_in_proc(const char *path)
{
    struct statfs system;
    char *folder = beside(path, ".");
    bool result = statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
    free(folder);
    return result;
}

/* The name to rename onto, which need not exist, or NULL if the file must be written in place. */
static char *find_target(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : errno != ENOENT || !*path)
        return NULL;

    char *target = xstrdup(path);
    for (int i = 0; i < LINK_LIMIT && !is_in_proc(target); i++) {
        char link[PATH_MAX] = {0};
        if (readlink(target, link, sizeof link - 1) < 0)
            return target;
        char *next = link[0] == '/' ? xstrdup(link) : beside(target, link);
        free(target);
        target = next;
    }
    free(target);
    return NULL;
}

/* Sharing our own descriptor keeps its position, so that `>>log` and later output both work. */
static int open_in_place(const char *path)
{
    struct stat wanted;
    if (stat(path, &wanted) != 0)
        return -1;

    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat ours;
        if (fstat(fd, &ours) == 0 && ours.st_dev == wanted.st_dev && ours.st_ino == wanted.st_ino) {
            fflush(stdout);
            return fcntl(fd, F_DUPFD_CLOEXEC, 0);
        }
    }
    return open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
}

/* Best effort: some file systems have no owners or modes, and only root may give a file away. */
static void inherit_permissions(int fd, const char *target)
{
    struct stat old;

    if (stat(target, &old) == 0) {
        bool same_group =
            fchown(fd, old.st_uid, old.st_gid) == 0 || fchown(fd, (uid_t)-1, old.st_gid) == 0;
        fchmod(fd, old.st_mode & (same_group ? 0777 : 0707));
    } else {
        mode_t mask = umask(0);
        umask(mask);
        fchmod(fd, 0666 & ~mask);
    }
}

static int open_temporary(struct output *output)
{
    if (access(output->target, W_OK) != 0 && errno != ENOENT)
        return -1;

    char *temporary = beside(output->target, ".qosprof-XXXXXX");
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0) {
        free(temporary);
        return -1;
    }
    output->temporary = temporary;
    inherit_permissions(fd, output->target);
    return fd;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    if (names_standard_stream(path)) {
        *output = (struct output){.stream = stdout};
        return true;
    }
    *output = (struct output){.path = xstrdup(path), .target = find_target(path)};

    int fd = output->target ? open_temporary(output) : open_in_place(path);
    output->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (output->stream)
        return true;

    error_set_errno(error, "%s: cannot write", path);
    if (fd >= 0)
        close(fd);
    output_discard(output);
    return false;
}

static bool finish(struct output *output)
{
    FILE *stream = output->stream;

    if (fflush(stream) != 0 || ferror(stream))
        return false;
    if (output->temporary && fsync(fileno(stream)) != 0 && errno != EINVAL)
        return false;
    output->stream = NULL;
    if (fclose(stream) != 0)
        return false;
    if (output->temporary && rename(output->temporary, output->target) != 0)
        return false;
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

bool output_commit(struct output *output, struct error *error)
{
    bool ok = output->stream == stdout || finish(output) ||
              error_set_errno(error, "%s: cannot write", output->path);
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (struct output){0};
}

bool output_close(struct output *output, bool is_whole, struct error *error)
{
    if (is_whole)
        return output_commit(output, error);
    output_discard(output);
    return false;
}

bool output_is_replaceable(const char *path)
{
    char *target = find_target(path);
    bool is_replaceable = target != NULL;

    free(target);
    return is_replaceable;
}

bool output_check(const char *path, struct error *error)
{
    /* Opening a named pipe and closing it again would end its reader. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true;

    struct output output;
    if (!output_open(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}

bool output_spares(const char *path, char *const *inputs, size_t count, struct error *error)
{
    struct stat file;
    struct stat input;

    if (!path || names_standard_stream(path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    for (size_t i = 0; i < count; i++)
        if (stat(inputs[i], &input) == 0 && input.st_dev == file.st_dev &&
            input.st_ino == file.st_ino)
            return error_set(error, "%s: the output would replace this input; name another file",
                             path);
    return true;
}
