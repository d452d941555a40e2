#include "analysis/lib/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/span.h"
#include "runtime/common/encoding.h"

static bool refuse_size(const char *path, size_t limit_bytes, struct error *error)
{
    char *limit = with_commas(limit_bytes);
    error_set(error, "%s: larger than the limit of %s bytes", path, limit);
    free(limit);
    return false;
}

static bool read_all(int fd, const char *path, size_t limit_bytes, struct text *content,
                     struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > limit_bytes)
        return refuse_size(path, limit_bytes, error);

    for (;;) {
        char block[1 << 16];
        ssize_t length = read(fd, block, sizeof block);
        if (length < 0 && errno == EINTR)
            continue;
        if (length < 0)
            return error_set_errno(error, "%s", path);
        if ((size_t)length > limit_bytes - content->length)
            return refuse_size(path, limit_bytes, error);
        text_append_bytes(content, block, (size_t)length);
        if (length == 0)
            return true;
    }
}

bool file_read_open(int fd, const char *path, size_t limit_bytes, struct text *content,
                    struct error *error)
{
    bool ok = read_all(fd, path, limit_bytes, content, error);
    if (!ok)
        free(text_take(content));
    return ok;
}

bool file_read(const char *path, size_t limit_bytes, struct text *content, struct error *error)
{
    /* Some callers give their children sockets, which cannot be opened by name. */
    if (strcmp(path, "/dev/stdin") == 0)
        return file_read_open(STDIN_FILENO, path, limit_bytes, content, error);

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set_errno(error, "%s", path);

    bool ok = file_read_open(fd, path, limit_bytes, content, error);
    close(fd);
    return ok;
}

bool file_decode(struct text *content)
{
    struct span bytes = span_of_text(content);
    if (!utf16_is_likely(bytes))
        return false;

    char *converted = xcalloc(UTF16_ROOM(bytes) + 1, 1);
    size_t length = utf16_convert(bytes, converted);
    free(content->data);
    *content = (struct text){converted, length, length + 1};
    return true;
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

size_t file_peek(const char *path, void *bytes, size_t size)
{
    FILE *file = is_regular_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return 0;

    size_t length = fread(bytes, 1, size, file);
    fclose(file);
    return length;
}
