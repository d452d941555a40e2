#include "runtime/output-file.h"

#include "runtime/common/text.h"
#include "runtime/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LINK_LIMIT = 40,
    NAME_ATTEMPTS = 100,
};

bool output_file_is_stream(const char *path)
{
    static const char *const descriptors[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"};
    struct stat status;

    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++)
        if (strncmp(path, descriptors[i], strlen(descriptors[i])) == 0)
            return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static int folder_length(const char *path)
{
    return (int)(path_base_name(path) - path);
}

/* Unlike realpath, this also follows a link to a file that is not there yet. Sets errno. */
static const char *follow_links(const char *path, struct arena *arena)
{
    char *target = arena_allocate(arena, PATH_MAX, 1);

    for (int links = 0; path && target && links < LINK_LIMIT; links++) {
        ssize_t length = readlink(path, target, PATH_MAX);
        if (length <= 0)
            return path;
        path = arena_format(arena, "%.*s%.*s", *target == '/' ? 0 : folder_length(path), path,
                            (int)length, target);
    }
    errno = path && target ? ELOOP : ENOMEM;
    return NULL;
}

/* The name is short whatever the file's own is, and is no FILE.PID that `record` would merge. */
static int open_temporary(struct output_file *file, struct arena *arena)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        file->temporary = arena_format(arena, "%.*s.qosprof-%d-%d.tmp", folder_length(file->path),
                                       file->path, getpid(), attempt);
        if (!file->temporary)
            return ENOMEM;
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->descriptor >= 0)
            return 0;
        if (errno != EEXIST)
            break;
    }
    return errno;
}

/* A program does not hang at exit for a pipe that nobody reads. */
static int open_stream(struct output_file *file)
{
    file->descriptor = open(file->path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file->descriptor < 0)
        return errno;
    guest_allow_termination();
    fcntl(file->descriptor, F_SETFL, O_APPEND);
    return 0;
}

int output_file_open(struct output_file *file, const char *path, struct arena *arena)
{
    *file = (struct output_file){.descriptor = -1, .path = path};
    if (output_file_is_stream(path))
        return open_stream(file);
    file->path = follow_links(path, arena);
    return file->path ? open_temporary(file, arena) : errno;
}

int output_file_close(const struct output_file *file, int error_number)
{
    if (close(file->descriptor) != 0 && !error_number)
        error_number = errno;
    if (!file->temporary)
        return error_number;
    if (!error_number && rename(file->temporary, file->path) != 0)
        error_number = errno;
    if (error_number)
        unlink(file->temporary);
    return error_number;
}
