#include "plugin/bounds.h"

#include "plugin/cycles.h"
#include "plugin/schedule.h"
#include "plugin/stepping.h"

namespace qosprof
{
namespace
{

/* As in `i != n; i += 2`, or with a step of 0, or where `i` wraps before it gets there. A count of
 * 64 bits is taken not to step over its bound. */
bool may_miss_its_bound(const Marker &entry)
{
    Countdown test = Countdown::unpack(entry.operands());
    tree type = TREE_TYPE(test.first);
    bool steps_by_one = integer_onep(test.step) || integer_all_onesp(test.step);
    if (is_short(entry))
        return false;
    if (TREE_CODE(test.step) != INTEGER_CST || integer_zerop(test.step) ||
        test.precision < std::min(32U, unsigned(TYPE_PRECISION(type))))
        return true;
    if (test.code == NE_EXPR)
        return !steps_by_one;
    bool is_strict = test.code == LT_EXPR || test.code == GT_EXPR;
    return TYPE_OVERFLOW_WRAPS(type) && (!is_strict || (!steps_by_one && test.precision < 64));
}

bool runs_each_round(basic_block block, const Cycle *cycle)
{
    return dominated_by_p(CDI_DOMINATORS, cycle->latch, block);
}

/* Beside another way out, a 64-bit bound may be one that is never meant to be reached. */
bool counts_to_a_bound(Cycle *cycle)
{
    for (edge way : get_loop_exit_edges(cycle)) {
        tree_niter_desc count;
        if (number_of_iterations_exit(cycle, way, &count, false) &&
            (single_exit(cycle) || wi::leu_p(count.max, UINT32_MAX)))
            return true;
    }
    return false;
}

bool moves_each_round(tree value, Cycle *cycle)
{
    affine_iv motion;
    return TREE_CODE(value) == SSA_NAME && simple_iv(cycle, cycle, value, &motion, false) &&
           TREE_CODE(motion.step) == INTEGER_CST && !integer_zerop(motion.step) &&
           (motion.no_overflow || TYPE_PRECISION(TREE_TYPE(value)) >= POINTER_SIZE);
}

bool is_made_in(tree name, const Cycle *cycle)
{
    basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
    return block && flow_bb_inside_loop_p(cycle, block);
}

/* With one moving part: two might cancel. */
bool reads_a_new_place(gimple *statement, Cycle *cycle)
{
    if (!gimple_assign_load_p(statement))
        return false;
    unsigned moving = 0;
    ssa_op_iter operands;
    tree part;
    FOR_EACH_SSA_TREE_OPERAND (part, statement, operands, SSA_OP_USE) {
        if (moves_each_round(part, cycle))
            moving++;
        else if (is_made_in(part, cycle))
            return false;
    }
    return moving == 1;
}

/* A search such as strlen's. If it finds nothing, it runs out of memory to read. The load decides
 * whether the cycle ends, or GCC might drop it. */
bool searches_memory(Cycle *cycle)
{
    for (edge way : get_loop_exit_edges(cycle)) {
        auto *test = safe_dyn_cast<gcond *>(last_statement(way->src));
        if (!test || !runs_each_round(way->src, cycle))
            continue;
        for (tree side : {gimple_cond_lhs(test), gimple_cond_rhs(test)}) {
            while (TREE_CODE(side) == SSA_NAME && gimple_assign_cast_p(SSA_NAME_DEF_STMT(side)))
                side = gimple_assign_rhs1(SSA_NAME_DEF_STMT(side));
            if (TREE_CODE(side) == SSA_NAME && reads_a_new_place(SSA_NAME_DEF_STMT(side), cycle))
                return true;
        }
    }
    return false;
}

} // namespace

std::set<Region *> find_bounded_loops(const RegionMap &map)
{
    std::set<Region *> loops;
    std::set<Region *> long_loops;
    std::set<Region *> unbounded;
    for (const RegionMap::Block &block : map.blocks())
        for (const Step &step : block.steps) {
            if (step.to == step.base || !step.to->is_loop)
                continue;
            loops.insert(step.to);
            if (!step.marker->operand_count() || may_miss_its_bound(*step.marker))
                unbounded.insert(step.to);
            if (!is_short(*step.marker))
                long_loops.insert(step.to);
        }
    for (Region *loop : loops)
        for (Region *outer = loop->parent; outer; outer = outer->parent)
            if (long_loops.count(outer))
                unbounded.insert(outer);
    for (Region *loop : unbounded)
        loops.erase(loop);
    return loops;
}

Blocks find_bounded_cycles()
{
    Blocks headers;
    if (number_of_loops(cfun) <= 1 || !optimize)
        return headers;
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    calculate_dominance_info(CDI_DOMINATORS);
    scev_initialize();
    for (Cycle *cycle : all_cycles())
        if (!cycle->inner && (counts_to_a_bound(cycle) || searches_memory(cycle)))
            headers.insert(cycle->header);
    scev_finalize();
    free_numbers_of_iterations_estimates(cfun);
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
    return headers;
}

} // namespace qosprof
