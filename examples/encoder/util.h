/* Files, memory and errors. */
#ifndef UTIL_H
#define UTIL_H

#include <stdio.h>

/* Prints a line on standard error and exits with status 2, as the others here do on an error. */
_Noreturn void fail(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
void *reallocate(void *memory, size_t size);
FILE *open_input(const char *path);

/* The file gets its name only once it is complete. One output is open at a time. */
FILE *open_output(const char *path);
void close_output(FILE *file, const char *path);

/* The whole of text as a number from 1 to max, or 0. */
int parse_positive(const char *text, int max);

#endif
