/* Arithmetic on things that move in even steps. All expressions are GENERIC; a null one is unknown.
 * Steps are unsigned, at least 64 bits wide, and wrap: a step down is a large number. */
#ifndef QOSPROF_PLUGIN_STEPPING_H
#define QOSPROF_PLUGIN_STEPPING_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* An integer or a pointer. */
bool can_step(tree type);

/* The step, as one for a value of this type. */
tree as_step_for(tree type, tree step);

/* In the type of the step. */
tree combine(tree_code code, tree step, tree other);

/* The step that takes `variable` to `value`, if `value` is the variable plus things without it. */
tree step_between(tree variable, tree value);

/* The value one step on, with no overflow that C leaves undefined unless the step is a constant. */
tree stepped(tree value, tree step);

/* The value `count` steps on, with no undefined overflow. */
tree leap(tree value, tree step, tree count);

/* Up to longest_stride such steps fit the variable's own type. In that, GCC sees an even step in
 * the addresses too. */
bool leaps_in_own_type(tree type, tree step);
const uint64_t longest_stride = 1 << 10;

/* Of two 64-bit numbers. */
tree upper_half_of_product(tree left, tree right);

/* A test that lets a loop go on while `first CODE bound`, where first - bound moves by `step`
 * from one test to the next. */
struct Countdown {
    tree_code code = ERROR_MARK;
    bool tests_first = true;
    bool bound_moves = false;
    unsigned precision = 0; /* the moving variable wraps at this many bits */
    tree first = NULL_TREE;
    tree bound = NULL_TREE;
    tree step = NULL_TREE;

    /* 0 for a loop that its test would never end. Free of branches and of undefined behaviour. */
    tree trips() const;

    /* Whether the loop has an iteration at all. */
    tree begins() const;

    /* For a constant trips(): the test fails then, and the variable has not stepped over its bound
     * or wrapped. */
    bool ends_at_count() const;

    /* As the operands of a marker. */
    std::vector<tree> pack() const;
    static Countdown unpack(const std::vector<tree> &operands);
};

} // namespace qosprof

#endif
