#include "plugin/switches.h"

#include "plugin/runtime-calls.h"
#include "plugin/schedule.h"
#include "plugin/stepping.h"

namespace qosprof
{
namespace
{

tree is_used_up(tree mask)
{
    return compare(EQ_EXPR, mask, u64(1));
}

tree lowest_bit(tree mask)
{
    return compute(BIT_AND_EXPR, mask, u64(1));
}

tree first_mask(Cursor &at, tree schedule, tree trips)
{
    tree index = compute(MIN_EXPR, trips, u64(QOSPROF_MASK_SPAN));
    tree entry =
        fold_build_pointer_plus(schedule, compute(MULT_EXPR, index, u64(sizeof(uint64_t))));
    return schedule_word(at.value(entry), offsetof(qosprof_schedule, first_masks));
}

bool is_switch(const Step &step, Mark kind)
{
    return step.marker && step.marker->kind == kind && step.to->key == step.marker->key &&
           (step.marker->result() || step.marker->is_switching());
}

bool sets_up(const Step &step)
{
    return is_switch(step, Mark::enter_loop) || is_switch(step, Mark::set_up);
}

bool is_numbered(const Marker &marker)
{
    return marker.kind == Mark::iterate && marker.operand_count() > 1;
}

/* Planning told GCC that the skip path is next to never taken. */
void make_skipping_likely(tree skip)
{
    use_operand_p use;
    gimple *user;
    if (TREE_CODE(skip) != SSA_NAME || !single_imm_use(skip, &use, &user) ||
        gimple_code(user) != GIMPLE_COND)
        return;
    for (edge way : gimple_bb(user)->succs) {
        way->probability = profile_probability::even();
        if (single_pred_p(way->dest) && way->dest->count < way->count())
            way->dest->count = way->count();
    }
}

/* An `adding` may be in an inner loop, and a `returning` was in all those that it leaves. */
Region *loop_of(const Step &step)
{
    Region *region = step.to;
    while (region && region->key != step.marker->key)
        region = region->parent;
    return region;
}

std::map<Region *, RepairCode> find_repairs(const RegionMap &map, const Charge &charge)
{
    std::map<Region *, std::vector<Marker>> markers;
    std::vector<Region *> loops; /* in an order that does not depend on addresses */
    for (const RegionMap::Block &block : map.blocks())
        for (const Step &step : block.steps) {
            Region *loop = step.marker && step.marker->is_repair() ? loop_of(step) : nullptr;
            if (loop && !markers.count(loop))
                loops.push_back(loop);
            if (loop)
                markers[loop].push_back(*step.marker);
        }
    std::map<Region *, RepairCode> repairs;
    for (Region *loop : loops)
        repairs.try_emplace(loop, markers[loop], true, charge);
    return repairs;
}

} // namespace

Switches::Switches(const RegionMap &map, bool expect_skips, const Charge &charge)
    : repairs(find_repairs(map, charge)), expect_skips(expect_skips)
{
    std::set<Region *> long_loops;
    for (const RegionMap::Block &block : map.blocks())
        for (const Step &step : block.steps) {
            if ((sets_up(step) && !is_short(*step.marker)) || is_switch(step, Mark::past_trips))
                long_loops.insert(step.to);
            if (!is_switch(step, Mark::iterate) || is_numbered(*step.marker) ||
                states.count(step.to))
                continue;
            states[step.to] = {create_tmp_reg(u64_type(), "mask"),
                               create_tmp_reg(u64_type(), "trips"),
                               create_tmp_reg(u64_type(), "covered")};
        }
    for (auto &[region, state] : states)
        if (!long_loops.count(region))
            state.trips = state.covered = NULL_TREE;
}

profile_probability Switches::odds_of_perforation() const
{
    return expect_skips ? profile_probability::unlikely() : profile_probability::very_unlikely();
}

const RepairCode *Switches::repair_of(const Step &step) const
{
    auto found = repairs.find(step.marker->is_repair() ? loop_of(step) : step.to);
    return found != repairs.end() && found->first->key == step.marker->key ? &found->second
                                                                           : nullptr;
}

tree Switches::lower(Cursor &at, const Step &step)
{
    const Marker &marker = *step.marker;
    const RepairCode *repair = repair_of(step);
    if (marker.is_repair())
        return repair ? repair->lower(at, marker) : NULL_TREE;
    if (repair && marker.kind == Mark::enter_loop)
        repair->enter(at);
    tree result = lower_switch(at, step, repair);
    if (repair && result && marker.kind == Mark::iterate)
        repair->count(at, marker, result);
    return result;
}

tree Switches::lower_switch(Cursor &at, const Step &step, const RepairCode *repair)
{
    const Marker &marker = *step.marker;
    if (marker.kind == Mark::armed && marker.result())
        return at.value(
            fold_convert(unsigned_type_node, is_nonzero(load_schedule(at, marker.key))));
    if (is_numbered(marker) && marker.result())
        return decide_by_number(at, marker);
    auto found = states.find(step.to);
    if (found == states.end())
        return NULL_TREE;
    if (sets_up(step))
        begin(at, marker, found->second, repair);
    if (is_switch(step, Mark::past_trips))
        go_on_past_trips(at, marker.operand(0), found->second);
    return is_switch(step, Mark::iterate) ? decide(at, marker, found->second) : NULL_TREE;
}

void Switches::begin(Cursor &at, const Marker &marker, const State &state,
                     const RepairCode *repair) const
{
    tree schedule = load_schedule(at, marker.key);
    auto follow = [&](Cursor &on) {
        if (repair)
            repair->switch_on(on, schedule_word(schedule, offsetof(qosprof_schedule, repair)));
        take_first_mask(on, schedule, on.value(trips_of(marker)), state);
    };
    if (marker.kind == Mark::set_up && integer_onep(marker.operands().back()))
        return follow(at);
    for (tree variable : {state.mask, state.trips, state.covered})
        if (variable)
            at.assign(variable, u64(0));
    at.when(is_nonzero(schedule), odds_of_perforation(), follow);
}

/* A loop that can ask for more masks leaves the first to that code too, if the table lacks it. Any
 * mask that the table does have is 0, or has its top bit set. */
void Switches::take_first_mask(Cursor &at, tree schedule, tree trips, const State &state) const
{
    at.assign(state.mask, first_mask(at, schedule, trips));
    if (state.trips) {
        at.assign(state.trips, trips);
        at.assign(state.covered, compute(MIN_EXPR, compute(MINUS_EXPR, state.mask, u64(1)),
                                         u64(QOSPROF_MASK_SPAN)));
        return;
    }
    at.when(is_used_up(state.mask), profile_probability::very_unlikely(), [&](Cursor &ask) {
        ask_for_mask(ask, {schedule, trips, u64(0)}, state);
    });
}

/* Where skips are not counted, nothing else need keep the call. */
void Switches::ask_for_mask(Cursor &at, const std::vector<tree> &arguments,
                            const State &state) const
{
    if (expect_skips)
        at.call(runtime_function(RuntimeCall::mask), arguments, state.mask);
    else
        ask_runtime(at, RuntimeCall::mask, arguments, state.mask);
}

/* The loop's test all but always ends it here. If not, the next iteration asks for a mask. */
void Switches::go_on_past_trips(Cursor &at, tree trips, const State &state)
{
    at.assign(state.mask, u64(1));
    at.assign(state.trips, trips);
    at.assign(state.covered, trips);
}

tree Switches::decide_by_number(Cursor &at, const Marker &marker) const
{
    std::vector<tree> operands = marker.operands();
    Countdown whole = Countdown::unpack({operands.begin() + 1, operands.end()});
    Countdown so_far = whole;
    so_far.code = NE_EXPR;
    so_far.bound = operands.back();
    tree answer = create_tmp_reg(u64_type(), "skip");
    at.assign(answer, u64(0));
    tree schedule = load_schedule(at, marker.key);
    at.when(is_nonzero(schedule), odds_of_perforation(), [&](Cursor &on) {
        on.call(runtime_function(RuntimeCall::skips), {schedule, whole.trips(), so_far.trips()},
                answer);
    });
    return at.value(fold_convert(unsigned_type_node, answer));
}

/* Where the loop is likely to be off, its mask is only looked at, and so needs no register. */
tree Switches::decide(Cursor &at, const Marker &marker, const State &state) const
{
    tree skip = create_tmp_reg(unsigned_type_node, "skip");
    if (expect_skips) {
        make_skipping_likely(marker.result());
        follow_mask(at, marker, state, skip);
        return skip;
    }
    at.assign(skip, integer_zero_node);
    at.when(is_nonzero(state.mask), odds_of_perforation(),
            [&](Cursor &on) { follow_mask(on, marker, state, skip); });
    return skip;
}

/* The mark at the end of a mask looks like a skip, so only a skip has to look for it. */
void Switches::follow_mask(Cursor &at, const Marker &marker, const State &state, tree skip) const
{
    if (!state.trips) {
        at.assign(skip, lowest_bit(state.mask));
    } else {
        at.assign(skip, integer_zero_node);
        at.when(is_nonzero(lowest_bit(state.mask)), odds_of_perforation(), [&](Cursor &due) {
            due.assign(skip, integer_one_node);
            due.when(
                is_used_up(state.mask), profile_probability::very_unlikely(), [&](Cursor &ask) {
                    ask_for_mask(ask, {load_schedule(ask, marker.key), state.trips, state.covered},
                                 state);
                    ask.assign(state.covered,
                               compute(PLUS_EXPR, state.covered, u64(QOSPROF_MASK_SPAN)));
                    ask.assign(skip, lowest_bit(state.mask));
                });
        });
    }
    at.assign(state.mask, compute(RSHIFT_EXPR, state.mask, u64(1)));
}

} // namespace qosprof
