/* Tests of text, and of what declarations and types are called. */
#ifndef QOSPROF_PLUGIN_NAMES_H
#define QOSPROF_PLUGIN_NAMES_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

using Names = std::initializer_list<const char *>;

inline bool starts_with(const std::string &text, const std::string &prefix)
{
    return text.compare(0, prefix.size(), prefix) == 0;
}

/* Null for no node, and for one without a name. */
inline tree identifier_of(tree node)
{
    if (node && TYPE_P(node))
        return TYPE_IDENTIFIER(node);
    return node && DECL_P(node) ? DECL_NAME(node) : NULL_TREE;
}

/* Null unless the function is a member. Under -flto, GCC takes the class out of its context. */
inline tree class_of(tree function)
{
    tree type = TREE_TYPE(function);
    tree owner =
        TREE_CODE(type) == METHOD_TYPE ? TYPE_METHOD_BASETYPE(type) : DECL_CONTEXT(function);
    return owner && TYPE_P(owner) ? owner : NULL_TREE;
}

inline bool is_named(tree node, Names names)
{
    tree name = identifier_of(node);
    return name && std::any_of(names.begin(), names.end(),
                               [&](const char *one) { return id_equal(name, one); });
}

inline bool name_starts_with(tree node, const char *prefix)
{
    tree name = identifier_of(node);
    return name && strncmp(IDENTIFIER_POINTER(name), prefix, strlen(prefix)) == 0;
}

} // namespace qosprof

#endif
