#include "plugin/stepping.h"

#include "plugin/expressions.h"

namespace qosprof
{
namespace
{

/* Times longest_stride, it fits any type whose overflow is undefined. */
const HOST_WIDE_INT longest_small_step = 1 << 16;

tree integer_type(unsigned precision, signop sign)
{
    return build_nonstandard_integer_type(precision, sign == UNSIGNED);
}

/* Pointers become unsigned integers. */
tree as_integer(tree value)
{
    tree type = TREE_TYPE(value);
    return fold_convert(integer_type(TYPE_PRECISION(type), TYPE_SIGN(type)), value);
}

bool mentions(tree expression, tree variable)
{
    return any_part(expression, [&](tree node) { return node == variable; });
}

/* Right in the variable's own bits; the others are arbitrary. */
tree offset_from(tree variable, tree value)
{
    if (value == variable)
        return as_step_for(TREE_TYPE(variable), u64(0));
    if (!can_step(TREE_TYPE(value)) ||
        TYPE_PRECISION(TREE_TYPE(value)) < TYPE_PRECISION(TREE_TYPE(variable)))
        return NULL_TREE;
    tree_code code = TREE_CODE(value);
    if (CONVERT_EXPR_P(value) || code == NON_LVALUE_EXPR)
        return offset_from(variable, TREE_OPERAND(value, 0));
    if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
        return NULL_TREE;
    tree moving = TREE_OPERAND(value, 0);
    tree rest = TREE_OPERAND(value, 1);
    if (code == PLUS_EXPR && mentions(rest, variable))
        std::swap(moving, rest);
    tree offset = mentions(rest, variable) ? NULL_TREE : offset_from(variable, moving);
    return offset ? combine(code == MINUS_EXPR ? MINUS_EXPR : PLUS_EXPR, offset, rest) : NULL_TREE;
}

tree as_signed(tree step)
{
    return fold_convert(integer_type(TYPE_PRECISION(TREE_TYPE(step)), SIGNED), step);
}

tree or_else_zero(tree condition, tree value)
{
    tree type = TREE_TYPE(value);
    return fold_build3(COND_EXPR, type, condition, value, build_zero_cst(type));
}

tree negate(tree step)
{
    return fold_build1(NEGATE_EXPR, TREE_TYPE(step), step);
}

tree divide(tree distance, tree step)
{
    return combine(TRUNC_DIV_EXPR, fold_convert(TREE_TYPE(step), distance),
                   combine(MAX_EXPR, step, integer_one_node));
}

tree is_positive(tree step)
{
    return compare(GT_EXPR, as_signed(step), integer_zero_node);
}

tree gap_to_bound(const Countdown &test)
{
    return combine(MINUS_EXPR, fold_convert(TREE_TYPE(test.step), test.bound), test.first);
}

tree passes_until_equal(const Countdown &test)
{
    auto forwards = [&](tree value) {
        return fold_build3(COND_EXPR, TREE_TYPE(value), is_positive(test.step), value,
                           negate(value));
    };
    tree distance =
        fold_convert(integer_type(test.precision, UNSIGNED), forwards(gap_to_bound(test)));
    return or_else_zero(is_nonzero(test.step), divide(distance, forwards(test.step)));
}

/* GCC also writes `i < 1` this way, if i is unsigned. */
tree passes_while_equal(const Countdown &test)
{
    return or_else_zero(compare(EQ_EXPR, test.first, test.bound),
                        or_else_zero(is_nonzero(test.step), u64(1)));
}

/* As in `for (size_t i = n - 1; i < n; i--)`, which ends when i wraps. */
bool ends_by_wrapping(const Countdown &test)
{
    return (test.code == LT_EXPR || test.code == LE_EXPR) && !test.bound_moves &&
           TYPE_UNSIGNED(TREE_TYPE(test.first)) && integer_zerop(is_positive(test.step));
}

tree passes_until_past(const Countdown &test)
{
    bool rises = test.code == LT_EXPR || test.code == LE_EXPR;
    bool strict = test.code == LT_EXPR || test.code == GT_EXPR;
    tree gap = rises ? gap_to_bound(test) : negate(gap_to_bound(test));
    tree room = combine(MINUS_EXPR, gap, u64(strict));
    tree closing = rises ? test.step : negate(test.step);
    if (ends_by_wrapping(test)) {
        room = test.first;
        closing = negate(test.step);
    }
    tree passes = combine(PLUS_EXPR, divide(room, closing), integer_one_node);
    return or_else_zero(compare(test.code, test.first, test.bound),
                        or_else_zero(is_positive(closing), passes));
}

} // namespace

bool can_step(tree type)
{
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TREE_CODE(type) != BOOLEAN_TYPE &&
           TYPE_PRECISION(type) <= 128;
}

tree as_step_for(tree type, tree step)
{
    tree word = TYPE_PRECISION(type) <= 64 ? u64_type() : integer_type(128, UNSIGNED);
    step = fold_convert(word, as_signed(step));
    return TREE_OVERFLOW_P(step) ? drop_tree_overflow(step) : step;
}

tree combine(tree_code code, tree step, tree other)
{
    return fold_build2(code, TREE_TYPE(step), step, fold_convert(TREE_TYPE(step), other));
}

tree step_between(tree variable, tree value)
{
    tree type = TREE_TYPE(variable);
    tree offset = value && can_step(type) ? offset_from(variable, value) : NULL_TREE;
    if (!offset)
        return NULL_TREE;
    return as_step_for(type, fold_convert(integer_type(TYPE_PRECISION(type), UNSIGNED), offset));
}

/* `i + 1` in the type of i lets GCC merge a skipped iteration's step with the body's, and keep
 * what it knows of i's range. */
tree stepped(tree value, tree step)
{
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(value));
    if (POINTER_TYPE_P(type))
        return fold_build_pointer_plus(value, step);
    if (TREE_CODE(step) == INTEGER_CST && TREE_CODE(type) == INTEGER_TYPE &&
        TYPE_PRECISION(type) >= TYPE_PRECISION(integer_type_node))
        return fold_build2(PLUS_EXPR, type, value, wide_int_to_tree(type, wi::to_widest(step)));
    tree bits = integer_type(TYPE_PRECISION(type), UNSIGNED);
    return fold_convert(type, combine(PLUS_EXPR, fold_convert(bits, value), step));
}

