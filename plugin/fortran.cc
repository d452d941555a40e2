/* Every `do` is
 *
 *   loop { [if (test) goto exit;] body; cycle: [increment;] [if (test) goto exit;] } exit:
 *
 * The loops of array expressions, which come and go with optimisation, lack the cycle label. */
#include "plugin/fortran.h"

#include "plugin/bake.h"
#include "plugin/marking.h"
#include "plugin/names.h"
#include "plugin/openmp.h"
#include "plugin/options.h"
#include "plugin/source-loops.h"
#include "plugin/stepping.h"

namespace qosprof
{
namespace
{

/* ---- Recognising ---- */

struct DoLoop {
    tree *slot;
    unsigned level = 0; /* in an OpenMP directive */
    tree exit = NULL_TREE;
    tree cycle = NULL_TREE; /* the LABEL_EXPR */
};

tree find_part(tree root, const std::function<bool(tree)> &is_wanted)
{
    tree found = NULL_TREE;
    walk_source(&root, [&](tree *slot) {
        if (!found && is_wanted(*slot))
            found = *slot;
        return !found && TREE_CODE(*slot) != LOOP_EXPR;
    });
    return found;
}

bool mentions(tree root, const char *prefix)
{
    return find_part(root, [&](tree node) { return name_starts_with(node, prefix); });
}

/* Makes it a list if it is not. */
tree statements_under(tree *slot)
{
    while (TREE_CODE(*slot) == BIND_EXPR)
        slot = &BIND_EXPR_BODY(*slot);
    if (TREE_CODE(*slot) != STATEMENT_LIST)
        *slot = sequence({*slot});
    return *slot;
}

std::vector<tree> parts_of(tree loop)
{
    std::vector<tree> parts;
    for (auto at = tsi_start(statements_under(&LOOP_EXPR_BODY(loop))); !tsi_end_p(at);
         tsi_next(&at))
        parts.push_back(tsi_stmt(at));
    return parts;
}

bool jumps_to(tree statement, tree label)
{
    tree jump = TREE_CODE(statement) == COND_EXPR ? COND_EXPR_THEN(statement) : NULL_TREE;
    return jump && TREE_CODE(jump) == GOTO_EXPR && GOTO_DESTINATION(jump) == label;
}

/* The two labels are made one after the other, except in a `do concurrent`. */
tree find_cycle_label(const std::vector<tree> &parts, tree exit)
{
    for (size_t i = parts.size(); i-- > 0;) {
        if (TREE_CODE(parts[i]) != LABEL_EXPR)
            continue;
        if (i > 0 && TREE_CODE(parts[i - 1]) == LOOP_EXPR)
            return NULL_TREE;
        bool is_concurrent = i + 3 == parts.size() && mentions(parts[i + 2], "count.") &&
                             jumps_to(parts[0], exit) &&
                             TREE_CODE(COND_EXPR_COND(parts[0])) == ANNOTATE_EXPR;
        return is_concurrent || DECL_UID(LABEL_EXPR_LABEL(parts[i])) + 1 == DECL_UID(exit)
                   ? parts[i]
                   : NULL_TREE;
    }
    return NULL_TREE;
}

/* What follows the cycle label and steps the loop's variable; or null. */
tree increment_in(const std::vector<tree> &parts, tree cycle)
{
    auto found = std::find_if(std::find(parts.begin(), parts.end(), cycle), parts.end(),
                              [](tree part) { return TREE_CODE(part) == MODIFY_EXPR; });
    return found == parts.end() ? NULL_TREE : *found;
}

/* Not the implied loop of an I/O list, nor one that the optimiser writes for `matmul`. */
bool is_written(const std::vector<tree> &parts, const DoLoop &loop)
{
    tree increment = increment_in(parts, loop.cycle);
    return !(increment && name_starts_with(TREE_OPERAND(increment, 0), "__")) &&
           std::none_of(parts.begin(), parts.end(), [&](tree part) {
               return jumps_to(part, loop.exit) && mentions(COND_EXPR_COND(part), "dt_parm.");
           });
}

class Collector
{
public:
    std::vector<DoLoop> loops;
    std::vector<WrittenLoop> written;

