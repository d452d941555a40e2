#include "plugin/calls.h"

#include "plugin/attributes.h"
#include "plugin/blocks.h"
#include "plugin/identity.h"

namespace qosprof
{
namespace
{

bool is_member(const gcall *call)
{
    return !gimple_call_internal_p(call) && TREE_CODE(gimple_call_fntype(call)) == METHOD_TYPE;
}

bool is_standard_member(const gcall *call, Names names)
{
    return is_member(call) && calls_standard(call, names);
}

/* A lambda is const whatever it does, and a call with no result is made for its effect. */
bool is_const_query(const gcall *call)
{
    return is_member(call) && takes_const(call, 0) &&
           !is_named(gimple_call_fndecl(call), {"operator()"}) &&
           !VOID_TYPE_P(gimple_call_return_type(call));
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

/* What a sanitizer or -ftrivial-auto-var-init adds to a function. */
bool is_instrumentation(const gcall *call)
{
    if (gimple_call_internal_p(call)) {
        internal_fn function = gimple_call_internal_fn(call);
        std::string name = internal_fn_name(function);
        return starts_with(name, "UBSAN_") || function == IFN_ASAN_MARK || name == "DEFERRED_INIT";
    }
    tree callee = gimple_call_fndecl(call);
    return callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
           DECL_FUNCTION_CODE(callee) > BEGIN_SANITIZER_BUILTINS &&
           DECL_FUNCTION_CODE(callee) < END_SANITIZER_BUILTINS;
}

/* A callee that has been planned already has markers where another has loops, and both fail. */
bool only_computes(gimple *statement, tree function)
{
    tree target = gimple_get_lhs(statement);
    tree base = target ? get_base_address(target) : NULL_TREE;
    if (base && TREE_CODE(base) != SSA_NAME && !auto_var_in_fn_p(base, function))
        return false;
    if (gimple_clobber_p(statement))
        return true;
    if (auto *call = dyn_cast<gcall *>(statement)) {
        bool asserts = gimple_call_noreturn_p(call) && gimple_call_nothrow_p(call);
        return asserts || is_instrumentation(call) || is_repeatable(call);
    }
    if (!gimple_assign_single_p(statement))
        return gimple_code(statement) != GIMPLE_ASM;
    tree source = get_base_address(gimple_assign_rhs1(statement));
    return !TREE_THIS_VOLATILE(gimple_assign_rhs1(statement)) &&
           !(source && VAR_P(source) && is_global_var(source) && !TREE_READONLY(source));
}

bool is_inline_at_every_level(tree function)
{
    return has_body_at_every_level(function) && DECL_DECLARED_INLINE_P(function) &&
           !has_attribute(function, "noinline");
}

/* An inline function that computes its result from its arguments and what they point to. */
bool is_getter(tree function)
{
    static std::unordered_map<unsigned, bool> known;
    auto [entry, is_new] = known.try_emplace(DECL_UID(function), false);
    if (!is_new || !is_inline_at_every_level(function))
        return entry->second;
    for (gimple *statement : all_statements(DECL_STRUCT_FUNCTION(function)))
        if (!only_computes(statement, function))
            return false;
    return known[DECL_UID(function)] = true;
}

} // namespace

/* Whether GCC keeps an external body, or knows a virtual callee, depends on the level. */
bool has_body_at_every_level(tree function)
{
    struct function *body = DECL_STRUCT_FUNCTION(function);
    return !DECL_EXTERNAL(function) && !DECL_VIRTUAL_P(function) && body && body->cfg;
}

bool calls_standard(const gcall *call, Names names)
{
    tree function = gimple_call_fndecl(call);
    return is_named(function, names) && in_standard_library(function);
}

bool is_cast(const gcall *call)
{
    return gimple_call_num_args(call) == 1 &&
           calls_standard(call, {"move", "forward", "addressof", "__addressof", "as_const"});
}

bool is_repeatable(const gcall *call)
{
    if (!gimple_call_fndecl(call) || gimple_call_chain(call))
        return false;
    return (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) || is_constant_call(call) ||
           is_standard_member(call, {"size", "length", "data", "front", "back", "begin", "end",
                                     "cbegin", "cend", "rbegin", "rend", "crbegin", "crend"}) ||
           is_getter(gimple_call_fndecl(call));
}

bool only_observes(const gcall *call)
{
    if (gimple_call_internal_p(call) || is_repeatable(call))
        return true;
    tree function = gimple_call_fndecl(call);
    return is_const_query(call) ||
           is_named(function, {"operator==", "operator!=", "operator<", "operator<=", "operator>",
                               "operator>=", "operator<=>", "feof", "ferror", "__dt_comp "}) ||
           is_standard_member(call, {"operator[]", "at", "top", "find"}) ||
           calls_standard(call, {"begin", "end", "size", "min", "max", "distance", "abs"});
}

bool overwrites(const gcall *call, unsigned argument)
{
    if (takes_const(call, argument) || !POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, argument))))
        return false;
    tree function = gimple_call_fndecl(call);
    if (!is_member(call))
        return calls_standard(call, {"getline", "operator>>", "swap", "erase", "erase_if"}) ||
               is_named(function, {"fgets", "fread", "memcpy", "memmove", "memset", "read"});
    return argument == 0 &&
           is_named(function,
                    {"append", "assign", "clear", "emplace", "emplace_back", "emplace_front",
                     "erase", "insert", "operator+=", "operator=", "pop", "pop_back", "pop_front",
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
