/* The runtime's functions and structures, as generated code sees them. See qosprof-abi.h. */
#ifndef QOSPROF_PLUGIN_RUNTIME_CALLS_H
#define QOSPROF_PLUGIN_RUNTIME_CALLS_H

#include "plugin/cursor.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{

enum class RuntimeCall {
    attach,
    write, /* these two are the C library's */
    exit,
    mask,
    skips,
    scale,
    fill,
    enter,
    leave,
    detour,
    end_detour,
    begin,
    end,
    call_out,
    resume,
    park,
    unpark,
    overrun
};

/* A weak reference, so that an object still links without the runtime. */
tree runtime_function(RuntimeCall which);

/* For a function that changes only what is read as volatile, and whose result is stored so or
 * decides such a store. GCC takes the call for a const one. One that might not return would keep it
 * from moving arithmetic as it does in the original, and so change what is fused. */
void ask_runtime(Cursor &at, RuntimeCall which, std::vector<tree> arguments, tree result);

/* Whether ask_runtime made the call; and an end to the pretence that it is const. */
bool is_question(const gcall *call);
void make_ordinary_call(gcall *question);

/* What `pointer` points to at this offset. A volatile access is safe from what GCC has concluded
 * about callees, none of which had probes when it looked at them. */
tree field_at(tree pointer, size_t offset, tree type, bool is_volatile);

} // namespace qosprof

#endif
