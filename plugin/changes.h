/* What some blocks change in plain sight: the variables they assign or hand out for writing, and
 * the memory they store to by name. A store through another pointer, or inside a callee, is not
 * seen, so that `i < self->count` is a fixed bound in a loop that calls things. */
#ifndef QOSPROF_PLUGIN_CHANGES_H
#define QOSPROF_PLUGIN_CHANGES_H

#include "plugin/blocks.h"

namespace qosprof
{

struct ByUid {
    bool operator()(tree left, tree right) const
    {
        return DECL_UID(left) < DECL_UID(right);
    }
};

using Variables = std::set<tree, ByUid>;

bool is_variable(tree node);

/* The variables that the statement assigns, or gives a callee a writable pointer to. */
std::vector<tree> variables_changed_by(gimple *statement);

class Changes
{
public:
    explicit Changes(const Blocks &blocks);

    const Variables &variables() const
    {
        return changed;
    }

    bool touch(tree reference) const;
    bool touch_target_of(tree pointer) const;

    /* The expression names none of the variables. */
    bool leave_alone(tree expression) const;

private:
    /* A root, then a field, an element or a dereference at each step. */
    using Path = std::vector<tree>;

    static Path path_to(tree reference);
    static Path path_through(tree pointer);
    void add(gimple *statement);
    bool touch(const Path &read) const;

    Variables changed;
    std::map<tree, std::set<Path>> stores; /* by root */
};

} // namespace qosprof

#endif
