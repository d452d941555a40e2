/* The pieces of profiling code. The work clock is a local variable, which each call that could
 * reach another probe finds in the caller's frame and leaves there. */
#ifndef QOSPROF_PLUGIN_PROBES_H
#define QOSPROF_PLUGIN_PROBES_H

#include "plugin/cursor.h"
#include "plugin/regions.h"

namespace qosprof
{

class Probes
{
public:
    /* With a `gate`, the probes do nothing unless its profiling bit was set on entry. */
    Probes(const RegionMap &map, tree gate);

    void start(Cursor &at);
    void finish(Cursor &at, Region *from);

    void open(Cursor &at, Region *region, uint64_t site);
    void close(Cursor &at, Region *from, Region *to); /* each region from `from` up to `to` */
    void count_iteration(Cursor &at, Region *loop, tree skip);

    void add_work(Cursor &at, tree units);
    void check_limit(Cursor &at, Region *region);

    void before_call(Cursor &at, Region *region, uint64_t site);
    void after_call(Cursor &at, Region *region);
    void after_unwinding(Cursor &at, Region *region);

private:
    /* A loop without calls cannot be left unseen, and counts in registers until it ends. */
    struct Tally {
        tree iterations;
        tree skipped;
        tree began;
    };

    void guarded(Cursor &at, const std::function<void(Cursor &)> &probe) const;
    tree frame_of(Region *region);
    tree in_frame(Region *region, size_t offset);
    const Tally *tally_of(Region *loop);
    void pass_boundary(Cursor &at, Region *loop, bool entering);
    void close_one(Cursor &at, Region *region);

    Region *root;
    tree gate;
    tree enabled = NULL_TREE;
    tree now;
    std::set<Region *> with_calls;
    std::map<Region *, tree> frames;
    std::map<Region *, Tally> tallies;
};

} // namespace qosprof

#endif
