#include "plugin/instrument.h"

#include "plugin/bounds.h"
#include "plugin/callees.h"
#include "plugin/cost.h"
#include "plugin/prices.h"
#include "plugin/probes.h"
#include "plugin/switches.h"
#include "plugin/tail-calls.h"

namespace qosprof
{
namespace
{

using Block = RegionMap::Block;
using Crossing = RegionMap::Crossing;

/* A longjmp lands on such a call, so nothing may come before it in its block. */
bool is_landing_call(gimple *statement)
{
    return is_gimple_call(statement) &&
           ((gimple_call_flags(statement) & ECF_RETURNS_TWICE) ||
            gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER));
}

bool starts_with_landing_call(const Block &block)
{
    return !block.steps.empty() && is_landing_call(block.steps[0].statement) &&
           bb_has_abnormal_pred(block.block);
}

bool is_dispatcher(basic_block block)
{
    gimple *last = last_statement(block);
    return last && gimple_call_internal_p(last, IFN_ABNORMAL_DISPATCHER);
}

/* An exception or a jump out of a callee comes this way, and the clock is in the callee's frame. */
bool comes_from_callee(edge way)
{
    gimple *last = last_statement(way->src);
    return (way->flags & EDGE_EH) ? last && leaves_the_function(last) : is_dispatcher(way->src);
}

bool ends_the_call(gimple *statement)
{
    return gimple_code(statement) == GIMPLE_RETURN ||
           (gimple_code(statement) == GIMPLE_RESX && EDGE_COUNT(gimple_bb(statement)->succs) == 0);
}

bool has_probes(const Member &self)
{
    return self.role != Role::perforated && self.family.identity;
}

/* Everything is read off the function first, since writing code splits its blocks and edges. */
class Instrumenter
{
public:
    explicit Instrumenter(const Member &self)
        : self(self), bounded_cycles(has_probes(self) ? find_bounded_cycles() : Blocks()),
          map(self.family.identity.value_or(Identity())),
          switches(map, self.role == Role::perforated, [this](Cursor &at, tree units) {
              if (probes)
                  probes->add_work(at, units);
          })
    {
        if (has_probes(self))
            probes.emplace(map, self.role == Role::guarded ? self.family.gate : NULL_TREE);
    }

    void run()
    {
        if (probes) {
            bounded_loops = find_bounded_loops(map);
            for (const Block &block : map.blocks()) {
                plan_arrival(block);
                plan_tails(block);
                plan_work(block);
            }
            for (const auto &edit : edits)
                edit();
        }
        for (const Block &block : map.blocks())
            for (const Step &step : block.steps)
                lower(step);
        if (probes) {
            Cursor at = Cursor::at_entry();
            probes->start(at);
            probes->defer_work();
        }
    }

private:
    void plan_arrival(const Block &block)
    {
        if (is_dispatcher(block.block))
            return;
        std::vector<Crossing> crossings = map.crossings_into(block);
        bool lands = starts_with_landing_call(block);
        if (block.starts_cycle && !lands && !bounded_loops.count(block.at_start) &&
            !bounded_cycles.count(block.block))
            edits.emplace_back([this, &block] {
                Cursor at = Cursor::at_start(block.block);
                probes->check_limit(at, block.at_start);
            });
        bool shared = !lands && std::all_of(crossings.begin(), crossings.end(), [&](auto &one) {
            return (one.way->flags & EDGE_EH) && one.from == crossings[0].from &&
                   comes_from_callee(one.way) == comes_from_callee(crossings[0].way);
        });
        if (shared)
            crossings.resize(1);
        for (const Crossing &crossing : crossings)
            plan_crossing(crossing, shared, lands);
    }

    /* An abnormal edge cannot take code. The runtime closes what is left open on one. */
    void plan_crossing(Crossing crossing, bool in_block, bool to_landing_call)
    {
        bool unwinds = comes_from_callee(crossing.way);
        basic_block destination = crossing.way->dest;
        if (crossing.way->flags & EDGE_ABNORMAL) {
            if (!unwinds || to_landing_call)
                return;
            in_block = true;
            crossing.from = crossing.to;
        }
        if (!unwinds && !to_landing_call && crossing.from == crossing.to)
            return;
        edits.emplace_back([=] {
            Cursor at = in_block ? Cursor::at_start(destination) : Cursor::on(crossing.way);
            if (unwinds)
                probes->after_unwinding(at, crossing.from);
            probes->close(at, crossing.from, crossing.to);
            if (to_landing_call)
                probes->before_landing(at, crossing.to);
        });
    }

