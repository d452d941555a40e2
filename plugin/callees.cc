#include "plugin/callees.h"

#include "plugin/twins.h"

namespace qosprof
{
namespace
{

/* The linker may replace the callee, or drop its comdat group, and the twin with it. */
tree reachable_twin(tree callee)
{
    cgraph_node *node = cgraph_node::get(callee);
    if (!node || node->alias || !decl_binds_to_current_def_p(callee))
        return NULL_TREE;
    tree group = node->get_comdat_group();
    bool stays = !group || group == cgraph_node::get(current_function_decl)->get_comdat_group();
    return stays ? member(callee).family.profiled : NULL_TREE;
}

} // namespace

bool switches_stacks(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && TREE_PUBLIC(callee) && id_equal(DECL_ASSEMBLER_NAME(callee), "swapcontext");
}

bool may_call_out(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return !gimple_call_noreturn_p(call) && !(callee && reachable_twin(callee));
}

/* GCC moves and merges calls of a const function, unless it cannot tell which function it is. */
void prepare_probed_call(Cursor &at, gcall *call, bool profiling)
{
    tree callee = gimple_call_fndecl(call);
    if (!callee || !profiling || fndecl_built_in_p(callee))
        return;
    if (!stmt_could_throw_p(cfun, call))
        gimple_call_set_nothrow(call, true);
    if (tree twin = reachable_twin(callee))
        gimple_call_set_fndecl(call, twin);
    else if ((gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) && !gimple_call_noreturn_p(call))
        gimple_call_set_fn(call, at.conceal(gimple_call_fn(call), false));
    update_stmt(call);
}

} // namespace qosprof
