/* What the runtime must know of a function to wake it for detection, and no other: the names of the
 * contexts in it, and how it bears on the calls around it. See enum qosprof_trait. */
#ifndef QOSPROF_PLUGIN_ROSTER_H
#define QOSPROF_PLUGIN_ROSTER_H

#include "plugin/marker.h"

namespace qosprof
{

struct Roster {
    uint32_t traits = 0;
    std::vector<uint32_t> names; /* its own, then those of the contexts that were inlined into it */
    std::vector<std::string> texts; /* those names, for the patterns of a trace */
    bool has_calls = false;

    /* It gets no detour: it has no loop and no call, so its probes cost no more than that would. */
    bool is_straight = false;
};

/* Of the current function, which has these markers. QOSPROF_TRAIT_HIDES_CALLS is left for when its
 * callers are known. */
Roster take_roster(const Identity &function, const std::vector<Marker> &markers);

} // namespace qosprof

#endif
