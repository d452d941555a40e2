/* Calls in code that has probes. */
#ifndef QOSPROF_PLUGIN_CALLEES_H
#define QOSPROF_PLUGIN_CALLEES_H

#include "plugin/cursor.h"

namespace qosprof
{

bool switches_stacks(gcall *call);

/* Makes sure that GCC leaves the call between the probes around it. If profiling is known to be on,
 * the call goes straight to the callee's twin where it may. */
void prepare_probed_call(Cursor &at, gcall *call, bool profiling);

/* It may return, from code that has no probes. */
bool may_call_out(const gcall *call);

} // namespace qosprof

#endif
