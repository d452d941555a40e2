#include "plugin/symbolic.h"

#include "plugin/calls.h"
#include "plugin/expressions.h"
#include "plugin/iterators.h"
#include "plugin/stepping.h"

namespace qosprof
{
namespace
{

const int max_value_nodes = 400;

/* Values share their parts, so `x *= x` in a row would double in size each time. */
tree unless_huge(tree value)
{
    int left = max_value_nodes;
    return value && !any_part(value, [&](tree) { return --left < 0; }) ? value : NULL_TREE;
}

bool is_truth_value(tree value)
{
    while (UNARY_CLASS_P(value))
        value = TREE_OPERAND(value, 0);
    return COMPARISON_CLASS_P(value);
}

tree value_for(tree target, tree value)
{
    value = unless_huge(value);
    return value ? fold_convert(TYPE_MAIN_VARIANT(TREE_TYPE(target)), value) : NULL_TREE;
}

/* The address of a variable, or a choice between addresses. */
bool names_its_target(tree address)
{
    STRIP_NOPS(address);
    return TREE_CODE(address) == COND_EXPR ||
           (TREE_CODE(address) == ADDR_EXPR && is_variable(TREE_OPERAND(address, 0)));
}

bool is_tracked(tree type)
{
    return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type);
}

bool same(tree left, tree right)
{
    return left == right || (left && right && operand_equal_p(left, right, OEP_PURE_SAME));
}

bool agree(tree variable, tree left, tree right)
{
    if (same(left, right))
        return true;
    tree step = step_between(variable, left);
    return step && same(step, step_between(variable, right));
}

void merge(Values &into, const Values &other)
{
    for (auto &[variable, value] : into)
        if (!agree(variable, value, value_of(other, variable)))
            value = NULL_TREE;
    for (const auto &[variable, value] : other)
        if (!into.count(variable))
            into[variable] = agree(variable, value, variable) ? variable : NULL_TREE;
}

template <typename Routes> std::optional<Values> merge_all(const Routes &routes)
{
    std::optional<Values> result;
    for (const auto &[route, values] : routes) {
        if (result)
            merge(*result, values);
        else
            result = values;
    }
    return result;
}

/* A value can only go from known to unknown, so this tells whether anything did. */
template <typename Routes> size_t count_news(const Routes &routes)
{
    size_t count = 0;
    for (const auto &[route, values] : routes) {
        count += 1 + values.size();
        for (const auto &[variable, value] : values)
            count += !value;
    }
    return count;
}

/* For `size (a, 1)`, Fortran fills in a descriptor and reads it straight back. Gives what was
 * stored, or else the assignment's own source. */
tree source_of(gimple *assignment)
{
    tree source = gimple_assign_rhs1(assignment);
    tree base = handled_component_p(source) ? get_base_address(source) : NULL_TREE;
    if (!base || !VAR_P(base) || !DECL_ARTIFICIAL(base) || TREE_ADDRESSABLE(base) ||
        !lang_GNU_Fortran())
        return source;
    std::set<tree> changed;
    gimple_stmt_iterator at = gsi_for_stmt(assignment);
    for (gsi_prev_nondebug(&at); !gsi_end_p(at) && is_gimple_assign(gsi_stmt(at));
         gsi_prev_nondebug(&at)) {
        tree target = gimple_assign_lhs(gsi_stmt(at));
        tree stored = gimple_assign_rhs1(gsi_stmt(at));
        if (operand_equal_p(target, source))
            return changed.count(stored) ? source : stored;
        if (get_base_address(target) == base && refs_may_alias_p(target, source, false))
            break;
        changed.insert(target);
    }
    return source;
}

} // namespace

tree value_of(const Values &values, tree variable)
{
    auto found = values.find(variable);
    return found == values.end() ? variable : found->second;
}

SymbolicRun::SymbolicRun(basic_block start, const Blocks &blocks, const Changes &changes,
                         const LoopEffects &inner)
    : start(start), changes(changes), inner(inner)
{
    auto order = flow_order(start, [&](edge way) { return blocks.count(way->dest) != 0; });
    for (bool changed = true; changed && !too_large();) {
        changed = false;
        for (size_t i = 0; i < order.size() && !too_large(); i++)
            changed |= visit(order[i]);
    }
    if (too_large())
        leaving.clear();
}

SymbolicRun::Routes SymbolicRun::arriving_at(basic_block block) const
{
    Routes routes;
    for (edge way : block->preds) {
        auto source = leaving.find(way->src);
        if (source == leaving.end())
            continue;
        for (const auto &[whole_route, values] : source->second) {
            std::optional<Route> route = route_over(way, whole_route);
            if (!route)
                continue;
            auto [entry, is_new] = routes.try_emplace(*route, values);
            if (!is_new)
                merge(entry->second, values);
        }
    }
    return routes;
}

