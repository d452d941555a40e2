#include "plugin/strides.h"

namespace qosprof
{
namespace
{

/* A variable leaps after the body, and so once too often. If that could overflow, it leaps ahead
 * of the body instead, from one leap before its first value. */
bool leaps_early(const Gait::Variable &variable, tree gap)
{
    bool is_long = tree_fits_uhwi_p(gap) && tree_to_uhwi(gap) >= longest_stride;
    return !integer_zerop(gap) && !is_long && !integer_zerop(variable.step) &&
           leaps_in_own_type(TREE_TYPE(gimple_phi_result(variable.phi)), variable.step);
}

void leap_ahead_of_body(Cycle *cycle, const Gait::Variable &variable, tree gap)
{
    tree value = gimple_phi_result(variable.phi);
    Cursor before = Cursor::on(loop_preheader_edge(cycle));
    tree type = TREE_TYPE(value);
    tree distance = before.value(fold_convert(type, combine(MULT_EXPR, variable.step, gap)));
    set_incoming(variable.phi, before,
                 fold_build2(MINUS_EXPR, type, incoming(variable.phi, before), distance));
    tree earlier = make_ssa_name(type);
    gimple_phi_set_result(variable.phi, earlier);
    Cursor::at_start(cycle->header).assign(value, fold_build2(PLUS_EXPR, type, earlier, distance));
}

} // namespace

tree incoming(gphi *phi, const Cursor &at)
{
    return PHI_ARG_DEF_FROM_EDGE(phi, single_succ_edge(at.block()));
}

void set_incoming(gphi *phi, Cursor &at, tree value)
{
    SET_USE(PHI_ARG_DEF_PTR_FROM_EDGE(phi, single_succ_edge(at.block())), at.name(value));
}

void fix_test(const Gait &gait, bool leaves)
{
    if (leaves == ((gait.exit->flags & EDGE_TRUE_VALUE) != 0))
        gimple_cond_make_true(gait.test);
    else
        gimple_cond_make_false(gait.test);
    update_stmt(gait.test);
}

/* A step may be a load, which only a skipped iteration is known to make. */
void lead_in(Cursor &at, const Gait &gait, tree lead)
{
    for (const Gait::Variable &variable : gait.variables) {
        tree first = create_tmp_reg(TREE_TYPE(gimple_phi_result(variable.phi)));
        tree value = leap(first, variable.step, lead);
        at.assign(first, incoming(variable.phi, at));
        if (variable.is_even || is_gimple_val(variable.step))
            at.assign(first, value);
        else
            at.when(is_nonzero(lead), profile_probability::likely(),
                    [&](Cursor &leading) { leading.assign(first, value); });
        set_incoming(variable.phi, at, first);
    }
}

tree has_room_to_stride(const Cycle *cycle, const Gait &gait, uint64_t longest_gap)
{
    tree fits = boolean_true_node;
    tree gap = u64(longest_gap);
    for (const Gait::Variable &variable : gait.variables) {
        if (!leaps_early(variable, gap))
            continue;
        tree type = TREE_TYPE(gimple_phi_result(variable.phi));
        bool falls = tree_int_cst_sign_bit(variable.step);
        tree limit = leap(falls ? TYPE_MAX_VALUE(type) : TYPE_MIN_VALUE(type), variable.step, gap);
        tree first = PHI_ARG_DEF_FROM_EDGE(variable.phi, loop_preheader_edge(cycle));
        tree room = compare(falls ? LE_EXPR : GE_EXPR, first, limit);
        fits = fold_build2(BIT_AND_EXPR, boolean_type_node, fits, room);
    }
    return fits;
}

void stride_on(Cycle *cycle, const Gait &gait, Cursor &latch, tree gap)
{
    for (const Gait::Variable &variable : gait.variables)
        if (leaps_early(variable, gap))
            leap_ahead_of_body(cycle, variable, gap);
        else if (!integer_zerop(gap))
            set_incoming(variable.phi, latch,
                         leap(incoming(variable.phi, latch), variable.step, gap));
}

/* Counting down to a sign takes one instruction and one register. */
void stride_through(Cycle *cycle, const Gait &gait, const Strides &strides, const WayOut &leave)
{
    tree type = long_long_integer_type_node;
    Cursor before = Cursor::on(loop_preheader_edge(cycle));
    auto count_down = [&](tree count) {
        tree variable = create_tmp_reg(type, "left");
        before.assign(variable, compute(MINUS_EXPR, count, u64(1)));
        return variable;
    };
    tree left = count_down(strides.count);
    tree later_runs = strides.runs ? count_down(strides.runs) : NULL_TREE;
    tree gap = before.value(compute(MINUS_EXPR, strides.stride, u64(1)));
    fix_test(gait, false);

    Cursor at = Cursor::on(loop_latch_edge(cycle));
    auto take = [&](tree variable, tree amount) {
        at.assign(variable, fold_build2(MINUS_EXPR, type, variable, fold_convert(type, amount)));
    };
    tree rest = compute(PLUS_EXPR, left, compute(PLUS_EXPR, strides.stride, strides.cut));
    std::vector<tree> lasts;
    for (const Gait::Variable &variable : gait.variables)
        lasts.push_back(leap(incoming(variable.phi, at), variable.step, rest));
    stride_on(cycle, gait, at, gap);
    take(left, strides.stride);
    if (later_runs)
        take(later_runs, u64(1));
    at.when(compare(LT_EXPR, later_runs ? later_runs : left, u64(0)),
            profile_probability::unlikely(), [&](Cursor &after) { leave(after, lasts); });
}

Resumption::Resumption(Cycle *cycle, const Gait &gait)
{
    Cursor before = Cursor::on(loop_preheader_edge(cycle));
    Cursor at = Cursor::on(loop_preheader_edge(cycle));
    block = at.block();
    for (const Gait::Variable &variable : gait.variables) {
        carried.push_back(create_tmp_reg(TREE_TYPE(gimple_phi_result(variable.phi))));
        before.assign(carried.back(), incoming(variable.phi, at));
        set_incoming(variable.phi, at, carried.back());
    }
}

void Resumption::jump(Cursor &at, const std::vector<tree> &values) const
{
    for (size_t i = 0; i < carried.size(); i++)
        at.assign(carried[i], values[i]);
    jump_to(at, block);
}

void jump_to(Cursor &at, basic_block target)
{
    redirect_edge_succ(single_succ_edge(at.block()), target);
}

} // namespace qosprof
