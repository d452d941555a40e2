#include "plugin/counting.h"

#include "plugin/calls.h"
#include "plugin/expressions.h"

namespace qosprof
{
namespace
{

/* The one branch of the test, and its way back into the loop. */
edge find_test(const LoopShape &loop)
{
    edge onward = nullptr;
    for (basic_block block : loop.control) {
        if (!safe_dyn_cast<gcond *>(last_statement(block)))
            continue;
        edge first = EDGE_SUCC(block, 0);
        edge second = EDGE_SUCC(block, 1);
        if (loop.cycle.count(first->dest) == loop.cycle.count(second->dest))
            continue;
        if (onward)
            return nullptr;
        onward = loop.cycle.count(first->dest) ? first : second;
    }
    return onward;
}

bool has_call(const Blocks &blocks)
{
    for (gimple *statement : statements_of(blocks))
        if (auto *call = dyn_cast<gcall *>(statement))
            if (!gimple_call_internal_p(call) && !is_repeatable(call) &&
                !operates_on_iterator(call))
                return true;
    return false;
}

/* The comparison inside a truth value, which C++ and __builtin_expect wrap in more of them. */
tree comparison_in(tree value)
{
    while (CONVERT_EXPR_P(value))
        value = TREE_OPERAND(value, 0);
    if (TREE_CODE(value) == BIT_NOT_EXPR && TREE_CODE(TREE_TYPE(value)) == BOOLEAN_TYPE)
        return build2(EQ_EXPR, boolean_type_node, TREE_OPERAND(value, 0), boolean_false_node);
    return COMPARISON_CLASS_P(value) ? value : NULL_TREE;
}

/* Sets the code and the two sides that hold when the loop goes on. */
bool read_test(edge onward, const SymbolicRun &run, Countdown &test)
{
    std::optional<Values> values = run.after(onward->src);
    if (!values)
        return false;
    auto *branch = as_a<gcond *>(last_statement(onward->src));
    bool holds = onward->flags & EDGE_TRUE_VALUE;
    test.code = gimple_cond_code(branch);
    test.first = run.evaluate(gimple_cond_lhs(branch), *values);
    test.bound = run.evaluate(gimple_cond_rhs(branch), *values);
    if (!test.first || !test.bound)
        return false;
    while ((test.code == NE_EXPR || test.code == EQ_EXPR) && integer_zerop(test.bound)) {
        tree inner = comparison_in(test.first);
        if (!inner)
            break;
        holds ^= test.code == EQ_EXPR;
        test.code = TREE_CODE(inner);
        test.first = TREE_OPERAND(inner, 0);
        test.bound = TREE_OPERAND(inner, 1);
    }
    if (!holds)
        test.code = invert_tree_comparison(test.code, false);
    return can_step(TREE_TYPE(test.first));
}

/* How far an expression moves in one round. */
struct Motion {
    const Values &steps;
    const Changes &changes;
    tree type;                /* of the comparison */
    unsigned precision = 128; /* of the narrowest thing that moves */

