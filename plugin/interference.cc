#include "plugin/interference.h"

#include "plugin/calls.h"
#include "plugin/dependence.h"
#include "plugin/identity.h"

namespace qosprof
{
namespace
{

const size_t most_callees = 200;

/* In lower case, after that of its class. */
std::string name_of(tree function)
{
    std::string name;
    for (tree part : {identifier_of(class_of(function)), DECL_NAME(function)})
        name += std::string(" ") + (part ? IDENTIFIER_POINTER(part) : "");
    for (char &letter : name)
        letter = TOLOWER(letter);
    return name;
}

bool has_any(const std::string &name, Names parts)
{
    return std::any_of(parts.begin(), parts.end(),
                       [&](const char *part) { return name.find(part) != std::string::npos; });
}

/* Not "block" or "clock". */
bool is_synchronisation(const std::string &name)
{
    return has_any(name, {" lock", "_lock", "unlock", "mutex", "mtx_", "atomic", "__sync_", " sem_",
                          "semaphore", "pthread_", "gomp_"});
}

bool is_library(tree function, const std::string &name)
{
    return fndecl_built_in_p(function) || DECL_IN_SYSTEM_HEADER(function) ||
           has_any(name, {" _gfortran_", " __cxa_", " __builtin_"});
}

} // namespace

Interference::Interference(const Blocks &blocks)
{
    for (gimple *statement : statements_of(blocks))
        if (auto *call = dyn_cast<gcall *>(statement))
            add_call(call);
    for (size_t i = 0; i < pending.size() && i < most_callees; i++)
        add_body(pending[i]);
    calls_anything |= pending.size() > most_callees;
}

void Interference::add_call(const gcall *call)
{
    if (gimple_call_internal_p(call))
        return;
    tree function = gimple_call_fndecl(call);
    calls_anything |= !function || DECL_VIRTUAL_P(function);
    if (!function || !seen.insert(function).second)
        return;
    std::string name = name_of(function);
    synchronises |= is_synchronisation(name);
    jumps_out |=
        has_any(name, {"__cxa_throw", "__cxa_rethrow", "longjmp"}) || calls_standard(call, {"at"});
    if (has_body_at_every_level(function) && !in_standard_library(function))
        pending.push_back(function);
    else if (!is_library(function, name) && !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE)))
        calls_other_units = true;
}

void Interference::add_body(tree function)
{
    for (gimple *statement : all_statements(DECL_STRUCT_FUNCTION(function))) {
        std::vector<tree> operands = inputs_of(statement);
        operands.push_back(gimple_get_lhs(statement));
        for (tree operand : operands)
            if (operand && VAR_P(operand) && is_global_var(operand))
                named.insert(operand);
        if (auto *call = dyn_cast<gcall *>(statement))
            add_call(call);
    }
}

bool Interference::reaches(tree variable) const
{
    return calls_anything || named.count(variable) || (calls_other_units && TREE_PUBLIC(variable));
}

} // namespace qosprof