    void collect(tree *root, int parent)
    {
        walk_source(root, [&](tree *slot) {
            note_surroundings(*slot);
            int index =
                is_openmp_loop(*slot) ? add_directive(slot, parent) : add_loop(slot, parent);
            if (index != parent)
                collect(is_openmp_loop(*slot) ? &body_of(*slot) : &LOOP_EXPR_BODY(*slot), index);
            return index == parent;
        });
    }

private:
    void note_surroundings(tree node)
    {
        if (TREE_CODE(node) == BIND_EXPR)
            for (tree local = BIND_EXPR_VARS(node); local; local = DECL_CHAIN(local))
                scopes[local] = EXPR_LOCATION(node);
        if (TREE_CODE(node) != STATEMENT_LIST)
            return;
        tree previous = NULL_TREE;
        for (auto at = tsi_start(node); !tsi_end_p(at); previous = tsi_stmt(at), tsi_next(&at))
            if (previous && TREE_CODE(previous) == LOOP_EXPR &&
                TREE_CODE(tsi_stmt(at)) == LABEL_EXPR)
                exits[previous] = LABEL_EXPR_LABEL(tsi_stmt(at));
    }

    int add(const DoLoop &loop, location_t place, int parent)
    {
        loops.push_back(loop);
        written.push_back({get_pure_location(place), parent, ""});
        return static_cast<int>(loops.size()) - 1;
    }

    int add_directive(tree *slot, int parent)
    {
        for (unsigned level = 0; level < source_loops_in(*slot); level++)
            parent = add({slot, level}, openmp_place(*slot, level), parent);
        return parent;
    }

    int add_loop(tree *slot, int parent)
    {
        auto exit = exits.find(*slot);
        if (exit == exits.end())
            return parent;
        std::vector<tree> parts = parts_of(*slot);
        DoLoop loop{slot, 0, exit->second, find_cycle_label(parts, exit->second)};
        if (!loop.cycle || !is_written(parts, loop))
            return parent;
        /* A `do concurrent` has the place of its last statement, but not so its variable's scope.
         */
        bool is_concurrent = DECL_UID(LABEL_EXPR_LABEL(loop.cycle)) + 1 != DECL_UID(loop.exit) ||
                             mentions(parts.back(), "count.");
        auto scope = is_concurrent ? scopes.find(TREE_OPERAND(increment_in(parts, loop.cycle), 0))
                                   : scopes.end();
        return add(loop, scope == scopes.end() ? EXPR_LOCATION(*slot) : scope->second, parent);
    }