    tree of(tree value)
    {
        if (changes.leave_alone(value))
            return as_step_for(type, u64(0));
        if (!can_step(TREE_TYPE(value)))
            return NULL_TREE;
        precision = std::min<unsigned>(precision, TYPE_PRECISION(TREE_TYPE(value)));
        if (is_variable(value))
            return steps.count(value) ? as_step_for(type, steps.at(value)) : NULL_TREE;
        switch (TREE_CODE(value)) {
        CASE_CONVERT:
        case NON_LVALUE_EXPR:
            return of(TREE_OPERAND(value, 0));
        case NEGATE_EXPR:
        case BIT_NOT_EXPR:
            return both(MINUS_EXPR, u64(0), TREE_OPERAND(value, 0));
        case PLUS_EXPR:
        case POINTER_PLUS_EXPR:
            return both(PLUS_EXPR, TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
        case MINUS_EXPR:
        case POINTER_DIFF_EXPR:
            return both(MINUS_EXPR, TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
        case EXACT_DIV_EXPR:
            return of_quotient(TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
        case LSHIFT_EXPR:
            return of_shifted(TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
        case MULT_EXPR:
            return of_product(TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
        default:
            return NULL_TREE;
        }
    }

    tree both(tree_code code, tree left, tree right)
    {
        tree left_step = of(left);
        tree right_step = of(right);
        return left_step && right_step ? combine(code, left_step, right_step) : NULL_TREE;
    }

    /* As in `end - p`, the distance in bytes over the size of an element. */
    tree of_quotient(tree bytes, tree size)
    {
        tree step = of(bytes);
        if (!step || TREE_CODE(size) != INTEGER_CST)
            return NULL_TREE;
        tree distance = fold_convert(TREE_TYPE(bytes), step);
        return as_step_for(type, combine(TRUNC_DIV_EXPR, distance, size));
    }

    tree of_shifted(tree moving, tree bits)
    {
        tree step = changes.leave_alone(bits) ? of(moving) : NULL_TREE;
        return step ? combine(LSHIFT_EXPR, step, bits) : NULL_TREE;
    }

    tree of_product(tree moving, tree factor)
    {
        if (!changes.leave_alone(factor))
            std::swap(moving, factor);
        tree step = changes.leave_alone(factor) ? of(moving) : NULL_TREE;
        return step ? combine(MULT_EXPR, step, factor) : NULL_TREE;
    }
};

void swap_sides(Countdown &test)
{
    std::swap(test.first, test.bound);
    test.code = swap_tree_comparison(test.code);
}

/* The ways from the start of the loop to its first test. */
Blocks first_test_blocks(const LoopShape &loop, basic_block test)
{
    return reach_forward(
        {loop.before}, [&](edge way) { return way->src != test && !(way->flags & EDGE_COMPLEX); });
}

/* Not so in `i < (assert(p), p->n)`. */
bool leads_straight_to(basic_block start, basic_block test)
{
    Blocks way = {start};
    for (basic_block at = start; at != test; at = single_succ(at))
        if (!single_succ_p(at) || !way.insert(single_succ(at)).second)
            return false;
    return !has_call(way);
}

bool only_the_test_ends(const LoopShape &loop, basic_block test)
{
    if (!loop.after)
        return false;
    Blocks ends = reach_backward({loop.after}, [&](edge way) {
        return !loop.cycle.count(way->dest) && way->dest != loop.before;
    });
    return std::all_of(ends.begin(), ends.end(), [&](basic_block block) {
        return block == test || !loop.cycle.count(block);
    });
}

LoopEffect effect_of(const LoopShape &loop, const Values &at_first_test, const Values &steps,
                     const Countdown &countdown)
{
    LoopEffect effect{loop.before, {}};
    tree trips = countdown.trips();
    for (const auto &[variable, step] : steps)
        if (tree first = value_of(at_first_test, variable))
            effect.values[variable] = stepped(first, combine(MULT_EXPR, step, trips));
    return effect;
}

std::optional<Counting> count_evenly(const LoopShape &loop, const Changes &changes,
                                     const SymbolicRun &round)
{
    edge onward = find_test(loop);
    std::optional<Values> next = round.after_one_round();
    Countdown later;
    if (!onward || !next || !read_test(onward, round, later))
        return std::nullopt;
    Values steps = even_steps(*next, changes);
    bool swapped = changes.leave_alone(later.first);
    if (swapped)
        swap_sides(later);
    Motion motion{steps, changes, TREE_TYPE(later.first)};
    tree step = motion.both(MINUS_EXPR, later.first, later.bound);
    if (!step || integer_zerop(step))
        return std::nullopt;

    Counting result;
    Countdown &test = result.countdown = later;
    test.tests_first = loop.flags & LOOP_TESTS_FIRST;
    if (test.tests_first) {
        LoopEffects none;
        SymbolicRun entry(loop.before, first_test_blocks(loop, onward->src), changes, none);
        if (!read_test(onward, entry, test))
            return std::nullopt;
        if (swapped)
            swap_sides(test);
        result.at_first_test = *entry.after(onward->src);
    }
    test.step = step;
    result.starts_with_test = test.tests_first && leads_straight_to(loop.before, onward->src);
    test.precision = motion.precision;
    test.bound_moves = !changes.leave_alone(later.bound);
    if (only_the_test_ends(loop, onward->src))
        result.effect = effect_of(loop, result.at_first_test, steps, test);
    return result;
}

} // namespace

Values even_steps(const Values &values, const Changes &changes)
{
    Values steps;
    for (const auto &[variable, value] : values) {
        tree step = step_between(variable, value);
        if (step && changes.leave_alone(step))
            steps[variable] = step;
    }
    return steps;
}

Counting count_loop(const LoopShape &loop, const Changes &changes, const SymbolicRun &round)
{
    Counting refused;
    refused.refusal = Reason::COMPOUND_TEST;
    if (loop.flags & LOOP_COMPOUND_TEST)
        return refused;
    if (std::optional<Counting> counting = count_evenly(loop, changes, round))
        return *counting;
    refused.refusal = has_call(loop.control) ? Reason::TEST_CALLS : Reason::NOT_COUNTED;
    return refused;
}

} // namespace qosprof
