#include "plugin/leaps.h"

#include "plugin/schedule.h"

namespace qosprof
{
namespace
{

/* A `!=` test that steps over its bound would step over a nearer one too. */
tree meets_its_bound(const Marker &entry, tree trips)
{
    Countdown test = Countdown::unpack(entry.operands());
    if (test.code != NE_EXPR)
        return boolean_true_node;
    tree bits = build_nonstandard_integer_type(TYPE_PRECISION(TREE_TYPE(test.first)), true);
    tree last = combine(PLUS_EXPR, combine(MULT_EXPR, test.step, trips), test.first);
    return compare(EQ_EXPR, fold_convert(bits, last), test.bound);
}

} // namespace

bool Leaps::is_counted(const Marker &entry)
{
    if (entry.operand_count() == 0 || !targetm.scalar_mode_supported_p(TImode))
        return false;
    Countdown test = Countdown::unpack(entry.operands());
    return test.tests_first && !test.bound_moves;
}

/* A repair needs the masks if it has work in the cycle, or if `break` may spoil the count of the
 * iterations. */
Leaps::Leaps(Cycle *switched, const Marker &entry, const std::map<Way, Cycle *> &cycles)
    : switched(switched), gait(find_gait(switched).value()), entry(entry)
{
    for (const auto &[way, cycle] : cycles)
        copies[way] = {cycle, way == Way::clean ? Gait{} : find_gait(cycle).value(), nullptr};
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, entry.result())
    {
        std::optional<Marker> user = as_marker(USE_STMT(use));
        if (!user || !user->is_repair())
            continue;
        scales |= user->repair() == QOSPROF_SCALE;
        if (flow_bb_inside_loop_p(switched, gimple_bb(user->statement)))
            hindering |= 1U << user->repair();
    }
    if (scales && get_loop_exit_edges(switched).length() > 1)
        hindering |= 1U << QOSPROF_SCALE;
}

void Leaps::prepare()
{
    if (dump_enabled_p())
        dump_printf_loc(MSG_NOTE, gait.test, "loop leaps over skipped iterations\n");
    has_room = has_room_to_stride(switched, gait, longest_stride - 1);
    for (auto &[way, copy] : copies)
        copy.start = split_edge(loop_preheader_edge(copy.cycle));
    auto ending = copies.find(Way::ending);
    if (ending == copies.end()) {
        resumption.emplace(switched, gait);
        return;
    }
    resumption.emplace(ending->second.cycle, ending->second.gait);
    fix_test(ending->second.gait, true);
}

void Leaps::fork(Cursor &at, tree is_barred)
{
    prepare();
    at.assign(lead, u64(0));
    at.assign(cut, u64(0));
    at.assign(trips, u64(0));
    at.when(compare(EQ_EXPR, is_barred, u64(0)), profile_probability::likely(), [&](Cursor &free) {
        tree schedule = load_schedule(free, entry.key);
        free.when(compare(EQ_EXPR, schedule, u64(0)), profile_probability::even(),
                  [&](Cursor &off) { jump_to(off, copies.at(Way::clean).start); });
        choose(free, schedule);
    });
    for (const auto &[way, copy] : copies)
        if (way == Way::unbroken)
            make_unbroken(copy);
        else if (way == Way::strided || way == Way::halved)
            make_strided(copy, way == Way::halved ? u64(2) : stride);
}

