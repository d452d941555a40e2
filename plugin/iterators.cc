#include "plugin/iterators.h"

#include "plugin/attributes.h"
#include "plugin/identity.h"
#include "plugin/names.h"

namespace qosprof
{
namespace
{

/* On the class's field. */
const char step_attribute[] = "qosprof step";

bool is_class_named(tree type, const char *name)
{
    return TREE_CODE(type) == RECORD_TYPE && is_named(TYPE_MAIN_VARIANT(type), {name});
}

/* Empty base classes are artificial fields. */
tree first_field(tree type)
{
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && !DECL_ARTIFICIAL(field))
            return field;
    return NULL_TREE;
}

tree pointer_step(tree type)
{
    tree size = POINTER_TYPE_P(type) ? TYPE_SIZE_UNIT(TREE_TYPE(type)) : NULL_TREE;
    bool is_fixed = size && TREE_CODE(size) == INTEGER_CST && !integer_zerop(size);
    return is_fixed ? fold_convert(ptrdiff_type_node, size) : NULL_TREE;
}

tree find_step(tree type)
{
    bool is_reverse = is_class_named(type, "reverse_iterator");
    if (!is_reverse && !is_class_named(type, "__normal_iterator"))
        return pointer_step(type);
    tree field = in_standard_library(type) ? first_field(type) : NULL_TREE;
    tree step = field ? find_step(TREE_TYPE(field)) : NULL_TREE;
    return step && is_reverse ? fold_build1(NEGATE_EXPR, TREE_TYPE(step), step) : step;
}

} // namespace

void note_iterator_class(tree function)
{
    tree type = DECL_CONTEXT(function);
    if (!type || TREE_CODE(type) != RECORD_TYPE || iterator_step(type))
        return;
    if (tree step = find_step(type))
        add_attribute(first_field(type), step_attribute, build_tree_list(NULL_TREE, step));
}

tree iterator_step(tree type)
{
    if (!is_class_named(type, "reverse_iterator") && !is_class_named(type, "__normal_iterator"))
        return NULL_TREE;
    tree field = first_field(type);
    return field ? attribute_value(field, step_attribute) : NULL_TREE;
}

bool is_ordering(tree type)
{
    return is_class_named(type, "strong_ordering") && in_standard_library(type) &&
           first_field(type);
}

bool wraps_scalar(tree type)
{
    return iterator_step(type) || is_ordering(type);
}

tree scalar_in(tree object)
{
    while (TREE_CODE(TREE_TYPE(object)) == RECORD_TYPE) {
        tree field = first_field(TREE_TYPE(object));
        object = build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL_TREE);
    }
    return POINTER_TYPE_P(TREE_TYPE(object)) ? object : fold_convert(ptrdiff_type_node, object);
}

/* GCC collects garbage only between passes, and the gimplifier replaces a stand-in by its value. */
tree stand_in(tree node)
{
    static std::unordered_map<unsigned, tree> known;
    static unsigned owner;
    if (!auto_var_p(node) || !wraps_scalar(TREE_TYPE(node)))
        return node;
    if (std::exchange(owner, DECL_UID(current_function_decl)) != DECL_UID(current_function_decl))
        known.clear();
    tree &variable = known[DECL_UID(node)];
    if (!variable) {
        tree scalar = scalar_in(node);
        variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, DECL_NAME(node),
                              TYPE_MAIN_VARIANT(TREE_TYPE(scalar)));
        SET_DECL_VALUE_EXPR(variable, scalar);
        DECL_HAS_VALUE_EXPR_P(variable) = 1;
    }
    return variable;
}

tree storage_of(tree variable)
{
    return DECL_HAS_VALUE_EXPR_P(variable) ? DECL_VALUE_EXPR(variable) : variable;
}

} // namespace qosprof
