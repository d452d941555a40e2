#include "analysis/lib/trial/mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"

/* O_NONBLOCK is for a command that left a FIFO in the file's place. */
int content_map(const char *folder, const char *name, struct span *content)
{
    char *path = name[0] == '/' ? xstrdup(name) : xformat("%s/%s", folder, name);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int problem = fd < 0 ? errno : 0;
    struct stat status;

    free(path);
    *content = (struct span){0};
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
            *content = (struct span){bytes, (size_t)status.st_size};
    }
    close(fd);
    return problem;
}

struct span content_copy(struct span original)
{
    if (original.length == 0)
        return (struct span){0};
    void *bytes =
        mmap(NULL, original.length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(checked(bytes == MAP_FAILED ? NULL : bytes), original.text, original.length);
    return (struct span){bytes, original.length};
}

void content_release(struct span content)
{
    if (content.length > 0)
        munmap((void *)content.text, content.length);
}

bool content_save(struct span content, const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t written = 0;
    if (fd < 0)
        return false;
    for (size_t done = 0; written >= 0 && done < content.length; done += (size_t)written)
        written = write(fd, content.text + done, content.length - done);
    return close(fd) == 0 && written >= 0;
}
