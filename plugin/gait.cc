/* Planning has counted the loop already, but it trusts that the body leaves a bound in memory
 * alone. A leap drops tests that the source would have made, so here that has to be proved. */
#include "plugin/gait.h"

#include "plugin/blocks.h"
#include "plugin/cursor.h"

namespace qosprof
{
namespace
{

const unsigned most_nodes = 200; /* that one expression is expanded to */

bool has_part(tree expression, const std::function<bool(tree)> &is_wanted)
{
    auto visit = [](tree *slot, int *, void *test) {
        return (*static_cast<std::function<bool(tree)> *>(test))(*slot) ? *slot : NULL_TREE;
    };
    std::function<bool(tree)> test = is_wanted;
    return walk_tree(&expression, visit, &test, nullptr);
}

bool is_load(tree node)
{
    return REFERENCE_CLASS_P(node) || DECL_P(node);
}

bool may_trap(tree node)
{
    return (EXPR_P(node) || DECL_P(node)) && tree_could_trap_p(node);
}

/* GCC would draw conclusions about the operands, though the source may never compute this. */
bool may_overflow(tree node)
{
    tree_code code = TREE_CODE(node);
    return (UNARY_CLASS_P(node) || BINARY_CLASS_P(node)) && !CONVERT_EXPR_P(node) &&
           code != MIN_EXPR && code != MAX_EXPR &&
           !(INTEGRAL_TYPE_P(TREE_TYPE(node)) && TYPE_OVERFLOW_WRAPS(TREE_TYPE(node)));
}

bool is_unsafe(tree node)
{
    return is_load(node) || may_trap(node);
}

bool does_nothing_lasting(gimple *statement)
{
    return gimple_code(statement) == GIMPLE_PREDICT || gimple_clobber_p(statement) ||
           (is_gimple_assign(statement) && !gimple_vdef(statement) &&
            !gimple_has_volatile_ops(statement));
}

/* GCC writes `i < 8` as `i <= 7`, which is as sure to fail. */
bool can_fail_unwrapped(const Countdown &test)
{
    if (test.code != LE_EXPR && test.code != GE_EXPR)
        return true;
    tree type = TREE_TYPE(test.first);
    if (TREE_CODE(test.bound) != INTEGER_CST)
        return false;
    return test.code == LE_EXPR ? tree_int_cst_lt(test.bound, TYPE_MAX_VALUE(type))
                                : tree_int_cst_lt(TYPE_MIN_VALUE(type), test.bound);
}

class GaitFinder
{
public:
    explicit GaitFinder(const Cycle *cycle) : cycle(cycle)
    {
    }

    std::optional<Gait> find()
    {
        if (follow_skip_path() && find_steps() && (read_test(false) || read_test(true)))
            return gait;
        return std::nullopt;
    }

    tree value_ahead(tree value)
    {
        tree found = expression_for(value, false);
        bool is_safe = found && !has_part(found, may_trap) && !has_part(found, may_overflow);
        return is_safe && is_fixed(found) ? found : NULL_TREE;
    }

private:
    /* From the header, past the test and then the switch, and back. No execution that fills leaps.
     */
    bool follow_skip_path()
    {
        tree skip = NULL_TREE;
        tree filling = NULL_TREE;
        basic_block block = cycle->header;
        do {
            edge way = single_succ_p(block) ? single_succ_edge(block) : nullptr;
            for (gimple *statement : statements_of(block)) {
                std::optional<Marker> marker = as_marker(statement);
                if (marker && marker->kind == Mark::iterate && gait.test)
                    skip = marker->result();
                else if (marker && marker->repair() == QOSPROF_FILL)
                    filling = marker->result();
                else if (auto *branch = dyn_cast<gcond *>(statement))
                    way = !gait.test ? way_past_test(branch)
                          : filling  ? way_when(branch, std::exchange(filling, NULL_TREE), false)
                                     : way_when(branch, skip, true);
                else if (!does_nothing_lasting(statement))
                    return false;
            }
            if (!way || !skip_path.emplace(way->dest, way).second)
                return false;
            block = way->dest;
        } while (block != cycle->header);
        return skip;
    }