/* Each test is a branch of its own: a few instructions here are a large part of a short loop. */
void Leaps::choose(Cursor &at, tree schedule)
{
    const profile_probability even = profile_probability::even();
    Cursor on = Cursor::on(single_succ_edge(at.block()));
    basic_block refusal = split_edge(single_succ_edge(on.block()));
    auto require = [&](tree condition) {
        on.when(invert_truthvalue(condition), profile_probability::unlikely(),
                [&](Cursor &unfit) { jump_to(unfit, refusal); });
    };
    bool strides = copies.count(Way::strided);
    on.assign(stride, schedule_word(schedule, offsetof(qosprof_schedule, stride)));
    require(is_from_one_to(stride, strides ? longest_stride : 1));
    on.assign(trips, trips_of(entry));
    require(compare(GT_EXPR, fold_convert(long_long_integer_type_node, trips), u64(0)));
    report_execution(on, schedule);
    heed_repair(on, schedule, refusal);
    on.when(compare(EQ_EXPR, stride, u64(1)), even,
            [&](Cursor &unbroken) { choose_unbroken(unbroken, schedule); });
    if (!strides)
        return;
    require(compare(NE_EXPR, stride, u64(1)));
    require(has_room);
    if (copies.count(Way::halved))
        on.when(compare(GT_EXPR, trips, u64(most_brief_trips)), even, [&](Cursor &many) {
            many.when(compare(EQ_EXPR, stride, u64(2)), even,
                      [&](Cursor &halved) { jump_to(halved, copies.at(Way::halved).start); });
        });
    jump_to(on, copies.at(Way::strided).start);
}

void Leaps::heed_repair(Cursor &at, tree schedule, basic_block refusal) const
{
    tree repair = schedule_word(schedule, offsetof(qosprof_schedule, repair));
    const profile_probability seldom = profile_probability::unlikely();
    bool counts = scales && !(hindering >> QOSPROF_SCALE & 1);
    auto refuse = [&](Cursor &hindered) { jump_to(hindered, refusal); };
    if (hindering && !counts)
        at.when(is_nonzero(repair), seldom, refuse);
    if (!counts)
        return;
    at.when(is_nonzero(repair), seldom, [&](Cursor &repairing) {
        repairing.when(compare(NE_EXPR, repair, u64(QOSPROF_SCALE)), seldom, refuse);
        tree dropped = read_truncation(repairing, schedule, trips).dropped;
        repairing.emit(build_marker(Mark::leaping, entry.key, NULL_TREE,
                                    {u64(QOSPROF_SCALE), repairing.name(trips),
                                     repairing.name(dropped), repairing.name(stride)}));
    });
}

void Leaps::choose_unbroken(Cursor &at, tree schedule) const
{
    at.when(meets_its_bound(entry, trips), profile_probability::likely(), [&](Cursor &on) {
        Truncation ends = read_truncation(on, schedule, trips);
        on.assign(lead, ends.lead);
        on.assign(cut, ends.cut);
        jump_to(on, copies.at(Way::unbroken).start);
    });
}

void Leaps::resume(Cursor &at, const std::vector<tree> &values) const
{
    if (!copies.count(Way::ending))
        at.emit(build_marker(Mark::past_trips, entry.key, NULL_TREE, {at.name(trips)}));
    resumption->jump(at, values);
}

void Leaps::make_unbroken(const Copy &copy) const
{
    const std::vector<Gait::Variable> &variables = copy.gait.variables;
    Cursor before = Cursor::on(loop_preheader_edge(copy.cycle));
    lead_in(before, copy.gait, lead);

    tree *bound = gimple_op_ptr(copy.gait.test, !copy.gait.bound_is_left);
    tree back = before.value(compute(MINUS_EXPR, u64(0), cut));
    *bound = Cursor::before(copy.gait.test).value(leap(*bound, copy.gait.closing_step, back));
    update_stmt(copy.gait.test);

    Cursor::on(copy.gait.exit).when(is_nonzero(cut), profile_probability::even(), [&](Cursor &at) {
        std::vector<tree> values;
        values.reserve(variables.size());
        for (const Gait::Variable &variable : variables)
            values.push_back(leap(gimple_phi_result(variable.phi), variable.step, cut));
        resume(at, values);
    });
}

void Leaps::make_strided(const Copy &copy, tree by) const
{
    copy.cycle->dont_vectorize |= by == stride;
    stride_through(copy.cycle, copy.gait, {by, trips, u64(0)},
                   [&](Cursor &after, const auto &values) { resume(after, values); });
}

} // namespace qosprof
