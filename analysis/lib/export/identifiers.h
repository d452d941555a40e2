/* Names as identifiers that are legal in AADL and UML, and distinct whatever their letter case.
 *
 * A name that is one already stays. Any other gets a readable stem and a hash of the whole name, so
 * its identifier does not depend on its neighbours: `Vec::operator+` is Vec_operator_plus_5cbdb5.
 */
#ifndef QOSPROF_EXPORT_IDENTIFIERS_H
#define QOSPROF_EXPORT_IDENTIFIERS_H

#include "analysis/lib/component/component.h"

/* The package of the platforms, which no component's identifier can be. */
#define PLATFORMS_PACKAGE "QoSProf_Platforms"

/* One for each of these names, which share a scope. The caller frees the list. */
struct strings identifiers_of(const struct strings *names);

struct strings identifiers_of_platforms(const struct component_model *model);
struct strings identifiers_of_components(const struct component_model *model);
struct strings identifiers_of_functions(const struct component *component);

#endif
