/* The bytes that a trial's result holds. All are mappings, which outlive the files behind them. */
#ifndef QOSPROF_TRIAL_MAPPED_H
#define QOSPROF_TRIAL_MAPPED_H

#include "analysis/lib/base/content.h"

/* Maps a regular file that nothing will change. Returns 0 or errno. */
int content_map(const char *folder, const char *name, struct content *content);

struct content content_copy(struct content original);
void content_release(struct content content);

/* Writes a new file that only this user can read. On failure errno is set. */
bool content_save(struct content content, const char *path);

#endif
