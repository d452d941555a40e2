#include "plugin/roster.h"

#include "plugin/callees.h"
#include "plugin/cost.h"
#include "plugin/names.h"
#include "plugin/regions.h"

namespace qosprof
{
namespace
{

bool takes_control_back(gcall *call)
{
    return is_named(gimple_call_fndecl(call), {"__cxa_begin_catch"}) ||
           (gimple_call_flags(call) & ECF_RETURNS_TWICE) || switches_stacks(call);
}

/* Without probes, GCC may turn such a call into a loop, and a split-off piece looks like a call. */
bool stays_in(const Identity &function, gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
    std::optional<Identity> identity =
        node ? attached_identity(node->ultimate_alias_target()->decl) : std::nullopt;
    return identity && identity->key == function.key;
}

void note_calls(Roster &roster, const Identity &function)
{
    for (gimple *statement : all_statements()) {
        if (!leaves_the_function(statement))
            continue;
        roster.has_calls = true;
        if (takes_control_back(as_a<gcall *>(statement)))
            roster.traits |= QOSPROF_TRAIT_LANDS;
        if (switches_stacks(as_a<gcall *>(statement)))
            roster.traits |= QOSPROF_TRAIT_SWITCHES;
        if (stays_in(function, as_a<gcall *>(statement)))
            roster.traits |= QOSPROF_TRAIT_NEEDS_PROBES;
    }
    if (cfun->has_nonlocal_label)
        roster.traits |= QOSPROF_TRAIT_LANDS;
}

/* A component's model must tell what such a function costs without probes, however small. */
bool may_be_an_interface(tree function)
{
    return TREE_PUBLIC(function) && !DECL_COMDAT(function);
}

void note_names(Roster &roster, const Identity &function, const std::vector<Marker> &markers)
{
    std::map<uint32_t, std::string> inlined;
    for (const Marker &marker : markers)
        if (marker.kind == Mark::enter_function &&
            (marker.key != function.key || inlined_call_around(gimple_block(marker.statement))))
            inlined.emplace(marker.identity().name_hash(), marker.identity().name);
    roster.names = {function.name_hash()};
    roster.texts = {function.name};
    for (const auto &[hash, name] : inlined) {
        roster.names.push_back(hash);
        roster.texts.push_back(name);
    }
}

} // namespace

Roster take_roster(const Identity &function, const std::vector<Marker> &markers)
{
    Roster roster;
    note_names(roster, function, markers);
    note_calls(roster, function);
    if (!roster.has_calls && markers.empty() && !mark_dfs_back_edges()) {
        roster.traits |= QOSPROF_TRAIT_NEEDS_PROBES;
        roster.is_straight = !may_be_an_interface(current_function_decl);
    }
    return roster;
}

} // namespace qosprof
