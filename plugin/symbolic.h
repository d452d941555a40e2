/* Runs part of a loop on symbols, before SSA construction. A value is a GENERIC expression in which
 * a variable stands for what it held at the start; a null value is unknown. */
#ifndef QOSPROF_PLUGIN_SYMBOLIC_H
#define QOSPROF_PLUGIN_SYMBOLIC_H

#include "plugin/changes.h"
#include "plugin/library.h"
#include "plugin/routes.h"

namespace qosprof
{

/* Variables that are not listed hold what they did at the start. */
using Values = std::map<tree, tree, ByUid>;

tree value_of(const Values &values, tree variable);

/* What a whole execution of an inner loop does, in terms of the values at its start. */
struct LoopEffect {
    basic_block before;
    Values values;
};

/* By the block that follows the loop. */
using LoopEffects = std::map<basic_block, LoopEffect, ByIndex>;

class SymbolicRun
{
public:
    /* Runs every way from `start` that stays in `blocks` and does not come back to it. Memory that
     * `changes` touches is unknown; other memory is taken to keep its value. */
    SymbolicRun(basic_block start, const Blocks &blocks, const Changes &changes,
                const LoopEffects &inner);

    /* The run gave up, and has no results. */
    bool too_large() const
    {
        return budget < 0;
    }

    /* What holds at the end of the block, whichever way led there; nothing if none does. */
    std::optional<Values> after(basic_block block) const;

    /* What holds on coming back to the start. */
    std::optional<Values> after_one_round() const;

    /* Shows each of the block's statements, with what holds just before it. */
    void replay(basic_block block, const std::function<void(gimple *, const Values &)> &show);

    tree evaluate(tree expression, const Values &values) const;
    tree evaluate_place(tree reference, const Values &values) const; /* not what it holds */

private:
    using Routes = std::map<Route, Values>;

    bool visit(basic_block block);
    Routes arriving_at(basic_block block) const;
    void execute(gimple *statement, Route &route, Values &values);
    void apply_inner_loop(const LoopEffect &effect, Values &values) const;
    std::optional<CallEffect> effect_of(gimple *statement, const Values &values) const;
    tree result_of(gimple *statement, const Values &values) const;
    tree result_of_call(gcall *call, const Values &values) const;
    tree load(tree address, const Values &values) const;
    tree evaluate_memory(tree reference, const Values &values) const;
    tree evaluate_operation(tree expression, const Values &values) const;

    basic_block start;
    const Changes &changes;
    const LoopEffects &inner;
    std::map<basic_block, Routes, ByIndex> leaving;
    std::unordered_map<tree, tree> temporaries; /* the gimplifier's are SSA names already */
    long budget = 20000000;                     /* statements run and values copied */
};

} // namespace qosprof

#endif
