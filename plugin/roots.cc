#include "plugin/roots.h"

namespace qosprof
{
namespace
{

std::vector<tree> kept;

} // namespace

tree keep(tree node)
{
    kept.push_back(node);
    return node;
}

void mark_kept_trees()
{
    for (tree node : kept)
        gt_ggc_mx(node);
}

} // namespace qosprof
