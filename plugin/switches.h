/* The code that decides which iterations to skip, by the masks of qosprof-abi.h. An iteration that
 * runs pays for one shift and one branch, and the loop gives up one register. */
#ifndef QOSPROF_PLUGIN_SWITCHES_H
#define QOSPROF_PLUGIN_SWITCHES_H

#include "plugin/cursor.h"
#include "plugin/regions.h"
#include "plugin/repair-code.h"

namespace qosprof
{

class Switches
{
public:
    /* If perforation is what the function runs for, a skip is no rare event. */
    Switches(const RegionMap &map, bool expect_skips, const Charge &charge);

    /* Writes the code for a marker. Returns the value of its result, or null if it has none. */
    tree lower(Cursor &at, const Step &step);

private:
    struct State {
        tree mask = NULL_TREE;
        tree trips = NULL_TREE;   /* these two only if one mask may not be enough */
        tree covered = NULL_TREE; /* the iterations that the masks so far decide */
    };

    void begin(Cursor &at, const Marker &marker, const State &state,
               const RepairCode *repair) const;
    void take_first_mask(Cursor &at, tree schedule, tree trips, const State &state) const;
    const RepairCode *repair_of(const Step &step) const;
    tree lower_switch(Cursor &at, const Step &step, const RepairCode *repair);
    void ask_for_mask(Cursor &at, const std::vector<tree> &arguments, const State &state) const;
    static void go_on_past_trips(Cursor &at, tree trips, const State &state);
    tree decide(Cursor &at, const Marker &marker, const State &state) const;
    void follow_mask(Cursor &at, const Marker &marker, const State &state, tree skip) const;
    tree decide_by_number(Cursor &at, const Marker &marker) const;
    profile_probability odds_of_perforation() const;

    std::map<Region *, State> states;
    std::map<Region *, RepairCode> repairs;
    bool expect_skips;
};

} // namespace qosprof

#endif
