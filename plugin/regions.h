/* Which source calls and loops are under way at each statement, after inlining.
 *
 * Markers open and close regions, but not on every path: an exception, a return or a goto can leave
 * a loop with no marker on the way. So the regions are found by data flow, and where two paths meet
 * in different regions, each closes what the other does not have. Every way into a region passes
 * its opening marker. */
#ifndef QOSPROF_PLUGIN_REGIONS_H
#define QOSPROF_PLUGIN_REGIONS_H

#include "plugin/blocks.h"
#include "plugin/marker.h"

namespace qosprof
{

/* Copies of one loop or inlined call within one parent share a region: they cannot overlap in time.
 */
struct Region {
    Region *parent = nullptr;
    unsigned depth = 0;
    uint64_t key = 0;
    bool is_loop = false;
    Identity function;         /* unless it is a loop */
    Region *context = nullptr; /* the nearest region that is a call: perhaps this one */
};

/* A statement, and the regions around it. For a marker, `from` closes down to `base`, and then `to`
 * opens if it is not `base`. For other statements the three are one. */
struct Step {
    gimple *statement;
    std::optional<Marker> marker;
    Region *from;
    Region *base;
    Region *to;
};

class RegionMap
{
public:
    /* The root stands for the call of the current function. */
    explicit RegionMap(const Identity &function);

    Region *root() const
    {
        return outermost;
    }

    /* The function's source says where its calls begin, so another opening is a recursive call. */
    bool root_is_marked() const
    {
        return !own_markers.empty();
    }

    struct Block {
        basic_block block;
        Region *at_start = nullptr;
        Region *at_end = nullptr;
        bool starts_cycle = false;
        std::vector<Step> steps;
    };

    /* The blocks that control can reach, as they were when the map was made. */
    const std::vector<Block> &blocks() const
    {
        return ordered;
    }

    /* An edge, with the regions on its two sides. */
    struct Crossing {
        edge way;
        Region *from;
        Region *to;
    };

    std::vector<Crossing> crossings_into(const Block &block) const;

private:
    bool sweep();
    void follow(Block &block);
    Step step_for(gimple *statement, Region *current);
    Region *child_of(Region *parent, const Marker &marker);
    Region *passed_on(edge way);
    const Blocks &blocks_that_need(uint64_t key);

    Region *outermost;
    std::map<std::tuple<Region *, uint64_t, tree>, Region> regions; /* by parent, key and call */
    std::vector<Block> ordered;
    std::map<basic_block, size_t, ByIndex> position;
    std::map<basic_block, unsigned, ByIndex> depth_limit;
    std::set<gimple *> own_markers;
    std::multimap<uint64_t, Marker> markers;
    std::map<uint64_t, Blocks> needing;
};

/* The block of the inlined call that a statement or a block belongs to; null in the function's own
 * code. */
tree inlined_call_around(tree block);

} // namespace qosprof

#endif