    /* A run of statements is paid for at its start. It ends where the clock is read. No cycle is
     * free, so a hang overruns any budget. */
    void plan_work(const Block &block)
    {
        gimple *first = nullptr;
        bool is_free = true;
        for (const Step &step : block.steps) {
            gimple *statement = step.statement;
            if (is_landing_call(statement))
                continue;
            if (uint64_t price = price_of(statement)) {
                first = first ? first : statement;
                work_before[first] += price;
                is_free = false;
            }
            if (step.marker || leaves_the_function(statement))
                first = nullptr;
        }
        if (is_free && block.starts_cycle && !starts_with_landing_call(block) &&
            !is_dispatcher(block.block))
            edits.emplace_back([this, &block] {
                Cursor at = Cursor::at_start(block.block);
                probes->add_work(at, u64(1));
            });
    }

    void plan_tails(const Block &block)
    {
        for (const Step &step : block.steps)
            if (leaves_the_function(step.statement) &&
                !switches_stacks(as_a<gcall *>(step.statement)))
                tails[step.statement] = copy_tail(step.statement);
    }

    void lower_tail(Cursor &at, const Step &step)
    {
        const std::vector<gimple *> &tail = tails[step.statement];
        if (tail.empty())
            return;
        at.when(probes->may_jump(at), profile_probability::unlikely(), [&](Cursor &deep) {
            probes->finish(deep, step.from);
            emit_tail(deep, tail);
            Cursor before = Cursor::before(tail[0]);
            prepare_probed_call(before, as_a<gcall *>(tail[0]), self.role == Role::profiled);
        });
    }

    void lower(const Step &step)
    {
        Cursor at = Cursor::before(step.statement);
        if (step.marker)
            return lower_marker(at, step);
        if (!probes)
            return;
        auto work = work_before.find(step.statement);
        if (work != work_before.end())
            probes->add_work(at, u64(work->second));
        if (tree more = variable_cost(step.statement))
            probes->add_work(at, more);
        if (ends_the_call(step.statement))
            probes->finish(at, step.from);
        if (is_landing_call(step.statement) || leaves_the_function(step.statement))
            lower_call(at, step);
    }

    void lower_call(Cursor &at, const Step &step)
    {
        auto *call = as_a<gcall *>(step.statement);
        bool lands = is_landing_call(call);
        if (!lands) {
            lower_tail(at, step);
            probes->before_call(at, step);
            if (may_call_out(call))
                probes->before_call_out(at, step.base);
            prepare_probed_call(at, call, self.role == Role::profiled);
        }
        if (stmt_ends_bb_p(call) && !normal_exit(gimple_bb(call)))
            return;
        tree parked = !lands && switches_stacks(call) ? probes->park(at) : NULL_TREE;
        Cursor then = Cursor::after(call);
        if (parked)
            probes->unpark(then, parked);
        if (lands)
            probes->after_unwinding(then, step.from);
        else
            probes->after_call(then, step.from);
    }

    void lower_marker(Cursor &at, const Step &step)
    {
        const Marker &marker = *step.marker;
        if (probes) {
            probes->close(at, step.from, step.base);
            if (step.to != step.base)
                probes->open(at, step);
        }
        tree result = switches.lower(at, step);
        if (probes && marker.kind == Mark::iterate && step.to->key == marker.key)
            count_iteration(at, step, result);
        remove_marker(marker, result);
    }

    /* The loop's own test of `skip` saves a second one. */
    void count_iteration(Cursor &at, const Step &step, tree skip)
    {
        probes->count_iteration(at, step.to);
        if (!skip)
            return;
        auto count_skip = [&](Cursor &skipping) { probes->count_skip(skipping, step.to); };
        if (edge way = skip_path(*step.marker)) {
            Cursor skipping = Cursor::on(way);
            count_skip(skipping);
        } else {
            at.when(is_nonzero(skip), profile_probability::very_unlikely(), count_skip);
        }
    }

    const Member &self;
    Blocks bounded_cycles;
    RegionMap map;
    Switches switches;
    std::optional<Probes> probes;
    std::set<Region *> bounded_loops;
    std::vector<std::function<void()>> edits;
    std::unordered_map<gimple *, std::vector<gimple *>> tails;
    std::unordered_map<gimple *, uint64_t> work_before;
};

} // namespace

void instrument(const Member &self)
{
    Instrumenter(self).run();
}

} // namespace qosprof
