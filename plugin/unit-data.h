/* The data that a unit shares with the runtime: controls, gates, the switchboard note that leads to
 * them, and function descriptors. Code refers to it while functions are compiled; its size is known
 * only afterwards, so it is written last, as assembler text. */
#ifndef QOSPROF_PLUGIN_UNIT_DATA_H
#define QOSPROF_PLUGIN_UNIT_DATA_H

#include "plugin/identity.h"

namespace qosprof
{

/* The address of the loop's struct qosprof_control. */
tree control_address(uint64_t loop_key);

/* A new gate, which opens for these loops. Returns the byte. */
tree new_gate(const std::set<uint64_t> &loop_keys);

/* The address of the function's struct qosprof_function. */
tree descriptor_address(const Identity &function);

/* The loop's index in that descriptor. */
unsigned loop_index(const Identity &function, uint64_t loop_key);

void emit_unit_data();

} // namespace qosprof

#endif
