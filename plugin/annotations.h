/* The attributes behind qosprof.h. */
#ifndef QOSPROF_PLUGIN_ANNOTATIONS_H
#define QOSPROF_PLUGIN_ANNOTATIONS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

void register_annotations();

struct LoopAnnotations {
    std::string label;
    bool exact = false;
    location_t place = UNKNOWN_LOCATION; /* of one of them, if there is any */
};

/* Those in a loop's body, or a function's, that no loop inside holds. */
LoopAnnotations annotations_in(tree *body);

} // namespace qosprof

#endif
