/* GCC's headers, in the order they demand, and every difference between GCC versions.
 *
 * The plugin also loads into cc1, f951 and lto1, so it may use the C++ front end's macros but none
 * of its functions or variables. */
#ifndef QOSPROF_GCC_COMPAT_H
#define QOSPROF_GCC_COMPAT_H

/* GCC's system.h poisons names that the standard library uses, so these come first. */
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

/* clang-format off */
#include <gcc-plugin.h>
#include <bversion.h>
#include <target.h>
#include <rtl.h>
#include <tree.h>
#include <cp/cp-tree.h>
#include <tree-iterator.h>
#include <stringpool.h>
#include <attribs.h>
#include <langhooks.h>
#include <diagnostic.h>
#include <context.h>
#include <tree-pass.h>
#include <basic-block.h>
#include <cfghooks.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cfgloopmanip.h>
#include <gimple.h>
#include <internal-fn.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-predict.h>
#include <gimple-pretty-print.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <ssa.h>
#include <cgraph.h>
#include <builtins.h>
#include <calls.h>
#include <memmodel.h>
#include <emit-rtl.h>
#include <file-prefix-map.h>
#include <fold-const.h>
#include <opts.h>
#include <output.h>
#include <stor-layout.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-pretty-print.h>
#include <tree-scalar-evolution.h>
#include <tree-ssa-dce.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>
#include <varasm.h>
#include <version.h>
#include <alloc-pool.h>
#include <symbol-summary.h>
#include <sreal.h>
#if BUILDING_GCC_MAJOR >= 14
#include <ipa-cp.h>
#endif
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
/* clang-format on */

/* From GCC 15, cp-tree.h redirects this to a function that only the C++ front end has. */
#undef seen_error

namespace qosprof
{

/* Keeps GCC's warnings away from a statement that the user did not write. */
inline void silence(gimple *statement)
{
#if BUILDING_GCC_MAJOR >= 12
    suppress_warning(statement);
#else
    gimple_set_no_warning(statement, true);
#endif
}

/* Counts from 0, among the lambdas of one function or initialiser. */
inline int lambda_index(tree lambda)
{
#if BUILDING_GCC_MAJOR >= 13
    return LAMBDA_EXPR_SCOPE_ONLY_DISCRIMINATOR(lambda);
#else
    return LAMBDA_EXPR_DISCRIMINATOR(lambda);
#endif
}

/* Where a macro was used. */
inline location_t macro_use(const line_map_macro *map)
{
#if BUILDING_GCC_MAJOR >= 14
    return map->get_expansion_point_location();
#else
    return MACRO_MAP_EXPANSION_POINT_LOCATION(map);
#endif
}

/* The state of -w. */
inline bool &warnings_inhibited()
{
#if BUILDING_GCC_MAJOR >= 14
    return global_dc->m_inhibit_warnings;
#else
    return global_dc->dc_inhibit_warnings;
#endif
}

/* From GCC 14, callers rely on the range of results that was found for the current function. */
inline void forget_result_range()
{
#if BUILDING_GCC_MAJOR >= 14
#if BUILDING_GCC_MAJOR >= 15
    using Range = value_range;
#else
    using Range = Value_Range;
#endif
    tree type = TREE_TYPE(TREE_TYPE(current_function_decl));
    if (!Range::supports_type_p(type))
        return;
    Range range(type);
    if (!ipa_return_value_range(range, current_function_decl))
        return;
    range.set_varying(type);
    ipa_record_return_value_range(range);
#endif
}

/* The target is one of those on which the runtime can say where the thread's word is. */
inline bool has_thread_pointer()
{
#if defined TARGET_X32 || defined GCC_AARCH64_H
    return true;
#else
    return false;
#endif
}

/* From GCC 13, the condition of an [[assume]] becomes a function, which is never compiled. */
inline bool is_assumption([[maybe_unused]] tree function)
{
#if BUILDING_GCC_MAJOR >= 13
    return DECL_STRUCT_FUNCTION(function) && DECL_STRUCT_FUNCTION(function)->assume_function;
#else
    return false;
#endif
}

/* From GCC 15, a `break` or a `continue` in C may name its loop or switch. This is the name in any
 * of those statements, or NULL_TREE. */
inline tree jump_name([[maybe_unused]] tree statement)
{
#if BUILDING_GCC_MAJOR >= 15
    switch (TREE_CODE(statement)) {
    case BREAK_STMT:
        return BREAK_NAME(statement);
    case CONTINUE_STMT:
        return CONTINUE_NAME(statement);
    case DO_STMT:
        return DO_NAME(statement);
    case FOR_STMT:
        return FOR_NAME(statement);
    case SWITCH_STMT:
        return SWITCH_STMT_NAME(statement);
    case WHILE_STMT:
        return WHILE_NAME(statement);
    default:
        break;
    }
#endif
    return NULL_TREE;
}

} // namespace qosprof

#endif
