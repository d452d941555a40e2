#include "plugin/build-checks.h"

#include "plugin/attributes.h"
#include "plugin/blocks.h"
#include "plugin/marker.h"
#include "plugin/twins.h"

namespace qosprof
{
namespace
{

/* A function without twins goes on making its checks, unless it has a skip path. */
bool hides_facts()
{
    Role role = member(current_function_decl).role;
    if (role != Role::guarded)
        return role != Role::asleep;
    std::vector<Marker> markers = all_markers();
    return std::any_of(markers.begin(), markers.end(),
                       [](const Marker &marker) { return marker.can_skip(); });
}

bool calls_one_with(gimple *statement, const char *attribute)
{
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && has_attribute(callee, attribute);
}

/* Such a function does real work. GCC says nothing of a thunk's call, which otherwise differs only
 * in how it passes aggregates. */
void quieten(gcall *call)
{
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (!is_gimple_reg_type(TREE_TYPE(gimple_call_arg(call, i))))
            return;
    gimple_call_set_from_thunk(call, true);
}

void steer_away_from(basic_block block)
{
    for (edge way : block->preds) {
        auto *test = safe_dyn_cast<gcond *>(last_statement(way->src));
        if (!test)
            continue;
        if (way->flags & EDGE_TRUE_VALUE)
            gimple_cond_make_false(test);
        else
            gimple_cond_make_true(test);
        update_stmt(test);
    }
}

gimple *replacement_for(gimple *call)
{
    if (gimple_call_noreturn_p(call)) {
        gcall *trap = gimple_build_call(builtin_decl_explicit(BUILT_IN_TRAP), 0);
        gimple_call_set_ctrl_altering(trap, true);
        return trap;
    }
    tree result = gimple_call_lhs(call);
    return result ? gimple_build_assign(result, build_zero_cst(TREE_TYPE(result)))
                  : gimple_build_nop();
}

/* if (bad) check ();   =>   if (bad) ;        or, if check does not return,   if (0) trap (); */
void pass_check(gimple *call)
{
    basic_block block = gimple_bb(call);
    if (gimple_call_noreturn_p(call))
        steer_away_from(block);
    unlink_stmt_vdef(call);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_replace(&at, replacement_for(call), true);
    gimple_purge_dead_eh_edges(block);
    gimple_purge_dead_abnormal_call_edges(block);
}

} // namespace

unsigned pass_build_checks()
{
    if (!hides_facts())
        return 0;
    std::vector<gimple *> checks;
    for (gimple *statement : all_statements()) {
        if (calls_one_with(statement, "error"))
            checks.push_back(statement);
        else if (calls_one_with(statement, "warning"))
            quieten(as_a<gcall *>(statement));
    }
    if (checks.empty())
        return 0;
    free_dominance_info(CDI_DOMINATORS);
    std::for_each(checks.begin(), checks.end(), pass_check);
    mark_virtual_operands_for_renaming(cfun);
    return TODO_cleanup_cfg | TODO_update_ssa_only_virtuals;
}

} // namespace qosprof
