#include "plugin/write-value.h"

#include "plugin/iterators.h"
#include "plugin/places.h"

namespace qosprof
{
namespace
{

/* The gimplifier cannot make the temporary for a class with a copy constructor. */
tree call_for_iterator(tree *slot, int *, void *cursor)
{
    tree call = *slot;
    if (TREE_CODE(call) != CALL_EXPR || !AGGREGATE_TYPE_P(TREE_TYPE(call)))
        return NULL_TREE;
    std::vector<tree> arguments(CALL_EXPR_ARGP(call), CALL_EXPR_ARGP(call) + call_expr_nargs(call));
    for (tree &argument : arguments)
        walk_tree(&argument, call_for_iterator, cursor, nullptr);
    *slot = create_tmp_var_raw(TREE_TYPE(call));
    gimple_add_tmp_var(*slot);
    gcall *made = static_cast<Cursor *>(cursor)->call(get_callee_fndecl(call), arguments, *slot);
    gimple_call_set_nothrow(made, true);
    gimple_call_set_return_slot_opt(made, TREE_ADDRESSABLE(TREE_TYPE(call)));
    return NULL_TREE;
}

} // namespace

tree write_value(Cursor &at, tree value)
{
    value = unshare_expr(is_variable(value) ? storage_of(value) : value);
    walk_tree(&value, call_for_iterator, &at, nullptr);
    return at.value(value);
}

} // namespace qosprof
