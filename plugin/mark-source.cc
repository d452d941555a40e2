/* The markers are straight-line code, so the warnings that follow control flow, such as a missing
 * return, come out as they do without the plugin. */
#include "plugin/mark-source.h"

#include "plugin/catalog.h"
#include "plugin/disguise.h"
#include "plugin/hash.h"
#include "plugin/iterators.h"
#include "plugin/marker.h"
#include "plugin/source-loops.h"

namespace qosprof
{
namespace
{

/* ---- Names ---- */

/* glibc defines these only when optimising, which would shift every later loop's number. */
bool is_libc_inline(tree function)
{
    return DECL_IN_SYSTEM_HEADER(function) &&
           lookup_attribute("gnu_inline", DECL_ATTRIBUTES(function));
}

location_t place_of(const SourceLoop &loop)
{
    return get_pure_location(EXPR_LOCATION(*loop.slot));
}

std::vector<Record> describe(const Identity &function, const std::vector<SourceLoop> &loops)
{
    std::vector<Record> records;
    for (const SourceLoop &loop : loops) {
        expanded_location place = expand_location(place_of(loop));
        size_t ordinal = records.size() + 1;
        Record record(QOSPROF_FIELD_STRATEGIES);
        record[QOSPROF_FIELD_KEY] =
            format_key(Hash().add(function.key).add(ordinal).add(place.line).value());
        record[QOSPROF_FIELD_PARENT] =
            loop.parent < 0 ? format_key(0) : records[loop.parent][QOSPROF_FIELD_KEY];
        record[QOSPROF_FIELD_FUNCTION] = function.name;
        record[QOSPROF_FIELD_SIGNATURE] = format_key(function.signature);
        record[QOSPROF_FIELD_ORDINAL] = std::to_string(ordinal);
        record[QOSPROF_FIELD_FILE] = shown_path(place.file);
        record[QOSPROF_FIELD_LINE] = std::to_string(place.line);
        record[QOSPROF_FIELD_COLUMN] = std::to_string(place.column);
        records.push_back(record);
    }
    return records;
}

/* An instantiation lacks the loops that `if constexpr` discards, so its loops take their records
 * from the template's. */
std::vector<Record> list_loops(tree function, const std::vector<SourceLoop> &loops)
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
            written.push_back({loop.slot, loop.parent < 0 ? -1 : int(origins[loop.parent])});
        }
    }

    std::vector<Record> all = describe(identify(function), written);
    std::for_each(all.begin(), all.end(), list_loop);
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

/* Whether `a && b` is one branch or two depends on the optimisation level; this does not. */
bool is_compound(tree test)
{
    bool found = false;
    walk_source(&test, [&](tree *slot) {
        tree_code code = TREE_CODE(*slot);
        found |= code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR || code == TRUTH_AND_EXPR ||
                 code == TRUTH_OR_EXPR;
        return !found;
    });
    return found;
}

unsigned flags_of(tree loop, tree test)
{
    unsigned flags = TREE_CODE(loop) == DO_STMT ? 0U : LOOP_TESTS_FIRST;
    if (!test || TREE_CODE(bare_expression(test)) == INTEGER_CST)
        return flags;
    return flags | LOOP_HAS_TEST | (is_compound(test) ? LOOP_COMPOUND_TEST : 0U);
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

void mark_gotos_out(tree *body, uint64_t key, const Disguise &disguise)
{
    std::set<tree> inside;
    std::vector<tree *> gotos;
    walk_source(body, [&](tree *slot) {
        if (TREE_CODE(*slot) == LABEL_EXPR)
            inside.insert(LABEL_EXPR_LABEL(*slot));
        if (TREE_CODE(*slot) == GOTO_EXPR && TREE_CODE(GOTO_DESTINATION(*slot)) == LABEL_DECL)
            gotos.push_back(slot);
        return true;
    });
    for (tree *slot : gotos)
        if (!inside.count(GOTO_DESTINATION(*slot)))
            *slot = sequence({disguise.leave(build_marker_expression(Mark::leave, key)), *slot});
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

void mark_loop(tree *slot, const Record &record, bool near_switch)
{
    tree loop = *slot;
    uint64_t key = parse_key(record[QOSPROF_FIELD_KEY]);
    tree test = test_of(loop);
    MovedTest moved = test == boolean_true_node ? find_moved_test(&body_of(loop)) : MovedTest{};
    unsigned flags = flags_of(loop, moved.test ? IF_COND(moved.test) : test);
    tree top = build_marker_expression(
        Mark::top, key, {build_int_cstu(unsigned_type_node, flags), pack_record(record)});
    SET_EXPR_LOCATION(top, EXPR_LOCATION(loop)); /* for -fopt-info */

    Disguise disguise(loop, flags_of(loop, test) & LOOP_HAS_TEST, near_switch);
    mark_gotos_out(&body_of(loop), key, disguise);
    mark_body(moved.slot ? moved.slot : &body_of(loop), moved.test, key, disguise.top(top));
    tree initialiser = NULL_TREE;
    if (TREE_CODE(loop) == FOR_STMT)
        std::swap(initialiser, FOR_INIT_STMT(loop));
    *slot = sequence({initialiser, disguise.before(build_marker_expression(Mark::before, key)),
                      loop, disguise.after(build_marker_expression(Mark::after, key))});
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

} // namespace

void mark_source_function(tree function)
{
    if (seen_error() || !DECL_SAVED_TREE(function) || is_libc_inline(function))
        return;
    if (in_standard_library(function))
        return note_iterator_class(function);
    if (!lang_GNU_CXX())
        mark_nested_functions(function);
    std::vector<SourceLoop> loops = find_source_loops(function);
    if (loops.empty())
        return;
    std::vector<Record> records = list_loops(function, loops);
    /* New labels belong to the current function, which for a nested one is still the outer. */
    tree outer = std::exchange(current_function_decl, function);
    bool near_switch = has_switch(function);
    /* Inner loops first: marking a loop moves what its slots hold. */
    for (size_t i = loops.size(); i-- > 0;)
        mark_loop(loops[i].slot, records[i], near_switch);
    current_function_decl = outer;
}

} // namespace qosprof
