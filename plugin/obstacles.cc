#include "plugin/obstacles.h"

#include "plugin/attributes.h"
#include "plugin/blocks.h"
#include "plugin/options.h"

namespace qosprof
{
namespace
{

/* Some attributes go to the type. */
bool is_declared_with(tree function, const char *name)
{
    return has_attribute(function, name) ||
           lookup_attribute(name, TYPE_ATTRIBUTES(TREE_TYPE(function)));
}

bool has_own_convention(tree function)
{
    for (const char *name : {"naked", "interrupt", "signal", "no_caller_saved_registers"})
        if (is_declared_with(function, name))
            return true;
    return false;
}

bool has_variable_size(tree declaration)
{
    tree size = TYPE_SIZE_UNIT(TREE_TYPE(declaration));
    return size && !poly_int_tree_p(size);
}

const char *obstacle_in_signature(tree function)
{
    if (has_own_convention(function) || DECL_STATIC_CHAIN(function) ||
        is_declared_with(function, "returns_twice") || is_declared_with(function, "simd") ||
        is_declared_with(function, "omp declare simd"))
        return "it has a calling convention of its own";
    if (stdarg_p(TREE_TYPE(function)) || cfun->stdarg)
        return "it is variadic";
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        if (has_variable_size(parameter))
            return "a parameter has a variable size";
    return has_variable_size(DECL_RESULT(function)) ? "its result has a variable size" : nullptr;
}

bool looks_at_its_frame(gimple *statement)
{
    for (built_in_function code :
         {BUILT_IN_RETURN_ADDRESS, BUILT_IN_FRAME_ADDRESS, BUILT_IN_APPLY_ARGS, BUILT_IN_RETURN,
          BUILT_IN_EH_RETURN, BUILT_IN_DWARF_CFA, BUILT_IN_UNWIND_INIT}) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        if (callee && fndecl_built_in_p(callee, code))
            return true;
    }
    return false;
}

bool has_label_with_address(basic_block block)
{
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (auto *label = dyn_cast<glabel *>(gsi_stmt(at)))
            if (FORCED_LABEL(gimple_label_label(label)))
                return true;
    return false;
}

/* `name:` or `.directive` at the start of an instruction. `1:` and `name%=:` may be repeated. */
bool starts_with_definition(const std::string &instruction)
{
    size_t start = instruction.find_first_not_of(" \t");
    if (start == std::string::npos || ISDIGIT(instruction[start]))
        return false;
    std::string word = instruction.substr(start, instruction.find_first_of(" \t:", start) - start);
    size_t next = instruction.find_first_not_of(" \t", start + word.size());
    if (next != std::string::npos && (instruction[next] == ':' || instruction[next] == '='))
        return word.find("%=") == std::string::npos;
    for (const char *harmless :
         {".byte", ".word", ".long", ".inst", ".align", ".p2align", ".balign"})
        if (word == harmless)
            return false;
    return word[0] == '.';
}

} // namespace

bool has_mandatory_tail_call(tree function)
{
    for (gimple *statement : all_statements(DECL_STRUCT_FUNCTION(function)))
        if (is_gimple_call(statement) && gimple_call_must_tail_p(as_a<gcall *>(statement)))
            return true;
    return false;
}

bool allows_probes(tree function)
{
    return !has_own_convention(function) && !is_declared_with(function, "no_instrument_function") &&
           was_chosen_for_profiling(function) && !has_mandatory_tail_call(function);
}

bool must_stay_unique(gimple *statement)
{
    auto *assembly = dyn_cast<gasm *>(statement);
    std::string text = assembly ? gimple_asm_string(assembly) : "";
    for (size_t start = 0; start < text.size();) {
        size_t end = std::min(text.find_first_of("\n;", start), text.size());
        if (starts_with_definition(text.substr(start, end - start)))
            return true;
        start = end + 1;
    }
    return false;
}

const char *obstacle_to_twins()
{
    if (const char *obstacle = obstacle_in_signature(current_function_decl))
        return obstacle;
    if (cfun->has_nonlocal_label || cfun->has_forced_label_in_static)
        return "other code knows one of its labels";
    if (has_mandatory_tail_call(current_function_decl))
        return "it has a musttail call";
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        if (has_label_with_address(block))
            return "it takes the address of a label";
        for (gimple *statement : statements_of(block)) {
            if (looks_at_its_frame(statement))
                return "it looks at its own stack frame";
            if (must_stay_unique(statement))
                return "its inline assembly may define a symbol";
        }
    }
    return nullptr;
}

} // namespace qosprof
