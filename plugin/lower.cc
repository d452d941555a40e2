#include "plugin/lower.h"

#include "plugin/blocks.h"
#include "plugin/cursor.h"
#include "plugin/instrument.h"
#include "plugin/marker.h"
#include "plugin/obstacles.h"
#include "plugin/prices.h"
#include "plugin/versions.h"

namespace qosprof
{
namespace
{

/* What only the markers needed goes too, since at -O0 no later pass would remove it. */
void strip(const std::vector<Marker> &markers)
{
    auto_bitmap unused;
    for (const Marker &marker : markers) {
        ssa_op_iter operands;
        tree name;
        FOR_EACH_SSA_TREE_OPERAND (name, marker.statement, operands, SSA_OP_USE | SSA_OP_DEF)
            if (!SSA_NAME_IDENTIFIER(name))
                bitmap_set_bit(unused, SSA_NAME_VERSION(name));
        remove_marker(marker);
    }
    if (!optimize)
        simple_dce_from_worklist(unused);
}

/* A call that now goes to a twin may be known not to throw, and have probes after it in its block.
 */
void drop_unused_handlers()
{
    for (gimple *statement : all_statements())
        maybe_clean_eh_stmt(statement);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        gimple_purge_dead_eh_edges(block);
}

/* To find musttail calls, GCC 15.3 walks back from the return, through any `==` or `!=`, until it
 * meets a call, or a test of two variables. A skip path may be a cycle with neither, so it gets a
 * call that does nothing. */
void fence_skip_paths()
{
    for (const Marker &marker : all_markers())
        if (marker.can_skip())
            Cursor::before(marker.statement)
                .emit(gimple_build_call(builtin_decl_explicit(BUILT_IN_PREFETCH), 1,
                                        null_pointer_node));
}

} // namespace

unsigned lower_function()
{
    const Member &self = member(current_function_decl);
    if (self.role == Role::asleep) {
        std::vector<Marker> markers = all_markers();
        strip(markers);
        return markers.empty() ? 0 : TODO_cleanup_cfg;
    }
    if (self.role != Role::perforated && self.family.identity)
        set_prices(take_machine_code(self.family.original));
    version_loops(self.role == Role::perforated);
    if (has_mandatory_tail_call(current_function_decl))
        fence_skip_paths();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    instrument(self);
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    free_dominance_info(CDI_DOMINATORS);
    drop_unused_handlers();
    return TODO_cleanup_cfg;
}

} // namespace qosprof
