#include "plugin/openmp.h"

#include "plugin/blocks.h"
#include "plugin/cursor.h"
#include "plugin/marker.h"
#include "plugin/source-loops.h"
#include "plugin/stepping.h"

namespace qosprof
{
namespace
{

gomp_for *directive_above(basic_block block)
{
    while ((block = get_immediate_dominator(CDI_DOMINATORS, block)))
        if (auto *directive = safe_dyn_cast<gomp_for *>(last_statement(block)))
            return directive;
    return nullptr;
}

/* An iteration waits for another, or relies on a step that another made. */
bool ties_iterations(gomp_for *directive)
{
    for (tree clause = gimple_omp_for_clauses(directive); clause; clause = OMP_CLAUSE_CHAIN(clause))
        if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_ORDERED ||
            (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR && !OMP_CLAUSE_LINEAR_NO_COPYIN(clause)))
            return true;
    return false;
}

/* The inner part of a combined directive gets its bounds from the outer. Only in `for simd` does
 * its own header still hold those of the whole loop. */
bool has_whole_header(gomp_for *directive)
{
    if (!gimple_omp_for_combined_into_p(directive))
        return gimple_omp_for_kind(directive) != GF_OMP_FOR_KIND_TASKLOOP;
    gomp_for *outer = directive_above(gimple_bb(directive));
    return gimple_omp_for_kind(directive) == GF_OMP_FOR_KIND_SIMD && outer &&
           gimple_omp_for_kind(outer) == GF_OMP_FOR_KIND_FOR &&
           !gimple_omp_for_combined_into_p(outer) && !ties_iterations(outer);
}

/* The trip count's operands and then the variable; or nothing. */
std::vector<tree> numbering_of(gomp_for *directive)
{
    size_t level = gimple_omp_for_collapse(directive) - 1;
    tree variable = gimple_omp_for_index(directive, level);
    tree type = TREE_TYPE(variable);
    tree first = gimple_omp_for_initial(directive, level);
    tree bound = gimple_omp_for_final(directive, level);
    tree increment = gimple_omp_for_incr(directive, level);
    if (ties_iterations(directive) || !has_whole_header(directive) || !can_step(type) ||
        TREE_CODE(first) == TREE_VEC || TREE_CODE(bound) == TREE_VEC)
        return {};
    Countdown test;
    test.code = gimple_omp_for_cond(directive, level);
    test.precision = TYPE_PRECISION(type);
    test.first = fold_convert(type, first);
    test.bound = fold_convert(type, bound);
    test.step = as_step_for(type, TREE_OPERAND(increment, 1));
    if (TREE_CODE(increment) == MINUS_EXPR)
        test.step = fold_build1(NEGATE_EXPR, TREE_TYPE(test.step), test.step);
    std::vector<tree> operands = test.pack();
    operands.push_back(fold_convert(TREE_TYPE(operands[1]), variable));
    return operands;
}

void complete(const Marker &top, gomp_for *directive, const std::vector<tree> &numbering)
{
    Cursor::before(directive).emit(build_marker(Mark::before, top.key, NULL_TREE, {}));
    if (EDGE_COUNT(gimple_bb(directive)->succs) == 2)
        Cursor::at_start(BRANCH_EDGE(gimple_bb(directive))->dest)
            .emit(build_marker(Mark::after, top.key, NULL_TREE, {}));
    Cursor at = Cursor::before(top.statement);
    std::vector<tree> operands = top.operands();
    for (tree expression : numbering)
        operands.push_back(at.value(expression));
    gimple *fuller = build_marker(Mark::top, top.key, NULL_TREE, operands);
    gimple_set_location(fuller, gimple_location(top.statement));
    at.emit(fuller);
    remove_marker(top);
}

} // namespace

location_t openmp_place(tree directive, unsigned level)
{
    for (tree part : {OMP_FOR_COND(directive), OMP_FOR_INIT(directive)})
        if (tree one = part ? TREE_VEC_ELT(part, level) : NULL_TREE; one && EXPR_HAS_LOCATION(one))
            return get_pure_location(EXPR_LOCATION(one));
    return get_pure_location(EXPR_LOCATION(directive));
}

/* GCC takes the body of a scan apart, and turns the other kinds of directive into other loops. */
bool can_mark_openmp_loop(tree directive, unsigned level)
{
    tree_code code = TREE_CODE(directive);
    bool scans = false;
    walk_source(&OMP_FOR_BODY(directive),
                [&](tree *slot) { return !(scans |= TREE_CODE(*slot) == OMP_SCAN); });
    return level + 1 == source_loops_in(directive) && !scans &&
           (code == OMP_FOR || code == OMP_SIMD || code == OMP_DISTRIBUTE || code == OMP_TASKLOOP ||
            code == OMP_LOOP);
}

unsigned complete_openmp_markers()
{
    if (!flag_openmp && !flag_openmp_simd)
        return 0;
    calculate_dominance_info(CDI_DOMINATORS);
    for (const Marker &top : all_markers()) {
        if (top.kind != Mark::top || !(tree_to_uhwi(top.operand(0)) & LOOP_OPENMP))
            continue;
        if (gomp_for *directive = directive_above(gimple_bb(top.statement)))
            complete(top, directive, numbering_of(directive));
    }
    free_dominance_info(CDI_DOMINATORS);
    return 0;
}

} // namespace qosprof
