#ifndef DIFFERENTIAL_SETTINGS_H
#define DIFFERENTIAL_SETTINGS_H

#include <stdio.h>

/* Reads lines of "LOOP STRATEGY,STRATEGY..." and writes values for QOSPROF_PERFORATE, one a line.
 * The oracle can predict them all. Cases do not affect each other, so most values try something
 * in every case at once. */
void write_settings(FILE *loops, FILE *settings);

#endif
