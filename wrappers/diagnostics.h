/* Each prints one line in GCC's style, under the name that the wrapper was called by. */
#ifndef QOSPROF_WRAPPERS_DIAGNOSTICS_H
#define QOSPROF_WRAPPERS_DIAGNOSTICS_H

void note(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
void complain(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void fatal(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

#endif
