/* Where a source loop lies in the control flow, as the front end's markers show it.
 *
 *   before -> [test] -> top -> body -> bottom -> [increment, test] -> top ...
 *
 * Each marker starts a block of its own. */
#ifndef QOSPROF_PLUGIN_LOOP_SHAPE_H
#define QOSPROF_PLUGIN_LOOP_SHAPE_H

#include "plugin/blocks.h"
#include "plugin/catalog.h"
#include "plugin/marker.h"

namespace qosprof
{

struct LoopShape {
    uint64_t key = 0;
    Record record;
    unsigned flags = 0;               /* of LoopFlag */
    std::vector<Marker> markers;      /* all of the loop's */
    Reason imposed = Reason::NONE;    /* a refusal that comes from outside the loop's code */
    std::vector<tree> promised_count; /* a packed Countdown, or nothing */
    std::vector<tree> numbering;      /* of an OpenMP loop: the same, and then its variable */

    /* Null where nothing reaches the marker. */
    basic_block before = nullptr;
    basic_block top = nullptr;
    basic_block bottom = nullptr;
    basic_block after = nullptr;

    Blocks cycle;   /* all that is on a way from the top back to the top */
    Blocks control; /* the part of that from the bottom on: the increment and the test */
    Blocks text;    /* the cycle, and the parts of the body that go on to leave the loop */

    std::vector<edge> side_entries; /* the gotos and cases that enter the body from outside */
    Blocks inside;                  /* all that can get to the top without entering the loop anew */

    Reason flaw = Reason::NONE; /* why no iteration can be skipped, whatever the statements are */
};

/* The current function's loops, inner before outer. Splits blocks, and changes nothing else. */
std::vector<LoopShape> find_loop_shapes();

} // namespace qosprof

#endif