    std::map<tree, tree> exits;
    std::map<tree, location_t> scopes;
};

/* ---- The test ---- */

/* When optimising, the test of a `do while` is made an `if` with an `exit`, in the loop's place. */
tree test_in(tree part, const DoLoop &loop)
{
    auto is_at_loop = [&](tree node) {
        return LOCATION_LOCUS(EXPR_LOCATION(node)) == LOCATION_LOCUS(EXPR_LOCATION(*loop.slot));
    };
    tree branch = find_part(part, [&](tree node) {
        return jumps_to(node, loop.exit) && (is_at_loop(node) || is_at_loop(COND_EXPR_THEN(node)));
    });
    return branch ? COND_EXPR_COND(branch) : NULL_TREE;
}

/* A call that is given the loop's variable could change it, for all that planning can see. The
 * language forbids that, so the count is stated here. `test` is as in `done = i > last`. */
std::vector<tree> promised_count(tree test, tree increment)
{
    if (!increment || TREE_CODE(test) != MODIFY_EXPR || !COMPARISON_CLASS_P(TREE_OPERAND(test, 1)))
        return {};
    tree variable = TREE_OPERAND(increment, 0);
    tree next = TREE_OPERAND(increment, 1);
    tree ends = TREE_OPERAND(test, 1);
    bool swapped = operand_equal_p(TREE_OPERAND(ends, 1), variable);
    if (!operand_equal_p(TREE_OPERAND(ends, swapped), variable) || !can_step(TREE_TYPE(variable)) ||
        TREE_CODE(next) != PLUS_EXPR || TREE_CODE(TREE_OPERAND(next, 1)) != INTEGER_CST)
        return {};
    Countdown count;
    count.code = invert_tree_comparison(
        swapped ? swap_tree_comparison(TREE_CODE(ends)) : TREE_CODE(ends), false);
    count.precision = TYPE_PRECISION(TREE_TYPE(variable));
    count.first = unshare_expr(variable);
    count.bound = unshare_expr(TREE_OPERAND(ends, !swapped));
    count.step = as_step_for(TREE_TYPE(variable), TREE_OPERAND(next, 1));
    return count.pack();
}

/* ---- Marking ---- */

void insert_after(tree list, tree statement, tree addition)
{
    tree_stmt_iterator at = tsi_start(list);
    if (!statement)
        return tsi_link_before(&at, addition, TSI_SAME_STMT);
    while (tsi_stmt(at) != statement)
        tsi_next(&at);
    tsi_link_after(&at, addition, TSI_SAME_STMT);
}

/* A loop that will not run at all may jump to its exit label from ahead of `before`, so the ways
 * out get a label of their own. */
tree redirect_exits(const DoLoop &loop)
{
    tree end = create_artificial_label(UNKNOWN_LOCATION);
    walk_source(loop.slot, [&](tree *slot) {
        if (TREE_CODE(*slot) == GOTO_EXPR && GOTO_DESTINATION(*slot) == loop.exit)
            GOTO_DESTINATION(*slot) = end;
        return true;
    });
    return end;
}

void mark_do_loop(const DoLoop &loop, const ListedLoop &listed)
{
    tree statement = *loop.slot;
    std::vector<tree> parts = parts_of(statement);
    auto cycle = std::find(parts.begin(), parts.end(), loop.cycle);
    auto test =
        std::find_if(parts.begin(), parts.end(), [&](tree one) { return test_in(one, loop); });
    bool tests_first = test < cycle;
    unsigned flags = test == parts.end() ? 0 : test_flags(test_in(*test, loop));
    tree increment = increment_in(parts, loop.cycle);
    std::vector<tree> count;
    if (tests_first && test != parts.begin())
        count = promised_count(test[-1], increment);

    tree end = redirect_exits(loop);
    tree list = statements_under(&LOOP_EXPR_BODY(statement));
    insert_after(
        list, tests_first ? *test : NULL_TREE,
        listed.top(flags | (tests_first ? LOOP_TESTS_FIRST : 0U), EXPR_LOCATION(statement)));
    /* What -fcheck=do puts ahead of the increment would look like a second test. */
    insert_after(list, increment ? std::find(cycle, parts.end(), increment)[-1] : loop.cycle,
                 listed.marker(Mark::bottom));
    mark_ways_out(&LOOP_EXPR_BODY(statement), end, [&](Mark kind) { return listed.marker(kind); });
    *loop.slot = sequence({listed.marker(Mark::before, count), statement,
                           build1(LABEL_EXPR, void_type_node, end), listed.marker(Mark::after)});
}

/* With a step other than 1 or -1, the body starts by working out the variable from a count. */
void mark_directive(const DoLoop &loop, const ListedLoop &listed)
{
    tree directive = *loop.slot;
    if (!can_mark_openmp_loop(directive, loop.level))
        return listed.leave_out(Reason::OPENMP);
    tree list = statements_under(&body_of(directive));
    tree set_up = NULL_TREE;
    for (auto at = tsi_start(list); !tsi_end_p(at) && TREE_CODE(tsi_stmt(at)) == MODIFY_EXPR &&
                                    mentions(tsi_stmt(at), "count.");
         tsi_next(&at))
        set_up = tsi_stmt(at);
    insert_after(list, set_up, listed.top(LOOP_OPENMP, EXPR_LOCATION(directive)));
    append_to_statement_list_force(listed.marker(Mark::bottom), &list);
}

void mark_procedure(tree function)
{
    Collector found;
    found.collect(&DECL_SAVED_TREE(function), -1);
    if (found.loops.empty())
        return;
    std::vector<Record> records = list_loops(identify(function), found.written);
    if (is_left_plain(records))
        return;
    tree outer = std::exchange(current_function_decl, function);
    /* Inner loops first: marking a loop moves what its slots hold. */
    for (size_t i = records.size(); i-- > 0;) {
        ListedLoop listed{records[i], refusal_for(function)};
        if (is_excluded(function))
            listed.leave_out(Reason::EXCLUDED);
        else if (is_openmp_loop(*found.loops[i].slot))
            mark_directive(found.loops[i], listed);
        else
            mark_do_loop(found.loops[i], listed);
    }
    current_function_decl = outer;
}

} // namespace

/* The compiler's own procedures, such as finalisers, have names that no program can. */
void mark_fortran_unit()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (DECL_SAVED_TREE(node->decl) && !name_starts_with(node->decl, "__"))
            mark_procedure(node->decl);
}

} // namespace qosprof
