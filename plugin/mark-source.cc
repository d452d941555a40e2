/* The markers are straight-line code, so the warnings that follow control flow, such as a missing
 * return, come out as they do without the plugin. */
#include "plugin/mark-source.h"

#include "plugin/annotations.h"
#include "plugin/bake.h"
#include "plugin/disguise.h"
#include "plugin/iterators.h"
#include "plugin/marking.h"
#include "plugin/named-jumps.h"
#include "plugin/openmp.h"
#include "plugin/options.h"
#include "plugin/source-loops.h"

namespace qosprof
{
namespace
{

/* ---- Names ---- */

location_t place_of(const SourceLoop &loop)
{
    return get_pure_location(EXPR_LOCATION(*loop.slot));
}

std::vector<WrittenLoop> as_written(const std::vector<SourceLoop> &loops)
{
    std::vector<WrittenLoop> written;
    for (const SourceLoop &loop : loops) {
        tree statement = *loop.slot;
        bool has_body = loop.level + 1 == source_loops_in(statement);
        written.push_back(
            {is_openmp_loop(statement) ? openmp_place(statement, loop.level) : place_of(loop),
             loop.parent, has_body ? annotations_in(&body_of(statement)).label : ""});
    }
    return written;
}

/* An instantiation lacks the loops that `if constexpr` discards, so its loops take their records
 * from the template's. */
std::vector<Record> list_source_loops(tree function, const std::vector<SourceLoop> &loops)
{
    tree source = source_function(function);
    std::vector<SourceLoop> written = source == function ? loops : find_source_loops(source);
    std::multimap<location_t, size_t> unclaimed;
    for (size_t i = 0; i < written.size(); i++)
        unclaimed.emplace(place_of(written[i]), i);

    std::vector<size_t> origins;
    for (const SourceLoop &loop : loops) {
        auto match = unclaimed.lower_bound(place_of(loop));
        if (match != unclaimed.end() && match->first == place_of(loop)) {
            origins.push_back(match->second);
            unclaimed.erase(match);
        } else {
            origins.push_back(written.size());
            written.push_back(
                {loop.slot, loop.parent < 0 ? -1 : int(origins[loop.parent]), loop.level});
        }
    }

    std::vector<Record> all = list_loops(identify(function), as_written(written));
    std::vector<Record> records;
    records.reserve(origins.size());
    for (size_t origin : origins)
        records.push_back(all[origin]);
    return records;
}

/* ---- The test ---- */

/* C++ turns `while (T x = f()) body` into `while (true) { T x = f(); if (!x) break; body }`, and
 * gives that `if` and that `break` one location, which no written pair has. */
bool is_moved_test(tree statement)
{
    if (TREE_CODE(statement) != IF_STMT || !THEN_CLAUSE(statement))
        return false;
    tree jump = expr_last(THEN_CLAUSE(statement));
    return jump && TREE_CODE(jump) == BREAK_STMT && EXPR_LOCATION(jump) == EXPR_LOCATION(statement);
}

struct MovedTest {
    tree *slot = nullptr; /* of the statement or list that holds the test and then the body */
    tree test = NULL_TREE;
};

MovedTest find_moved_test(tree *slot)
{
    if (!*slot)
        return {};
    if (TREE_CODE(*slot) == BIND_EXPR)
        return find_moved_test(&BIND_EXPR_BODY(*slot));
    if (TREE_CODE(*slot) == CLEANUP_STMT)
        return find_moved_test(&CLEANUP_BODY(*slot));
    if (TREE_CODE(*slot) != STATEMENT_LIST)
        return is_moved_test(*slot) ? MovedTest{slot, *slot} : MovedTest{};
    for (auto at = tsi_start(*slot); !tsi_end_p(at); tsi_next(&at)) {
        if (is_moved_test(tsi_stmt(at)))
            return {slot, tsi_stmt(at)};
        if (TREE_CODE(tsi_stmt(at)) == CLEANUP_STMT)
            return find_moved_test(tsi_stmt_ptr(at));
    }
    return {};
}

unsigned flags_of(tree loop, tree test)
{
    return test_flags(test) | (TREE_CODE(loop) == DO_STMT ? 0U : LOOP_TESTS_FIRST);
}

/* ---- Marking ---- */

/* A `continue` in an inner loop's test or increment (a statement expression) is the outer's. */
void redirect_continues(tree *root, tree label)
{
    walk_source(root, [&](tree *slot) {
        tree node = *slot;
        if (TREE_CODE(node) == CONTINUE_STMT) {
            *slot = sequence({build_predict_expr(PRED_CONTINUE, NOT_TAKEN),
                              build1_loc(EXPR_LOCATION(node), GOTO_EXPR, void_type_node, label)});
            return false;
        }
        if (is_openmp_loop(node))
            return false;
        if (!is_loop_statement(node))
            return true;
        for (int i = 0; i < TREE_OPERAND_LENGTH(node); i++)
            if (&TREE_OPERAND(node, i) != &body_of(node))
                redirect_continues(&TREE_OPERAND(node, i), label);
        return false;
    });
}

/* body  =>  top; body, where `continue` is `goto next`; next: bottom
 *
 * The bottom is inside the scope of a variable that the test declares, so that a skipped iteration
 * still destroys it. */
void mark_body(tree *body, tree moved_test, uint64_t key, tree top)
{
    tree next = create_artificial_label(UNKNOWN_LOCATION);
    redirect_continues(body, next);
    *body = sequence({*body, build1(LABEL_EXPR, void_type_node, next),
                      build_marker_expression(Mark::bottom, key)});
    tree_stmt_iterator at = tsi_start(*body);
    if (moved_test) {
        while (tsi_stmt(at) != moved_test)
            tsi_next(&at);
        tsi_link_after(&at, top, TSI_SAME_STMT);
    } else {
        tsi_link_before(&at, top, TSI_SAME_STMT);
    }
}

void mark_loop(tree *slot, const ListedLoop &listed, bool near_switch, unsigned function_flags)
{
    tree loop = *slot;
    tree test = test_of(loop);
    MovedTest moved = test == boolean_true_node ? find_moved_test(&body_of(loop)) : MovedTest{};
    unsigned flags = flags_of(loop, moved.test ? IF_COND(moved.test) : test) | function_flags;
    tree top = listed.top(flags, EXPR_LOCATION(loop));

    Disguise disguise(loop, flags_of(loop, test) & LOOP_HAS_TEST, near_switch);
    mark_ways_out(&body_of(loop), NULL_TREE,
                  [&](Mark kind) { return disguise.leave(listed.marker(kind)); });
    mark_body(moved.slot ? moved.slot : &body_of(loop), moved.test, listed.key(),
              disguise.top(top));
    tree initialiser = NULL_TREE;
    if (TREE_CODE(loop) == FOR_STMT)
        std::swap(initialiser, FOR_INIT_STMT(loop));
    *slot = sequence({initialiser, disguise.before(listed.marker(Mark::before)), loop,
                      disguise.after(listed.marker(Mark::after))});
}

void mark_directive(const SourceLoop &loop, const ListedLoop &listed)
{
    tree directive = *loop.slot;
    if (can_mark_openmp_loop(directive, loop.level))
        mark_body(&body_of(directive), NULL_TREE, listed.key(),
                  listed.top(LOOP_OPENMP, EXPR_LOCATION(directive)));
    else
        listed.leave_out(Reason::OPENMP);
}

void mark_loops(tree function, unsigned function_flags)
{
    if (location_t stray = annotations_in(&DECL_SAVED_TREE(function)).place)
        error_at(stray, "this annotation is outside any loop, expected it in the body of one");
    lower_named_jumps(function);
    std::vector<SourceLoop> loops = find_source_loops(function);
    if (loops.empty())
        return;
    std::vector<Record> records = list_source_loops(function, loops);
    if (is_left_plain(records))
        return;
    /* New labels belong to the current function, which for a nested one is still the outer. */
    tree outer = std::exchange(current_function_decl, function);
    bool near_switch = has_switch(function);
    bool excluded = is_excluded(function);
    Reason refusal = refusal_for(function);
    /* Inner loops first: marking a loop moves what its slots hold. */
    for (size_t i = loops.size(); i-- > 0;) {
        bool exact = annotations_in(&body_of(*loops[i].slot)).exact;
        ListedLoop listed{records[i], exact ? Reason::EXACT : refusal};
        if (excluded)
            listed.leave_out(Reason::EXCLUDED);
        else if (is_openmp_loop(*loops[i].slot))
            mark_directive(loops[i], listed);
        else
            mark_loop(loops[i].slot, listed, near_switch, function_flags);
    }
    current_function_decl = outer;
}

/* GNU C's nested functions get no event of their own. */
void mark_nested_functions(tree function)
{
    walk_source(&DECL_SAVED_TREE(function), [&](tree *slot) {
        if (TREE_CODE(*slot) != BIND_EXPR)
            return true;
        for (tree local = BIND_EXPR_VARS(*slot); local; local = DECL_CHAIN(local))
            if (TREE_CODE(local) == FUNCTION_DECL && DECL_CONTEXT(local) == function)
                mark_source_function(local);
        return true;
    });
}

/* Nor, in most versions of GCC, does the function that a coroutine's body is moved to. */
void mark_coroutine_body(tree ramp)
{
    walk_source(&DECL_SAVED_TREE(ramp), [&](tree *slot) {
        tree other = *slot;
        if (TREE_CODE(other) == FUNCTION_DECL && is_coroutine_body(other))
            mark_source_function(other);
        return true;
    });
}

std::unordered_set<unsigned> seen; /* by DECL_UID */

} // namespace

void mark_source_function(tree function)
{
    if (seen_error() || !DECL_SAVED_TREE(function) || !seen.insert(DECL_UID(function)).second)
        return;
    bool is_standard = in_standard_library(function);
    if (is_standard)
        note_iterator_class(function);
    if ((is_standard && !wants_library_loops()) || is_libc_inline(function))
        return;
    if (!lang_GNU_CXX())
        mark_nested_functions(function);
    else if (DECL_LANG_SPECIFIC(function) && DECL_COROUTINE_P(function))
        mark_coroutine_body(function);
    mark_loops(function, is_coroutine_body(function) ? LOOP_IN_COROUTINE : 0U);
}

void list_precompiled_loops()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        tree function = node->decl;
        if (!DECL_SAVED_TREE(function) || seen.count(DECL_UID(function)))
            continue;
        walk_source(&DECL_SAVED_TREE(function), [](tree *slot) {
            if (std::optional<Record> record = record_in_top_marker(*slot)) {
                list_loop(*record);
                match_baked_entries(*record, EXPR_LOCATION(*slot));
            }
            return true;
        });
    }
}

} // namespace qosprof
