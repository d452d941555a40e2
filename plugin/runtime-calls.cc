#include "plugin/runtime-calls.h"

#include "plugin/attributes.h"
#include "plugin/cursor.h"
#include "plugin/roots.h"

namespace qosprof
{
namespace
{

std::map<RuntimeCall, tree> declared;

/* Without a PLT, the first call does not run the dynamic linker on the program's stack. */
tree declare(const char *name, tree result, std::vector<tree> parameters, bool is_leaf = true)
{
    tree type = build_function_type_array(result, parameters.size(), parameters.data());
    tree function = build_fn_decl(name, type);
    DECL_SOURCE_LOCATION(function) = BUILTINS_LOCATION;
    SET_DECL_ASSEMBLER_NAME(function, get_identifier(name));
    DECL_WEAK(function) = 1;
    DECL_VISIBILITY(function) = VISIBILITY_DEFAULT;
    DECL_VISIBILITY_SPECIFIED(function) = 1;
    for (const char *attribute : {"weak", "noplt"})
        add_attribute(function, attribute);
    if (is_leaf)
        add_attribute(function, "leaf");
    return keep(function);
}

tree declare(RuntimeCall which)
{
    tree function = NULL_TREE;
    switch (which) {
    case RuntimeCall::attach:
        return declare("__qosprof_attach", void_type_node, {});
    case RuntimeCall::write:
        return declare("__write", ptrdiff_type_node,
                       {integer_type_node, const_ptr_type_node, size_type_node});
    case RuntimeCall::exit:
        return declare("_Exit", void_type_node, {integer_type_node});
    case RuntimeCall::enter:
        return declare("__qosprof_enter", ptr_type_node, {const_ptr_type_node});
    case RuntimeCall::leave:
        return declare("__qosprof_leave", void_type_node, {ptr_type_node, u64_type()});
    case RuntimeCall::detour:
        return declare("__qosprof_detour", u64_type(),
                       {const_ptr_type_node, const_ptr_type_node, const_ptr_type_node});
    case RuntimeCall::end_detour:
        return declare("__qosprof_end_detour", void_type_node, {u64_type()});
    case RuntimeCall::begin:
    case RuntimeCall::end:
        function = declare(which == RuntimeCall::begin ? "__qosprof_begin" : "__qosprof_end",
                           u64_type(), {ptr_type_node, unsigned_type_node});
        DECL_IS_NOVOPS(function) = 1;
        return function;
    case RuntimeCall::park:
        return declare("__qosprof_park", ptr_type_node, {});
    case RuntimeCall::unpark:
        return declare("__qosprof_unpark", void_type_node, {ptr_type_node});
    case RuntimeCall::call_out:
        return declare("__qosprof_call_out", void_type_node, {ptr_type_node});
    case RuntimeCall::resume:
        return declare("__qosprof_resume", void_type_node, {ptr_type_node});
    case RuntimeCall::mask:
        function =
            declare("__qosprof_mask", u64_type(), {const_ptr_type_node, u64_type(), u64_type()});
        DECL_IS_NOVOPS(function) = 1;
        break;
    case RuntimeCall::skips:
        function =
            declare("__qosprof_skips", u64_type(), {const_ptr_type_node, u64_type(), u64_type()});
        DECL_IS_NOVOPS(function) = 1;
        return function;
    case RuntimeCall::fill:
        /* GCC would take a leaf to leave alone the static arrays of formula.h. */
        return declare("__qosprof_fill", void_type_node,
                       {ptr_type_node, u64_type(), u64_type(), u64_type(), u64_type(), u64_type()},
                       false);
    case RuntimeCall::scale:
        function = declare("__qosprof_scale", u64_type(), {u64_type(), u64_type(), u64_type()});
        DECL_IS_NOVOPS(function) = 1;
        return function;
    case RuntimeCall::overrun:
        function = declare("__qosprof_overrun", void_type_node, {ptr_type_node, u64_type()});
        TREE_THIS_VOLATILE(function) = 1;
        break;
    }
    add_attribute(function, "cold");
    return function;
}

} // namespace

tree runtime_function(RuntimeCall which)
{
    tree &function = declared[which];
    if (!function)
        function = declare(which);
    return function;
}

/* The volatile asm keeps GCC from moving the call, or merging two. */
void ask_runtime(Cursor &at, RuntimeCall which, std::vector<tree> arguments, tree result)
{
    tree first = at.value(arguments[0]);
    arguments[0] = make_ssa_name(TREE_TYPE(first));
    vec<tree, va_gc> *inputs = nullptr;
    vec<tree, va_gc> *outputs = nullptr;
    vec_safe_push(inputs, asm_operand("0", first));
    vec_safe_push(outputs, asm_operand("=r", arguments[0]));
    gasm *pin = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr);
    gimple_asm_set_volatile(pin, true);
    SSA_NAME_DEF_STMT(arguments[0]) = pin;
    at.emit(pin);

    gcall *call = at.call(runtime_function(which), arguments, result);
    gimple_call_set_fntype(call, build_qualified_type(gimple_call_fntype(call), TYPE_QUAL_CONST));
    update_stmt(call);
}

bool is_question(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && TYPE_READONLY(gimple_call_fntype(call)) &&
           std::any_of(declared.begin(), declared.end(),
                       [&](const auto &one) { return one.second == callee; });
}

void make_ordinary_call(gcall *question)
{
    gimple_call_set_fntype(question, TREE_TYPE(gimple_call_fndecl(question)));
    update_stmt(question);
}

tree field_at(tree pointer, size_t offset, tree type, bool is_volatile)
{
    tree accessed = is_volatile ? build_qualified_type(type, TYPE_QUAL_VOLATILE) : type;
    tree field =
        build2(MEM_REF, accessed, pointer, build_int_cst(build_pointer_type(type), offset));
    TREE_THIS_VOLATILE(field) = is_volatile;
    TREE_SIDE_EFFECTS(field) = is_volatile;
    TREE_THIS_NOTRAP(field) = is_volatile;
    return field;
}

} // namespace qosprof
