#include "plugin/nests.h"

#include "plugin/schedule.h"

namespace qosprof
{
namespace
{

const uint64_t fewest_nested_trips = 4;

/* The key of the parent's own switch, if it has just one, and a trip count. */
std::optional<uint64_t> counted_switch_of(const Cycle *parent)
{
    std::vector<Marker> switches = switches_in(parent);
    if (switches.size() != 2)
        return std::nullopt;
    const Marker &own = switches[gimple_bb(switches[0].statement)->loop_father != parent];
    tree token = own.operand(0);
    std::optional<Marker> entry =
        TREE_CODE(token) == SSA_NAME ? as_marker(SSA_NAME_DEF_STMT(token)) : std::nullopt;
    if (!entry || !entry->operand_count() || own.operand_count() > 1 ||
        flow_bb_inside_loop_p(parent, gimple_bb(entry->statement)))
        return std::nullopt;
    return own.key;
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

std::optional<Nest> Nest::find(Cycle *cycle, const Gait &gait, const Marker &entry)
{
    Nest nest;
    nest.key = entry.key;
    nest.parent = loop_outer(cycle);
    std::optional<uint64_t> parent_key = counted_switch_of(nest.parent);
    nest.trips = parent_key ? trips_ahead_of(nest.parent, entry) : NULL_TREE;
    if (!nest.trips || *parent_key == entry.key ||
        !integer_onep(has_room_to_stride(cycle, gait, longest_stride - 1)))
        return std::nullopt;
    if (tree_fits_uhwi_p(nest.trips) && (tree_to_uhwi(nest.trips) < fewest_nested_trips ||
                                         tree_to_uhwi(nest.trips) > most_brief_trips))
        return std::nullopt;
    nest.parent_key = *parent_key;
    return nest;
}

/* The trip count may use a name that an earlier cycle defines. Copying that cycle gives the name
 * another, but only in statements. */
void Nest::copy_parent()
{
    if (!CONSTANT_CLASS_P(trips))
        trips = Cursor::on(loop_preheader_edge(parent)).name(trips);
    fork = split_edge(loop_preheader_edge(parent));
    split_edge(loop_preheader_edge(parent));
    copy = add_unreached_copy(parent);
    strided = copy->inner;
}

void Nest::copy_ending()
{
    ending = add_unreached_copy(strided);
}

Cycle *Nest::study()
{
    strided_gait = find_gait(strided).value();
    ending_gait = find_gait(ending).value();
    copy->unroll = strided->unroll = 1;
    copy->dont_vectorize = strided->dont_vectorize = true;
    return copy;
}

void Nest::finish(tree is_barred)
{
    if (dump_enabled_p())
        dump_printf_loc(MSG_NOTE, strided_gait.test,
                        "loop reads its schedule ahead of its parent\n");
    Cursor at = Cursor::on(single_succ_edge(fork));
    tree schedule = load_schedule(at, key);
    at.when(is_nonzero(schedule), profile_probability::even(), [&](Cursor &on) {
        tree repair = schedule_word(schedule, offsetof(qosprof_schedule, repair));
        tree obstacles = compute(BIT_IOR_EXPR, load_schedule(on, parent_key),
                                 compute(BIT_IOR_EXPR, repair, is_barred));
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
            report_execution(on, schedule);
            Truncation ends = read_truncation(on, schedule, trips);
            tree kept = on.value(compute(MINUS_EXPR, trips, ends.dropped));
            jump_to(on, split_edge(loop_preheader_edge(copy)));

            Resumption end(ending, ending_gait);
            fix_test(ending_gait, true);
            Cursor before = Cursor::on(loop_preheader_edge(strided));
            lead_in(before, strided_gait, ends.lead);
            stride_through(strided, strided_gait, stride, kept, ends.cut,
                           [&](Cursor &after, const auto &values) { end.jump(after, values); });
        });
    });
}

} // namespace qosprof
