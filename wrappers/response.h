/* Response files: an argument @FILE stands for the words in FILE. */
#ifndef QOSPROF_WRAPPERS_RESPONSE_H
#define QOSPROF_WRAPPERS_RESPONSE_H

#include "wrappers/words.h"

/* GCC's own limit on the files of one command. It is what stops a file that names itself. */
enum {
    RESPONSE_FILE_LIMIT = 2000
};

/* Adds the words that GCC will see for one argument, and counts the files read in *files_read.
 * @FILE stays as it is where GCC would not read it either: when FILE is missing or cannot seek, or
 * once the count has reached the limit. */
void response_expand(struct words *words, const char *argument, unsigned *files_read);

#endif
