/* The bytes that a trial's result holds. All are mappings, which outlive the files behind them. */
#ifndef QOSPROF_TRIAL_MAPPED_H
#define QOSPROF_TRIAL_MAPPED_H

#include "analysis/lib/base/span.h"

/* Maps a regular file that nothing will change. Returns 0 or errno. */
int content_map(const char *folder, const char *name, struct span *content);

struct span content_copy(struct span original);
void content_release(struct span content);

/* Writes a new file that only this user can read. On failure errno is set. */
bool content_save(struct span content, const char *path);

#endif
