#include "plugin/words.h"

#include "plugin/blocks.h"
#include "plugin/roots.h"
#include "plugin/runtime-calls.h"
#include "plugin/twins.h"

namespace qosprof
{
namespace
{

/* By the plain type. No access of the user's has one of these. */
std::map<tree, tree> word_types;

/* The type is volatile as well, so that no optimiser can build a plain access from it. */
void release(gimple *statement, tree *access)
{
    tree type = TREE_TYPE(*access);
    auto found = std::find_if(word_types.begin(), word_types.end(),
                              [&](const auto &one) { return one.second == type; });
    if (TREE_CODE(*access) != MEM_REF || found == word_types.end())
        return;
    *access = build2(MEM_REF, found->first, TREE_OPERAND(*access, 0), TREE_OPERAND(*access, 1));
    TREE_THIS_NOTRAP(*access) = 1;
    update_stmt(statement);
}

/* GCC would take it to leave a counter alone, though it may reach a probe. */
bool hides_probes(gimple *statement)
{
    auto *call = dyn_cast<gcall *>(statement);
    return call && !gimple_call_internal_p(call) && !gimple_call_builtin_p(call) &&
           !is_question(call) && (gimple_call_flags(call) & (ECF_CONST | ECF_PURE));
}

} // namespace

tree word_at(tree pointer, size_t offset, tree type)
{
    tree word = field_at(pointer, offset, type, true);
    tree &marked = word_types[type];
    if (!marked)
        marked = keep(build_variant_type_copy(TREE_TYPE(word)));
    TREE_TYPE(word) = marked;
    return word;
}

/*   t = {v} *p;  u = t + n;  *p = {v} u;   =>   *p += n
 *
 * Of the passes that follow, those that move a load or a store out of its block are omitted from
 * twins. What is left may reuse a value within a run of blocks, unless a call comes between. */
unsigned release_words()
{
    Role role = member(current_function_decl).role;
    if (!optimize || (role != Role::profiled && role != Role::perforated))
        return 0;
    std::vector<gimple *> statements = all_statements();
    if (role == Role::profiled && std::any_of(statements.begin(), statements.end(), hides_probes))
        return 0;
    for (gimple *statement : statements) {
        if (gimple_assign_single_p(statement)) {
            release(statement, gimple_assign_lhs_ptr(statement));
            release(statement, gimple_assign_rhs1_ptr(statement));
        } else if (auto *call = dyn_cast<gcall *>(statement); call && is_question(call)) {
            make_ordinary_call(call);
        }
    }
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa_only_virtuals;
}

} // namespace qosprof
