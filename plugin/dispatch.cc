#include "plugin/dispatch.h"

#include "plugin/detour.h"
#include "plugin/runtime-calls.h"
#include "plugin/twins.h"
#include "plugin/unit-data.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{
namespace
{

/* As it came in: an old-style definition takes a double for its float, even after a prototype. */
tree argument_for(Cursor &at, tree parameter)
{
    if (!is_gimple_reg_type(TREE_TYPE(parameter)))
        return parameter;
    tree value = is_gimple_reg(parameter) ? get_or_create_ssa_default_def(cfun, parameter)
                                          : at.value(parameter);
    tree passed = DECL_ARG_TYPE(parameter);
    bool is_number = passed && (INTEGRAL_TYPE_P(passed) || SCALAR_FLOAT_TYPE_P(passed));
    return is_number ? at.value(fold_convert(passed, value)) : value;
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

/* Without -O, a marked tail call keeps all parameters out of the stack, unlike the plain build.
 * Only these need that, since a jump would pass on the address of a copy. */
bool has_parameter_by_reference()
{
    for (tree one = DECL_ARGUMENTS(current_function_decl); one; one = DECL_CHAIN(one))
        if (pass_va_arg_by_reference(TREE_TYPE(one)))
            return true;
    return false;
}

/* With a ticket, the call is a detour, which has to be ended. */
void hand_over(Cursor &at, tree body, tree ticket = NULL_TREE)
{
    auto_vec<tree> arguments;
    for (tree one = DECL_ARGUMENTS(current_function_decl); one; one = DECL_CHAIN(one))
        arguments.safe_push(argument_for(at, one));
    gcall *call = gimple_build_call_vec(body, arguments);
    gimple_set_location(call, DECL_SOURCE_LOCATION(current_function_decl));
    gimple_set_block(call, DECL_INITIAL(current_function_decl));
    gimple_call_set_from_thunk(call, true);
    gimple_call_set_tail(call, !ticket && may_jump());
    cfun->tail_call_marked |= !ticket && (optimize || has_parameter_by_reference());

    bool returns = !gimple_call_noreturn_p(call);
    bool needs_result = returns || DECL_BY_REFERENCE(DECL_RESULT(current_function_decl));
    Result result = needs_result ? result_for_call() : Result();
    gimple_call_set_lhs(call, result.stored);
    gimple_call_set_return_slot_opt(call, result.in_callers_memory);
    at.emit(call);
    if (ticket && returns)
        at.call(runtime_function(RuntimeCall::end_detour), {ticket});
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

/* Profiling or detection has opened it. */
tree has_probing_bit(tree gate)
{
    return compare(GT_EXPR, gate, u64(QOSPROF_GATE_PERFORATE));
}

/*   if (word != &gate && (word || gate & WATCH))
 *       goto twin;
 *   word = 0; */
void heed_detection(Cursor &at, tree gate, basic_block twin)
{
    tree word = thread_word(at);
    tree value = at.value(word);
    at.when(compare(NE_EXPR, value, build_fold_addr_expr(gate)), profile_probability::even(),
            [&](Cursor &unasked) {
                tree watched = compute(BIT_AND_EXPR, gate, u64(QOSPROF_GATE_WATCH));
                unasked.when(is_nonzero(compute(BIT_IOR_EXPR, value, watched)),
                             profile_probability::even(), [&](Cursor &heeded) {
                                 redirect_edge_succ(single_succ_edge(heeded.block()), twin);
                             });
            });
    at.assign(word, size_zero_node);
}

/* With the gate open, in a function that a detour may come back to. It can go on in its own code.
 */
void pick_any_body(Cursor &at, const Family &family)
{
    const profile_probability even = profile_probability::even();
    basic_block twin = nullptr;
    at.when(has_bit(family.gate, QOSPROF_GATE_PROFILE), even, [&](Cursor &profiling) {
        twin = profiling.block();
        hand_over(profiling, family.profiled);
    });
    if (!family.perforated)
        return heed_detection(at, family.gate, twin);
    at.when(has_probing_bit(family.gate), even,
            [&](Cursor &detecting) { heed_detection(detecting, family.gate, twin); });
    at.when(has_bit(family.gate, QOSPROF_GATE_PERFORATE), even,
            [&](Cursor &perforating) { hand_over(perforating, family.perforated); });
}

void pick_a_twin(Cursor &at, const Family &family)
{
    if (family.profiled && family.perforated)
        at.when(has_probing_bit(family.gate), profile_probability::even(),
                [&](Cursor &probing) { hand_over(probing, family.profiled); });
    hand_over(at, family.perforated ? family.perforated : family.profiled);
}

void start_original(Cursor &at, const Family &family)
{
    tree open =
        family.profiled ? is_nonzero(family.gate) : has_bit(family.gate, QOSPROF_GATE_PERFORATE);
    at.when(open, profile_probability::very_unlikely(), [&](Cursor &awake) {
        if (family.way_back && !family.is_straight)
            pick_any_body(awake, family);
        else
            pick_a_twin(awake, family);
    });
}

/* Nobody watches the function, and it cannot come between two links of a chain. */
tree is_of_no_concern(Cursor &at, const Family &family)
{
    tree concern = compute(BIT_AND_EXPR, family.gate, u64(QOSPROF_GATE_WATCH));
    if (family.has_calls)
        concern = compute(BIT_IOR_EXPR, concern, at.value(thread_word(at)));
    return invert_truthvalue(is_nonzero(concern));
}

/* Other twins call this one whatever its gate says. A straight function is either asleep or has
 * probes, and asks for a detour only to tell the runtime where the stack is. */
void start_profiled(Cursor &at, const Family &family)
{
    const profile_probability even = profile_probability::even();
    tree idle = invert_truthvalue(has_bit(family.gate, QOSPROF_GATE_PROFILE));
    at.when(idle, profile_probability::very_unlikely(), [&](Cursor &asking) {
        asking.when(is_of_no_concern(asking, family), even,
                    [&](Cursor &closed) { hand_over(closed, family.way_back); });
        tree ticket = family.is_straight ? NULL_TREE : make_ssa_name(u64_type());
        asking.call(runtime_function(RuntimeCall::detour),
                    {descriptor_address(*family.identity), build_fold_addr_expr(family.gate),
                     callers_stack(asking)},
                    ticket);
        if (ticket)
            asking.when(is_nonzero(ticket), even,
                        [&](Cursor &around) { hand_over(around, family.way_back, ticket); });
    });
}

} // namespace

unsigned add_dispatch()
{
    const Member &self = member(current_function_decl);
    const Family &family = self.family;
    bool is_original = self.role == Role::asleep && family.gate;
    if (!is_original && !(self.role == Role::profiled && family.way_back))
        return 0;
    if (family.perforated)
        forget_result_range();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    Cursor at = Cursor::at_entry();
    if (is_original)
        start_original(at, family);
    else
        start_profiled(at, family);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    if (current_loops)
        fix_loop_structure(nullptr);
    return 0;
}

} // namespace qosprof
