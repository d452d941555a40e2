/* The work that each statement of a profiled function adds to the clock. docs/work-clock.md has the
 * model. */
#ifndef QOSPROF_PLUGIN_PRICES_H
#define QOSPROF_PLUGIN_PRICES_H

#include "plugin/machine-code.h"
#include "plugin/marker.h"

namespace qosprof
{

/* For the current function, from its original's code if that is known, and else from cost.h. A
 * price is kept in the statement's uid, so copies have it too, and new statements are free. */
void set_prices(const std::optional<MachineCode> &code);

uint64_t price_of(gimple *statement);

} // namespace qosprof

#endif
