#include "plugin/decide.h"

#include "plugin/dependence.h"

namespace qosprof
{
namespace
{

LoopPlan refuse(Reason reason)
{
    LoopPlan plan;
    plan.reason = reason;
    plan.repair_reasons = no_repairs(reason);
    return plan;
}

Values find_positions(const LoopShape &loop, const Changes &changes, const Values &at_bottom)
{
    Variables in_use = variables_in_use(loop);
    Values positions;
    for (const auto &[variable, step] : even_steps(at_bottom, changes))
        if (!is_global_var(variable) && in_use.count(variable) && !integer_zerop(step))
            positions[variable] = step;
    return positions;
}

LoopPlan decide_openmp_loop(const LoopShape &loop)
{
    if (loop.numbering.empty())
        return refuse(Reason::OPENMP);
    LoopPlan plan;
    plan.strategies = all_strategies;
    plan.repair_reasons = no_repairs(Reason::PARALLEL);
    return plan;
}

/* What the loops decided so far mean to those around them. */
struct Inner {
    LoopEffects effects;
    std::map<std::string, std::vector<Sweep>> sweeps; /* by the key of the parent */
};

void decide_repairs(const LoopShape &loop, const Counting &counting, Inner &inner, LoopPlan &plan)
{
    Execution execution(loop, inner.effects);
    if (Reason flaw = execution.flaw(); flaw != Reason::NONE) {
        plan.repair_reasons = no_repairs(flaw);
        return;
    }
    Sums sums = find_sums(execution, plan.positions);
    plan.sums = sums.all;
    plan.repair_reasons[QOSPROF_SCALE] = sums.refusal;
    Footprints footprints = find_footprints(execution, plan.positions, counting,
                                            inner.sweeps[loop.record[QOSPROF_FIELD_KEY]]);
    plan.footprints = footprints.moving;
    plan.repair_reasons[QOSPROF_FILL] = footprints.refusal;
    inner.sweeps[loop.record[QOSPROF_FIELD_PARENT]].push_back(footprints.sweep);
}

LoopPlan decide_loop(const LoopShape &loop, Inner &inner)
{
    if (loop.flags & LOOP_IN_COROUTINE)
        return refuse(Reason::COROUTINE);
    if (loop.flaw != Reason::NONE)
        return refuse(loop.flaw);
    if (loop.flags & LOOP_OPENMP)
        return decide_openmp_loop(loop);
    if (!(loop.flags & LOOP_HAS_TEST))
        return refuse(Reason::NO_TEST);
    Changes changes(loop.cycle);
    SymbolicRun round(loop.top, loop.cycle, changes, inner.effects);
    std::optional<Values> at_bottom = round.after(loop.bottom);
    if (!at_bottom)
        return refuse(round.too_large() ? Reason::TOO_LARGE : Reason::NEVER_REPEATS);

    LoopPlan plan;
    plan.positions = find_positions(loop, changes, *at_bottom);
    if (!test_makes_progress(loop, plan.positions))
        return refuse(Reason::NO_PROGRESS);
    Counting counting = count_loop(loop, changes, round);
    if (counting.refusal != Reason::NONE && !loop.promised_count.empty())
        counting = {Reason::NONE, Countdown::unpack(loop.promised_count), true, std::nullopt, {}};
    plan.reason = counting.refusal;
    plan.strategies = all_strategies & ~QOSPROF_COUNTED_STRATEGIES;
    if (counting.refusal == Reason::NONE) {
        plan.strategies = all_strategies;
        plan.countdown = counting.countdown;
        plan.starts_with_test = counting.starts_with_test;
    }
    decide_repairs(loop, counting, inner, plan);
    if (counting.effect)
        inner.effects.emplace(loop.after, *counting.effect);
    return plan;
}

} // namespace

std::vector<LoopPlan> decide(const std::vector<LoopShape> &loops)
{
    Inner inner;
    std::vector<LoopPlan> plans;
    plans.reserve(loops.size());
    /* A loop that may not be perforated still moves the positions of those around it. */
    for (const LoopShape &loop : loops) {
        LoopPlan plan = decide_loop(loop, inner);
        plans.push_back(loop.imposed == Reason::NONE ? plan : refuse(loop.imposed));
    }
    return plans;
}

} // namespace qosprof
