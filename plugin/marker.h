/* Markers: statements that carry the source's loops and calls through GCC's early optimisers and
 * its inliner. They have a side effect, so they run exactly as often as the source says, but they
 * touch no memory and cost the inliner next to nothing. None reaches code generation.
 *
 * The front end's markers last until the loop is planned:
 *
 *   before (key); for (; test; increment) { top (key, flags, record); body; bottom (key); }
 *   after (key);
 *
 * with `leave (key)` ahead of each goto out of the loop, and `returning (key)` of each return.
 *
 * `before` may carry a trip count that the language promises. The `top` of an OpenMP loop, and its
 * `iterate`, may carry the trip count and then the loop's variable.
 *
 * Planning replaces them with these, which last until the function is lowered:
 *
 *   token = enter_function (identity)       exit_function (key, token)
 *   token = enter_loop (key, trip count...) exit_loop (key, token)
 *   skip = iterate (key, token)             on = armed (key)
 *
 * Versioning takes the result from enter_loop, and says where the switch gets ready instead:
 *
 *   set_up (key, trip count..., 1 if it is known to be armed)
 *   past_trips (key, n)                     after a leap to iteration n
 *
 * Those of repair-marks.h last as long. To them versioning adds:
 *
 *   leaping (key, repair, n, dropped, stride)   how an execution that leaps will go
 *   on = awaits_sums (key)                      an `adding` of that loop must not be passed over
 *
 * Nothing reads a token. It is there because GCC does not split a function between a value's
 * definition and its use, so an entry and its exits stay in one function. */
#ifndef QOSPROF_PLUGIN_MARKER_H
#define QOSPROF_PLUGIN_MARKER_H

#include "plugin/identity.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{

enum class Mark {
    before,
    top,
    bottom,
    after,
    leave,
    enter_function,
    exit_function,
    enter_loop,
    exit_loop,
    iterate,
    armed,
    set_up,
    past_trips,
    returning,
    adding,
    scaling,
    rescale,
    rescale_stored,
    leaping,
    awaits_sums,
    filling,
    fill,
    filled,
};

/* What only the source shows of a loop. */
enum LoopFlag : unsigned {
    LOOP_HAS_TEST = 1,
    LOOP_TESTS_FIRST = 2,
    LOOP_COMPOUND_TEST = 4,
    LOOP_OPENMP = 8,
    LOOP_IN_COROUTINE = 16,
    LOOP_REFUSAL_SHIFT = 8, /* from here up, a Reason */
};

/* A view of a marker statement. */
struct Marker {
    gimple *statement;
    Mark kind;
    uint64_t key;

    /* It is about the loop's switch, and says nothing of where the loop begins or ends. */
    bool is_switching() const
    {
        return kind == Mark::armed || kind == Mark::set_up || kind == Mark::past_trips ||
               is_repair();
    }

    /* An `iterate` that can still say "skip". */
    bool can_skip() const
    {
        return kind == Mark::iterate && result();
    }

    /* Of the front end's. */
    bool is_way_out() const
    {
        return kind == Mark::after || kind == Mark::leave || kind == Mark::returning;
    }

    bool is_repair() const
    {
        return repair() != QOSPROF_NO_REPAIR;
    }

    qosprof_repair repair() const; /* which it is part of */

    unsigned operand_count() const;
    tree operand(unsigned index) const; /* those that follow the key */
    std::vector<tree> operands() const;
    tree result() const;       /* NULL_TREE if it has none */
    tree idle_result() const;  /* what that is if nothing is switched on */
    Identity identity() const; /* of enter_function */
};

std::optional<Marker> as_marker(gimple *statement);

/* Every marker of the current function, in the order of its blocks. */
std::vector<Marker> all_markers();

/* The edge that is taken just when an iterate marker says to skip; null if GCC has left none. */
edge skip_path(const Marker &marker);

/* For the front end. */
tree build_marker_expression(Mark kind, uint64_t key, const std::vector<tree> &operands = {});

/* Nothing unless the expression is such a marker of the kind `top`. */
std::optional<Record> record_in_top_marker(tree expression);

/* Tokens and results are of unsigned_type_node. `result` may be NULL_TREE. */
gimple *build_marker(Mark kind, uint64_t key, tree result, const std::vector<tree> &operands);
gimple *build_function_entry(const Identity &identity, tree token);

/* The marker stays, but what it would have given is this value. */
void fix_result(const Marker &marker, tree value);

/* Takes the marker out; its result, if it has one, becomes `value`, or else the idle one. */
void remove_marker(const Marker &marker, tree value = NULL_TREE);

} // namespace qosprof

#endif
