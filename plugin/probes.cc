#include "plugin/probes.h"

#include "plugin/arrears.h"
#include "plugin/unit-data.h"
#include "plugin/words.h"

namespace qosprof
{
namespace
{

/* The 64-bit fields come first, so these offsets hold on any target. */
const size_t frame_now = offsetof(qosprof_frame, now);
const size_t frame_site = offsetof(qosprof_frame, site);
const size_t frame_limit = offsetof(qosprof_frame, limit);
const size_t frame_counters = offsetof(qosprof_frame, counters);
const size_t frame_hears_calls_out =
    sizeof(qosprof_frame) + offsetof(qosprof_frame_tail, hears_calls_out);

const size_t loop_invocations = offsetof(qosprof_loop_counters, invocations);
const size_t loop_iterations = offsetof(qosprof_loop_counters, iterations);
const size_t loop_skipped = offsetof(qosprof_loop_counters, skipped);
const size_t loop_total = offsetof(qosprof_loop_counters, total);
const size_t loop_open = offsetof(qosprof_loop_counters, open);
const size_t loop_due = offsetof(qosprof_loop_counters, due);

const size_t leaf_count = offsetof(qosprof_leaf_samples, count);
const size_t leaf_due = offsetof(qosprof_leaf_samples, due);
const size_t leaf_work = offsetof(qosprof_leaf_samples, work);

void increase(Cursor &at, tree target, tree amount)
{
    at.assign(target, compute(PLUS_EXPR, at.value(target), amount));
}

} // namespace

Probes::Probes(const RegionMap &map, tree gate)
    : slots(map), root(map.root()), gate(gate), now(create_tmp_reg(u64_type(), "now")),
      limit(create_tmp_reg(u64_type(), "limit"))
{
    if (gate)
        enabled = create_tmp_reg(u64_type(), "profiling");
}

void Probes::guarded(Cursor &at, const std::function<void(Cursor &)> &probe) const
{
    if (enabled)
        at.when(is_nonzero(enabled), profile_probability::very_unlikely(), probe);
    else
        probe(at);
}

const Probes::State &Probes::state_of(Region *region)
{
    auto [entry, is_new] = states.try_emplace(region);
    State &state = entry->second;
    if (is_new && slots.is_sealed(region)) {
        state.began = create_tmp_reg(u64_type(), "began");
        state.iterations = create_tmp_reg(u64_type(), "iterations");
    } else if (is_new) {
        state.frame = create_tmp_reg(ptr_type_node, "frame");
        state.counters = create_tmp_reg(ptr_type_node, "counters");
    }
    return state;
}

tree Probes::frame_of(Region *region)
{
    return state_of(slots.host_of(region)).frame;
}

tree Probes::in_frame(Region *region, size_t offset)
{
    return field_at(frame_of(region), offset, u64_type(), true);
}

tree Probes::counters_of(Region *region)
{
    return state_of(slots.host_of(region)).counters;
}

tree Probes::counter(Region *region, size_t offset)
{
    return word_at(counters_of(region), slots.offset_of(region) + offset, u64_type());
}

void Probes::start(Cursor &at)
{
    if (enabled) {
        at.assign(enabled, compute(BIT_AND_EXPR, gate, u64(UINT8_MAX ^ QOSPROF_GATE_PERFORATE)));
        at.assign(now, u64(0));
        at.assign(limit, u64(UINT64_MAX));
    }
    enter(at, root);
}

void Probes::finish(Cursor &at, Region *from)
{
    close(at, from, nullptr);
}

tree Probes::may_jump(Cursor &at)
{
    tree deep = create_tmp_reg(u64_type(), "deep");
    at.assign(deep, u64(1));
    guarded(at, [&](Cursor &on) { on.assign(deep, in_frame(root, sizeof(qosprof_frame))); });
    return is_nonzero(deep);
}

void Probes::open(Cursor &at, const Step &step)
{
    Region *region = step.to;
    if (slots.is_sealed(region)) {
        if (slots.is_watched(region))
            guarded(at, [&](Cursor &on) { report_beginning(on, region); });
        at.assign(state_of(region).began, now);
        if (region->is_loop)
            at.assign(state_of(region).iterations, u64(0));
    } else if (region->is_loop) {
        guarded(at, [&](Cursor &on) { pass_boundary(on, region, true); });
    } else {
        before_call(at, step);
        enter(at, region);
    }
}

void Probes::enter(Cursor &at, Region *host)
{
    const State &state = state_of(host);
    if (enabled)
        for (tree pointer : {state.frame, state.counters})
            at.assign(pointer, null_pointer_node);
    guarded(at, [&](Cursor &on) {
        on.call(runtime_function(RuntimeCall::enter), {descriptor_address(host->function)},
                state.frame);
        on.assign(state.counters, field_at(state.frame, frame_counters, ptr_type_node, false));
        if (host != root)
            return;
        on.assign(now, in_frame(root, frame_now));
        on.assign(limit, field_at(state.frame, frame_limit, u64_type(), false));
    });
}

/* Recursion can have several executions of a loop open, and only the outermost adds its work. */
void Probes::pass_boundary(Cursor &at, Region *loop, bool entering)
{
    if (entering)
        report_beginning(at, loop);
    tree before = at.value(counter(loop, loop_open));
    tree after = at.value(compute(entering ? PLUS_EXPR : MINUS_EXPR, before, u64(1)));
    at.assign(counter(loop, loop_open), after);
    if (entering)
        increase(at, counter(loop, loop_invocations), u64(1));
    at.when(compare(EQ_EXPR, entering ? before : after, u64(0)), profile_probability::very_likely(),
            [&](Cursor &outermost) {
                tree total = counter(loop, loop_total);
                outermost.assign(
                    total, compute(entering ? MINUS_EXPR : PLUS_EXPR, outermost.value(total), now));
            });
    if (!entering)
        report_end(at, loop, counter(loop, loop_invocations));
}

void Probes::count_loop(Cursor &at, Region *loop)
{
    const State &state = state_of(loop);
    tree invocations =
        at.value(compute(PLUS_EXPR, at.value(counter(loop, loop_invocations)), u64(1)));
    at.assign(counter(loop, loop_invocations), invocations);
    increase(at, counter(loop, loop_iterations), state.iterations);
    increase(at, counter(loop, loop_total), compute(MINUS_EXPR, now, state.began));
    report_end(at, loop, invocations);
}

/* The count comes last, for a snapshot that another thread takes meanwhile. */
void Probes::count_leaf(Cursor &at, Region *leaf)
{
    at.assign(in_frame(leaf, frame_now), now);
    tree counted =
        field_at(counters_of(leaf), slots.offset_of(leaf) + leaf_count, u64_type(), true);
    tree count = at.value(counted);
    tree place = compute(MULT_EXPR, compute(BIT_AND_EXPR, count, u64(QOSPROF_LEAF_SAMPLES - 1)),
                         u64(sizeof(uint64_t)));
    tree shifted = at.name(fold_build_pointer_plus(counters_of(leaf), place));
    at.assign(field_at(shifted, slots.offset_of(leaf) + leaf_work, u64_type(), true),
              compute(MINUS_EXPR, now, state_of(leaf).began));
    tree calls = at.value(compute(PLUS_EXPR, count, u64(1)));
    at.assign(counted, calls);
    report_end(at, leaf, calls);
}

void Probes::report_if(Cursor &at, Region *region, tree condition, RuntimeCall event)
{
    at.when(condition, profile_probability::very_unlikely(), [&](Cursor &asked) {
        tree next = create_tmp_reg(u64_type(), "due");
        tree slot = build_int_cstu(unsigned_type_node, slots.index_of(region));
        ask_runtime(asked, event, {counters_of(region), slot}, next);
        asked.assign(due(region), next);
    });
}

tree Probes::due(Region *region)
{
    return counter(region, region->is_loop ? loop_due : leaf_due);
}

void Probes::report_beginning(Cursor &at, Region *region)
{
    if (slots.is_watched(region))
        report_if(at, region, compare(EQ_EXPR, at.value(due(region)), u64(0)), RuntimeCall::begin);
}

void Probes::report_end(Cursor &at, Region *region, tree executions)
{
    if (slots.is_watched(region))
        report_if(at, region, compare(LE_EXPR, at.value(due(region)), executions),
                  RuntimeCall::end);
}

void Probes::close_one(Cursor &at, Region *region)
{
    bool sealed = slots.is_sealed(region);
    if (region->is_loop && sealed)
        count_loop(at, region);
    else if (region->is_loop)
        pass_boundary(at, region, false);
    else if (sealed)
        count_leaf(at, region);
    else
        at.call(runtime_function(RuntimeCall::leave), {frame_of(region), now});
}

void Probes::close(Cursor &at, Region *from, Region *to)
{
    if (from == to)
        return;
    guarded(at, [&](Cursor &on) {
        for (Region *region = from; region != to; region = region->parent)
            close_one(on, region);
    });
}

void Probes::count_iteration(Cursor &at, Region *loop)
{
    if (slots.is_sealed(loop))
        increase(at, state_of(loop).iterations, u64(1));
    else
        guarded(at, [&](Cursor &on) { increase(on, counter(loop, loop_iterations), u64(1)); });
}

void Probes::count_skip(Cursor &at, Region *loop)
{
    guarded(at, [&](Cursor &on) { increase(on, counter(loop, loop_skipped), u64(1)); });
}

void Probes::add_work(Cursor &at, tree units)
{
    step_clock(at, now, units);
}

void Probes::defer_work()
{
    defer_steps(now);
}

/* The runtime ends the regions that it knows of, which leaves the sealed ones. */
void Probes::check_limit(Cursor &at, Region *region)
{
    at.when(compare(GT_EXPR, now, limit), profile_probability::never(), [&](Cursor &past) {
        for (Region *one = region; slots.is_sealed(one); one = one->parent)
            close_one(past, one);
        past.call(runtime_function(RuntimeCall::overrun), {frame_of(region), now});
        past.dead_end();
    });
}

void Probes::hand_over_clock(Cursor &at, Region *region, uint32_t site)
{
    guarded(at, [&](Cursor &on) {
        on.assign(in_frame(region, frame_now), now);
        on.assign(in_frame(region, frame_site), u64(site));
    });
}

void Probes::before_call(Cursor &at, const Step &call)
{
    hand_over_clock(at, call.base, slots.site_of(call));
}

void Probes::before_call_out(Cursor &at, Region *region)
{
    guarded(at, [&](Cursor &on) {
        on.when(is_nonzero(on.value(in_frame(region, frame_hears_calls_out))),
                profile_probability::very_unlikely(), [&](Cursor &heard) {
                    heard.call(runtime_function(RuntimeCall::call_out), {frame_of(region)});
                });
    });
}

void Probes::before_landing(Cursor &at, Region *region)
{
    hand_over_clock(at, region, QOSPROF_SITE_UNKNOWN);
}

tree Probes::park(Cursor &at)
{
    tree token = create_tmp_reg(ptr_type_node, "parked");
    at.assign(token, null_pointer_node);
    guarded(at, [&](Cursor &on) { on.call(runtime_function(RuntimeCall::park), {}, token); });
    return token;
}

void Probes::unpark(Cursor &at, tree token)
{
    guarded(at, [&](Cursor &on) { on.call(runtime_function(RuntimeCall::unpark), {token}); });
}

void Probes::after_call(Cursor &at, Region *region)
{
    guarded(at, [&](Cursor &on) { on.assign(now, in_frame(region, frame_now)); });
}

void Probes::after_unwinding(Cursor &at, Region *region)
{
    if (enabled)
        at.assign(now, u64(0));
    guarded(at, [&](Cursor &on) {
        on.call(runtime_function(RuntimeCall::resume), {frame_of(region)});
        on.assign(now, in_frame(region, frame_now));
    });
}

} // namespace qosprof
