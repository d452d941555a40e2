#include "plugin/calls.h"

#include "plugin/identity.h"

namespace qosprof
{
namespace
{

using Names = std::initializer_list<const char *>;

bool is_named(tree function, Names names)
{
    tree name = function ? DECL_NAME(function) : NULL_TREE;
    return name && std::any_of(names.begin(), names.end(),
                               [&](const char *one) { return id_equal(name, one); });
}

bool is_member(const gcall *call)
{
    return !gimple_call_internal_p(call) && TREE_CODE(gimple_call_fntype(call)) == METHOD_TYPE;
}

bool is_standard_member(const gcall *call, Names names)
{
    tree function = gimple_call_fndecl(call);
    return is_member(call) && is_named(function, names) && in_standard_library(function);
}

/* GCC evaluates such a call early only when it optimises. */
bool is_constant_call(const gcall *call)
{
    tree function = gimple_call_fndecl(call);
    if (!lang_GNU_CXX() || !DECL_LANG_SPECIFIC(function) || !DECL_DECLARED_CONSTEXPR_P(function))
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (!CONSTANT_CLASS_P(gimple_call_arg(call, i)))
            return false;
    return true;
}

} // namespace

bool is_repeatable(const gcall *call)
{
    if (!gimple_call_fndecl(call) || gimple_call_chain(call))
        return false;
    return (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) || is_constant_call(call) ||
           is_standard_member(call, {"size", "length"});
}

bool only_observes(const gcall *call)
{
    if (gimple_call_internal_p(call) || is_repeatable(call))
        return true;
    tree function = gimple_call_fndecl(call);
    return (is_member(call) && takes_const(call, 0)) ||
           is_named(function, {"operator==", "operator!=", "operator<", "operator<=", "operator>",
                               "operator>=", "operator<=>", "feof", "ferror", "__dt_comp "}) ||
           is_standard_member(call, {"operator[]", "at", "data", "begin", "end", "rbegin", "rend",
                                     "front", "back", "top", "find"}) ||
           (is_named(function, {"begin", "end", "size", "min", "max", "distance", "abs"}) &&
            in_standard_library(function));
}

bool resizes_container(const gcall *call)
{
    return is_standard_member(call, {"append", "assign", "clear", "emplace", "emplace_back",
                                     "emplace_front", "erase", "insert",
                                     "operator+=", "operator=", "pop", "pop_back", "pop_front",
                                     "push", "push_back", "push_front", "resize", "swap"});
}

bool takes_const(const gcall *call, unsigned argument)
{
    if (gimple_call_internal_p(call))
        return true;
    tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(call));
    for (; parameter && argument > 0; argument--)
        parameter = TREE_CHAIN(parameter);
    tree type = parameter ? TREE_VALUE(parameter) : NULL_TREE;
    return type && POINTER_TYPE_P(type) && TYPE_READONLY(TREE_TYPE(type));
}

} // namespace qosprof
