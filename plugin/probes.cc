#include "plugin/probes.h"

#include "plugin/cost.h"
#include "plugin/runtime-calls.h"
#include "plugin/unit-data.h"

namespace qosprof
{
namespace
{

/* The 64-bit fields come first, so these offsets hold on any target. */
const size_t frame_now = offsetof(qosprof_frame, now);
const size_t frame_site = offsetof(qosprof_frame, site);
const size_t frame_limit = offsetof(qosprof_frame, limit);
const size_t frame_loops = offsetof(qosprof_frame, loops);

const size_t loop_invocations = offsetof(qosprof_loop_counters, invocations);
const size_t loop_iterations = offsetof(qosprof_loop_counters, iterations);
const size_t loop_skipped = offsetof(qosprof_loop_counters, skipped);
const size_t loop_total = offsetof(qosprof_loop_counters, total);
const size_t loop_open = offsetof(qosprof_loop_counters, open);

void increase(Cursor &at, tree target, tree amount)
{
    at.assign(target, compute(PLUS_EXPR, at.value(target), amount));
}

/* Reads the frame once, and names the loop's counters from there. */
class Counters
{
public:
    Counters(Cursor &at, tree frame, Region *loop)
        : first(at.value(field_at(frame, frame_loops, ptr_type_node, true))),
          base(loop_index(loop->context->function, loop->key) * sizeof(qosprof_loop_counters))
    {
    }

    tree operator[](size_t offset) const
    {
        return field_at(first, base + offset, u64_type(), true);
    }

private:
    tree first;
    size_t base;
};

} // namespace

Probes::Probes(const RegionMap &map, tree gate)
    : root(map.root()), gate(gate), now(create_tmp_reg(u64_type(), "now"))
{
    for (const RegionMap::Block &block : map.blocks())
        for (const Step &step : block.steps)
            if (leaves_the_function(step.statement) || stmt_could_throw_p(cfun, step.statement))
                for (Region *region = step.from; region; region = region->parent)
                    with_calls.insert(region);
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

tree Probes::frame_of(Region *region)
{
    tree &frame = frames[region->context];
    if (!frame)
        frame = create_tmp_reg(ptr_type_node, "frame");
    return frame;
}

tree Probes::in_frame(Region *region, size_t offset)
{
    return field_at(frame_of(region), offset, u64_type(), true);
}

const Probes::Tally *Probes::tally_of(Region *loop)
{
    if (with_calls.count(loop))
        return nullptr;
    auto [entry, is_new] = tallies.try_emplace(loop);
    if (is_new)
        entry->second = {create_tmp_reg(u64_type(), "iterations"),
                         create_tmp_reg(u64_type(), "skipped"),
                         create_tmp_reg(u64_type(), "began")};
    return &entry->second;
}

void Probes::start(Cursor &at)
{
    if (enabled) {
        at.assign(enabled, compute(BIT_AND_EXPR, gate, u64(QOSPROF_GATE_PROFILE)));
        at.assign(now, u64(0));
    }
    open(at, root, 0);
}

void Probes::finish(Cursor &at, Region *from)
{
    close(at, from, nullptr);
}

void Probes::open(Cursor &at, Region *region, uint64_t site)
{
    if (const Tally *tally = region->is_loop ? tally_of(region) : nullptr) {
        at.assign(tally->iterations, u64(0));
        at.assign(tally->skipped, u64(0));
        at.assign(tally->began, now);
        return;
    }
    if (enabled && !region->is_loop)
        at.assign(frame_of(region), null_pointer_node);
    if (region->parent && !region->is_loop)
        before_call(at, region->parent, site);
    guarded(at, [&](Cursor &on) {
        if (region->is_loop)
            return pass_boundary(on, region, true);
        on.call(runtime_function(RuntimeCall::enter), {descriptor_address(region->function)},
                frame_of(region));
        if (region == root)
            on.assign(now, in_frame(root, frame_now));
    });
}

/* Recursion can have several executions of a loop open, and only the outermost adds its work. */
void Probes::pass_boundary(Cursor &at, Region *loop, bool entering)
{
    Counters counters(at, frame_of(loop), loop);
    tree before = at.value(counters[loop_open]);
    tree after = at.value(compute(entering ? PLUS_EXPR : MINUS_EXPR, before, u64(1)));
    at.assign(counters[loop_open], after);
    if (entering)
        increase(at, counters[loop_invocations], u64(1));
    at.when(compare(EQ_EXPR, entering ? before : after, u64(0)), profile_probability::very_likely(),
            [&](Cursor &outermost) {
                increase(outermost, counters[loop_total],
                         entering ? compute(MINUS_EXPR, u64(0), now) : now);
            });
}

void Probes::close_one(Cursor &at, Region *region)
{
    if (!region->is_loop) {
        at.call(runtime_function(RuntimeCall::leave), {frame_of(region), now});
        return;
    }
    const Tally *tally = tally_of(region);
    if (!tally)
        return pass_boundary(at, region, false);
    Counters counters(at, frame_of(region), region);
    increase(at, counters[loop_invocations], u64(1));
    increase(at, counters[loop_iterations], tally->iterations);
    increase(at, counters[loop_total], compute(MINUS_EXPR, now, tally->began));
    at.when(is_nonzero(tally->skipped), profile_probability::unlikely(),
            [&](Cursor &some) { increase(some, counters[loop_skipped], tally->skipped); });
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

void Probes::count_iteration(Cursor &at, Region *loop, tree skip)
{
    const Tally *tally = tally_of(loop);
    auto count = [&](Cursor &on) {
        tree iterations = tally ? tally->iterations : NULL_TREE;
        tree skipped = tally ? tally->skipped : NULL_TREE;
        if (!tally) {
            Counters counters(on, frame_of(loop), loop);
            iterations = counters[loop_iterations];
            skipped = counters[loop_skipped];
        }
        increase(on, iterations, u64(1));
        if (skip)
            on.when(is_nonzero(skip), profile_probability::very_unlikely(),
                    [&](Cursor &skipping) { increase(skipping, skipped, u64(1)); });
    };
    if (tally)
        count(at);
    else
        guarded(at, count);
}

void Probes::add_work(Cursor &at, tree units)
{
    increase(at, now, units);
}

void Probes::check_limit(Cursor &at, Region *region)
{
    guarded(at, [&](Cursor &on) {
        on.when(compare(GT_EXPR, now, on.value(in_frame(region, frame_limit))),
                profile_probability::never(), [&](Cursor &past) {
                    past.call(runtime_function(RuntimeCall::overrun), {frame_of(region), now});
                    past.dead_end();
                });
    });
}

void Probes::before_call(Cursor &at, Region *region, uint64_t site)
{
    guarded(at, [&](Cursor &on) {
        on.assign(in_frame(region, frame_now), now);
        on.assign(in_frame(region, frame_site), u64(site));
    });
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
