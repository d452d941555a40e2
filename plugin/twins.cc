#include "plugin/twins.h"

#include "plugin/constructor.h"
#include "plugin/detour.h"
#include "plugin/directory.h"
#include "plugin/lto-markers.h"
#include "plugin/machine-code.h"
#include "plugin/marker.h"
#include "plugin/obstacles.h"
#include "plugin/options.h"
#include "plugin/unit-data.h"

namespace qosprof
{
namespace
{

std::unordered_map<unsigned, Member> members; /* by DECL_UID */

struct Survey {
    std::optional<Identity> identity;
    std::set<uint64_t> switched_loops;
    const char *obstacle = nullptr;
    Roster roster;
};

using Surveys = std::unordered_map<const cgraph_node *, Survey>;

/* A thunk has no identity of its own, and takes that of what was inlined into it. */
Survey survey(tree function)
{
    Survey found;
    push_cfun(DECL_STRUCT_FUNCTION(function));
    unwrap_markers();
    found.identity = attached_identity(function);
    std::vector<Marker> markers = all_markers();
    for (const Marker &marker : markers) {
        if (marker.can_skip())
            found.switched_loops.insert(marker.key);
        if (marker.kind == Mark::enter_function && !found.identity)
            found.identity = marker.identity();
    }
    list_unseen_calls(markers);
    /* An excluded function needs a frame for the calls that were inlined into it. */
    if (!allows_probes(function) || (was_excluded(function) && markers.empty()))
        found.identity.reset();
    found.obstacle = obstacle_to_twins();
    if (found.identity)
        found.roster = take_roster(*found.identity, markers);
    if (found.identity && !found.obstacle)
        watch_function();
    pop_cfun();
    return found;
}

/* Nothing calls a twin until its original is nearly compiled, hence force_output. A twin must be
 * dropped with its original, hence the comdat group. */
tree make_twin(cgraph_node *original, const char *suffix)
{
    tree &attributes = DECL_ATTRIBUTES(original->decl);
    tree written = attributes;
    attributes = remove_attribute("noclone", copy_list(written));
    cgraph_node *twin =
        original->create_version_clone_with_body(vNULL, nullptr, nullptr, nullptr, nullptr, suffix);
    attributes = written;
    twin->force_output = true;
    twin->local = false;
    if (original->get_comdat_group())
        twin->add_to_same_comdat_group(original);
    TREE_READONLY(twin->decl) = 0;
    DECL_PURE_P(twin->decl) = 0;
    DECL_LOOPING_CONST_OR_PURE_P(twin->decl) = 0;
    return twin->decl;
}

/* Each call of it from a profiled body goes straight to its twin. With exceptions it may also be
 * the first thing that a clean-up calls, which is when the runtime learns that calls have ended. */
bool is_reached_only_by_twins(cgraph_node *node, const Surveys &surveys)
{
    if (!node->only_called_directly_p() || node->has_aliases_p() || node->get_comdat_group() ||
        opt_for_fn(node->decl, flag_exceptions) || surveys.at(node).obstacle)
        return false;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller) {
        cgraph_node *host = call->caller->inlined_to;
        auto caller = surveys.find(host ? host : call->caller);
        if (caller == surveys.end() || !caller->second.identity || caller->second.obstacle)
            return false;
    }
    return true;
}

void found_family(cgraph_node *node, const Survey &found)
{
    if (!found.identity && found.switched_loops.empty())
        return;
    Family family{found.identity, node->decl, new_gate(found.switched_loops, found.roster)};
    if (found.obstacle) {
        if (dump_file)
            fprintf(dump_file, "%s has no twins: %s\n", node->dump_name(), found.obstacle);
        members[DECL_UID(node->decl)] = {Role::guarded, family};
        return;
    }
    if (!found.switched_loops.empty())
        family.perforated = make_twin(node, "perforated");
    if (found.identity) {
        family.profiled = make_twin(node, "profiled");
        family.way_back = way_back_to(node);
        family.is_straight = found.roster.is_straight;
        family.has_calls = found.roster.has_calls;
    }
    members[DECL_UID(node->decl)] = {Role::asleep, family};
    if (family.perforated)
        members[DECL_UID(family.perforated)] = {Role::perforated, family};
    if (family.profiled)
        members[DECL_UID(family.profiled)] = {Role::profiled, family};
}

bool will_be_compiled(cgraph_node *node)
{
    return node->has_gimple_body_p() && node->analyzed && !node->inlined_to &&
           !node->in_other_partition && !DECL_EXTERNAL(node->decl) &&
           !TREE_ASM_WRITTEN(node->decl) && !is_assumption(node->decl);
}

} // namespace

/* get_body() carries out the inlining that GCC has so far only decided on. */
void make_twins()
{
    std::vector<cgraph_node *> originals;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (will_be_compiled(node))
            originals.push_back(node);
    std::sort(originals.begin(), originals.end(),
              [](cgraph_node *a, cgraph_node *b) { return a->get_uid() < b->get_uid(); });
    for (cgraph_node *original : originals)
        original->get_body();
    Surveys surveys;
    for (cgraph_node *original : originals)
        surveys[original] = survey(original->decl);
    for (cgraph_node *original : originals)
        if (surveys[original].roster.has_calls && !is_reached_only_by_twins(original, surveys))
            surveys[original].roster.traits |= QOSPROF_TRAIT_HIDES_CALLS;
    for (cgraph_node *original : originals)
        found_family(original, surveys[original]);
    if (!members.empty())
        add_attaching_constructor();
}

const Member &member(tree function)
{
    static const Member outsider;
    auto found = members.find(DECL_UID(function));
    return found == members.end() ? outsider : found->second;
}

} // namespace qosprof
