#include "plugin/weights.h"

#include "plugin/blocks.h"
#include "plugin/marker.h"

namespace qosprof
{
namespace
{

/* In instructions; about six loops' worth. Markers are not folded away as plain code is, so without
 * a limit a chain of small functions could inline any number of them. */
const int most_discount = 24;

std::optional<Marker> marker_behind(tree value)
{
    return TREE_CODE(value) == SSA_NAME ? as_marker(SSA_NAME_DEF_STMT(value)) : std::nullopt;
}

/* The way that a test of a marker's result goes with nothing switched on; null for other blocks. */
edge idle_way(basic_block block)
{
    auto *test = safe_dyn_cast<gcond *>(last_statement(block));
    std::optional<Marker> marker = test ? marker_behind(gimple_cond_lhs(test)) : std::nullopt;
    if (!marker)
        return nullptr;
    tree holds = fold_binary(gimple_cond_code(test), boolean_type_node, marker->idle_result(),
                             gimple_cond_rhs(test));
    return holds && TREE_CODE(holds) == INTEGER_CST ? find_taken_edge(block, holds) : nullptr;
}

bool is_taken_asleep(edge way)
{
    edge only = idle_way(way->src);
    return !only || only == way;
}

bool is_needed_for_itself(gimple *statement)
{
    if (as_marker(statement))
        return false;
    if (gimple_code(statement) == GIMPLE_COND)
        return !idle_way(gimple_bb(statement));
    return !is_gimple_assign(statement) || gimple_vdef(statement) ||
           gimple_has_side_effects(statement) || stmt_could_throw_p(cfun, statement);
}

/* The values that a statement reads, once the markers are gone. */
std::vector<tree> inputs_asleep(gimple *statement, const Blocks &reached)
{
    std::vector<tree> inputs;
    if (std::optional<Marker> marker = as_marker(statement)) {
        inputs.push_back(marker->idle_result());
    } else if (auto *phi = dyn_cast<gphi *>(statement)) {
        for (edge way : gimple_bb(phi)->preds)
            if (reached.count(way->src) && is_taken_asleep(way))
                inputs.push_back(PHI_ARG_DEF_FROM_EDGE(phi, way));
    } else {
        ssa_op_iter operands;
        tree name;
        FOR_EACH_SSA_TREE_OPERAND (name, statement, operands, SSA_OP_USE)
            inputs.push_back(name);
    }
    return inputs;
}

std::unordered_set<gimple *> statements_kept_asleep()
{
    Blocks reached = reach_forward({single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))}, is_taken_asleep);
    std::vector<gimple *> pending;
    for (gimple *statement : statements_of(reached))
        if (is_needed_for_itself(statement))
            pending.push_back(statement);
    std::unordered_set<gimple *> kept(pending.begin(), pending.end());
    while (!pending.empty()) {
        gimple *statement = pending.back();
        pending.pop_back();
        for (tree input : inputs_asleep(statement, reached))
            if (TREE_CODE(input) == SSA_NAME && kept.insert(SSA_NAME_DEF_STMT(input)).second)
                pending.push_back(SSA_NAME_DEF_STMT(input));
    }
    return kept;
}

struct Weight {
    int size = 0; /* in a summary's halves */
    sreal time = 0;
};

/* Calls are left out, since their edges carry their weight. */
Weight weight_of_markers()
{
    std::unordered_set<gimple *> kept = statements_kept_asleep();
    Weight weight;
    for (gimple *statement : all_statements()) {
        if (kept.count(statement) || is_gimple_call(statement))
            continue;
        weight.size +=
            estimate_num_insns(statement, &eni_size_weights) * ipa_fn_summary::size_scale;
        weight.time +=
            gimple_bb(statement)->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count) *
            estimate_num_insns(statement, &eni_time_weights);
    }
    return weight;
}

/* The second entry is for what only a real call does. The first is for code that always runs; the
 * others each have a condition, and nothing says which of them a statement went to. */
std::vector<size_time_entry *> entries_for_body(ipa_fn_summary &summary)
{
    std::vector<size_time_entry *> entries;
    for (unsigned i = 0; i < summary.size_time_table.length(); i++)
        if (i != 1)
            entries.push_back(&summary.size_time_table[i]);
    return entries;
}

/* Some size is left, so that a function with markers is never free. */
void take_off(Weight weight, const std::vector<size_time_entry *> &entries)
{
    int spare = -1;
    for (const size_time_entry *entry : entries)
        spare += entry->size;
    weight.size =
        std::min({weight.size, std::max(spare, 0), most_discount * ipa_fn_summary::size_scale});
    for (size_time_entry *entry : entries) {
        Weight taken{std::min(weight.size, entry->size), std::min(weight.time, entry->time)};
        entry->size -= taken.size;
        entry->time -= taken.time;
        weight.size -= taken.size;
        weight.time -= taken.time;
    }
}

} // namespace

unsigned discount_markers()
{
    cgraph_node *node = cgraph_node::get(current_function_decl);
    ipa_fn_summary *summary = ipa_fn_summaries ? ipa_fn_summaries->get(node) : nullptr;
    if (!summary || !optimize || all_markers().empty())
        return 0;
    take_off(weight_of_markers(), entries_for_body(*summary));
    ipa_update_overall_fn_summary(node);
    ipa_size_summary *size = ipa_size_summaries->get(node);
    size->self_size = size->size;
    return 0;
}

void discount_all_markers()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
        discount_markers();
        pop_cfun();
    }
}

} // namespace qosprof
