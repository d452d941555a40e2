/* Without the runtime, the constructor uses only names that are the C library's own: a program may
 * define getenv or write, and one with no C library must still link. */
#include "plugin/constructor.h"

#include "plugin/cursor.h"
#include "plugin/names.h"
#include "plugin/roots.h"
#include "plugin/runtime-calls.h"

namespace qosprof
{
namespace
{

/* Ahead of the program's own. gcov and the sanitizers have the next two, and under LTO a
 * constructor of the same priority would get the same name. */
const int constructor_priority = MAX_RESERVED_INIT_PRIORITY - 2;

const char common_prefix[] = "QOSPROF_";
/* Enough of what follows it to tell PERFORATE, PLAN, PROFILE, TRACE, HOLD_PLAN, SIGNATURES and
 * CONTROL from STRICT, and from the variables that a build reads. Each unit has this code. */
const Names asking_starts = {"P", "T", "H", "SI", "CO"};
const int strict_status = 125;
const char complaint[] = "qosprof: the QOSPROF_ variables are ignored, since this program was "
                         "linked without the runtime; link it with qcc, q++ or qfortran\n";

tree weak_variable(const char *name, tree type, bool is_defined_here)
{
    if (symtab_node *known = symtab_node::get_for_asmname(get_identifier(name)))
        return known->decl;
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type);
    SET_DECL_ASSEMBLER_NAME(variable, get_identifier(name));
    TREE_PUBLIC(variable) = 1;
    TREE_STATIC(variable) = is_defined_here;
    DECL_EXTERNAL(variable) = !is_defined_here;
    DECL_ARTIFICIAL(variable) = 1;
    DECL_IGNORED_P(variable) = 1;
    TREE_USED(variable) = 1;
    declare_weak(variable);
    DECL_VISIBILITY(variable) = is_defined_here ? VISIBILITY_HIDDEN : VISIBILITY_DEFAULT;
    DECL_VISIBILITY_SPECIFIED(variable) = 1;
    if (is_defined_here)
        varpool_node::add(variable);
    return keep(variable);
}

tree is_linked(tree declaration)
{
    tree address = build_fold_addr_expr(declaration);
    return build2(NE_EXPR, boolean_type_node, address, build_zero_cst(TREE_TYPE(address)));
}

tree both_hold(tree first, tree second)
{
    return build2(TRUTH_ANDIF_EXPR, boolean_type_node, first, second);
}

tree when(tree condition, tree then, tree otherwise = NULL_TREE)
{
    return build3(COND_EXPR, void_type_node, condition, then, otherwise);
}

tree assign(tree target, tree value)
{
    return build2(MODIFY_EXPR, TREE_TYPE(target), target, fold_convert(TREE_TYPE(target), value));
}

tree in_turn(tree first, tree second)
{
    return build2(COMPOUND_EXPR, void_type_node, first, second);
}

tree has_at(tree text, size_t offset, const char *part)
{
    tree matches = boolean_true_node;
    for (size_t i = 0; part[i]; i++)
        matches =
            both_hold(matches, compare(EQ_EXPR, field_at(text, offset + i, char_type_node, false),
                                       build_int_cst(char_type_node, part[i])));
    return matches;
}

tree is_ours(tree text, Names starts)
{
    tree goes_on_so = boolean_false_node;
    for (const char *start : starts)
        goes_on_so = build2(TRUTH_ORIF_EXPR, boolean_type_node, goes_on_so,
                            has_at(text, strlen(common_prefix), start));
    return both_hold(has_at(text, 0, common_prefix), goes_on_so);
}

/* for (entry = environment; entry && *entry; entry++) if (*entry starts so) { then; break; } */
tree if_set(tree environment, Names starts, tree then)
{
    tree entry = create_tmp_var_raw(TREE_TYPE(environment));
    tree text = create_tmp_var_raw(TREE_TYPE(TREE_TYPE(environment)));
    auto leave_if = [](tree condition) { return build1(EXIT_EXPR, void_type_node, condition); };
    tree step = in_turn(assign(text, build_simple_mem_ref(entry)),
                        leave_if(compare(EQ_EXPR, text, integer_zero_node)));
    step = in_turn(step, when(is_ours(text, starts), in_turn(then, leave_if(boolean_true_node))));
    step = in_turn(step,
                   assign(entry, fold_build_pointer_plus(entry, TYPE_SIZE_UNIT(TREE_TYPE(text)))));
    tree search = in_turn(assign(entry, environment),
                          when(is_nonzero(entry), build1(LOOP_EXPR, void_type_node, step)));
    DECL_CHAIN(entry) = text;
    return build3(BIND_EXPR, void_type_node, entry, search, NULL_TREE);
}

/* Once in a module, however many units it has. */
tree complain_if_asked()
{
    tree list_type = build_pointer_type(build_pointer_type(char_type_node));
    tree environment = weak_variable("__environ", list_type, false);
    tree looked = weak_variable("__qosprof_looked", char_type_node, true);
    tree write = runtime_function(RuntimeCall::write);
    tree exit = runtime_function(RuntimeCall::exit);
    tree text =
        fold_convert(const_ptr_type_node, build_string_literal(sizeof complaint, complaint));
    tree say = build_call_expr(write, 3, build_int_cst(integer_type_node, 2), text,
                               build_int_cst(size_type_node, sizeof complaint - 1));
    tree stop = when(is_linked(exit),
                     build_call_expr(exit, 1, build_int_cst(integer_type_node, strict_status)));
    tree search =
        if_set(environment, asking_starts, in_turn(say, if_set(environment, {"STRICT=1"}, stop)));
    tree is_first = both_hold(compare(EQ_EXPR, looked, integer_zero_node),
                              both_hold(is_linked(environment), is_linked(write)));
    return when(is_first, in_turn(assign(looked, integer_one_node), search));
}

} // namespace

void add_attaching_constructor()
{
    tree attach = runtime_function(RuntimeCall::attach);
    cgraph_build_static_cdtor(
        'I', when(is_linked(attach), build_call_expr(attach, 0), complain_if_asked()),
        constructor_priority);
}

} // namespace qosprof
