#include "plugin/addresses.h"

#include "plugin/expressions.h"
#include "plugin/stepping.h"

namespace qosprof
{
namespace
{

const unsigned narrowest_index = 32;

bool is_index(tree value)
{
    tree type = TREE_TYPE(value);
    return can_step(type) && TYPE_PRECISION(type) >= narrowest_index && TYPE_PRECISION(type) <= 64;
}

/* Unknown if either is. */
tree join(tree_code code, tree left, tree right)
{
    return left && right ? compute(code, left, right) : NULL_TREE;
}

/* v[i]   =>   &v[0] + i * size */
tree address_of_element(tree call)
{
    tree size = TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(call)));
    tree index = CALL_EXPR_ARG(call, 1);
    if (!size || TREE_CODE(size) != INTEGER_CST)
        return NULL_TREE;
    tree first = build_call_nary(TREE_TYPE(call), CALL_EXPR_FN(call), 2, CALL_EXPR_ARG(call, 0),
                                 build_zero_cst(TREE_TYPE(index)));
    TREE_SIDE_EFFECTS(first) = 0;
    TREE_NOTHROW(first) = 1;
    return compute(PLUS_EXPR, first, compute(MULT_EXPR, index, size));
}

tree as_number(tree pointer)
{
    if (CONVERT_EXPR_P(pointer) && POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(pointer, 0))))
        return as_number(TREE_OPERAND(pointer, 0));
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return address_of(TREE_OPERAND(pointer, 0));
    if (TREE_CODE(pointer) == CALL_EXPR && indexes_contiguously(get_callee_fndecl(pointer)))
        return address_of_element(pointer);
    if (TREE_CODE(pointer) != POINTER_PLUS_EXPR)
        return fold_convert(u64_type(), pointer);
    return join(PLUS_EXPR, as_number(TREE_OPERAND(pointer, 0)), TREE_OPERAND(pointer, 1));
}

/* A sum of multiples of terms, and a constant. */
struct Linear {
    std::vector<std::pair<tree, uint64_t>> terms;
    uint64_t constant = 0;

    void add(tree value, uint64_t factor)
    {
        tree_code code = is_index(value) ? TREE_CODE(value) : ERROR_MARK;
        auto operand = [&](int index) { return TREE_OPERAND(value, index); };
        if (code == INTEGER_CST) {
            constant += factor * wi::to_wide(value).to_shwi();
        } else if (CONVERT_EXPR_CODE_P(code) && is_index(operand(0))) {
            add(operand(0), factor);
        } else if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR) {
            add(operand(0), factor);
            add(operand(1), code == MINUS_EXPR ? -factor : factor);
        } else if (code == MULT_EXPR && TREE_CODE(operand(1)) == INTEGER_CST) {
            add(operand(0), factor * wi::to_wide(operand(1)).to_shwi());
        } else {
            add_term(value, factor);
        }
    }

    void add_term(tree value, uint64_t factor)
    {
        for (auto &[term, multiple] : terms)
            if (operand_equal_p(term, value, OEP_PURE_SAME)) {
                multiple += factor;
                return;
            }
        terms.emplace_back(value, factor);
    }
};

/* Each slope is right in the bits of its value, and extended by its sign. */
struct Slopes {
    const Values &steps;
    const Changes &changes;

    tree of(tree value) const
    {
        if (changes.leave_alone(value))
            return u64(0);
        tree slope = is_index(value) ? of_moving(value) : NULL_TREE;
        if (!slope)
            return NULL_TREE;
        tree bits = build_nonstandard_integer_type(TYPE_PRECISION(TREE_TYPE(value)), true);
        return as_step_for(u64_type(), fold_convert(bits, slope));
    }

    tree of_moving(tree value) const
    {
        if (is_variable(value))
            return steps.count(value) ? steps.at(value) : NULL_TREE;
        tree_code code = TREE_CODE(value);
        auto operand = [&](int index) { return TREE_OPERAND(value, index); };
        if (CONVERT_EXPR_CODE_P(code) || code == NON_LVALUE_EXPR)
            return of(operand(0));
        if (code == NEGATE_EXPR || code == BIT_NOT_EXPR)
            return join(MINUS_EXPR, u64(0), of(operand(0)));
        if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR)
            return join(code == MINUS_EXPR ? code : PLUS_EXPR, of(operand(0)), of(operand(1)));
        if ((code == MULT_EXPR || code == LSHIFT_EXPR) && changes.leave_alone(operand(1)))
            return join(code, of(operand(0)), operand(1));
        if (code == MULT_EXPR && changes.leave_alone(operand(0)))
            return join(code, of(operand(1)), operand(0));
        return NULL_TREE;
    }
};

} // namespace

tree address_of(tree place)
{
    poly_int64 bits;
    poly_int64 position;
    tree offset;
    machine_mode mode;
    int unused = 0;
    tree base =
        get_inner_reference(place, &bits, &position, &offset, &mode, &unused, &unused, &unused);
    HOST_WIDE_INT bit;
    if (contains_bitfld_component_ref_p(place) || !position.is_constant(&bit))
        return NULL_TREE;
    tree address = NULL_TREE;
    if (is_variable(base) && !(VAR_P(base) && DECL_HARD_REGISTER(base)))
        address = build1(NOP_EXPR, u64_type(),
                         build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(base)), base));
    else if (TREE_CODE(base) == MEM_REF && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
        address = join(PLUS_EXPR, as_number(TREE_OPERAND(base, 0)), TREE_OPERAND(base, 1));
    address = join(PLUS_EXPR, address, offset ? offset : u64(0));
    return join(PLUS_EXPR, address, u64(bit / BITS_PER_UNIT));
}

std::optional<int64_t> distance_between(tree from, tree to)
{
    Linear difference;
    difference.add(to, 1);
    difference.add(from, -1);
    for (const auto &[term, multiple] : difference.terms)
        if (multiple)
            return std::nullopt;
    return difference.constant;
}

tree slope_of(tree value, const Values &steps, const Changes &changes)
{
    return Slopes{steps, changes}.of(value);
}

} // namespace qosprof
