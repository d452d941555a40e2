#include "plugin/blocks.h"

namespace qosprof
{
namespace
{

Blocks reach(const Blocks &starts, const EdgeFilter &follow, bool forward)
{
    Blocks found = starts;
    std::vector<basic_block> pending(starts.begin(), starts.end());
    while (!pending.empty()) {
        basic_block block = pending.back();
        pending.pop_back();
        for (edge way : forward ? block->succs : block->preds) {
            basic_block next = forward ? way->dest : way->src;
            if (next->index >= NUM_FIXED_BLOCKS && follow(way) && found.insert(next).second)
                pending.push_back(next);
        }
    }
    return found;
}

} // namespace

Blocks reach_forward(const Blocks &starts, const EdgeFilter &follow)
{
    return reach(starts, follow, true);
}

Blocks reach_backward(const Blocks &starts, const EdgeFilter &follow)
{
    return reach(starts, follow, false);
}

std::vector<basic_block> flow_order(basic_block start, const EdgeFilter &follow)
{
    std::vector<basic_block> order;
    Blocks seen = {start};
    std::vector<std::pair<basic_block, unsigned>> path = {{start, 0}};
    while (!path.empty()) {
        auto &[block, taken] = path.back();
        if (taken == EDGE_COUNT(block->succs)) {
            order.push_back(block);
            path.pop_back();
            continue;
        }
        edge way = EDGE_SUCC(block, taken++);
        if (way->dest->index >= NUM_FIXED_BLOCKS && follow(way) && seen.insert(way->dest).second)
            path.emplace_back(way->dest, 0);
    }
    std::reverse(order.begin(), order.end());
    return order;
}

std::vector<gimple *> statements_of(basic_block block)
{
    std::vector<gimple *> statements;
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (!is_gimple_debug(gsi_stmt(at)) && gimple_code(gsi_stmt(at)) != GIMPLE_LABEL)
            statements.push_back(gsi_stmt(at));
    return statements;
}

std::vector<gimple *> statements_of(const Blocks &blocks)
{
    std::vector<gimple *> statements;
    for (basic_block block : blocks)
        for (gimple *statement : statements_of(block))
            statements.push_back(statement);
    return statements;
}

std::vector<gimple *> all_statements(function *body)
{
    std::vector<gimple *> statements;
    basic_block block;
    FOR_EACH_BB_FN (block, body)
        for (gimple *statement : statements_of(block))
            statements.push_back(statement);
    return statements;
}

gimple *last_statement(basic_block block)
{
    gimple_stmt_iterator at = gsi_last_nondebug_bb(block);
    return gsi_end_p(at) ? nullptr : gsi_stmt(at);
}

} // namespace qosprof