tree upper_half_of_product(tree left, tree right)
{
    tree wide = integer_type(128, UNSIGNED);
    tree product =
        fold_build2(MULT_EXPR, wide, fold_convert(wide, left), fold_convert(wide, right));
    return fold_build2(RSHIFT_EXPR, wide, product, build_int_cst(integer_type_node, 64));
}

tree leap(tree value, tree step, tree count)
{
    if (integer_zerop(step))
        return value;
    tree type = TREE_TYPE(value);
    tree bits = integer_type(TYPE_PRECISION(type), UNSIGNED);
    tree distance = combine(MULT_EXPR, step, count);
    if (POINTER_TYPE_P(type))
        return fold_build_pointer_plus(value, distance);
    return fold_convert(type, combine(PLUS_EXPR, fold_convert(bits, value), distance));
}

bool leaps_in_own_type(tree type, tree step)
{
    bool is_small = TREE_CODE(step) == INTEGER_CST && TYPE_PRECISION(TREE_TYPE(step)) == 64 &&
                    wi::leu_p(wi::abs(wi::to_wide(step)), longest_small_step);
    return is_small && TREE_CODE(type) == INTEGER_TYPE && TYPE_OVERFLOW_UNDEFINED(type) &&
           TYPE_PRECISION(type) >= 32 && TYPE_PRECISION(type) <= 64;
}

tree Countdown::trips() const
{
    Countdown test = *this;
    test.first = as_integer(first);
    test.bound = as_integer(bound);
    tree passes = code == NE_EXPR   ? passes_until_equal(test)
                  : code == EQ_EXPR ? passes_while_equal(test)
                                    : passes_until_past(test);
    return compute(PLUS_EXPR, passes, u64(!tests_first));
}

tree Countdown::begins() const
{
    return tests_first ? compare(code, as_integer(first), as_integer(bound)) : boolean_true_node;
}

/* The test's sides do not show how near a narrower variable is to wrapping. One of 32 bits is taken
 * to be as far from it as they are. */
bool Countdown::ends_at_count() const
{
    Countdown test = *this;
    test.first = as_integer(first);
    test.bound = as_integer(bound);
    tree type = TREE_TYPE(test.first);
    tree moved = combine(MULT_EXPR, step, compute(MINUS_EXPR, trips(), u64(!tests_first)));
    if (precision < std::min(32U, unsigned(TYPE_PRECISION(type))))
        return false;
    if (TREE_CODE(test.first) != INTEGER_CST || bound_moves)
        return code == NE_EXPR ? integer_zerop(fold_convert(
                                     type, combine(MINUS_EXPR, gap_to_bound(test), moved)))
                               : TYPE_OVERFLOW_UNDEFINED(type) && precision == TYPE_PRECISION(type);
    tree last = fold_convert(type, combine(PLUS_EXPR, moved, test.first));
    bool stays_in_range = precision == TYPE_PRECISION(type) ||
                          (int_fits_type_p(test.first, integer_type(32, SIGNED)) &&
                           int_fits_type_p(last, integer_type(32, SIGNED)));
    return stays_in_range && integer_zerop(compare(code, last, test.bound));
}

std::vector<tree> Countdown::pack() const
{
    uint64_t form = uint64_t(code) << 16 | precision << 8 | bound_moves << 1 | tests_first;
    return {u64(form), as_integer(first), as_integer(bound), step};
}

Countdown Countdown::unpack(const std::vector<tree> &operands)
{
    uint64_t form = tree_to_uhwi(operands[0]);
    return {static_cast<tree_code>(form >> 16),
            (form & 1) != 0,
            (form & 2) != 0,
            static_cast<unsigned>(form >> 8 & 0xff),
            operands[1],
            operands[2],
            operands[3]};
}

} // namespace qosprof
