#include "plugin/runtime-calls.h"

#include "plugin/attributes.h"
#include "plugin/cursor.h"
#include "plugin/roots.h"

namespace qosprof
{
namespace
{

std::map<RuntimeCall, tree> declared;

enum Quality : unsigned {
    NO_MEMORY = 1, /* touches none that the program can see */
    COLD = 2,
    NO_RETURN = 4,
    ANY_STATIC = 8, /* GCC would take a leaf to leave alone the static arrays of formula.h */
};

struct Prototype {
    const char *name;
    tree result;
    std::vector<tree> parameters;
    unsigned qualities = 0;
};

Prototype prototype_of(RuntimeCall which)
{
    tree none = void_type_node;
    tree word = u64_type();
    tree pointer = ptr_type_node;
    tree data = const_ptr_type_node;
    const std::map<RuntimeCall, Prototype> all = {
        {RuntimeCall::attach, {"__qosprof_attach", none, {}}},
        {RuntimeCall::write,
         {"__write", ptrdiff_type_node, {integer_type_node, data, size_type_node}}},
        {RuntimeCall::exit, {"_Exit", none, {integer_type_node}}},
        {RuntimeCall::mask, {"__qosprof_mask", word, {data, word, word}, NO_MEMORY | COLD}},
        {RuntimeCall::skips, {"__qosprof_skips", word, {data, word, word}, NO_MEMORY}},
        {RuntimeCall::scale, {"__qosprof_scale", word, {word, word, word}, NO_MEMORY}},
        {RuntimeCall::fill,
         {"__qosprof_fill", none, {pointer, word, word, word, word, word}, ANY_STATIC}},
        {RuntimeCall::enter, {"__qosprof_enter", pointer, {data}}},
        {RuntimeCall::leave, {"__qosprof_leave", none, {pointer, word}}},
        {RuntimeCall::detour, {"__qosprof_detour", word, {data, data, data}}},
        {RuntimeCall::end_detour, {"__qosprof_end_detour", none, {word}}},
        {RuntimeCall::begin, {"__qosprof_begin", word, {pointer, unsigned_type_node}, NO_MEMORY}},
        {RuntimeCall::end, {"__qosprof_end", word, {pointer, unsigned_type_node}, NO_MEMORY}},
        {RuntimeCall::call_out, {"__qosprof_call_out", none, {pointer}}},
        {RuntimeCall::resume, {"__qosprof_resume", none, {pointer}}},
        {RuntimeCall::park, {"__qosprof_park", pointer, {}}},
        {RuntimeCall::unpark, {"__qosprof_unpark", none, {pointer}}},
        {RuntimeCall::overrun, {"__qosprof_overrun", none, {pointer, word}, NO_RETURN | COLD}},
    };
    return all.at(which);
}

/* Without a PLT, the first call does not run the dynamic linker on the program's stack. */
tree declare(Prototype prototype)
{
    tree type = build_function_type_array(prototype.result, prototype.parameters.size(),
                                          prototype.parameters.data());
    tree function = build_fn_decl(prototype.name, type);
    DECL_SOURCE_LOCATION(function) = BUILTINS_LOCATION;
    SET_DECL_ASSEMBLER_NAME(function, get_identifier(prototype.name));
    DECL_WEAK(function) = 1;
    DECL_VISIBILITY(function) = VISIBILITY_DEFAULT;
    DECL_VISIBILITY_SPECIFIED(function) = 1;
    DECL_IS_NOVOPS(function) = (prototype.qualities & NO_MEMORY) != 0;
    TREE_THIS_VOLATILE(function) = (prototype.qualities & NO_RETURN) != 0;
    for (const char *attribute : {"weak", "noplt"})
        add_attribute(function, attribute);
    if (!(prototype.qualities & ANY_STATIC))
        add_attribute(function, "leaf");
    if (prototype.qualities & COLD)
        add_attribute(function, "cold");
    return keep(function);
}

} // namespace

tree runtime_function(RuntimeCall which)
{
    tree &function = declared[which];
    if (!function)
        function = declare(prototype_of(which));
    return function;
}

/* The volatile asm keeps GCC from moving the call, or merging two. */
void ask_runtime(Cursor &at, RuntimeCall which, std::vector<tree> arguments, tree result)
{
    arguments[0] = at.conceal(at.value(arguments[0]), true);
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
