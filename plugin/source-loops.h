/* The loop statements of a C or C++ function, as the front end built them. Only there is the list
 * the same at every optimisation level, and only there is a range-for still a for. */
#ifndef QOSPROF_PLUGIN_SOURCE_LOOPS_H
#define QOSPROF_PLUGIN_SOURCE_LOOPS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

struct SourceLoop {
    tree *slot;         /* where the function's tree points to the statement */
    int parent;         /* the index of the enclosing loop, or -1 */
    unsigned level = 0; /* among the loops that one OpenMP directive collapses */
};

/* In source order, outer before inner; `do ... while (0)` is no loop. Works on templates too. */
std::vector<SourceLoop> find_source_loops(tree function);

/* How many the statement itself is: more than one if OpenMP collapses them. */
unsigned source_loops_in(tree node);

bool is_loop_statement(tree node);
bool is_openmp_loop(tree node);
tree &body_of(tree loop);
tree test_of(tree loop); /* NULL_TREE for `for (;;)` */

/* Null statements are left out. */
tree sequence(std::initializer_list<tree> statements);

/* The expression without conversions and wrappers. */
tree bare_expression(tree expression);

/* Calls `visit` on each node below `root` once, in source order. It says whether to go deeper. */
void walk_source(tree *root, const std::function<bool(tree *)> &visit);

} // namespace qosprof

#endif
