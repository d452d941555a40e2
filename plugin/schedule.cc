#include "plugin/schedule.h"

#include "plugin/runtime-calls.h"
#include "plugin/stepping.h"
#include "plugin/unit-data.h"
#include "plugin/words.h"

namespace qosprof
{

tree load_schedule(Cursor &at, uint64_t key)
{
    return at.value(
        word_at(control_address(key), offsetof(qosprof_control, schedule), ptr_type_node));
}

tree schedule_word(tree schedule, size_t offset)
{
    return field_at(schedule, offset, u64_type(), false);
}

void report_execution(Cursor &at, tree schedule)
{
    tree first = schedule_word(schedule, offsetof(qosprof_schedule, first_masks));
    at.when(compare(EQ_EXPR, first, u64(1)), profile_probability::very_unlikely(),
            [&](Cursor &ask) {
                ask.call(runtime_function(RuntimeCall::mask), {schedule, u64(0), u64(0)});
            });
}

Truncation read_truncation(Cursor &at, tree schedule, tree trips)
{
    tree share = schedule_word(schedule, offsetof(qosprof_schedule, share));
    /* If GCC sees that the count was once signed, it multiplies twice. */
    tree count = CONSTANT_CLASS_P(trips) ? trips : at.conceal(at.value(trips), false);
    tree dropped = at.value(fold_convert(u64_type(), upper_half_of_product(count, share)));
    tree cut = at.value(compute(BIT_AND_EXPR, dropped,
                                schedule_word(schedule, offsetof(qosprof_schedule, from_end))));
    return {dropped, at.value(compute(MINUS_EXPR, dropped, cut)), cut};
}

tree is_from_one_to(tree count, uint64_t most)
{
    return compare(LT_EXPR, compute(MINUS_EXPR, count, u64(1)), u64(most));
}

tree trips_of(const Marker &entry)
{
    return entry.operand_count() > 1 ? Countdown::unpack(entry.operands()).trips() : u64(0);
}

bool is_short(const Marker &entry)
{
    tree trips = trips_of(entry);
    return tree_fits_uhwi_p(trips) && !integer_zerop(trips) &&
           tree_to_uhwi(trips) < QOSPROF_MASK_SPAN &&
           Countdown::unpack(entry.operands()).ends_at_count();
}

} // namespace qosprof
