#include "plugin/nests.h"

#include "plugin/leaps.h"
#include "plugin/schedule.h"

namespace qosprof
{
namespace
{

const uint64_t fewest_nested_trips = 4;

/* A taken jump costs as much as a light body. GCC unrolls only a body that has no branch. */
const unsigned short bodies_a_jump = 4;

/* The enter_loop marker, with a trip count, of the cycle's one switch that is in no inner cycle. */
std::optional<Marker> counted_entry_of(const Cycle *cycle)
{
    std::vector<Marker> own;
    for (const Marker &marker : switches_in(cycle))
        if (gimple_bb(marker.statement)->loop_father == cycle)
            own.push_back(marker);
    tree token = own.size() == 1 && own[0].operand_count() == 1 ? own[0].operand(0) : NULL_TREE;
    std::optional<Marker> entry =
        token && TREE_CODE(token) == SSA_NAME ? as_marker(SSA_NAME_DEF_STMT(token)) : std::nullopt;
    if (!entry || !entry->operand_count() ||
        flow_bb_inside_loop_p(cycle, gimple_bb(entry->statement)))
        return std::nullopt;
    return entry;
}

/* An expression that can be computed ahead of the parent; or null. */
tree trips_ahead_of(const Cycle *parent, const Marker &entry)
{
    std::vector<tree> operands = entry.operands();
    for (tree &operand : operands)
        if (!(operand = value_ahead_of(parent, operand)))
            return NULL_TREE;
    return Countdown::unpack(operands).trips();
}

} // namespace

std::optional<Nest> Nest::find(Cycle *cycle, const std::set<Pace> &paces)
{
    Nest nest;
    nest.parent = loop_outer(cycle);
    std::optional<Marker> entry = counted_entry_of(cycle);
    std::optional<Marker> outer = counted_entry_of(nest.parent);
    if (!entry || !is_all_of(cycle, *entry) || !Leaps::is_counted(*entry) || !outer)
        return std::nullopt;
    nest.parent_begins = Countdown::unpack(outer->operands()).begins();
    nest.key = entry->key;
    for (const Marker &marker : switches_in(nest.parent))
        if (marker.key != nest.key)
            nest.other_keys.insert(marker.key);
    const size_t others = cycle->inner ? 2 : 1;
    if (nest.other_keys.size() != others || switches_in(nest.parent).size() != others + 1)
        return std::nullopt;

    std::optional<Gait> gait = find_gait(cycle);
    nest.trips = trips_ahead_of(nest.parent, *entry);
    if (!gait || !nest.trips || !ends_on_time(cycle, *gait, Countdown::unpack(entry->operands())) ||
        !integer_onep(has_room_to_stride(cycle, *gait, longest_stride - 1)))
        return std::nullopt;
    bool is_constant = tree_fits_uhwi_p(nest.trips);
    if (is_constant && (tree_to_uhwi(nest.trips) < fewest_nested_trips ||
                        tree_to_uhwi(nest.trips) > most_brief_trips))
        return std::nullopt;
    for (Pace pace : paces)
        if (pace == Pace::any || is_constant)
            nest.copies.try_emplace(pace);
    return nest.copies.empty() ? std::nullopt : std::optional(nest);
}

/* A trip count may use a name that an earlier cycle defines. Copying that cycle gives the name
 * another, but only in statements. */
void Nest::prepare(tree barred)
{
    is_barred = barred;
    if (!CONSTANT_CLASS_P(trips))
        trips = Cursor::on(loop_preheader_edge(parent)).name(trips);
    parent_begins =
        Cursor::on(loop_preheader_edge(parent)).name(fold_convert(u64_type(), parent_begins));
    fork = split_edge(loop_preheader_edge(parent));
    split_edge(loop_preheader_edge(parent));
}

void Nest::copy_parent(Pace pace)
{
    if (!copies.count(pace))
        return;
    Copy &copy = copies.at(pace);
    copy.parent = add_unreached_copy(parent);
    copy.strided = copy.parent->inner;
}

void Nest::copy_ending(Pace pace)
{
    if (copies.count(pace))
        copies.at(pace).ending = add_unreached_copy(copies.at(pace).strided);
}

std::vector<Cycle *> Nest::study()
{
    std::vector<Cycle *> parents;
    for (auto &[pace, copy] : copies) {
        copy.strided_gait = find_gait(copy.strided).value();
        copy.ending_gait = find_gait(copy.ending).value();
        copy.parent->unroll = 1;
        if (pace == Pace::any) {
            copy.strided->unroll = copy.strided->inner ? 1 : bodies_a_jump;
            cfun->has_unroll = true;
        }
        copy.parent->dont_vectorize = copy.strided->dont_vectorize = true;
        parents.push_back(copy.parent);
    }
    return parents;
}

void Nest::finish()
{
    for (const auto &[pace, copy] : copies)
        if (dump_enabled_p())
            dump_printf_loc(MSG_NOTE, copy.strided_gait.test,
                            pace == Pace::any ? "loop reads its schedule ahead of its parent\n"
                                              : "loop has a copy for half of its iterations\n");
    Cursor at = Cursor::on(single_succ_edge(fork));
    tree schedule = load_schedule(at, key);
    at.when(is_nonzero(schedule), profile_probability::even(), [&](Cursor &on) {
        tree repair = schedule_word(schedule, offsetof(qosprof_schedule, repair));
        tree obstacles = compute(BIT_IOR_EXPR, repair, is_barred);
        for (uint64_t other : other_keys)
            obstacles = compute(BIT_IOR_EXPR, load_schedule(on, other), obstacles);
        on.when(compare(EQ_EXPR, obstacles, u64(0)), profile_probability::likely(),
                [&](Cursor &free) { choose(free, schedule); });
    });
}

void Nest::choose(Cursor &at, tree schedule) const
{
    const profile_probability likely = profile_probability::likely();
    tree stride = at.value(schedule_word(schedule, offsetof(qosprof_schedule, stride)));
    at.when(is_from_one_to(trips, most_brief_trips), likely, [&](Cursor &brief) {
        brief.when(is_from_one_to(stride, longest_stride), likely, [&](Cursor &on) {
            on.when(is_nonzero(parent_begins), likely,
                    [&](Cursor &begun) { report_execution(begun, schedule); });
            Truncation ends = read_truncation(on, schedule, trips);
            tree kept = on.value(compute(MINUS_EXPR, trips, ends.dropped));
            if (copies.count(Pace::half)) {
                tree runs = u64((tree_to_uhwi(trips) + 1) / 2);
                tree spare = compute(MINUS_EXPR, compute(MULT_EXPR, runs, stride), kept);
                on.when(compare(LT_EXPR, spare, stride), profile_probability::even(),
                        [&](Cursor &half) {
                            copies.at(Pace::half)
                                .enter(half, ends.lead, {stride, kept, ends.cut, runs});
                        });
            }
            if (copies.count(Pace::any))
                copies.at(Pace::any).enter(on, ends.lead, {stride, kept, ends.cut});
        });
    });
}

void Nest::Copy::enter(Cursor &at, tree lead, const Strides &strides) const
{
    jump_to(at, split_edge(loop_preheader_edge(parent)));

    Resumption end(ending, ending_gait);
    fix_test(ending_gait, true);
    Cursor before = Cursor::on(loop_preheader_edge(strided));
    lead_in(before, strided_gait, lead);
    stride_through(strided, strided_gait, strides,
                   [&](Cursor &after, const auto &values) { end.jump(after, values); });
}

} // namespace qosprof
