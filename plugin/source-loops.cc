#include "plugin/source-loops.h"

namespace qosprof
{
namespace
{

struct Walk {
    const std::function<bool(tree *)> &visit;
    hash_set<tree> seen;
};

tree walk_node(tree *slot, int *go_deeper, void *data);

void walk_from(tree *slot, Walk &walk)
{
    walk_tree(slot, walk_node, &walk, &walk.seen);
}

/* walk_tree would visit all of a block's initialisers ahead of its statements. */
tree walk_node(tree *slot, int *go_deeper, void *data)
{
    Walk &walk = *static_cast<Walk *>(data);
    if (TYPE_P(*slot) || !walk.visit(slot)) {
        *go_deeper = 0;
    } else if (TREE_CODE(*slot) == BIND_EXPR) {
        *go_deeper = 0;
        walk_from(&BIND_EXPR_BODY(*slot), walk);
    } else if (TREE_CODE(*slot) == DECL_EXPR && VAR_P(DECL_EXPR_DECL(*slot))) {
        *go_deeper = 0;
        walk_from(&DECL_INITIAL(DECL_EXPR_DECL(*slot)), walk);
    }
    return NULL_TREE;
}

bool runs_once(tree loop)
{
    return TREE_CODE(loop) == DO_STMT && integer_zerop(bare_expression(DO_COND(loop)));
}

/* C++ constructs and copies an array's elements in a `for` with a nameless counter. */
bool is_compilers_own(tree loop)
{
    tree test = TREE_CODE(loop) == FOR_STMT ? FOR_COND(loop) : NULL_TREE;
    if (!test || !COMPARISON_CLASS_P(bare_expression(test)))
        return false;
    tree counter = bare_expression(TREE_OPERAND(bare_expression(test), 0));
    return VAR_P(counter) && DECL_ARTIFICIAL(counter) && !DECL_NAME(counter);
}

void collect(tree *root, int parent, std::vector<SourceLoop> &loops, hash_set<tree> &seen)
{
    walk_source(root, [&](tree *slot) {
        tree loop = *slot;
        unsigned count = source_loops_in(loop);
        if (count == 0)
            return true;
        if (seen.add(loop))
            return false;
        int index = parent;
        for (unsigned level = 0; level < count; level++) {
            loops.push_back({slot, index, level});
            index = static_cast<int>(loops.size()) - 1;
        }
        if (TREE_CODE(loop) == DO_STMT)
            collect(&DO_BODY(loop), index, loops, seen);
        for (int i = 0; i < TREE_OPERAND_LENGTH(loop); i++)
            collect(&TREE_OPERAND(loop, i), index, loops, seen);
        return false;
    });
}

} // namespace

void walk_source(tree *root, const std::function<bool(tree *)> &visit)
{
    Walk walk{visit, hash_set<tree>()};
    walk_from(root, walk);
}

std::vector<SourceLoop> find_source_loops(tree function)
{
    std::vector<SourceLoop> loops;
    hash_set<tree> seen;
    collect(&DECL_SAVED_TREE(function), -1, loops, seen);
    return loops;
}

/* Of a combined directive, only the innermost part has the loop's header. */
unsigned source_loops_in(tree node)
{
    if (is_openmp_loop(node))
        return OMP_FOR_INIT(node) ? TREE_VEC_LENGTH(OMP_FOR_INIT(node)) : 0;
    return is_loop_statement(node) && !runs_once(node) && !is_compilers_own(node);
}

bool is_loop_statement(tree node)
{
    tree_code code = TREE_CODE(node);
    return code == FOR_STMT || code == WHILE_STMT || code == DO_STMT || code == RANGE_FOR_STMT;
}

bool is_openmp_loop(tree node)
{
    return TREE_CODE(node) >= OMP_FOR && TREE_CODE(node) <= OACC_LOOP;
}

tree &body_of(tree loop)
{
    if (is_openmp_loop(loop))
        return OMP_FOR_BODY(loop);
    if (TREE_CODE(loop) == RANGE_FOR_STMT)
        return RANGE_FOR_BODY(loop);
    if (TREE_CODE(loop) == WHILE_STMT)
        return WHILE_BODY(loop);
    return TREE_CODE(loop) == FOR_STMT ? FOR_BODY(loop) : DO_BODY(loop);
}

tree test_of(tree loop)
{
    if (TREE_CODE(loop) == WHILE_STMT)
        return WHILE_COND(loop);
    return TREE_CODE(loop) == FOR_STMT ? FOR_COND(loop) : DO_COND(loop);
}

tree sequence(std::initializer_list<tree> statements)
{
    tree list = alloc_stmt_list();
    for (tree statement : statements)
        append_to_statement_list_force(statement, &list);
    return list;
}

tree bare_expression(tree expression)
{
    for (;; expression = TREE_OPERAND(expression, 0)) {
        switch (TREE_CODE(expression)) {
        CASE_CONVERT:
        case NON_LVALUE_EXPR:
        case VIEW_CONVERT_EXPR:
        case CLEANUP_POINT_EXPR:
        case IMPLICIT_CONV_EXPR:
        case ANNOTATE_EXPR:
            break;
        default:
            return expression;
        }
    }
}

} // namespace qosprof
