/* The attributes of declarations. Each of the plugin's own has a space in its name, which keeps it
 * apart from any that source code can spell. */
#ifndef QOSPROF_PLUGIN_ATTRIBUTES_H
#define QOSPROF_PLUGIN_ATTRIBUTES_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

inline void add_attribute(tree declaration, const char *name, tree arguments = NULL_TREE)
{
    DECL_ATTRIBUTES(declaration) =
        tree_cons(get_identifier(name), arguments, DECL_ATTRIBUTES(declaration));
}

inline bool has_attribute(tree declaration, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(declaration));
}

/* The first argument of one that has some; null if the declaration lacks the attribute. */
inline tree attribute_value(tree declaration, const char *name)
{
    tree attribute = lookup_attribute(name, DECL_ATTRIBUTES(declaration));
    return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

} // namespace qosprof

#endif
