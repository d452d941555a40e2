#include "plugin/routes.h"

#include "plugin/names.h"

namespace qosprof
{
namespace
{

bool is_route_note(tree node)
{
    return node && VAR_P(node) && DECL_ARTIFICIAL(node) && name_starts_with(node, "finally_tmp");
}

/* The note that the block branches on, if any. */
tree note_read_by(basic_block block)
{
    gimple *last = last_statement(block);
    tree operand = NULL_TREE;
    if (auto *choice = safe_dyn_cast<gswitch *>(last))
        operand = gimple_switch_index(choice);
    if (auto *test = safe_dyn_cast<gcond *>(last))
        operand = gimple_cond_lhs(test);
    return is_route_note(operand) ? operand : NULL_TREE;
}

edge way_for_note(basic_block block, HOST_WIDE_INT note)
{
    tree value = build_int_cst(integer_type_node, note);
    if (auto *test = dyn_cast<gcond *>(last_statement(block)))
        value =
            fold_build2(gimple_cond_code(test), boolean_type_node, value, gimple_cond_rhs(test));
    return find_taken_edge(block, value);
}

} // namespace

bool take_note(gimple *statement, Route &route)
{
    tree target = gimple_get_lhs(statement);
    if (!is_route_note(target) || !tree_fits_shwi_p(gimple_assign_rhs1(statement)))
        return false;
    route[DECL_UID(target)] = tree_to_shwi(gimple_assign_rhs1(statement));
    return true;
}

std::optional<Route> route_over(edge way, Route route)
{
    tree note = route.empty() ? NULL_TREE : note_read_by(way->src);
    auto noted = note ? route.find(DECL_UID(note)) : route.end();
    if (noted == route.end())
        return route;
    if (way_for_note(way->src, noted->second) != way)
        return std::nullopt;
    route.erase(noted);
    return route;
}

Blocks reach_by_routes(const Blocks &starts, const EdgeFilter &follow)
{
    Blocks reached = starts;
    std::set<std::pair<basic_block, Route>> seen;
    std::vector<std::pair<basic_block, Route>> pending;
    for (basic_block start : starts)
        pending.emplace_back(start, Route());
    while (!pending.empty()) {
        auto [block, route] = pending.back();
        pending.pop_back();
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            take_note(gsi_stmt(at), route);
        for (edge way : block->succs) {
            std::optional<Route> rest = route_over(way, route);
            if (!rest || !follow(way) || !seen.emplace(way->dest, *rest).second)
                continue;
            reached.insert(way->dest);
            pending.emplace_back(way->dest, *rest);
        }
    }
    return reached;
}

} // namespace qosprof
