/* The meter's life in a process: it measures chosen functions for `qosprof model`, on the terms of
 * runtime/common/meter.h. Call these holding the process's lock. */
#ifndef QOSPROF_METER_METER_H
#define QOSPROF_METER_METER_H

#include "runtime/common/notes.h"
#include "runtime/detect.h"
#include "runtime/endings.h"
#include "runtime/meter/mode.h"
#include "runtime/meter/settings.h"

/* A problem goes in the readings. The settings and the arena must last. */
void meter_start(const struct meter_settings *settings, struct arena *arena);

/* A module has been loaded, whose path is "" for the program. Then come its notes, before any of
 * its gates is set. */
void meter_begin_module(const char *path);
void meter_take_note(struct note note);

/* The roster is NULL in a unit too old to have any. */
uint8_t meter_gate_bits(const struct roster_view *roster);

/* Writes the readings, in place of any that this process wrote before. */
void meter_save(enum outlook outlook);

/* In the child of a fork. */
void meter_note_fork(void);

#endif
