/* Call sites. A site is a place in the source of the calling context's function, so it is the same
 * whether or not GCC inlined what lies between. */
#ifndef QOSPROF_PLUGIN_SITES_H
#define QOSPROF_PLUGIN_SITES_H

#include "plugin/regions.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{

class Sites
{
public:
    explicit Sites(const RegionMap &map);

    /* Of a call statement, or of the inlined call that an enter_function marker begins. Nothing for
     * a call that only goes on with the caller's. */
    std::optional<qosprof_site> of(const Step &step) const;

private:
    const RegionMap &map;
    std::set<tree> context_blocks; /* those of the inlined calls that are contexts */
};

} // namespace qosprof

#endif