    edge way_past_test(gcond *test)
    {
        edge onward = EDGE_SUCC(gimple_bb(test), 0);
        gait.test = test;
        gait.exit = EDGE_SUCC(gimple_bb(test), 1);
        if (loop_exit_edge_p(cycle, onward))
            std::swap(onward, gait.exit);
        return loop_exit_edge_p(cycle, gait.exit) ? onward : nullptr;
    }

    static edge way_when(gcond *branch, tree flag, bool is_set)
    {
        if (gimple_cond_lhs(branch) != flag || !integer_zerop(gimple_cond_rhs(branch)))
            return nullptr;
        edge when_true;
        edge when_false;
        extract_true_false_edges_from_block(gimple_bb(branch), &when_true, &when_false);
        if (!is_set)
            std::swap(when_true, when_false);
        tree_code code = gimple_cond_code(branch);
        return code == NE_EXPR ? when_true : code == EQ_EXPR ? when_false : nullptr;
    }

    bool find_steps()
    {
        for (auto at = gsi_start_phis(cycle->header); !gsi_end_p(at); gsi_next(&at)) {
            tree name = gimple_phi_result(at.phi());
            if (virtual_operand_p(name))
                continue;
            tree step = step_of(at.phi(), true);
            if (!step || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
                return false;
            tree always = step_of(at.phi(), false);
            bool is_even = always && operand_equal_p(always, step) && !has_part(step, is_unsafe);
            gait.variables.push_back({at.phi(), step, is_even});
        }
        return true;
    }

    tree step_of(gphi *phi, bool skipping)
    {
        tree name = gimple_phi_result(phi);
        tree next = expression_for(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(cycle)), skipping);
        tree step = next == name ? u64(0) : step_between(name, next);
        return step && is_fixed(step) ? step : NULL_TREE;
    }

    bool read_test(bool bound_is_left)
    {
        tree side = expression_for(gimple_op(gait.test, bound_is_left), true);
        tree bound = expression_for(gimple_op(gait.test, !bound_is_left), true);
        if (!side || !bound || !is_fixed(bound) || !can_step(TREE_TYPE(side)))
            return false;
        for (const Gait::Variable &variable : gait.variables) {
            tree offset = step_between(gimple_phi_result(variable.phi), side);
            if (!offset || !is_fixed(offset) || !variable.is_even)
                continue;
            gait.bound_is_left = bound_is_left;
            gait.closing_step = variable.step;
            return closes_in(TREE_TYPE(gimple_phi_result(variable.phi)), TREE_TYPE(side));
        }
        return false;
    }

    /* Not so where the variable's wrapping may be what ends the loop. */
    bool closes_in(tree variable_type, tree compared_type) const
    {
        tree_code code = gimple_cond_code(gait.test);
        if (gait.exit->flags & EDGE_TRUE_VALUE)
            code = invert_tree_comparison(code, false);
        if (gait.bound_is_left)
            code = swap_tree_comparison(code);
        bool rises = code == LT_EXPR || code == LE_EXPR;
        tree step = gait.closing_step;
        if (code == EQ_EXPR || TYPE_PRECISION(compared_type) > 64 ||
            (rises && TREE_CODE(step) == INTEGER_CST && tree_int_cst_sign_bit(step)))
            return false;
        return TYPE_PRECISION(variable_type) == TYPE_PRECISION(compared_type) ||
               (TYPE_PRECISION(variable_type) >= TYPE_PRECISION(integer_type_node) &&
                (TYPE_OVERFLOW_UNDEFINED(variable_type) ||
                 (rises && TYPE_UNSIGNED(variable_type))));
    }

    bool is_inside(tree name) const
    {
        return TREE_CODE(name) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF(name) &&
               flow_bb_inside_loop_p(cycle, gimple_bb(SSA_NAME_DEF_STMT(name)));
    }

    bool is_fixed(tree expression) const
    {
        return !has_part(expression, [&](tree node) { return is_inside(node); });
    }

