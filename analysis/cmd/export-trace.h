/* qosprof export for a format that takes a trace. */
#ifndef QOSPROF_CMD_EXPORT_TRACE_H
#define QOSPROF_CMD_EXPORT_TRACE_H

#include "analysis/cmd/trace-options.h"
#include "analysis/lib/export/export.h"

/* The operand is a database, or a trace to import first. `output` may be "-". Returns the status.
 */
int export_trace(const struct exporter *exporter, const struct strings *operands,
                 struct trace_options *options, const char *output);

#endif
