/* A call of a function with the `error` or `warning` attribute is a check at build time: the
 * program relies on the optimiser to remove it. Skip paths and probes hide facts from the
 * optimiser, so a function that keeps them takes every such check as passed. Its stripped original
 * still makes them. */
#ifndef QOSPROF_PLUGIN_BUILD_CHECKS_H
#define QOSPROF_PLUGIN_BUILD_CHECKS_H

namespace qosprof
{

/* The pass. It comes just before lowering. */
unsigned pass_build_checks();

} // namespace qosprof

#endif
