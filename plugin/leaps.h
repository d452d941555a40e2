/* Copies of a counted cycle that leap over skipped iterations instead of deciding on each:
 *
 *   unbroken   leap (lead); while (i < bound - cut * step) body; leap (cut);
 *   strided    k = 0; do { body; leap (stride - 1); } while ((k += stride) < n);
 *   halved     the same with a stride of 2
 *
 * GCC can vectorise the first and the last. All go on to the loop's test, with every variable as
 * the source would leave it after n iterations. */
#ifndef QOSPROF_PLUGIN_LEAPS_H
#define QOSPROF_PLUGIN_LEAPS_H

#include "plugin/strides.h"

namespace qosprof
{

enum class Way {
    clean, /* no leap, and no switch. It may be the same cycle as `unbroken` */
    unbroken,
    strided,
    halved,
    ending, /* only the test is kept, where that is sure to end the loop */
};

class Leaps
{
public:
    /* Of a loop whose trip count says how often its test passes. */
    static bool is_counted(const Marker &entry);

    /* Nothing leads to these copies yet, and their switches are still in them. */
    Leaps(Cycle *switched, const Marker &entry, const std::map<Way, Cycle *> &cycles);

    /* Chooses a copy by the schedule, or goes on at `at` for the switched cycle, as it always does
     * where `is_barred` is not 0. Changes control flow, so it comes after all copying and analysis.
     */
    void fork(Cursor &at, tree is_barred);

private:
    struct Copy {
        Cycle *cycle;
        Gait gait;
        basic_block start;
    };

    void prepare();
    void choose(Cursor &at, tree schedule);
    void heed_repair(Cursor &at, tree schedule, basic_block refusal) const;
    void choose_unbroken(Cursor &at, tree schedule) const;
    void make_unbroken(const Copy &copy) const;
    void make_strided(const Copy &copy, tree by) const;
    void resume(Cursor &at, const std::vector<tree> &values) const;

    Cycle *switched;
    Gait gait;
    Marker entry;
    std::map<Way, Copy> copies;
    std::optional<Resumption> resumption;
    bool scales = false;
    unsigned hindering = 0; /* bit (1 << repair) for each that needs the switched cycle */
    tree has_room = NULL_TREE;
    tree trips = create_tmp_reg(u64_type(), "trips");
    tree stride = create_tmp_reg(u64_type(), "stride");
    tree lead = create_tmp_reg(u64_type(), "lead");
    tree cut = create_tmp_reg(u64_type(), "cut");
};

} // namespace qosprof

#endif
