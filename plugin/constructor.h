/* The constructor that each instrumented unit gets. */
#ifndef QOSPROF_PLUGIN_CONSTRUCTOR_H
#define QOSPROF_PLUGIN_CONSTRUCTOR_H

namespace qosprof
{

/* It introduces the unit to the runtime. If the link left that out, and a variable asks for it, it
 * says so. */
void add_attaching_constructor();

} // namespace qosprof

#endif
