#include "plugin/disguise.h"

#include "plugin/source-loops.h"

namespace qosprof
{
namespace
{

bool contains(tree root, tree_code wanted, const std::function<bool(tree)> &hides)
{
    bool found = false;
    walk_source(&root, [&](tree *slot) {
        found |= TREE_CODE(*slot) == wanted;
        return !found && !hides(*slot);
    });
    return found;
}

bool is_switch(tree node)
{
    return TREE_CODE(node) == SWITCH_STMT;
}

bool is_endless(tree loop)
{
    tree test = test_of(loop);
    return (!test || integer_nonzerop(bare_expression(test))) &&
           !contains(body_of(loop), BREAK_STMT,
                     [](tree node) { return is_switch(node) || is_loop_statement(node); });
}

} // namespace

bool has_switch(tree function)
{
    return contains(DECL_SAVED_TREE(function), SWITCH_STMT, [](tree) { return false; });
}

Disguise::Disguise(tree loop, bool has_test, bool near_switch)
    : loop(loop), has_test(has_test), near_switch(near_switch),
      has_case(near_switch && contains(body_of(loop), CASE_LABEL_EXPR, is_switch)),
      can_end(!near_switch || !is_endless(loop))
{
}

tree Disguise::hop() const
{
    tree label = create_artificial_label(UNKNOWN_LOCATION);
    return sequence({build1_loc(EXPR_LOCATION(loop), GOTO_EXPR, void_type_node, label),
                     build1(LABEL_EXPR, void_type_node, label)});
}

/* A loop starts with a label, or with a jump to its test. */
tree Disguise::before(tree marker) const
{
    return near_switch ? sequence({hop(), marker}) : marker;
}

tree Disguise::top(tree marker) const
{
    return has_case ? sequence({marker, hop()}) : marker;
}

tree Disguise::leave(tree marker) const
{
    return near_switch ? sequence({hop(), marker}) : marker;
}

/* Where the loop does fall through, the warning is about this marker. */
tree Disguise::after(tree marker) const
{
    if (!near_switch)
        return marker;
    if (!has_test)
        return can_end ? sequence({marker, hop()}) : NULL_TREE;
    location_t start = EXPR_LOCATION(loop);
    bool blames_test = lang_GNU_CXX() || TREE_CODE(loop) != FOR_STMT;
    SET_EXPR_LOCATION(marker, blames_test ? EXPR_LOC_OR_LOC(test_of(loop), start) : start);
    return marker;
}

} // namespace qosprof
