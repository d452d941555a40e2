#include "plugin/annotations.h"

#include "plugin/source-loops.h"

namespace qosprof
{
namespace
{

const char exact_loop[] = "qosprof_exact_loop";
const char loop_name[] = "qosprof_loop_name";

const char *text_in(tree arguments)
{
    tree text = bare_expression(TREE_VALUE(arguments));
    return TREE_CODE(text) == STRING_CST ? TREE_STRING_POINTER(text) : "";
}

/* Other characters have meanings in a selector. */
bool is_label(const char *text)
{
    return ISIDST(*text) &&
           std::all_of(text, text + strlen(text), [](char letter) { return ISIDNUM(letter); });
}

tree check_function(tree *node, tree name, tree, int, bool *rejected)
{
    if (TREE_CODE(*node) != FUNCTION_DECL) {
        error("the %qE attribute is on %qD, expected a function", name, *node);
        *rejected = true;
    }
    return NULL_TREE;
}

tree check_loop(tree *node, tree name, tree arguments, int, bool *rejected)
{
    bool is_placed = TREE_CODE(*node) == TYPE_DECL;
    *rejected = !is_placed || (arguments && !is_label(text_in(arguments)));
    if (!is_placed)
        error("the %qE attribute is on %qD, expected a %<typedef%> in a loop", name, *node);
    else if (*rejected)
        error("the name of a loop is %qs, expected an identifier", text_in(arguments));
    return NULL_TREE;
}

const attribute_spec attributes[] = {
    {"qosprof_exact", 0, 0, true, false, false, false, check_function, nullptr},
    {"qosprof_context", 0, 0, true, false, false, false, check_function, nullptr},
    {exact_loop, 0, 0, true, false, false, false, check_loop, nullptr},
    {loop_name, 1, 1, true, false, false, false, check_loop, nullptr},
};

void note(tree declaration, LoopAnnotations &found)
{
    tree name = lookup_attribute(loop_name, DECL_ATTRIBUTES(declaration));
    bool exact = lookup_attribute(exact_loop, DECL_ATTRIBUTES(declaration));
    if (!name && !exact)
        return;
    found.place = DECL_SOURCE_LOCATION(declaration);
    found.exact |= exact;
    if (name && !found.label.empty() && found.label != text_in(TREE_VALUE(name)))
        error_at(found.place, "this loop is named %qs already", found.label.c_str());
    else if (name)
        found.label = text_in(TREE_VALUE(name));
}

} // namespace

void register_annotations()
{
    for (const attribute_spec &attribute : attributes)
        register_attribute(&attribute);
}

LoopAnnotations annotations_in(tree *body)
{
    LoopAnnotations found;
    walk_source(body, [&](tree *slot) {
        if (TREE_CODE(*slot) == DECL_EXPR && TREE_CODE(DECL_EXPR_DECL(*slot)) == TYPE_DECL)
            note(DECL_EXPR_DECL(*slot), found);
        if (TREE_CODE(*slot) == BIND_EXPR)
            for (tree local = BIND_EXPR_VARS(*slot); local; local = DECL_CHAIN(local))
                if (TREE_CODE(local) == TYPE_DECL)
                    note(local, found);
        return source_loops_in(*slot) == 0;
    });
    return found;
}

} // namespace qosprof
