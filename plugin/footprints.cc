#include "plugin/footprints.h"

#include "plugin/addresses.h"
#include "plugin/expressions.h"
#include "plugin/formula.h"

namespace qosprof
{
namespace
{

const size_t most_stores = 256;
const size_t most_footprints = 32;

tree Footprint::*const measures[] = {&Footprint::address, &Footprint::size, &Footprint::step,
                                     &Footprint::repeats, &Footprint::present};

bool is_same(tree left, tree right)
{
    return distance_between(left, right) == 0;
}

bool repeat_alike(const Footprint &left, const Footprint &right)
{
    return is_same(left.step, right.step) && is_same(left.repeats, right.repeats);
}

bool coincide(const Footprint &left, const Footprint &right)
{
    return is_same(left.address, right.address) && is_same(left.size, right.size) &&
           repeat_alike(left, right);
}

std::optional<int64_t> constant(tree value)
{
    return TREE_CODE(value) == INTEGER_CST ? std::optional(wi::to_wide(value).to_shwi())
                                           : std::nullopt;
}

/* Makes `into` cover `other` too, if that adds no byte that neither has. */
bool absorb(Footprint &into, const Footprint &other)
{
    std::optional<int64_t> gap = distance_between(into.address, other.address);
    std::optional<int64_t> size = constant(into.size);
    std::optional<int64_t> other_size = constant(other.size);
    if (integer_onep(into.present) && coincide(into, other))
        return true;
    if (!gap || !size || !other_size || *gap < 0 || *gap > *size || !repeat_alike(into, other) ||
        !is_same(into.present, other.present))
        return false;
    into.size = u64(std::max(*size, *gap + *other_size));
    into.paths.insert(other.paths.begin(), other.paths.end());
    return true;
}

void join_neighbours(std::vector<Footprint> &all)
{
    for (size_t i = 0; i < all.size(); i++)
        for (size_t j = 0; j < all.size();) {
            if (j == i || !absorb(all[i], all[j])) {
                j++;
                continue;
            }
            all.erase(all.begin() + j);
            i -= j < i;
            j = 0;
        }
}

/* Whether another iteration, fewer than `trips` away, stores `other` where this one stores `one`.
 * Places whose distance is not known are taken to be apart. */
bool collide(const Footprint &one, const Footprint &other, int64_t trips)
{
    std::optional<int64_t> gap = distance_between(one.address, other.address);
    std::optional<int64_t> stride = constant(one.stride);
    std::optional<int64_t> size = constant(one.size);
    std::optional<int64_t> other_size = constant(other.size);
    if (!gap || !stride)
        return false;
    if (!size || !other_size)
        return &one == &other && absu_hwi(*stride) <= UNITS_PER_WORD;
    widest_int width = absu_hwi(*stride);
    widest_int first = wi::sdiv_floor(widest_int(-*other_size) - *gap, width) + 1;
    widest_int last = wi::sdiv_floor(widest_int(*size - 1) - *gap, width);
    first = wi::smax(first, 1 - trips);
    last = wi::smin(last, trips - 1);
    return wi::les_p(first, last) && (first != 0 || last != 0);
}

/* What `count` iterations store together. */
std::optional<Footprint> swept(Footprint part, tree count)
{
    tree stride = part.stride;
    if (integer_zerop(stride)) {
        part.present = compute(BIT_AND_EXPR, part.present, is_nonzero(count));
        return part;
    }
    if (!integer_onep(part.repeats))
        return std::nullopt;
    if (constant(stride).value_or(0) < 0) {
        tree back = compute(MULT_EXPR, compute(MINUS_EXPR, count, u64(1)), stride);
        part.address = compute(PLUS_EXPR, part.address, back);
        stride = compute(MINUS_EXPR, u64(0), stride);
    }
    if (is_same(stride, part.size)) {
        part.size = compute(MULT_EXPR, part.size, count);
    } else {
        part.step = stride;
        part.repeats = count;
    }
    return part;
}

class FootprintFinder
{
public:
    FootprintFinder(const Execution &execution, const Values &positions, const Counting &counting)
        : execution(execution), loop(execution.loop), run(*execution.run), counting(counting)
    {
        Values at_bottom = run.after(loop.bottom).value_or(Values());
        steps = even_steps(run.after_one_round().value_or(Values()), execution.changes);
        for (const auto &[variable, step] : steps)
            if (positions.count(variable) || value_of(at_bottom, variable) == variable)
                skipped_steps[variable] = step;
        for (const Access &access : execution.accesses)
            if (gimple_clobber_p(access.statement))
                short_lived.insert(path_to(access.reference).front());
    }

    Footprints find(const std::vector<Sweep> &inner)
    {
        for (const Access &access : execution.accesses)
            if (access.is_store && !gimple_clobber_p(access.statement))
                add_store(access);
        for (const Sweep &sweep : inner)
            add_sweep(sweep);
        if (stores.size() > most_stores)
            return {{}, Reason::TOO_LARGE, {}};

        std::vector<Footprint> certain;
        for (const auto &[footprint, blocks] : stores)
            if (is_certain(footprint, blocks))
                certain.push_back(footprint);
        join_neighbours(certain);
        if (certain.size() > most_footprints)
            return {{}, Reason::TOO_LARGE, {}};
        for (const Footprint &footprint : certain) {
            offer_to_fill(footprint, certain);
            offer_to_parent(footprint);
        }
        if (!found.moving.empty())
            found.refusal = Reason::NONE;
        return found;
    }

private:
    void refuse(Reason reason)
    {
        found.refusal = std::min(found.refusal, reason);
    }

