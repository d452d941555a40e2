#include "plugin/execution.h"

#include "plugin/calls.h"

namespace qosprof
{
namespace
{

/* Some questions take a walk over the loop for each call or store in it. */
const size_t most_blocks = 2000;

Blocks exits_of(const LoopShape &loop)
{
    Blocks exits;
    for (const Marker &marker : loop.markers)
        if (marker.is_way_out())
            exits.insert(gimple_bb(marker.statement));
    return exits;
}

Blocks blocks_of_execution(const LoopShape &loop)
{
    Blocks exits = exits_of(loop);
    return reach_by_routes({loop.top}, [&](edge way) {
        return loop.text.count(way->dest) && !exits.count(way->dest);
    });
}

bool is_memory(tree node)
{
    return node && (REFERENCE_CLASS_P(node) || (is_variable(node) && !is_gimple_reg(node)));
}

bool stores_to_memory(const Blocks &blocks)
{
    for (gimple *statement : statements_of(blocks))
        if (is_memory(gimple_get_lhs(statement)) && !gimple_clobber_p(statement))
            return true;
    return false;
}

bool frees(const gcall *call)
{
    tree function = gimple_call_fndecl(call);
    return function && (DECL_IS_OPERATOR_DELETE_P(function) ||
                        is_named(function, {"free", "realloc", "munmap"}));
}

} // namespace

Paths Access::paths() const
{
    return {path_to(reference), path_to(place ? place : reference)};
}

Execution::Execution(const LoopShape &loop, const LoopEffects &inner)
    : loop(loop), blocks(blocks_of_execution(loop)), changes(blocks)
{
    if (blocks.size() > most_blocks || !stores_to_memory(blocks))
        return;
    interference.emplace(blocks);
    run.emplace(loop.top, blocks, changes, inner);
    for (basic_block block : blocks)
        run->replay(block, [&](gimple *statement, const Values &values) {
            find_accesses(statement, values);
        });
}

void Execution::find_accesses(gimple *statement, const Values &values)
{
    auto add = [&](tree operand, bool is_store) {
        if (is_memory(operand))
            accesses.push_back(
                {statement, operand, is_store, run->evaluate_place(operand, values)});
    };
    add(gimple_get_lhs(statement), true);
    if (gimple_assign_single_p(statement))
        add(gimple_assign_rhs1(statement), false);
    auto *call = dyn_cast<gcall *>(statement);
    for (unsigned i = 0; call && i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        add(argument, false);
        if (POINTER_TYPE_P(TREE_TYPE(argument)) && !only_observes(call))
            calls.emplace(path_through(argument).front(), call);
    }
}

/* A `return` whose value throws may be caught in the body, after the repair has been made. */
Reason Execution::flaw() const
{
    if (blocks.size() > most_blocks || (run && run->too_large()))
        return Reason::TOO_LARGE;
    Blocks afterwards = reach_by_routes(exits_of(loop), [&](edge way) {
        return way->dest != loop.before && loop.inside.count(way->dest);
    });
    return afterwards.count(loop.top) ? Reason::UNSAFE_EXIT : Reason::NONE;
}

Outlook Execution::outlook(basic_block start, const Blocks &stops) const
{
    Outlook found;
    Blocks reached = reach_by_routes({start}, [&](edge way) {
        if (way->src == loop.bottom || stops.count(way->dest))
            return false;
        found.leaves |= !blocks.count(way->dest) && !(way->flags & EDGE_COMPLEX);
        return blocks.count(way->dest) != 0;
    });
    found.repeats = reached.count(loop.bottom);
    return found;
}

/* As in `if (failed) { discard (self); return; }`. */
bool Execution::is_parting_call(gcall *call) const
{
    if (loop.control.count(gimple_bb(call)))
        return false;
    Outlook next = outlook(gimple_bb(call));
    return next.leaves && !next.repeats;
}

bool Execution::callee_may_change(tree expression) const
{
    auto find = [](tree *slot, int *descends, void *callees) {
        *descends = !is_gimple_min_invariant(*slot);
        bool is_shared = VAR_P(*slot) && is_global_var(*slot) && !TREE_READONLY(*slot);
        return is_shared && static_cast<Interference *>(callees)->reaches(*slot) ? *slot
                                                                                 : NULL_TREE;
    };
    return walk_tree(&expression, find, const_cast<Interference *>(&*interference), nullptr);
}

bool Execution::may_release(const Paths &memory) const
{
    return std::any_of(memory.begin(), memory.end(), [&](const Path &path) {
        if (!std::count(path.begin(), path.end(), dereference_step()))
            return false;
        auto [entry, is_new] = released.try_emplace(path.front());
        auto [first, last] = calls.equal_range(path.front());
        if (is_new)
            entry->second = std::any_of(first, last, [&](const auto &one) {
                return frees(one.second) || is_parting_call(one.second);
            });
        return entry->second;
    });
}

} // namespace qosprof
