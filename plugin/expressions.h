/* Builds and searches GENERIC expressions. Nothing here writes code: cursor.h does that. */
#ifndef QOSPROF_PLUGIN_EXPRESSIONS_H
#define QOSPROF_PLUGIN_EXPRESSIONS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* Arithmetic modulo 2^64. */
inline tree u64_type()
{
    return long_long_unsigned_type_node;
}

inline tree u64(uint64_t value)
{
    return build_int_cstu(u64_type(), value);
}

inline tree compute(tree_code code, tree left, tree right)
{
    return fold_build2(code, u64_type(), fold_convert(u64_type(), left),
                       fold_convert(u64_type(), right));
}

inline tree compare(tree_code code, tree left, tree right)
{
    return fold_build2(code, boolean_type_node, left, fold_convert(TREE_TYPE(left), right));
}

inline tree is_nonzero(tree value)
{
    return compare(NE_EXPR, value, integer_zero_node);
}

/* Asks of the expression, and then of each part of it, until the answer is yes. */
template <typename Test> bool any_part(tree expression, Test is_wanted)
{
    auto visit = [](tree *slot, int *, void *test) {
        return (*static_cast<Test *>(test))(*slot) ? *slot : NULL_TREE;
    };
    return walk_tree(&expression, visit, &is_wanted, nullptr);
}

} // namespace qosprof

#endif
