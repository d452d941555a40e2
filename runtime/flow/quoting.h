/* JSON strings, for a flow's description and for the monitor's events. */
#ifndef QOSPROF_FLOW_QUOTING_H
#define QOSPROF_FLOW_QUOTING_H

#include <stdio.h>

/* A byte that is not UTF-8 becomes U+FFFD. A failure shows in ferror. */
void put_quoted(FILE *out, const char *text);

#endif
