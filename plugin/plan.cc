#include "plugin/plan.h"

#include "plugin/attributes.h"
#include "plugin/decide.h"
#include "plugin/iterators.h"
#include "plugin/obstacles.h"
#include "plugin/options.h"
#include "plugin/repair-marks.h"
#include "plugin/write-value.h"

namespace qosprof
{
namespace
{

tree new_token()
{
    return create_tmp_reg(unsigned_type_node);
}

/* ---- Reporting ---- */

void report(const LoopShape &loop, const LoopPlan &plan)
{
    list_decision(loop.record, plan.strategies, plan.reason, plan.repair_reasons);
    if (!dump_enabled_p())
        return;
    std::string name = loop.record[QOSPROF_FIELD_FUNCTION] + "@";
    name += loop.record[QOSPROF_FIELD_ORDINAL];
    dump_user_location_t place(last_statement(loop.top));
    if (plan.reason == Reason::NONE)
        dump_printf_loc(MSG_NOTE, place, "loop %s can be perforated\n", name.c_str());
    else
        dump_printf_loc(MSG_MISSED_OPTIMIZATION, place, "loop %s cannot be %s: %s\n", name.c_str(),
                        plan.strategies ? "truncated" : "perforated", explain(plan.reason));
    for (const auto &[variable, step] : plan.positions)
        dump_printf_loc(MSG_NOTE, place, "position %T steps by %T\n", variable, step);
    for (const Sum &sum : plan.sums)
        dump_printf_loc(MSG_NOTE, place, "scale multiplies %T\n", sum.place);
    for (const Footprint &footprint : plan.footprints)
        dump_printf_loc(MSG_NOTE, place, "fill copies %T bytes at %T\n", footprint.size,
                        footprint.address);
}

/* ---- Values ---- */

void assign(Cursor &at, tree variable, tree value)
{
    at.assign(storage_of(variable), write_value(at, value));
}

/* ---- Entering a loop ---- */

bool is_call(tree node)
{
    return TREE_CODE(node) == CALL_EXPR;
}

/* Anything that could trap, or tell GCC that some overflow does not happen. */
bool is_hazard(tree node)
{
    if (!EXPR_P(node))
        return is_variable(node) && is_global_var(node);
    tree_code code = TREE_CODE(node);
    bool is_ring_operation =
        code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == NEGATE_EXPR;
    bool harmless = CONVERT_EXPR_P(node) || code == ADDR_EXPR ||
                    (is_ring_operation && TYPE_OVERFLOW_WRAPS(TREE_TYPE(node)));
    return !harmless;
}

/* The first test is about to compute its two sides anyway. Other things that are not plainly
 * harmless are computed only for a loop that is switched on. */
bool needs_guard(const Countdown &test, bool starts_with_test)
{
    auto in_sides = starts_with_test ? is_call : is_hazard;
    return any_part(test.first, in_sides) || any_part(test.bound, in_sides) ||
           any_part(test.step, is_hazard);
}

std::vector<tree> compute_countdown(Cursor &at, uint64_t key, const Countdown &test,
                                    bool starts_with_test)
{
    std::vector<tree> expressions = test.pack();
    std::vector<tree> operands = expressions;
    if (!needs_guard(test, starts_with_test)) {
        for (tree &operand : operands)
            operand = at.value(operand);
        return operands;
    }
    for (tree &operand : operands) {
        if (CONSTANT_CLASS_P(operand))
            continue;
        operand = create_tmp_reg(TREE_TYPE(operand));
        at.assign(operand, integer_zero_node);
    }
    tree armed = new_token();
    at.emit(build_marker(Mark::armed, key, armed, {}));
    at.when_switched_on(armed, [&](Cursor &inside) {
        for (size_t i = 0; i < operands.size(); i++)
            if (!CONSTANT_CLASS_P(operands[i]))
                assign(inside, operands[i], expressions[i]);
    });
    return operands;
}

/* ---- Skipping an iteration ---- */

/* top: body; bottom:   =>   top: if (iterate ()) { positions += steps; goto bottom; } body; bottom:
 */
void add_skip_path(Cursor &at, const LoopShape &loop, const LoopPlan &plan, tree token,
                   const RepairMarks &repairs)
{
    tree skip = new_token();
    std::vector<tree> operands = {token};
    operands.insert(operands.end(), loop.numbering.begin(), loop.numbering.end());
    at.emit(build_marker(Mark::iterate, loop.key, skip, operands));
    at.when_switched_on(skip, [&](Cursor &skipping) {
        repairs.mark_skip_path(skipping);
        for (const auto &[variable, step] : plan.positions)
            assign(skipping, variable, stepped(variable, step));
        redirect_edge_succ(single_succ_edge(skipping.block()), loop.bottom);
    });
}

void replace_marker(const Marker &marker, const LoopShape &loop, const LoopPlan &plan, tree token,
                    const RepairMarks &repairs)
{
    Cursor at = Cursor::after(marker.statement);
    if (marker.is_way_out())
        repairs.mark_exit(at);
    if (marker.kind == Mark::before) {
        std::vector<tree> operands;
        if (plan.countdown)
            operands = compute_countdown(at, loop.key, *plan.countdown, plan.starts_with_test);
        at.emit(build_marker(Mark::enter_loop, loop.key, token, operands));
        repairs.mark_entry(at);
    } else if (marker.kind == Mark::top && plan.strategies) {
        add_skip_path(at, loop, plan, token, repairs);
    } else if (marker.kind == Mark::top) {
        at.emit(build_marker(Mark::iterate, loop.key, NULL_TREE, {token}));
    } else if (marker.kind != Mark::bottom && marker.kind != Mark::returning &&
               !loop.inside.count(gimple_bb(marker.statement))) {
        /* A goto that seems to stay in the loop shares clean-up code with it. */
        at.emit(build_marker(Mark::exit_loop, loop.key, NULL_TREE, {token}));
    }
}

void rewrite_loop(const LoopShape &loop, const LoopPlan &plan)
{
    tree token = new_token();
    if (loop.flaw == Reason::JUMP_INTO_BODY)
        Cursor::at_entry().assign(token, integer_zero_node);
    for (edge way : loop.side_entries) {
        Cursor at = Cursor::on(way);
        at.emit(build_marker(Mark::enter_loop, loop.key, token, {}));
        /* A coroutine goes on with an iteration that was counted. */
        if (!(loop.flags & LOOP_IN_COROUTINE))
            at.emit(build_marker(Mark::iterate, loop.key, NULL_TREE, {token}));
    }
    RepairMarks repairs(loop.key, plan, token);
    for (const Marker &marker : loop.markers)
        if (loop.top || loop.before)
            replace_marker(marker, loop, plan, token, repairs);
    repairs.mark_additions();
}

/* ---- Functions ---- */

bool calls_itself()
{
    for (gimple *statement : all_statements())
        if (is_gimple_call(statement) && gimple_call_fndecl(statement) == current_function_decl)
            return true;
    return false;
}

/* Other functions are contexts only where a call of them is left after inlining. */
bool needs_exact_counts(bool has_loops)
{
    return allows_probes(current_function_decl) && !was_excluded(current_function_decl) &&
           (has_loops || is_chosen_context(current_function_decl) ||
            has_attribute(current_function_decl, "noinline") || calls_itself());
}

void mark_function(const Identity &identity)
{
    tree token = new_token();
    gimple *entry = build_function_entry(identity, token);
    gimple_set_location(entry, DECL_SOURCE_LOCATION(current_function_decl));
    gimple_set_block(entry, DECL_INITIAL(current_function_decl));
    Cursor::at_entry().emit(entry);
    for (gimple *statement : all_statements())
        if (gimple_code(statement) == GIMPLE_RETURN)
            Cursor::before(statement).emit(
                build_marker(Mark::exit_function, identity.key, NULL_TREE, {token}));
}

} // namespace

unsigned plan_function()
{
    if (gimple_in_ssa_p(cfun))
        return 0;
    std::vector<LoopShape> loops = find_loop_shapes();
    std::vector<LoopPlan> plans = decide(loops);
    for (size_t i = loops.size(); i-- > 0;)
        if (loops[i].top)
            report(loops[i], plans[i]);

    for (size_t i = 0; i < loops.size(); i++)
        rewrite_loop(loops[i], plans[i]);
    for (const LoopShape &loop : loops)
        for (const Marker &marker : loop.markers)
            remove_marker(marker);
    std::optional<Identity> identity = attached_identity(current_function_decl);
    if (identity && needs_exact_counts(!loops.empty()))
        mark_function(*identity);
    if (loops.empty())
        return 0;
    loops_state_set(LOOPS_NEED_FIXUP);
    return TODO_cleanup_cfg;
}

} // namespace qosprof
