/* A static library leaves no mark in a program, so its functions are known by their sources. */
#ifndef QOSPROF_MEASURE_ARCHIVE_H
#define QOSPROF_MEASURE_ARCHIVE_H

#include "analysis/lib/base/text.h"

/* The base names of the files that its members were compiled from. None if it is no archive. */
struct strings archive_sources(const char *path);

#endif
