/* Trees over the indexes from 0 to count - 1, walked without recursion.
 *
 *   for (struct walk walk = walk_start(&forest); walk_next(&walk);)
 *       if (walk.entering) ...
 */
#ifndef QOSPROF_BASE_FOREST_H
#define QOSPROF_BASE_FOREST_H

#include <stdbool.h>
#include <stddef.h>

struct forest_node {
    size_t parent; /* these three are NO_INDEX where there is none */
    size_t first_child;
    size_t next_sibling;
};

struct forest {
    struct forest_node *nodes;
    size_t first_root;
};

/* A forest in which nothing is linked yet. Free it with free(forest.nodes). */
struct forest forest_new(size_t count);

/* Makes `node` the first child of `parent`, or the first root if that is NO_INDEX. So link siblings
 * from last to first, and each node once at most. Nodes that no root leads to are never walked. */
void forest_link(struct forest *forest, size_t node, size_t parent);

/* Comes to each node twice: entering before its children, and leaving after them. */
struct walk {
    const struct forest *forest;
    size_t node;
    size_t depth; /* 0 for a root */
    bool entering;
};

struct walk walk_start(const struct forest *forest);

/* False at the end, after which it must not be called again. */
bool walk_next(struct walk *walk);

#endif
