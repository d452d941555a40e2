#include "plugin/dispatch.h"

#include "plugin/cursor.h"
#include "plugin/twins.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{
namespace
{

/* As it came in: a definition without a prototype takes a double for its float. */
tree argument_for(Cursor &at, tree parameter)
{
    if (!is_gimple_reg_type(TREE_TYPE(parameter)))
        return parameter;
    tree value = is_gimple_reg(parameter) ? get_or_create_ssa_default_def(cfun, parameter)
                                          : at.value(parameter);
    tree passed = DECL_ARG_TYPE(parameter);
    bool promoted = passed && !prototype_p(TREE_TYPE(current_function_decl)) &&
                    (INTEGRAL_TYPE_P(passed) || SCALAR_FLOAT_TYPE_P(passed));
    return promoted ? at.value(fold_convert(passed, value)) : value;
}

struct Result {
    tree stored = NULL_TREE;   /* the call's left-hand side */
    tree returned = NULL_TREE; /* the return statement's operand */
    bool in_callers_memory = false;
};

Result result_for_call()
{
    tree result = DECL_RESULT(current_function_decl);
    tree type = TREE_TYPE(result);
    if (VOID_TYPE_P(type))
        return {};
    if (DECL_BY_REFERENCE(result)) {
        tree pointer = is_gimple_reg(result) ? get_or_create_ssa_default_def(cfun, result) : result;
        return {build_simple_mem_ref(pointer), pointer, true};
    }
    if (!is_gimple_reg_type(type) && aggregate_value_p(result, current_function_decl))
        return {result, result, true};
    tree temporary =
        is_gimple_reg_type(type) ? make_ssa_name(TYPE_MAIN_VARIANT(type)) : create_tmp_var(type);
    return {temporary, temporary};
}

/* Sanitizers undo their own set-up after the last statement, which a jump would miss. */
bool may_jump()
{
    return !(flag_sanitize & (SANITIZE_ADDRESS | SANITIZE_HWADDRESS));
}

void hand_over(Cursor &at, tree twin)
{
    auto_vec<tree> arguments;
    for (tree one = DECL_ARGUMENTS(current_function_decl); one; one = DECL_CHAIN(one))
        arguments.safe_push(argument_for(at, one));
    gcall *call = gimple_build_call_vec(twin, arguments);
    gimple_set_location(call, DECL_SOURCE_LOCATION(current_function_decl));
    gimple_set_block(call, DECL_INITIAL(current_function_decl));
    gimple_call_set_from_thunk(call, true);
    gimple_call_set_tail(call, may_jump());
    cfun->tail_call_marked = true;

    bool returns = !gimple_call_noreturn_p(call);
    bool needs_result = returns || DECL_BY_REFERENCE(DECL_RESULT(current_function_decl));
    Result result = needs_result ? result_for_call() : Result();
    gimple_call_set_lhs(call, result.stored);
    gimple_call_set_return_slot_opt(call, result.in_callers_memory);
    at.emit(call);
    at.dead_end();
    if (returns) {
        at.emit(gimple_build_return(result.returned));
        make_single_succ_edge(at.block(), EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    }
}

tree has_bit(tree gate, unsigned bit)
{
    return is_nonzero(
        fold_build2(BIT_AND_EXPR, TREE_TYPE(gate), gate, build_int_cstu(TREE_TYPE(gate), bit)));
}

} // namespace

unsigned add_dispatch()
{
    const Member &self = member(current_function_decl);
    const Family &family = self.family;
    if (self.role != Role::asleep || !family.gate)
        return 0;
    if (family.perforated)
        forget_result_range();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    Cursor at = Cursor::at_entry();
    tree open =
        family.profiled ? is_nonzero(family.gate) : has_bit(family.gate, QOSPROF_GATE_PERFORATE);
    at.when(open, profile_probability::very_unlikely(), [&](Cursor &awake) {
        if (family.profiled && family.perforated)
            awake.when(has_bit(family.gate, QOSPROF_GATE_PROFILE), profile_probability::even(),
                       [&](Cursor &profiling) { hand_over(profiling, family.profiled); });
        hand_over(awake, family.perforated ? family.perforated : family.profiled);
    });
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    if (current_loops)
        fix_loop_structure(nullptr);
    return 0;
}

} // namespace qosprof
