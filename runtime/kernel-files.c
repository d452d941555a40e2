#include "runtime/kernel-files.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool kernel_file_read(const char *path, char *text, size_t size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;

    ssize_t length = read(descriptor, text, size);
    close(descriptor);
    if (length > 0)
        text[length - 1] = '\0';
    return length > 0;
}

bool kernel_thread_name(pid_t thread, char name[THREAD_NAME_BYTES])
{
    char path[48];

    snprintf(path, sizeof path, "/proc/self/task/%d/comm", (int)thread);
    return kernel_file_read(path, name, THREAD_NAME_BYTES);
}
