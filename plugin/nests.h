/* Copies of a short loop together with its parent, so that the schedule is read once for all of the
 * parent's iterations. To read it for each would cost as much as a few iterations of a light body.
 *
 *   if (the other loops are off && n <= most_brief_trips && the schedule leaps, with no repair)
 *       for (...) { ...; leap (lead); strided copy, as in leaps.h; leap (cut); ... }
 *
 * Where n is a constant, another copy is for schedules that run half of the iterations. GCC unrolls
 * it, and lifts out of the parent what does not change there. */
#ifndef QOSPROF_PLUGIN_NESTS_H
#define QOSPROF_PLUGIN_NESTS_H

#include "plugin/strides.h"

namespace qosprof
{

class Nest
{
public:
    enum class Pace {
        half,
        any,
    };

    /* For a cycle that is its parent's only child, and has at most one of its own. Nothing unless
     * it `ends_on_time`, the parent is counted, and the trip count is known ahead of the parent and
     * may be low. Changes nothing. */
    static std::optional<Nest> find(Cycle *cycle, const std::set<Pace> &paces);

    /* Before any cycle is copied. No copy will run unless `barred`, known ahead of the parent, is
     * 0. */
    void prepare(tree barred);

    /* These come before any other copying of the cycle. SSA is updated after each call. */
    void copy_parent(Pace pace);
    void copy_ending(Pace pace);

    /* Before the switches in the copies go. Returns the copies of the parent. */
    std::vector<Cycle *> study();

    /* Changes control flow, so it comes after all copying and analysis. */
    void finish();

    Cycle *parent = nullptr;
    uint64_t key = 0;
    std::set<uint64_t> other_keys; /* of the parent, and of a child */

private:
    struct Copy {
        Cycle *parent = nullptr;
        Cycle *strided = nullptr;
        Cycle *ending = nullptr;
        Gait strided_gait{};
        Gait ending_gait{};

        void enter(Cursor &at, tree lead, const Strides &strides) const;
    };

    void choose(Cursor &at, tree schedule) const;

    tree trips = NULL_TREE;
    tree parent_begins = NULL_TREE;
    tree is_barred = NULL_TREE;
    basic_block fork = nullptr; /* where a copy is chosen */
    std::map<Pace, Copy> copies;
};

} // namespace qosprof

#endif
