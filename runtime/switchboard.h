/* Sets the controls and gates of one compiled unit. */
#ifndef QOSPROF_SWITCHBOARD_H
#define QOSPROF_SWITCHBOARD_H

#include "runtime/common/notes.h"
#include "runtime/perforation.h"

/* The note must be where its module was loaded. What is on already is left alone, so it does no
 * harm to repeat the call. Returns false, having changed nothing, if the note is damaged or of
 * another version. */
bool switchboard_set(struct note note, const struct perforation *perforation, bool profiling);

#endif
