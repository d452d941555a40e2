/* A loop's control and its schedule, as generated code reads them. See qosprof-abi.h. */
#ifndef QOSPROF_PLUGIN_SCHEDULE_H
#define QOSPROF_PLUGIN_SCHEDULE_H

#include "plugin/cursor.h"
#include "plugin/marker.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{

/* Null until the loop is first switched on. Another thread may change it, so the load is volatile:
 * GCC would otherwise lift it out of a frame loop. */
tree load_schedule(Cursor &at, uint64_t key);

tree schedule_word(tree schedule, size_t offset);

/* For code that needs no mask: the runtime learns that a loop ran when it is first asked for one.
 */
void report_execution(Cursor &at, tree schedule);

/* Of an execution of so many iterations, under a schedule whose stride is not 0. */
struct Truncation {
    tree dropped; /* the sum of these two: */
    tree lead;    /* skipped at the start */
    tree cut;     /* and at the end */
};

Truncation read_truncation(Cursor &at, tree schedule, tree trips);

/* A condition on a trip count or a stride, in one comparison. */
tree is_from_one_to(tree count, uint64_t most);

/* From an enter_loop or set_up marker: an expression, which is 0 for a loop without a trip count.
 */
tree trips_of(const Marker &entry);

/* The loop has a trip count that is known now, and that one mask covers. */
bool is_short(const Marker &entry);

} // namespace qosprof

#endif
