/* Keeps a loop's markers from changing what GCC says of the `switch` around them.
 *
 * -Wimplicit-fallthrough and -Wswitch-unreachable look at the statements on either side of a label,
 * and are satisfied by a goto. Where they would have found one, or nothing, a marker gets a goto to
 * the next statement on that side. */
#ifndef QOSPROF_PLUGIN_DISGUISE_H
#define QOSPROF_PLUGIN_DISGUISE_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

bool has_switch(tree function);

/* Each method takes a marker, and returns the statement to put in its place. */
class Disguise
{
public:
    /* To be made before the loop is marked. */
    Disguise(tree loop, bool has_test, bool near_switch);

    tree before(tree marker) const;
    tree top(tree marker) const;
    tree leave(tree marker) const;
    tree after(tree marker) const; /* null if nothing can get there */

private:
    tree hop() const;

    tree loop;
    bool has_test;
    bool near_switch;
    bool has_case; /* of a switch around the loop */
    bool can_end;
};

} // namespace qosprof

#endif
