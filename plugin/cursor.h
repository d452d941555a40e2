/* A place in the current function at which to write code, before or after SSA construction. The
 * cursor moves past what it writes. Expressions are GENERIC, and may use variables that are not in
 * SSA form: a pass that works on SSA ends with TODO_update_ssa. */
#ifndef QOSPROF_PLUGIN_CURSOR_H
#define QOSPROF_PLUGIN_CURSOR_H

#include "plugin/expressions.h"

namespace qosprof
{

class Cursor
{
public:
    static Cursor at_start(basic_block block);
    static Cursor before(gimple *statement);
    static Cursor after(gimple *statement); /* on the normal way out, if it ends its block */
    static Cursor on(edge way);             /* in a new block */
    static Cursor at_entry();               /* in a new block */

    void emit(gimple *statement);
    tree value(tree expression); /* computes both arms of a conditional expression */
    tree name(tree expression);  /* likewise, into a new SSA name */
    /* A copy of which GCC knows nothing. Unless it `stays_here`, GCC may move or drop it. */
    tree conceal(tree value, bool stays_here);
    void assign(tree target, tree expression);
    gcall *call(tree function, const std::vector<tree> &arguments, tree result = NULL_TREE);

    /* if (condition) { then } */
    void when(tree condition, profile_probability probability,
              const std::function<void(Cursor &)> &then);

    /* The same for `flag != 0`, before GCC has guessed any probabilities. A hint keeps `then` out
     * of its estimates of how often things run. */
    void when_switched_on(tree flag, const std::function<void(Cursor &)> &then);

    /* Goes on in a block of its own, which it returns: a place to jump back to. */
    basic_block new_block();

    /* Control does not get past this point. For the end of a `then`. */
    void dead_end();

    basic_block block() const
    {
        return current;
    }

private:
    Cursor(basic_block block, gimple *previous) : current(block), previous(previous)
    {
    }

    static tree compute_choice(tree *slot, int *, void *cursor);

    basic_block current;
    gimple *previous; /* null at the start of the block */
};

/* The edge by which a block's last statement leaves when it neither throws nor jumps away. */
edge normal_exit(basic_block block);

tree asm_operand(const char *constraint, tree value);

} // namespace qosprof

#endif
