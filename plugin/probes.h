/* The pieces of profiling code. The work clock is a local variable, which each call that could
 * reach another probe finds in the caller's frame and leaves there. */
#ifndef QOSPROF_PLUGIN_PROBES_H
#define QOSPROF_PLUGIN_PROBES_H

#include "plugin/cursor.h"
#include "plugin/runtime-calls.h"
#include "plugin/slots.h"

namespace qosprof
{

class Probes
{
public:
    /* With a `gate`, the probes do nothing unless profiling or detection had opened it on entry. */
    Probes(const RegionMap &map, tree gate);

    void start(Cursor &at);
    void finish(Cursor &at, Region *from);

    /* A tail call is to end this call first. */
    tree may_jump(Cursor &at);

    void open(Cursor &at, const Step &step);
    void close(Cursor &at, Region *from, Region *to); /* each region from `from` up to `to` */
    void count_iteration(Cursor &at, Region *loop);
    void count_skip(Cursor &at, Region *loop);

    void add_work(Cursor &at, tree units);
    void defer_work(); /* once all probes are written */
    void check_limit(Cursor &at, Region *region);

    void before_call(Cursor &at, const Step &call);
    void before_call_out(Cursor &at, Region *region); /* as well, if it may go to no probe */
    void before_landing(Cursor &at, Region *region);
    /* Around a call that switches stacks, inside the other two. */
    tree park(Cursor &at);
    void unpark(Cursor &at, tree token);

    void after_call(Cursor &at, Region *region);
    void after_unwinding(Cursor &at, Region *region);

private:
    /* The variables of a region. */
    struct State {
        tree frame = NULL_TREE; /* these two for a host */
        tree counters = NULL_TREE;
        tree began = NULL_TREE; /* these two for a sealed region */
        tree iterations = NULL_TREE;
    };

    void guarded(Cursor &at, const std::function<void(Cursor &)> &probe) const;
    const State &state_of(Region *region);
    tree frame_of(Region *region);
    tree in_frame(Region *region, size_t offset);
    tree counters_of(Region *region);
    tree counter(Region *region, size_t offset);
    tree due(Region *region);
    void hand_over_clock(Cursor &at, Region *region, uint32_t site);
    void enter(Cursor &at, Region *host);
    void pass_boundary(Cursor &at, Region *loop, bool entering);
    void count_loop(Cursor &at, Region *loop);
    void count_leaf(Cursor &at, Region *leaf);
    void close_one(Cursor &at, Region *region);
    void report_if(Cursor &at, Region *region, tree condition, RuntimeCall event);
    void report_beginning(Cursor &at, Region *region);
    void report_end(Cursor &at, Region *region, tree executions);

    Slots slots;
    Region *root;
    tree gate;
    tree enabled = NULL_TREE;
    tree now;
    tree limit;
    std::map<Region *, State> states;
};

} // namespace qosprof

#endif
