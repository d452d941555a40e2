/* What some blocks change in plain sight: the variables they assign or hand out for writing, and
 * the memory they store to by name. A store through another pointer, or in another unit, is not
 * seen, so that `i < self->count` is a fixed bound in a loop that calls things. */
#ifndef QOSPROF_PLUGIN_CHANGES_H
#define QOSPROF_PLUGIN_CHANGES_H

#include "plugin/blocks.h"
#include "plugin/places.h"

namespace qosprof
{

struct ByUid {
    bool operator()(tree left, tree right) const
    {
        return DECL_UID(left) < DECL_UID(right);
    }
};

using Variables = std::set<tree, ByUid>;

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

    /* What the function reads through this argument. */
    bool touch_input_of(tree function, unsigned index, tree pointer) const;

    /* The expression names none of the variables. */
    bool leave_alone(tree expression) const;

private:
    void add(gimple *statement);
    bool touch(const Path &read) const;

    Variables changed;
    std::map<tree, Paths> stores; /* by root */
};

} // namespace qosprof

#endif
