#include "plugin/versions.h"

#include "plugin/blocks.h"
#include "plugin/cursor.h"
#include "plugin/marker.h"
#include "plugin/obstacles.h"

namespace qosprof
{
namespace
{

using Cycle = class ::loop;

std::vector<basic_block> blocks_of(const Cycle *cycle)
{
    basic_block *body = get_loop_body(cycle);
    std::vector<basic_block> blocks(body, body + cycle->num_nodes);
    free(body);
    return blocks;
}

std::vector<Marker> switches_in(const Cycle *cycle)
{
    std::vector<Marker> found;
    for (basic_block block : blocks_of(cycle))
        for (gimple *statement : statements_of(block))
            if (auto marker = as_marker(statement))
                if (marker->kind == Mark::iterate && marker->result())
                    found.push_back(*marker);
    return found;
}

/* Behind a real call, a test an iteration is not worth a copy. */
bool is_worth_copying(const Cycle *cycle)
{
    if (cycle->simduid || !can_duplicate_loop_p(cycle))
        return false;
    for (basic_block block : blocks_of(cycle)) {
        if (bb_has_abnormal_pred(block) || has_abnormal_or_eh_outgoing_edge_p(block))
            return false;
        for (gimple *statement : statements_of(block)) {
            auto marker = as_marker(statement);
            if (must_stay_unique(statement) || (marker && marker->kind == Mark::enter_loop))
                return false;
            auto *call = dyn_cast<gcall *>(statement);
            if (call && !gimple_call_internal_p(call) && !gimple_call_builtin_p(call))
                return false;
        }
    }
    return true;
}

Cycle *add_clean_copy(Cycle *cycle, uint64_t key)
{
    tree armed = make_ssa_name(unsigned_type_node);
    Cursor::on(loop_preheader_edge(cycle)).emit(build_marker(Mark::armed, key, armed, {}));
    profile_probability half = profile_probability::even();
    profile_probability whole = profile_probability::always();
    return loop_version(cycle, is_nonzero(armed), nullptr, half, half, whole, whole, true);
}

std::vector<std::pair<Cycle *, uint64_t>> choose_loops()
{
    std::vector<std::pair<Cycle *, uint64_t>> chosen;
    for (Cycle *cycle : *get_loops(cfun)) {
        if (!cycle || !loop_outer(cycle) || cycle->inner || !is_worth_copying(cycle))
            continue;
        std::vector<Marker> switches = switches_in(cycle);
        auto is_another = [&](const Marker &one) { return one.key != switches[0].key; };
        if (!switches.empty() && std::none_of(switches.begin(), switches.end(), is_another))
            chosen.emplace_back(cycle, switches[0].key);
    }
    return chosen;
}

} // namespace

void version_loops()
{
    if (number_of_loops(cfun) <= 1 || !optimize || optimize_debug || optimize_size)
        return;
    loop_optimizer_init(LOOPS_NORMAL);
    initialize_original_copy_tables();
    std::vector<Cycle *> copies;
    for (auto [cycle, key] : choose_loops())
        if (Cycle *copy = add_clean_copy(cycle, key))
            copies.push_back(copy);
    free_original_copy_tables();
    update_ssa(TODO_update_ssa);
    for (Cycle *copy : copies)
        for (const Marker &marker : switches_in(copy))
            fix_result(marker, build_zero_cst(unsigned_type_node));
    loop_optimizer_finalize();
    cleanup_tree_cfg();
}

} // namespace qosprof
