/* What a skipped iteration does to a cycle's variables, where that is no more than to add a fixed
 * step to each. Any number of skipped iterations can then be leapt over at once. */
#ifndef QOSPROF_PLUGIN_GAIT_H
#define QOSPROF_PLUGIN_GAIT_H

#include "plugin/cycles.h"
#include "plugin/stepping.h"

namespace qosprof
{

struct Gait {
    struct Variable {
        gphi *phi;
        tree step; /* as in stepping.h; to be computed only where an iteration is skipped */
        /* An iteration that runs makes the same step, which is safe to compute anywhere. */
        bool is_even;
    };

    std::vector<Variable> variables; /* all of the header's, in order */
    gcond *test;                     /* which passes exactly as often as the trip count says */
    edge exit;
    bool bound_is_left;
    tree closing_step; /* of the test's other side; needs no load */
};

/* For a cycle with one switch outside its inner cycles. Changes nothing. */
std::optional<Gait> find_gait(const Cycle *cycle);

/* The test fails as soon as the trip count is used up: no variable can wrap or step over the bound
 * first. */
bool ends_on_time(const Cycle *cycle, const Gait &gait, const Countdown &test);

/* An expression for a value that the cycle does not change, and that is safe to compute ahead of
 * it; or null. Any cycle will do. */
tree value_ahead_of(const Cycle *cycle, tree value);

} // namespace qosprof

#endif
