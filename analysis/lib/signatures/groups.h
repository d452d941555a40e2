/* Groups a tree's significant contexts by the chains that end in them.
 *
 * They are first grouped by their function. A group that its visitor wants split is then grouped by
 * its members' callers, and so on outwards. So a group is all the significant occurrences of one
 * chain, and a context takes part in no more groups than its longest chain has links. */
#ifndef QOSPROF_SIGNATURES_GROUPS_H
#define QOSPROF_SIGNATURES_GROUPS_H

#include "analysis/lib/signatures/vocabulary.h"

enum grouping {
    GROUP_BY_NAMES,
    GROUP_BY_SITES, /* and by names */
};

struct member {
    size_t context;
    size_t outermost; /* its ancestor where the chain starts */
    uint64_t key;
};

struct chain_shape {
    size_t length;
    bool starts_at_root;
};

struct chain_group {
    struct member *members;
    size_t count;
    struct chain_shape shape;
};

/* Returns whether to split the group. That is not done once its chain starts at a root, or is as
 * long as the settings allow. */
typedef bool group_visitor(const struct chain_group *group, void *data);

void groups_visit(const struct tree *tree, const struct vocabulary *vocabulary,
                  enum grouping grouping, group_visitor *visit, void *data);

#endif
