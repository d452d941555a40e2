#include "plugin/library.h"

#include "plugin/calls.h"
#include "plugin/identity.h"
#include "plugin/iterators.h"

namespace qosprof
{
namespace
{

tree argument(const gcall *call, unsigned index)
{
    return index < gimple_call_num_args(call) ? gimple_call_arg(call, index) : NULL_TREE;
}

/* Of an iterator that is passed by value or by reference. */
tree step_of(tree argument)
{
    tree type = argument ? TREE_TYPE(argument) : void_type_node;
    return iterator_step(POINTER_TYPE_P(type) ? TREE_TYPE(type) : type);
}

tree_code comparison_of(const gcall *call)
{
    static const std::pair<const char *, tree_code> comparisons[] = {
        {"operator==", EQ_EXPR}, {"operator!=", NE_EXPR}, {"operator<", LT_EXPR},
        {"operator<=", LE_EXPR}, {"operator>", GT_EXPR},  {"operator>=", GE_EXPR},
    };
    for (auto [name, code] : comparisons)
        if (calls_standard(call, {name}))
            return code;
    return ERROR_MARK;
}

tree comparison(tree_code code, tree left, tree right)
{
    if (!left || !right)
        return NULL_TREE;
    return build2(code, boolean_type_node, left, fold_convert(TREE_TYPE(left), right));
}

bool moves_in_place(const gcall *call)
{
    return calls_standard(call, {"operator++", "operator--", "operator+=", "operator-="});
}

/* A call whose first argument is an iterator. */
class IteratorCall
{
public:
    IteratorCall(const gcall *call, const ArgumentReader &read)
        : call(call), read(read), first(argument(call, 0)), second(argument(call, 1)),
          step(step_of(first))
    {
    }

    std::optional<CallEffect> effect() const
    {
        if (tree other_step = step_of(second))
            return tree_int_cst_equal(step, other_step) ? of_pair() : std::nullopt;
        if (calls_standard(call, {"operator++", "operator--"}))
            return set(second ? pointer(first) : read.value(first), moved(integer_one_node));
        if (!second && calls_standard(call, {"operator*", "operator->"}))
            return CallEffect{element(pointer(first))};
        if (!second || !INTEGRAL_TYPE_P(TREE_TYPE(second)))
            return std::nullopt;
        if (moves_in_place(call))
            return set(read.value(first), moved(read.value(second)));
        if (calls_standard(call, {"operator+", "operator-", "next", "prev"}))
            return CallEffect{moved(read.value(second))};
        if (calls_standard(call, {"operator[]"}))
            return CallEffect{element(moved(read.value(second)))};
        return std::nullopt;
    }

private:
    std::optional<CallEffect> of_pair() const
    {
        tree left = pointer(first);
        tree right = pointer(second);
        if (calls_standard(call, {"__ct_comp ", "__ct_base "}))
            return set(NULL_TREE, right);
        if (!left || !right)
            return std::nullopt;
        if (tree_int_cst_sgn(step) < 0)
            std::swap(left, right);
        if (comparison_of(call) != ERROR_MARK)
            return CallEffect{comparison(comparison_of(call), left, right)};
        tree bytes = build2(POINTER_DIFF_EXPR, ptrdiff_type_node, left,
                            fold_convert(TREE_TYPE(left), right));
        if (calls_standard(call, {"operator<=>"}))
            return CallEffect{bytes};
        if (!calls_standard(call, {"operator-"}))
            return std::nullopt;
        tree size = fold_build1(ABS_EXPR, TREE_TYPE(step), step);
        return CallEffect{fold_build2(EXACT_DIV_EXPR, ptrdiff_type_node, bytes, size)};
    }

    tree pointer(tree iterator) const
    {
        return POINTER_TYPE_P(TREE_TYPE(iterator)) ? read.target(iterator) : read.value(iterator);
    }

    /* A reverse iterator points just past its element. */
    tree element(tree held) const
    {
        return held && tree_int_cst_sgn(step) < 0 ? fold_build_pointer_plus(held, step) : held;
    }

    tree moved(tree count) const
    {
        tree from = pointer(first);
        if (!from || !count)
            return NULL_TREE;
        tree bytes =
            size_binop(MULT_EXPR, fold_convert(sizetype, count), fold_convert(sizetype, step));
        if (calls_standard(call, {"operator--", "operator-=", "operator-", "prev"}))
            bytes = fold_build1(NEGATE_EXPR, sizetype, bytes);
        return fold_build_pointer_plus(from,
                                       TREE_OVERFLOW_P(bytes) ? drop_tree_overflow(bytes) : bytes);
    }

    CallEffect set(tree result, tree value) const
    {
        tree object = TREE_CODE(first) == ADDR_EXPR ? TREE_OPERAND(first, 0) : NULL_TREE;
        if (!object || stand_in(object) == object)
            return {};
        return {result, stand_in(object), value};
    }

    const gcall *call;
    const ArgumentReader &read;
    tree first;
    tree second;
    tree step;
};

/* They return a reference to one of their arguments. */
tree chosen_address(const gcall *call, const ArgumentReader &read)
{
    tree first = read.value(argument(call, 0));
    tree second = read.value(argument(call, 1));
    tree is_second = comparison(calls_standard(call, {"min"}) ? GT_EXPR : LT_EXPR,
                                read.target(argument(call, 0)), read.target(argument(call, 1)));
    tree type = gimple_call_return_type(call);
    if (!first || !second || !is_second)
        return NULL_TREE;
    return build3(COND_EXPR, type, is_second, fold_convert(type, second),
                  fold_convert(type, first));
}

bool chooses_integer(const gcall *call)
{
    if (!calls_standard(call, {"min", "max"}) || gimple_call_num_args(call) != 2)
        return false;
    tree type = gimple_call_return_type(call);
    return POINTER_TYPE_P(type) && INTEGRAL_TYPE_P(TREE_TYPE(type));
}

} // namespace

std::optional<CallEffect> library_effect(const gcall *call, const ArgumentReader &read)
{
    tree first = argument(call, 0);
    if (!first)
        return std::nullopt;
    if (is_cast(call))
        return CallEffect{read.value(first)};
    if (chooses_integer(call))
        return CallEffect{chosen_address(call, read)};
    if (operates_on_iterator(call))
        return IteratorCall(call, read).effect();
    if (is_ordering(TREE_TYPE(first)) && comparison_of(call) != ERROR_MARK &&
        !is_ordering(TREE_TYPE(argument(call, 1))))
        return CallEffect{comparison(comparison_of(call), read.value(first), integer_zero_node)};
    return std::nullopt;
}

bool operates_on_iterator(const gcall *call)
{
    tree function = gimple_call_fndecl(call);
    return function && step_of(argument(call, 0)) && in_standard_library(function);
}

bool indexes_contiguously(tree function)
{
    return is_named(function, {"operator[]"}) && in_standard_library(function) &&
           is_named(class_of(function),
                    {"vector", "array", "basic_string", "span", "valarray", "unique_ptr"});
}

bool only_moves_iterator(gimple *statement)
{
    auto *call = dyn_cast<gcall *>(statement);
    return call && !gimple_call_lhs(call) && moves_in_place(call) && operates_on_iterator(call);
}

} // namespace qosprof
