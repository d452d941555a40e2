/* What the user chose with the wrappers' --qosprof-NAME=VALUE and with function attributes.
 *
 * The questions about a function read the front end's data, and the options of this compilation.
 * What a later stage needs, perhaps in an LTO link, is stored in the function by store_choices. */
#ifndef QOSPROF_PLUGIN_OPTIONS_H
#define QOSPROF_PLUGIN_OPTIONS_H

#include "plugin/catalog.h"

namespace qosprof
{

/* Reports each bad one as an error. */
void read_options(const plugin_name_args &arguments);

bool wants_library_loops();

/* It gets neither markers nor probes. */
bool is_excluded(tree function);

/* Why none of its loops may be perforated, or Reason::NONE. */
Reason refusal_for(tree function);

/* The user wants its calls counted even where it is inlined. */
bool is_chosen_context(tree function);

void store_choices(tree function);

/* These work at any time after that. */
bool was_excluded(tree function);
bool was_chosen_for_profiling(tree function);

} // namespace qosprof

#endif
