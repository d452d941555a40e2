#include "plugin/cycles.h"

#include "plugin/blocks.h"

namespace qosprof
{
namespace
{

bool leads_straight_to(basic_block start, const Cycle *cycle)
{
    basic_block block = loop_preheader_edge(cycle)->src;
    while (block != start && single_pred_p(block) && single_succ_p(single_pred(block)))
        block = single_pred(block);
    return block == start;
}

} // namespace

std::vector<Cycle *> all_cycles()
{
    std::vector<Cycle *> cycles;
    if (current_loops)
        for (Cycle *cycle : *get_loops(cfun))
            if (cycle && cycle->header && loop_outer(cycle))
                cycles.push_back(cycle);
    return cycles;
}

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
            if (auto marker = as_marker(statement); marker && marker->can_skip())
                found.push_back(*marker);
    return found;
}

bool is_all_of(const Cycle *cycle, const Marker &entry)
{
    imm_use_iterator uses;
    use_operand_p use;
    unsigned switches = 0;
    FOR_EACH_IMM_USE_FAST(use, uses, entry.result())
    {
        std::optional<Marker> user = as_marker(USE_STMT(use));
        switches += !is_gimple_debug(USE_STMT(use)) &&
                    !(user && (user->kind == Mark::exit_loop || user->is_repair()));
    }
    return switches == 1 && leads_straight_to(gimple_bb(entry.statement), cycle);
}

std::optional<Marker> entry_of(const Cycle *cycle)
{
    std::vector<Marker> switches = switches_in(cycle);
    tree token = switches.size() == 1 ? switches[0].operand(0) : NULL_TREE;
    if (!token || TREE_CODE(token) != SSA_NAME)
        return std::nullopt;
    std::optional<Marker> entry = as_marker(SSA_NAME_DEF_STMT(token));
    return entry && is_all_of(cycle, *entry) ? entry : std::nullopt;
}

/* The copies keep their counts, so that GCC optimises each for speed. */
Cycle *copy_cycle(Cycle *cycle, tree condition, profile_probability odds)
{
    profile_probability whole = profile_probability::always();
    initialize_original_copy_tables();
    Cycle *copy = loop_version(cycle, condition, nullptr, odds, odds.invert(), whole, whole, true);
    free_original_copy_tables();
    return copy;
}

Cycle *add_unreached_copy(Cycle *cycle)
{
    profile_count entries = loop_preheader_edge(cycle)->src->count;
    Cycle *copy = copy_cycle(cycle, boolean_true_node, profile_probability::even());
    for (Cycle *one : {cycle, copy})
        loop_preheader_edge(one)->src->count = entries;
    return copy;
}

} // namespace qosprof
