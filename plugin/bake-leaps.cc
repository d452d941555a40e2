#include "plugin/bake-leaps.h"

#include "plugin/bake-switches.h"
#include "plugin/blocks.h"
#include "plugin/obstacles.h"
#include "plugin/schedule.h"
#include "plugin/strides.h"

namespace qosprof
{
namespace
{

/* GCC can copy a call that throws out of the cycle, but not a handler. */
bool can_copy(const Cycle *cycle)
{
    if (cycle->simduid || !can_duplicate_loop_p(cycle))
        return false;
    for (basic_block block : blocks_of(cycle)) {
        std::vector<gimple *> statements = statements_of(block);
        auto is_abnormal = [](edge way) { return way->flags & EDGE_ABNORMAL; };
        if (bb_has_abnormal_pred(block) || bb_has_eh_pred(block) ||
            std::any_of(begin(block->succs), end(block->succs), is_abnormal) ||
            std::any_of(statements.begin(), statements.end(), must_stay_unique))
            return false;
    }
    return true;
}

/* The copy gives each warning once, and GCC may not see that what follows it never runs. */
void silence_cycle(Cycle *cycle)
{
    cycle->warned_aggressive_loop_optimizations = true;
    for (basic_block block : blocks_of(cycle))
        for (gimple *statement : statements_of(block))
            silence(statement);
}

class Leaper
{
public:
    Leaper(Cycle *cycle, const Gait &gait, const Marker &entry, const BakedChoice &choice)
        : switched(cycle), gait(gait), choice(choice), gap(u64(choice.stride - 1)),
          trips(trips_of(entry)),
          drops_switched(ends_on_time(cycle, gait, Countdown::unpack(entry.operands())))
    {
    }

    bool pays() const
    {
        return drops_switched || !optimize_size;
    }

    void run()
    {
        Cursor at = Cursor::on(loop_preheader_edge(switched));
        trips = at.value(trips);
        tree fits = has_room_to_stride(switched, gait, choice.stride - 1);
        drops_switched &= integer_onep(fits);
        tree leaps = at.name(fold_build2(BIT_AND_EXPR, boolean_type_node, is_nonzero(trips), fits));
        Cycle *copy =
            copy_cycle(switched, build2(EQ_EXPR, boolean_type_node, leaps, boolean_false_node),
                       profile_probability::unlikely());
        update_ssa(TODO_update_ssa);
        if (!copy)
            return;
        Gait copied = find_gait(copy).value();
        remove_marker(switches_in(copy)[0]);
        silence_cycle(switched);
        free_dominance_info(CDI_DOMINATORS);
        resumption.emplace(switched, gait);
        fix_test(copied, false);
        if (drops_switched)
            fix_test(gait, true);
        begin(copy, copied);
        go_round(copy, copied);
    }

private:
    void begin(Cycle *copy, const Gait &copied)
    {
        Cursor at = Cursor::on(loop_preheader_edge(copy));
        if (choice.strategy == QOSPROF_SAMPLE) {
            tree later = at.value(compute(MINUS_EXPR, trips, u64(1)));
            at.assign(runs, compute(PLUS_EXPR, compute(TRUNC_DIV_EXPR, later, u64(choice.stride)),
                                    u64(1)));
            rest = at.value(compute(TRUNC_MOD_EXPR, later, u64(choice.stride)));
            return;
        }
        tree cut = at.value(truncated_count(trips, choice));
        at.assign(runs, compute(MINUS_EXPR, trips, cut));
        rest = choice.strategy == QOSPROF_TRUNCATE ? cut : u64(0);
        if (choice.strategy == QOSPROF_TRUNCATE_START)
            lead_in(at, copied, cut);
    }

    void go_round(Cycle *copy, const Gait &copied) const
    {
        Cursor at = Cursor::on(loop_latch_edge(copy));
        std::vector<tree> lasts;
        for (const Gait::Variable &variable : copied.variables) {
            tree next = incoming(variable.phi, at);
            lasts.push_back(integer_zerop(rest) ? next : leap(next, variable.step, rest));
        }
        stride_on(copy, copied, at, gap);
        at.assign(runs, compute(MINUS_EXPR, runs, u64(1)));
        at.when(compare(EQ_EXPR, runs, u64(0)), profile_probability::uninitialized(),
                [&](Cursor &after) { resumption->jump(after, lasts); });
    }

    Cycle *switched;
    Gait gait;
    BakedChoice choice;
    tree gap; /* the iterations skipped between two that run */
    tree trips;
    bool drops_switched;
    tree runs = create_tmp_reg(u64_type(), "runs");
    tree rest = NULL_TREE; /* the iterations skipped after the last that runs */
    std::optional<Resumption> resumption;
};

void leap_if_proved(const Marker &marker)
{
    Cycle *cycle = gimple_bb(marker.statement)->loop_father;
    std::optional<BakedChoice> choice = baked_choice(marker.key);
    std::optional<Marker> entry = loop_outer(cycle) ? entry_of(cycle) : std::nullopt;
    if (!choice || !entry || entry->key != marker.key || !can_copy(cycle))
        return;
    Countdown test = Countdown::unpack(entry->operands());
    std::optional<Gait> gait = find_gait(cycle);
    if (!test.tests_first || test.bound_moves || !gait)
        return;
    Leaper leaper(cycle, *gait, *entry, *choice);
    if (!leaper.pays())
        return;
    if (dump_enabled_p())
        dump_printf_loc(MSG_NOTE, gait->test, "loop leaps over skipped iterations\n");
    leaper.run();
}

void unmark(const Marker &marker)
{
    remove_marker(marker, marker.kind == Mark::iterate ? marker.operand(1) : NULL_TREE);
}

/* An outer loop is copied only once those inside have no marker left. */
std::optional<Marker> deepest_switch()
{
    std::optional<Marker> found;
    auto depth = [](const Marker &marker) { return bb_loop_depth(gimple_bb(marker.statement)); };
    for (const Marker &marker : all_markers())
        if (marker.kind == Mark::iterate && (!found || depth(marker) > depth(*found)))
            found = marker;
    return found;
}

} // namespace

/* What is constant or dead goes at once, since the inliner is about to measure the function. So do
 * copies, behind which GCC's first unroller would not find a trip count. */
unsigned bake_leaps()
{
    if (all_markers().empty())
        return 0;
    while (deepest_switch()) {
        loop_optimizer_init(LOOPS_NORMAL);
        Marker marker = deepest_switch().value();
        leap_if_proved(marker);
        unmark(marker);
        free_dominance_info(CDI_DOMINATORS);
        loop_optimizer_finalize();
        loops_state_set(LOOPS_NEED_FIXUP);
        mark_virtual_operands_for_renaming(cfun);
        cleanup_tree_cfg(TODO_update_ssa);
        update_ssa(TODO_update_ssa);
    }
    unmark_baked();
    for (auto make : {make_pass_ccp, make_pass_copy_prop, make_pass_cd_dce}) {
        std::unique_ptr<opt_pass>(make(g))->execute(cfun);
        cleanup_tree_cfg(TODO_update_ssa);
        update_ssa(TODO_update_ssa);
    }
    return 0;
}

unsigned unmark_baked()
{
    for (const Marker &marker : all_markers())
        unmark(marker);
    return 0;
}

} // namespace qosprof
