#include "analysis/lib/base/forest.h"

#include "analysis/lib/base/alloc.h"

struct forest forest_new(size_t count)
{
    struct forest forest = {xcalloc(count, sizeof *forest.nodes), NO_INDEX};
    for (size_t i = 0; i < count; i++)
        forest.nodes[i] = (struct forest_node){NO_INDEX, NO_INDEX, NO_INDEX};
    return forest;
}

void forest_link(struct forest *forest, size_t node, size_t parent)
{
    size_t *first = parent == NO_INDEX ? &forest->first_root : &forest->nodes[parent].first_child;

    forest->nodes[node].parent = parent;
    forest->nodes[node].next_sibling = *first;
    *first = node;
}

struct walk walk_start(const struct forest *forest)
{
    return (struct walk){.forest = forest, .node = NO_INDEX, .entering = true};
}

bool walk_next(struct walk *walk)
{
    if (walk->node == NO_INDEX) {
        walk->node = walk->forest->first_root;
        return walk->node != NO_INDEX;
    }

    const struct forest_node *node = &walk->forest->nodes[walk->node];
    if (walk->entering && node->first_child != NO_INDEX) {
        walk->node = node->first_child;
        walk->depth++;
    } else if (walk->entering) {
        walk->entering = false;
    } else if (node->next_sibling != NO_INDEX) {
        walk->node = node->next_sibling;
        walk->entering = true;
    } else {
        walk->node = node->parent;
        walk->depth--;
    }
    return walk->node != NO_INDEX;
}
