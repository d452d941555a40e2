/* Words as a shell reads and finds them. The caller frees every result. */
#ifndef QOSPROF_BASE_SHELL_H
#define QOSPROF_BASE_SHELL_H

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"

/* One word that a shell reads back as `word`, quoted only if it needs to be. A word with control
 * characters uses $'...' (bash, zsh, POSIX 2024), so the result is also safe to print. */
char *shell_quote(const char *word);

/* The words of a NULL-terminated list, quoted and joined by spaces. */
char *shell_join(char *const *words);

/* Adds the words of a simple command, as a shell splits it. Anything more is refused. */
bool shell_split(const char *line, struct strings *words, struct error *error);

/* The file that a shell would run: `name` itself if it has a slash, otherwise the first executable
 * of that name in PATH, or NULL. */
char *shell_find(const char *name);

/* "cannot run NAME: ...", for the errno of a failed exec. Returns false. */
bool shell_refuse(const char *name, int error_number, struct error *error);

#endif
