/* A copy of a short loop together with its parent, so that the schedule is read once for all of the
 * parent's iterations. To read it for each would cost as much as a few iterations of a light body.
 *
 *   if (the parent is off && n <= most_brief_trips && the schedule leaps, with no repair)
 *       for (...) { ...; leap (lead); strided copy, as in leaps.h; leap (cut); ... }
 */
#ifndef QOSPROF_PLUGIN_NESTS_H
#define QOSPROF_PLUGIN_NESTS_H

#include "plugin/strides.h"

namespace qosprof
{

class Nest
{
public:
    /* For a cycle that is its parent's only child and `ends_on_time`. Nothing unless the parent is
     * counted, and the trip count is known ahead of it and may be low. Changes nothing. */
    static std::optional<Nest> find(Cycle *cycle, const Gait &gait, const Marker &entry);

    /* These come before any other copying of the cycle. SSA is updated after each of the two. */
    void copy_parent();
    void copy_ending();

    /* Before the switches in the copy go. Returns the copy of the parent. */
    Cycle *study();

    /* Changes control flow, so it comes after all copying and analysis. */
    void finish(tree is_barred);

    uint64_t parent_key = 0;
    basic_block fork = nullptr; /* where the copy is chosen; `is_barred` must be known there */

private:
    void choose(Cursor &at, tree schedule) const;

    uint64_t key = 0;
    tree trips = NULL_TREE;
    Cycle *parent = nullptr;
    Cycle *copy = nullptr;
    Cycle *strided = nullptr;
    Cycle *ending = nullptr;
    Gait strided_gait{};
    Gait ending_gait{};
};

} // namespace qosprof

#endif
