/* A loop's source lines, for showing. */
#ifndef QOSPROF_SEARCH_EXCERPT_H
#define QOSPROF_SEARCH_EXCERPT_H

#include "analysis/lib/search/search.h"

struct excerpt {
    struct strings lines; /* from the loop's first; tabs expanded, and the common indent gone */
    bool is_cut;          /* the loop goes on past them */
};

/* The file is looked for as source_file_open does, near each word of the command. There are no
 * lines if it is not found, or the loop has changed. The caller frees them. */
struct excerpt excerpt_of(const struct candidate *candidate, char *const *command);

#endif
