#include "plugin/accesses.h"

#include "plugin/blocks.h"
#include "plugin/calls.h"
#include "plugin/identity.h"

namespace qosprof
{
namespace
{

/* A fixed depth ends recursion, with a result that does not depend on which function came first. */
const unsigned calls_followed = 3;

enum class Use {
    read,
    store,
};

/* For each parameter, the rest of each path that starts at what it points to. */
using Summary = std::vector<Paths>;

Paths accesses_of(gimple *statement, Use access, unsigned depth);

Summary summarise(tree function, Use access, unsigned depth)
{
    std::vector<tree> parameters;
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        parameters.push_back(parameter);
    Summary summary(parameters.size());
    auto add = [&](const Path &path) {
        size_t index =
            std::find(parameters.begin(), parameters.end(), path[0]) - parameters.begin();
        if (index < summary.size() && path.size() > 1 && path[1] == dereference_step())
            summary[index].emplace(path.begin() + 2, path.end());
    };
    for (gimple *statement : all_statements(DECL_STRUCT_FUNCTION(function)))
        for (const Path &path : accesses_of(statement, access, depth))
            add(path);
    return summary;
}

/* Null where the body cannot be followed. The library's containers are known by name instead. */
const Summary *summary_of(tree function, Use access, unsigned depth)
{
    static std::map<std::tuple<unsigned, Use, unsigned>, Summary> known;
    if (!function || depth == 0 || !has_body_at_every_level(function) ||
        in_standard_library(function))
        return nullptr;
    std::tuple key(DECL_UID(function), access, depth);
    if (!known.count(key))
        known.emplace(key, summarise(function, access, depth - 1));
    return &known[key];
}

Paths accesses_through(tree function, unsigned index, tree pointer, Use access, unsigned depth)
{
    const Summary *summary = summary_of(function, access, depth);
    Path start = path_through(pointer);
    if (!summary || index >= summary->size())
        return access == Use::read ? Paths{start} : Paths();
    Paths paths;
    for (Path path : (*summary)[index]) {
        path.insert(path.begin(), start.begin(), start.end());
        paths.insert(path);
    }
    return paths;
}

/* A pointer that is kept in a variable is lost from sight, so all that it points to counts. */
Paths reads_of(gimple *statement)
{
    if (!is_gimple_assign(statement))
        return {};
    tree source = gimple_assign_rhs1(statement);
    tree target = gimple_assign_lhs(statement);
    if (REFERENCE_CLASS_P(source))
        return {path_to(source)};
    if (POINTER_TYPE_P(TREE_TYPE(source)) && !is_temporary(target))
        return {path_through(source)};
    return {};
}

Paths accesses_of(gimple *statement, Use access, unsigned depth)
{
    Paths paths;
    if (access == Use::read)
        paths = reads_of(statement);
    else
        for (tree target : targets_of(statement))
            if (TREE_CODE(target) != SSA_NAME)
                paths.insert(path_to(target));
    auto *call = dyn_cast<gcall *>(statement);
    for (unsigned i = 0; call && i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (!POINTER_TYPE_P(TREE_TYPE(argument)))
            continue;
        if (access == Use::store && overwrites(call, i))
            paths.insert(path_through(argument));
        paths.merge(accesses_through(gimple_call_fndecl(call), i, argument, access, depth));
    }
    return paths;
}

} // namespace

Paths stores_of(gimple *statement)
{
    return accesses_of(statement, Use::store, calls_followed);
}

Paths reads_through(tree function, unsigned index, tree pointer)
{
    return accesses_through(function, index, pointer, Use::read, calls_followed);
}

} // namespace qosprof
