/* The edits to a cycle with a gait that its leaping copies are made of, at run time or baked. */
#ifndef QOSPROF_PLUGIN_STRIDES_H
#define QOSPROF_PLUGIN_STRIDES_H

#include "plugin/cursor.h"
#include "plugin/gait.h"

namespace qosprof
{

/* What a header's PHI gets from the block of `at`, which leads straight to it. */
tree incoming(gphi *phi, const Cursor &at);
void set_incoming(gphi *phi, Cursor &at, tree value);

/* The test no longer decides: it always leaves the cycle, or never. */
void fix_test(const Gait &gait, bool leaves);

/* On the way in, each variable passes over `lead` iterations. */
void lead_in(Cursor &at, const Gait &gait, tree lead);

/* A condition, on the way into the cycle: the next two may be used with any gap up to this one. */
tree has_room_to_stride(const Cycle *cycle, const Gait &gait, uint64_t longest_gap);

/* Each variable passes over `gap` more iterations on each way round. `latch` is on that way, and
 * the last test may follow it, since GCC vectorises only a loop that does nothing after its test.
 */
void stride_on(Cycle *cycle, const Gait &gait, Cursor &latch, tree gap);

/* Leaves a cycle, with values in the order of its gait's variables. For the end of a `then`. */
using WayOut = std::function<void(Cursor &at, const std::vector<tree> &values)>;

/* One in each `stride` of `count` iterations runs, and `cut` more are passed over. */
struct Strides {
    tree stride;
    tree count; /* from 1 to 2^63 - 1 */
    tree cut;
    tree runs = NULL_TREE; /* how many that makes, if it is a constant */
};

/* In place of its test, the cycle goes by these and leaves. */
void stride_through(Cycle *cycle, const Gait &gait, const Strides &strides, const WayOut &leave);

/* GCC unrolls a loop completely up to this count, and every other iteration fills no vector. */
const uint64_t most_brief_trips = 16;

/* A second way into a cycle, with other values for its variables. */
class Resumption
{
public:
    Resumption(Cycle *cycle, const Gait &gait);

    /* A WayOut of another cycle. */
    void jump(Cursor &at, const std::vector<tree> &values) const;

private:
    basic_block block;
    std::vector<tree> carried;
};

/* For the end of a `then`. The target has no PHIs. */
void jump_to(Cursor &at, basic_block target);

} // namespace qosprof

#endif
