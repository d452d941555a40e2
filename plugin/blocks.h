/* Sets of basic blocks, and walks over the current function's control flow. */
#ifndef QOSPROF_PLUGIN_BLOCKS_H
#define QOSPROF_PLUGIN_BLOCKS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* Ordered by index, so that the output does not depend on addresses. */
struct ByIndex {
    bool operator()(basic_block left, basic_block right) const
    {
        return left->index < right->index;
    }
};

using Blocks = std::set<basic_block, ByIndex>;
using EdgeFilter = std::function<bool(edge)>;

/* The starts, and all that they lead to (or that leads to them) over edges that `follow` accepts.
 */
Blocks reach_forward(const Blocks &starts, const EdgeFilter &follow);
Blocks reach_backward(const Blocks &starts, const EdgeFilter &follow);

/* What `start` leads to, in reverse postorder: only an edge that closes a cycle points back. */
std::vector<basic_block> flow_order(basic_block start, const EdgeFilter &follow);

/* Without debug statements and labels. A copy, so the caller may change the block. */
std::vector<gimple *> statements_of(basic_block block);
std::vector<gimple *> statements_of(const Blocks &blocks);

/* Every statement of a function, likewise. */
std::vector<gimple *> all_statements(function *body = cfun);

/* NULL in an empty block. */
gimple *last_statement(basic_block block);

} // namespace qosprof

#endif
