/* Sets the controls and gates of one compiled unit. */
#ifndef QOSPROF_SWITCHBOARD_H
#define QOSPROF_SWITCHBOARD_H

#include "runtime/common/notes.h"
#include "runtime/perforation.h"

/* The note must be where its module was loaded. Gates get `open_bits` whatever their controls say,
 * though QOSPROF_GATE_PERFORATE only if they have any, and the bits that detection, tracing and
 * the meter need. Other threads may be running the unit's code. Returns false, having changed
 * nothing, if the note is damaged or of another version. */
bool switchboard_set(struct note note, const struct perforation *perforation, uint8_t open_bits);

#endif
