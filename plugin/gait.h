/* What a skipped iteration does to a cycle's variables, where that is no more than to add a fixed
 * step to each. Any number of skipped iterations can then be leapt over at once. */
#ifndef QOSPROF_PLUGIN_GAIT_H
#define QOSPROF_PLUGIN_GAIT_H

#include "plugin/cycles.h"

namespace qosprof
{

struct Gait {
    struct Variable {
        gphi *phi;
        tree step; /* as in stepping.h; to be computed only where an iteration is skipped */
    };

    std::vector<Variable> variables; /* all of the header's, in order */
    gcond *test;                     /* which passes exactly as often as the trip count says */
    edge exit;
    bool bound_is_left;
    tree closing_step; /* of the test's other side; needs no load */
};

/* For an innermost cycle with one switch. Changes nothing. */
std::optional<Gait> find_gait(const Cycle *cycle);

} // namespace qosprof

#endif
