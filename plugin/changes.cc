#include "plugin/changes.h"

#include "plugin/accesses.h"
#include "plugin/expressions.h"
#include "plugin/iterators.h"

namespace qosprof
{

std::vector<tree> variables_changed_by(gimple *statement)
{
    std::vector<tree> variables;
    for (tree target : targets_of(statement)) {
        tree base = get_base_address(target);
        if (base && is_variable(base) && is_scalar(TREE_TYPE(base)))
            variables.push_back(stand_in(base));
    }
    return variables;
}

Changes::Changes(const Blocks &blocks)
{
    for (gimple *statement : statements_of(blocks))
        add(statement);
}

void Changes::add(gimple *statement)
{
    for (tree variable : variables_changed_by(statement))
        changed.insert(variable);
    for (const Path &path : stores_of(statement))
        stores[path.front()].insert(path);
}

/* A store changes what lies in or beyond its target, and each object that holds its target. */
bool Changes::touch(const Path &read) const
{
    auto found = stores.find(read.front());
    if (found == stores.end())
        return false;
    return std::any_of(found->second.begin(), found->second.end(), [&](const Path &store) {
        auto [in_store, in_read] =
            std::mismatch(store.begin(), store.end(), read.begin(), read.end());
        return in_store == store.end() ||
               (in_read == read.end() && !std::count(in_store, store.end(), dereference_step()));
    });
}

bool Changes::touch(tree reference) const
{
    return touch(path_to(reference));
}

bool Changes::touch_input_of(tree function, unsigned index, tree pointer) const
{
    Paths reads = reads_through(function, index, pointer);
    return std::any_of(reads.begin(), reads.end(), [&](const Path &read) { return touch(read); });
}

bool Changes::leave_alone(tree expression) const
{
    return !any_part(expression,
                     [&](tree node) { return is_variable(node) && changed.count(node); });
}

} // namespace qosprof
