/* Attributes that the plugin gives to functions. */
#ifndef QOSPROF_PLUGIN_ATTRIBUTES_H
#define QOSPROF_PLUGIN_ATTRIBUTES_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

inline void add_attribute(tree function, const char *name, tree arguments = NULL_TREE)
{
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(name), arguments, DECL_ATTRIBUTES(function));
}

} // namespace qosprof

#endif
