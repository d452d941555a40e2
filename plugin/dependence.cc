#include "plugin/dependence.h"

#include "plugin/calls.h"
#include "plugin/iterators.h"

namespace qosprof
{
namespace
{

bool reads_memory(gimple *statement)
{
    if (!gimple_assign_single_p(statement))
        return false;
    tree source = gimple_assign_rhs1(statement);
    return REFERENCE_CLASS_P(source) || (is_variable(source) && !is_gimple_reg(source));
}

bool is_partial_result(gimple *statement)
{
    return is_gimple_assign(statement) && TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME &&
           !REFERENCE_CLASS_P(gimple_assign_rhs1(statement));
}

void add_uses(gimple *statement, Variables &used)
{
    tree target = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (only_moves_iterator(statement) && TREE_CODE(gimple_call_arg(statement, 0)) == ADDR_EXPR)
        target = TREE_OPERAND(gimple_call_arg(statement, 0), 0);
    std::set<tree> seen;
    for (std::vector<tree> pending = inputs_of(statement); !pending.empty();) {
        tree input = pending.back();
        pending.pop_back();
        gimple *definition = TREE_CODE(input) == SSA_NAME ? SSA_NAME_DEF_STMT(input) : nullptr;
        if (is_variable(input) && input != target)
            used.insert(stand_in(input));
        if (definition && is_partial_result(definition) && seen.insert(input).second)
            for (tree further : inputs_of(definition))
                pending.push_back(further);
    }
}

bool has_effects(gimple *statement)
{
    auto *call = dyn_cast<gcall *>(statement);
    return call ? !only_observes(call) : gimple_code(statement) == GIMPLE_ASM;
}

/* Follows the test's operands back through the increment and the test. */
class ProgressSearch
{
public:
    ProgressSearch(const LoopShape &loop, const Values &positions)
        : positions(positions), changes(loop.control)
    {
        for (gimple *statement : statements_of(loop.control))
            add(statement);
    }

    bool found()
    {
        return std::any_of(tests.begin(), tests.end(), [&](gimple *test) { return moves(test); });
    }

private:
    void add(gimple *statement)
    {
        if (gimple_code(statement) == GIMPLE_COND || gimple_code(statement) == GIMPLE_SWITCH)
            tests.push_back(statement);
        if (gimple_clobber_p(statement))
            return;
        tree target = gimple_get_lhs(statement);
        if (target && TREE_CODE(target) != SSA_NAME)
            target = get_base_address(target);
        if (target)
            definitions.emplace(target, statement);
        calls_out |= has_effects(statement);
        stores |= target && TREE_CODE(target) != SSA_NAME && !is_gimple_reg(target) &&
                  !(DECL_P(target) && DECL_ARTIFICIAL(target));
    }

    bool moves(gimple *statement)
    {
        if (has_effects(statement) || gimple_has_volatile_ops(statement))
            return true;
        if (is_gimple_call(statement) && (calls_out || stores))
            return true;
        if (reads_memory(statement) && (calls_out || is_stored(gimple_assign_rhs1(statement))))
            return true;
        std::vector<tree> inputs = inputs_of(statement);
        return std::any_of(inputs.begin(), inputs.end(), [&](tree input) { return moves(input); });
    }

    bool is_stored(tree source) const
    {
        return stores && REFERENCE_CLASS_P(source) && changes.touch(source);
    }

    /* A value that is met again on the way back from itself feeds itself, as in `p = p->next`. */
    bool moves(tree value)
    {
        if (on_the_way.count(value) || (is_variable(value) && positions.count(stand_in(value))))
            return true;
        if (!seen.insert(value).second)
            return false;
        on_the_way.insert(value);
        auto [first, last] = definitions.equal_range(value);
        bool result = std::any_of(first, last, [&](auto entry) { return moves(entry.second); });
        on_the_way.erase(value);
        return result;
    }

    const Values &positions;
    Changes changes;
    std::vector<gimple *> tests;
    std::multimap<tree, gimple *> definitions;
    bool calls_out = false;
    bool stores = false;
    std::set<tree> seen;
    std::set<tree> on_the_way;
};

} // namespace

std::vector<tree> inputs_of(gimple *statement)
{
    auto collect = [](tree *slot, int *, void *data) {
        if (is_variable(*slot) || TREE_CODE(*slot) == SSA_NAME)
            static_cast<std::vector<tree> *>(data)->push_back(*slot);
        return NULL_TREE;
    };
    std::vector<tree> inputs;
    tree target = gimple_get_lhs(statement);
    bool is_whole = target && (is_variable(target) || TREE_CODE(target) == SSA_NAME);
    for (unsigned i = is_whole; i < gimple_num_ops(statement); i++)
        walk_tree(gimple_op_ptr(statement, i), collect, &inputs, nullptr);
    return inputs;
}

Variables variables_in_use(const LoopShape &loop)
{
    Variables used;
    for (gimple *statement : statements_of(loop.text))
        if (!is_partial_result(statement))
            add_uses(statement, used);
    return used;
}

bool test_makes_progress(const LoopShape &loop, const Values &positions)
{
    return ProgressSearch(loop, positions).found();
}

} // namespace qosprof
