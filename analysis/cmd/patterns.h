/* The two printers of `qosprof patterns`. */
#ifndef QOSPROF_CMD_PATTERNS_H
#define QOSPROF_CMD_PATTERNS_H

#include <stdio.h>

#include "analysis/lib/patterns/findings.h"

void patterns_print_text(const struct pattern_findings *findings, FILE *out);
void patterns_print_json(const struct pattern_findings *findings, FILE *out);

#endif
