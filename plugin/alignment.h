/* Where the loops of a perforated body start. One that leaps is often under 32 bytes long, and can
 * take twice as long if it lies in two cache lines. */
#ifndef QOSPROF_PLUGIN_ALIGNMENT_H
#define QOSPROF_PLUGIN_ALIGNMENT_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* As each pass begins. */
void align_perforated_loops(const opt_pass *pass);

} // namespace qosprof

#endif
