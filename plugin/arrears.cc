#include "plugin/arrears.h"

#include "plugin/blocks.h"

namespace qosprof
{
namespace
{

/* Nothing may be owed at either end of any other edge. */
bool can_take_code(edge way)
{
    return !(way->flags & EDGE_COMPLEX);
}

/* Code on a critical edge needs a jump too. */
profile_count cost_of_paying(edge way)
{
    return way->count().apply_scale(EDGE_CRITICAL_P(way) ? 2 : 1, 1);
}

class Arrears
{
public:
    explicit Arrears(tree clock) : clock(clock)
    {
    }

    void run()
    {
        std::vector<basic_block> blocks =
            flow_order(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)), [](edge) { return true; });
        for (basic_block block : blocks) {
            at_start[block] = owed_on_entry(block);
            at_end[block] = pass_through(block, at_start[block]);
        }
        std::vector<std::pair<edge, uint64_t>> payments;
        for (basic_block block : blocks)
            for (edge way : block->succs)
                if (can_take_code(way) && at_start.count(way->dest) &&
                    at_end[block] != at_start[way->dest])
                    payments.emplace_back(way, at_end[block] - at_start[way->dest]);
        for (auto [way, units] : payments)
            pay(Cursor::on(way), units);
    }

private:
    /* A cycle starts with nothing owed, so the clock is a plain induction variable. */
    uint64_t owed_on_entry(basic_block block) const
    {
        edge free = nullptr;
        for (edge way : block->preds) {
            if (!at_end.count(way->src) || !can_take_code(way))
                return 0;
            if (!free || cost_of_paying(way) > cost_of_paying(free))
                free = way;
        }
        return free ? at_end.at(free->src) : 0;
    }

    uint64_t pass_through(basic_block block, uint64_t owed) const
    {
        bool must_settle = !std::all_of(begin(block->succs), end(block->succs), can_take_code);
        gimple *exit = must_settle ? last_statement(block) : nullptr;
        for (gimple *statement : statements_of(block)) {
            if (is_step(statement)) {
                owed += tree_to_uhwi(gimple_assign_rhs2(statement));
                gimple_stmt_iterator at = gsi_for_stmt(statement);
                gsi_remove(&at, true);
            } else if (owed && (statement == exit || mentions_clock(statement))) {
                pay(Cursor::before(statement), std::exchange(owed, 0));
            }
        }
        return owed;
    }

    bool is_step(gimple *statement) const
    {
        return is_gimple_assign(statement) && gimple_assign_lhs(statement) == clock &&
               gimple_assign_rhs_code(statement) == PLUS_EXPR &&
               gimple_assign_rhs1(statement) == clock &&
               tree_fits_uhwi_p(gimple_assign_rhs2(statement));
    }

    bool mentions_clock(gimple *statement) const
    {
        for (unsigned i = 0; i < gimple_num_ops(statement); i++)
            if (gimple_op(statement, i) == clock)
                return true;
        return false;
    }

    void pay(Cursor at, uint64_t units) const
    {
        step_clock(at, clock, u64(units));
    }

    tree clock;
    std::map<basic_block, uint64_t, ByIndex> at_start;
    std::map<basic_block, uint64_t, ByIndex> at_end;
};

} // namespace

void step_clock(Cursor &at, tree clock, tree units)
{
    at.emit(
        gimple_build_assign(clock, PLUS_EXPR, clock, at.value(fold_convert(u64_type(), units))));
}

void defer_steps(tree clock)
{
    Arrears(clock).run();
}

} // namespace qosprof
