/* Puts the probes in their places, and turns the markers into switches and counts. */
#ifndef QOSPROF_PLUGIN_INSTRUMENT_H
#define QOSPROF_PLUGIN_INSTRUMENT_H

#include "plugin/twins.h"

namespace qosprof
{

/* Leaves SSA form to be updated. */
void instrument(const Member &self);

} // namespace qosprof

#endif
