/* The notes that say which functions a unit has, so that a tool can choose among them. See enum
 * qosprof_directory_field. */
#ifndef QOSPROF_PLUGIN_DIRECTORY_H
#define QOSPROF_PLUGIN_DIRECTORY_H

#include "plugin/assembly.h"
#include "plugin/marker.h"

namespace qosprof
{

/* While the front end's data lasts, and after store_choices. */
void list_function(tree function);

void emit_directory();

/* Finds the calls that were inlined into the current function and left none of these markers. */
void list_unseen_calls(const std::vector<Marker> &markers);

/* Beside each switchboard, even if empty: a unit without it is from before directories. */
void note_unseen_calls(Assembly &out);

} // namespace qosprof

#endif
