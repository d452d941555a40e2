#include "plugin/detour.h"

#include "plugin/attributes.h"
#include "plugin/roots.h"
#include "plugin/runtime-calls.h"
#include "plugin/unit-data.h"

namespace qosprof
{
namespace
{

/* Not every front end declares these. */
tree pointer_from_builtin(Cursor &at, const char *name, built_in_function code)
{
    static std::map<built_in_function, tree> builtins;
    tree &builtin = builtins[code];
    if (!builtin) {
        builtin = keep(build_fn_decl(name, build_function_type_list(ptr_type_node, NULL_TREE)));
        SET_DECL_ASSEMBLER_NAME(builtin, get_identifier(name));
        set_decl_built_in_function(builtin, BUILT_IN_NORMAL, code);
        TREE_READONLY(builtin) = 1;
        add_attribute(builtin, "leaf");
    }
    tree pointer = make_ssa_name(ptr_type_node);
    at.call(builtin, {}, pointer);
    return pointer;
}

} // namespace

/* A new alias is made a label, so that no debugger or profiler shows it for the function. */
tree way_back_to(cgraph_node *function)
{
    if (!has_thread_pointer())
        return NULL_TREE;
    int first_new = symtab->cgraph_max_uid;
    auto *alias = safe_dyn_cast<cgraph_node *>(function->noninterposable_alias());
    if (alias && alias->get_uid() >= first_new) {
        std::string label = "*.Lqosprof_body" + std::to_string(alias->get_uid());
        symtab->change_decl_assembler_name(alias->decl, get_identifier(label.c_str()));
    }
    return alias ? alias->decl : NULL_TREE;
}

tree thread_word(Cursor &at)
{
    tree base = pointer_from_builtin(at, "__builtin_thread_pointer", BUILT_IN_THREAD_POINTER);
    tree address = at.name(fold_build_pointer_plus(base, at.value(thread_word_offset())));
    return field_at(address, 0, size_type_node, true);
}

tree callers_stack(Cursor &at)
{
    return pointer_from_builtin(at, "__builtin_dwarf_cfa", BUILT_IN_DWARF_CFA);
}

} // namespace qosprof
