#include "util.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char unfinished[PATH_MAX];

void fail(const char *pattern, ...)
{
    va_list values;

    va_start(values, pattern);
    vfprintf(stderr, pattern, values);
    va_end(values);
    fputc('\n', stderr);
    if (unfinished[0])
        remove(unfinished);
    exit(2);
}

void *reallocate(void *memory, size_t size)
{
    memory = realloc(memory, size ? size : 1);
    if (!memory)
        fail("out of memory");
    return memory;
}

FILE *open_input(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");

    if (!file)
        fail("%s: %s", path, strerror(errno));
    return file;
}

FILE *open_output(const char *path)
{
    struct stat status;

    /* A device, a pipe or a link is written through, not replaced. */
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        snprintf(unfinished, sizeof(unfinished), "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(unfinished[0] ? unfinished : path, "wb");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    return file;
}

void close_output(FILE *file, const char *path)
{
    if (ferror(file) || fclose(file) != 0 || (unfinished[0] && rename(unfinished, path) != 0))
        fail("%s: %s", path, strerror(errno));
    unfinished[0] = '\0';
}

int parse_positive(const char *text, int max)
{
    char *end;
    long value = strtol(text, &end, 10);

    return *end || value < 1 || value > max ? 0 : (int)value;
}