    void add_store(const Access &store)
    {
        tree type = TREE_TYPE(store.reference);
        Paths paths = store.paths();
        auto ends_with_iteration = [&](const Path &path) { return short_lived.count(path[0]); };
        if (is_variable(store.reference) || loop.control.count(gimple_bb(store.statement)) ||
            std::any_of(paths.begin(), paths.end(), ends_with_iteration))
            return;
        bool can_copy = !TREE_THIS_VOLATILE(store.reference) && !TREE_ADDRESSABLE(type) &&
                        int_size_in_bytes(type) > 0;
        add({store.place && can_copy ? address_of(store.place) : NULL_TREE,
             u64(int_size_in_bytes(type)), u64(0), u64(1), u64(1), NULL_TREE, paths},
            gimple_bb(store.statement));
    }

    void add_sweep(const Sweep &sweep)
    {
        std::optional<Values> before =
            sweep.footprints.empty() ? std::nullopt : run.after(sweep.before);
        for (size_t i = 0; before && i < sweep.footprints.size(); i++)
            if (!short_lived.count(sweep.footprints[i].paths.begin()->front()))
                add(evaluated(sweep.footprints[i], *before), sweep.after);
    }

    Footprint evaluated(Footprint footprint, const Values &values) const
    {
        for (auto measure : measures)
            footprint.*measure = run.evaluate(footprint.*measure, values);
        return footprint;
    }

    void add(Footprint footprint, basic_block block)
    {
        for (auto measure : measures)
            if (!(footprint.*measure) || (measure != &Footprint::address &&
                                          !execution.changes.leave_alone(footprint.*measure)))
                return refuse(Reason::UNEVEN_STORE);
        footprint.stride = slope_of(footprint.address, steps, execution.changes);
        if (!footprint.stride)
            return refuse(Reason::UNEVEN_STORE);
        if (stores.size() > most_stores)
            return;
        for (auto &[other, blocks] : stores)
            if (coincide(other, footprint) && is_same(other.present, footprint.present)) {
                blocks.insert(block);
                return;
            }
        stores.push_back({footprint, {block}});
    }

    /* Every iteration stores it, and does so before it can leave the loop. */
    bool is_certain(const Footprint &footprint, const Blocks &blocks)
    {
        Outlook without = execution.outlook(loop.top, blocks);
        if ((without.repeats || without.leaves) && !integer_zerop(footprint.stride))
            refuse(Reason::CONDITIONAL_STORE);
        return !without.repeats && !without.leaves;
    }

    void offer_to_fill(const Footprint &footprint, const std::vector<Footprint> &all)
    {
        int64_t trips =
            counting.refusal == Reason::NONE ? constant(counting.countdown.trips()).value_or(0) : 0;
        auto collides = [&](const Footprint &other) {
            return collide(footprint, other, trips > 0 ? trips : INT64_MAX);
        };
        auto may_change = [&](auto measure) {
            return execution.callee_may_change(footprint.*measure);
        };
        if (integer_zerop(footprint.stride))
            return;
        if (!slope_of(footprint.address, skipped_steps, execution.changes))
            refuse(Reason::UNEVEN_STORE);
        else if (std::any_of(all.begin(), all.end(), collides))
            refuse(Reason::STORES_OVERLAP);
        else if (execution.may_release(footprint.paths))
            refuse(Reason::UNSAFE_EXIT);
        else if (execution.interference->jumps_out ||
                 std::any_of(std::begin(measures), std::end(measures), may_change))
            refuse(Reason::CALLEE_INTERFERES);
        else if (!Formula::fits({footprint.address, footprint.stride, footprint.size,
                                 footprint.step, footprint.repeats, footprint.present}))
            refuse(Reason::TOO_LARGE);
        else
            found.moving.push_back(footprint);
    }

    void offer_to_parent(const Footprint &footprint)
    {
        if (!counting.effect)
            return;
        Footprint first = evaluated(footprint, counting.at_first_test);
        auto is_known = [&](auto measure) { return first.*measure != NULL_TREE; };
        if (std::all_of(std::begin(measures), std::end(measures), is_known))
            if (std::optional<Footprint> whole = swept(first, counting.countdown.trips()))
                found.sweep.footprints.push_back(*whole);
    }

    const Execution &execution;
    const LoopShape &loop;
    const SymbolicRun &run;
    const Counting &counting;
    Values steps;
    Values skipped_steps; /* those that a skipped iteration takes too */
    std::set<tree> short_lived;
    std::vector<std::pair<Footprint, Blocks>> stores; /* each with the blocks that make it */
    Footprints found{{}, Reason::NO_STORE, {loop.before, loop.after, {}}};
};

} // namespace

Footprints find_footprints(const Execution &execution, const Values &positions,
                           const Counting &counting, const std::vector<Sweep> &inner)
{
    if (!execution.run)
        return {{}, Reason::NO_STORE, {}};
    return FootprintFinder(execution, positions, counting).find(inner);
}

} // namespace qosprof