    bool is_left_alone(tree memory) const
    {
        for (basic_block block : blocks_of(cycle))
            for (gimple *statement : statements_of(block))
                if (gimple_vdef(statement) && stmt_may_clobber_ref_p(statement, memory))
                    return false;
        return true;
    }

    /* In terms of the header's variables and of what the cycle does not change; or null. It holds
     * for a skipped iteration, or for any. */
    tree expression_for(tree value, bool skipping)
    {
        budget = most_nodes;
        return expand(value, skipping);
    }

    tree expand(tree value, bool skipping)
    {
        if (!is_inside(value))
            return value;
        if (budget == 0)
            return NULL_TREE;
        budget--;
        gimple *source = SSA_NAME_DEF_STMT(value);
        if (auto *phi = dyn_cast<gphi *>(source))
            return gimple_bb(phi) == cycle->header ? value : expand_merge(phi, skipping);
        if (!is_gimple_assign(source) || gimple_has_volatile_ops(source))
            return NULL_TREE;
        tree first = gimple_assign_rhs1(source);
        if (gimple_assign_load_p(source))
            return is_fixed(first) && is_left_alone(first) ? first : NULL_TREE;
        first = expand(first, skipping);
        tree_code code = gimple_assign_rhs_code(source);
        if (!first || gimple_assign_single_p(source))
            return first;
        if (gimple_num_ops(source) == 2)
            return fold_build1(code, TREE_TYPE(value), first);
        tree second =
            gimple_num_ops(source) == 3 ? expand(gimple_assign_rhs2(source), skipping) : NULL_TREE;
        return second ? fold_build2(code, TREE_TYPE(value), first, second) : NULL_TREE;
    }

    tree expand_merge(gphi *phi, bool skipping)
    {
        if (skipping)
            return expand(PHI_ARG_DEF_FROM_EDGE(phi, skip_path.at(gimple_bb(phi))), true);
        tree shared = expand(gimple_phi_arg_def(phi, 0), false);
        for (unsigned i = 1; shared && i < gimple_phi_num_args(phi); i++) {
            tree other = expand(gimple_phi_arg_def(phi, i), false);
            if (!other || !operand_equal_p(shared, other))
                return NULL_TREE;
        }
        return shared;
    }

    const Cycle *cycle;
    std::map<basic_block, edge> skip_path; /* the way into each of its blocks */
    unsigned budget = 0;
    Gait gait{};
};

} // namespace

std::optional<Gait> find_gait(const Cycle *cycle)
{
    return GaitFinder(cycle).find();
}

/* With no other way out, a program whose `!=` stepped over its bound would overflow. */
bool ends_on_time(const Cycle *cycle, const Gait &gait, const Countdown &test)
{
    if (!tree_fits_uhwi_p(test.step) || !operand_equal_p(test.step, gait.closing_step))
        return false;
    auto step = static_cast<int64_t>(tree_to_uhwi(test.step));
    bool rises = test.code == LT_EXPR || test.code == LE_EXPR;
    if (step == 0 || test.code == EQ_EXPR || (test.code != NE_EXPR && rises != (step > 0)))
        return false;
    if ((step == 1 || step == -1) && can_fail_unwrapped(test) &&
        test.precision == TYPE_PRECISION(TREE_TYPE(test.first)))
        return true;
    auto never_wraps = [](const Gait::Variable &variable) {
        tree type = TREE_TYPE(gimple_phi_result(variable.phi));
        return POINTER_TYPE_P(type) || TYPE_PRECISION(type) == 64 ||
               (TYPE_OVERFLOW_UNDEFINED(type) && TYPE_PRECISION(type) >= 32) ||
               integer_zerop(variable.step);
    };
    return TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(gimple_cond_lhs(gait.test))) &&
           std::all_of(gait.variables.begin(), gait.variables.end(), never_wraps) &&
           (test.code != NE_EXPR || get_loop_exit_edges(cycle).length() == 1);
}

tree value_ahead_of(const Cycle *cycle, tree value)
{
    return GaitFinder(cycle).value_ahead(value);
}

} // namespace qosprof