bool SymbolicRun::visit(basic_block block)
{
    Routes arriving = block == start ? Routes{{Route(), Values()}} : arriving_at(block);
    std::vector<gimple *> statements = statements_of(block);
    auto effect = inner.find(block);
    Routes result;
    for (auto &[first_route, values] : arriving) {
        budget -= 1 + statements.size() + values.size() * EDGE_COUNT(block->preds);
        Route route = first_route;
        if (effect != inner.end())
            apply_inner_loop(effect->second, values);
        for (gimple *statement : statements)
            execute(statement, route, values);
        auto [entry, is_new] = result.try_emplace(route, values);
        if (!is_new)
            merge(entry->second, values);
    }
    bool changed = count_news(result) != count_news(leaving[block]);
    leaving[block] = std::move(result);
    return changed;
}

void SymbolicRun::replay(basic_block block,
                         const std::function<void(gimple *, const Values &)> &show)
{
    std::optional<Values> values = block == start ? Values() : merge_all(arriving_at(block));
    if (!values)
        return;
    if (auto effect = inner.find(block); effect != inner.end())
        apply_inner_loop(effect->second, *values);
    Route route;
    for (gimple *statement : statements_of(block)) {
        show(statement, *values);
        execute(statement, route, *values);
    }
}

void SymbolicRun::apply_inner_loop(const LoopEffect &effect, Values &values) const
{
    if (std::optional<Values> before = after(effect.before))
        for (const auto &[variable, value] : effect.values)
            values[variable] = unless_huge(evaluate(value, *before));
}

void SymbolicRun::execute(gimple *statement, Route &route, Values &values)
{
    if (take_note(statement, route))
        return;
    tree target = gimple_get_lhs(statement);
    target = target ? stand_in(target) : NULL_TREE;
    bool is_whole = target && (TREE_CODE(target) == SSA_NAME || is_variable(target)) &&
                    is_tracked(TREE_TYPE(target));
    std::optional<CallEffect> effect = effect_of(statement, values);
    tree result = NULL_TREE;
    if (is_whole)
        result = value_for(target, effect ? effect->result : result_of(statement, values));
    for (tree variable : variables_changed_by(statement))
        if (is_tracked(TREE_TYPE(variable)))
            values[variable] = NULL_TREE;
    if (effect && effect->variable)
        values[effect->variable] = value_for(effect->variable, effect->value);
    if (is_whole)
        (TREE_CODE(target) == SSA_NAME ? temporaries[target] : values[target]) = result;
}

std::optional<CallEffect> SymbolicRun::effect_of(gimple *statement, const Values &values) const
{
    auto *call = dyn_cast<gcall *>(statement);
    if (!call)
        return std::nullopt;
    auto value = [&](tree argument) { return evaluate(argument, values); };
    auto target = [&](tree argument) { return load(evaluate(argument, values), values); };
    return library_effect(call, {value, target});
}

tree SymbolicRun::result_of(gimple *statement, const Values &values) const
{
    if (auto *call = dyn_cast<gcall *>(statement))
        return result_of_call(call, values);
    if (gimple_clobber_p(statement))
        return NULL_TREE;
    tree_code code = gimple_assign_rhs_code(statement);
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(gimple_assign_lhs(statement)));
    tree first = gimple_assign_rhs1(statement);
    switch (get_gimple_rhs_class(code)) {
    case GIMPLE_SINGLE_RHS:
        return evaluate(source_of(statement), values);
    case GIMPLE_UNARY_RHS:
        return evaluate(build1(code, type, first), values);
    case GIMPLE_BINARY_RHS:
        return evaluate(build2(code, type, first, gimple_assign_rhs2(statement)), values);
    default:
        return NULL_TREE;
    }
}

tree SymbolicRun::result_of_call(gcall *call, const Values &values) const
{
    if (gimple_call_builtin_p(call, BUILT_IN_EXPECT) ||
        gimple_call_builtin_p(call, BUILT_IN_EXPECT_WITH_PROBABILITY))
        return evaluate(gimple_call_arg(call, 0), values);
    if (!is_repeatable(call))
        return NULL_TREE;
    auto_vec<tree> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        arguments.safe_push(gimple_call_arg(call, i));
    return evaluate(build_call_array_loc(UNKNOWN_LOCATION, TREE_TYPE(gimple_call_lhs(call)),
                                         gimple_call_fn(call), arguments.length(),
                                         arguments.address()),
                    values);
}

tree SymbolicRun::evaluate(tree expression, const Values &values) const
{
    if (CONSTANT_CLASS_P(expression))
        return expression;
    if (TREE_CODE(expression) == SSA_NAME) {
        auto found = temporaries.find(expression);
        return found == temporaries.end() ? NULL_TREE : found->second;
    }
    if (TREE_THIS_VOLATILE(expression))
        return NULL_TREE;
    expression = stand_in(expression);
    if (wraps_scalar(TREE_TYPE(expression)))
        return evaluate(scalar_in(expression), values);
    if (!is_tracked(TREE_TYPE(expression)))
        return NULL_TREE;
    if (is_variable(expression))
        return value_of(values, expression);
    if (REFERENCE_CLASS_P(expression))
        return evaluate_memory(expression, values);
    if (TREE_CODE(expression) != ADDR_EXPR)
        return evaluate_operation(expression, values);
    if (is_gimple_min_invariant(expression))
        return expression;
    tree place = evaluate_place(TREE_OPERAND(expression, 0), values);
    return place ? build1(ADDR_EXPR, TREE_TYPE(expression), place) : NULL_TREE;
}

