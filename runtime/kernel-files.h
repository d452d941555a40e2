/* The short texts in /proc and /sys. Call these in a visit. */
#ifndef QOSPROF_KERNEL_FILES_H
#define QOSPROF_KERNEL_FILES_H

#include <stdbool.h>
#include <sys/types.h>

enum {
    THREAD_NAME_BYTES = 16
};

/* As much as fits, less its last line end, with a NUL. False, and no change, if there is none. */
bool kernel_file_read(const char *path, char *text, size_t size);

/* The same, of a thread of this process. */
bool kernel_thread_name(pid_t thread, char name[THREAD_NAME_BYTES]);

#endif
