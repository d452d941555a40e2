#include "plugin/named-jumps.h"

#include "plugin/source-loops.h"

namespace qosprof
{
namespace
{

/* Sends the jumps of one kind that name the statement to a new label, which goes after *place. */
void redirect(tree statement, tree_code kind, tree *place, tree function)
{
    tree label = NULL_TREE;
    walk_source(&statement, [&](tree *slot) {
        if (TREE_CODE(*slot) != kind || jump_name(*slot) != jump_name(statement))
            return true;
        if (!label) {
            label = create_artificial_label(UNKNOWN_LOCATION);
            DECL_CONTEXT(label) = function;
        }
        *slot = build1_loc(EXPR_LOCATION(*slot), GOTO_EXPR, void_type_node, label);
        return false;
    });
    if (label)
        *place = sequence({*place, build1(LABEL_EXPR, void_type_node, label)});
}

} // namespace

/* name: while (test) { ... continue name; ... break name; ... }
 *   =>  while (test) { ... goto next; ... goto out; ... next: } out: */
void lower_named_jumps(tree function)
{
    std::vector<tree *> named;
    walk_source(&DECL_SAVED_TREE(function), [&](tree *slot) {
        if ((is_loop_statement(*slot) || TREE_CODE(*slot) == SWITCH_STMT) && jump_name(*slot))
            named.push_back(slot);
        return true;
    });
    /* Inner statements first: a new label moves what the slots around it hold. */
    for (size_t i = named.size(); i-- > 0;) {
        tree statement = *named[i];
        if (is_loop_statement(statement))
            redirect(statement, CONTINUE_STMT, &body_of(statement), function);
        redirect(statement, BREAK_STMT, named[i], function);
    }
}

} // namespace qosprof
