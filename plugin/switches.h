/* The code that decides which iterations to skip: the formula beside struct qosprof_control. */
#ifndef QOSPROF_PLUGIN_SWITCHES_H
#define QOSPROF_PLUGIN_SWITCHES_H

#include "plugin/cursor.h"
#include "plugin/regions.h"

namespace qosprof
{

class Switches
{
public:
    /* Perforation is what the function runs for, so a skip is no rare event. */
    Switches(const RegionMap &map, bool expect_skips);

    /* Writes the code for a marker. Returns the value of its result, or null if it has none. */
    tree lower(Cursor &at, const Step &step);

private:
    struct State {
        tree on;
        tree x;
        tree step;
        tree limit;
    };

    void begin(Cursor &at, const Marker &marker, const State &state) const;
    tree decide(Cursor &at, const Marker &marker, const State &state) const;

    std::map<Region *, State> states;
    bool expect_skips;
};

} // namespace qosprof

#endif