/* `address` is a value already, so nothing in it is evaluated again. */
tree SymbolicRun::load(tree address, const Values &values) const
{
    if (!address || !POINTER_TYPE_P(TREE_TYPE(address)))
        return NULL_TREE;
    tree bare = tree_strip_nop_conversions(address);
    if (TREE_CODE(bare) == COND_EXPR) {
        tree first = load(TREE_OPERAND(bare, 1), values);
        tree second = load(TREE_OPERAND(bare, 2), values);
        if (!first || !second || !types_compatible_p(TREE_TYPE(first), TREE_TYPE(second)))
            return NULL_TREE;
        return fold_build3(COND_EXPR, TREE_TYPE(first), TREE_OPERAND(bare, 0), first, second);
    }
    if (names_its_target(bare))
        return evaluate(TREE_OPERAND(bare, 0), values);
    tree type = TREE_TYPE(TREE_TYPE(address));
    if (TYPE_VOLATILE(type) || (!is_tracked(type) && !wraps_scalar(type)))
        return NULL_TREE;
    tree place = build2(MEM_REF, type, address, build_int_cst(TREE_TYPE(address), 0));
    if (changes.touch(place))
        return NULL_TREE;
    return wraps_scalar(type) ? scalar_in(place) : place;
}

tree SymbolicRun::evaluate_memory(tree reference, const Values &values) const
{
    if (TREE_CODE(reference) == MEM_REF && integer_zerop(TREE_OPERAND(reference, 1))) {
        tree address = evaluate(TREE_OPERAND(reference, 0), values);
        tree value = address && names_its_target(address) ? load(address, values) : NULL_TREE;
        if (value && types_compatible_p(TREE_TYPE(value), TREE_TYPE(reference)))
            return value;
    }
    return changes.touch(reference) ? NULL_TREE : evaluate_place(reference, values);
}

tree SymbolicRun::evaluate_place(tree reference, const Values &values) const
{
    if (DECL_P(reference) || TREE_CODE(reference) == STRING_CST)
        return reference;
    tree_code code = TREE_CODE(reference);
    if (code == CALL_EXPR)
        return evaluate_operation(reference, values);
    bool is_fixed_field = code == COMPONENT_REF && !TREE_OPERAND(reference, 2);
    bool is_fixed_element =
        code == ARRAY_REF && !TREE_OPERAND(reference, 2) && !TREE_OPERAND(reference, 3);
    if (code != MEM_REF && !is_fixed_field && !is_fixed_element)
        return NULL_TREE;
    tree result = copy_node(reference);
    tree &base = TREE_OPERAND(result, 0);
    base = code == MEM_REF ? evaluate(base, values) : evaluate_place(base, values);
    if (code == ARRAY_REF)
        TREE_OPERAND(result, 1) = evaluate(TREE_OPERAND(result, 1), values);
    return base && TREE_OPERAND(result, 1) ? result : NULL_TREE;
}

/* Comparisons stay as they were written: folding would swap the sides in one test and not the next.
 */
tree SymbolicRun::evaluate_operation(tree expression, const Values &values) const
{
    bool is_call = TREE_CODE(expression) == CALL_EXPR;
    if (!EXPR_P(expression) || TREE_CODE(expression) == SAVE_EXPR)
        return NULL_TREE;
    tree result = is_call
                      ? build_call_array_loc(UNKNOWN_LOCATION, TREE_TYPE(expression),
                                             CALL_EXPR_FN(expression), call_expr_nargs(expression),
                                             CALL_EXPR_ARGP(expression))
                      : copy_node(expression);
    int count = is_call ? call_expr_nargs(result) : TREE_OPERAND_LENGTH(result);
    for (int i = 0; i < count; i++) {
        tree &operand = is_call ? CALL_EXPR_ARG(result, i) : TREE_OPERAND(result, i);
        if (is_call && POINTER_TYPE_P(TREE_TYPE(operand)) &&
            changes.touch_input_of(get_callee_fndecl(result), i, operand))
            return NULL_TREE;
        operand = evaluate(operand, values);
        if (!operand)
            return NULL_TREE;
    }
    /* Without side effects, two such calls compare equal and fold like any other value. */
    TREE_SIDE_EFFECTS(result) = 0;
    if (is_call)
        TREE_NOTHROW(result) = 1;
    return is_call || is_truth_value(result) ? result : fold(result);
}

std::optional<Values> SymbolicRun::after(basic_block block) const
{
    auto found = leaving.find(block);
    return found == leaving.end() ? std::nullopt : merge_all(found->second);
}

std::optional<Values> SymbolicRun::after_one_round() const
{
    return merge_all(arriving_at(start));
}

} // namespace qosprof
