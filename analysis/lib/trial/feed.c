#include "analysis/lib/trial/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/trial/mapped.h"

static int open_nameless_file(struct error *error)
{
    char *folder = scratch_create(error);
    if (!folder)
        return -1;
    char *path = xformat("%s/stdin", folder);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        error_set_errno(error, "%s: cannot create it", path);
    remove_tree(folder);
    free(path);
    free(folder);
    return fd;
}

bool feed_open(struct feed *feed, struct error *error)
{
    struct stat status;
    *feed = (struct feed){.fd = -1};
    if (fstat(STDIN_FILENO, &status) != 0) {
        /* Fills the gap, or a descriptor opened later would pass for standard input. */
        return open("/dev/null", O_RDONLY) >= 0 || error_set_errno(error, "/dev/null");
    }
    if (S_ISREG(status.st_mode)) {
        feed->offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
        feed->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        return feed->fd >= 0 || error_set_errno(error, "standard input");
    }
    if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode))
        return true;
    feed->is_recording = true;
    feed->fd = open_nameless_file(error);
    return feed->fd >= 0;
}

void feed_close(struct feed *feed)
{
    if (feed->fd >= 0)
        close(feed->fd);
    feed->fd = -1;
}

static bool write_all(int fd, const char *bytes, ssize_t size)
{
    for (ssize_t written = 0; size > 0; bytes += written, size -= written) {
        written = write(fd, bytes, (size_t)size);
        if (written < 0)
            return false;
    }
    return true;
}

static _Noreturn void relay(int copy, int trial)
{
    static char buffer[1 << 16];
    struct pollfd source = {.fd = STDIN_FILENO, .events = POLLIN};
    while (poll(&source, 1, -1) > 0) {
        ssize_t size = read(STDIN_FILENO, buffer, sizeof buffer);
        if (size <= 0 || !write_all(copy, buffer, size) || !write_all(trial, buffer, size))
            break;
    }
    _exit(0);
}

static int connect_relay(int copy)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        relay(copy, ends[1]);
    }
    close(ends[1]);
    if (pid > 0)
        return ends[0];
    close(ends[0]);
    return -1;
}

int feed_connect(const struct feed *feed)
{
    char path[sizeof "/proc/self/fd/-2147483648"];
    if (feed->fd < 0)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (feed->is_recording)
        return connect_relay(feed->fd);
    /* Unlike dup, this gives an offset that other trials do not move. */
    snprintf(path, sizeof path, "/proc/self/fd/%d", feed->fd);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        lseek(fd, feed->offset, SEEK_SET);
    return fd;
}

bool feed_save(const struct feed *feed, const char *path, struct error *error)
{
    char *name = xformat("%d", feed->fd);
    struct span all;
    struct span rest = {0};
    int problem = content_map("/proc/self/fd", name, &all);

    free(name);
    errno = problem;
    if (problem)
        return error_set_errno(error, "standard input");
    if ((size_t)feed->offset < all.length)
        rest = (struct span){all.text + feed->offset, all.length - (size_t)feed->offset};
    bool ok = content_save(rest, path) || error_set_errno(error, "%s: cannot write it", path);
    content_release(all);
    return ok;
}
