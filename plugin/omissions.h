/* GCC's passes that a function with twins, or a twin, does without. */
#ifndef QOSPROF_PLUGIN_OMISSIONS_H
#define QOSPROF_PLUGIN_OMISSIONS_H

namespace qosprof
{

/* Of the current pass and the current function. */
bool is_omitted();

} // namespace qosprof

#endif
