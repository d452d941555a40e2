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

tree trips_of(const Marker &entry)
{
    return entry.operand_count() ? Countdown::unpack(entry.operands()).trips() : u64(0);
}

bool is_short(const Marker &entry)
{
    tree trips = trips_of(entry);
    return tree_fits_uhwi_p(trips) && !integer_zerop(trips) &&
           tree_to_uhwi(trips) < QOSPROF_MASK_SPAN;
}

} // namespace qosprof
