/* Notices a command that writes a file of a fixed name, which trials that run together would share.
 *
 * It watches the current folder and the folders that the command's words name. It cannot see who
 * wrote, nor into other folders, so its answer is a hint. */
#ifndef QOSPROF_TRIAL_FOOTPRINT_H
#define QOSPROF_TRIAL_FOOTPRINT_H

#include "analysis/lib/base/text.h"

struct footprint {
    int fd; /* -1 if the system cannot watch */
    struct watched_folder *folders;
    size_t folder_count;
};

struct footprint footprint_watch(char *const *command, const struct strings *inputs);

/* Ends the watch. Returns the first file written meanwhile, for the caller to free, or NULL. */
char *footprint_end(struct footprint *footprint);

#endif
