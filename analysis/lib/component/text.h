/* A component model as text, for people. */
#ifndef QOSPROF_COMPONENT_TEXT_H
#define QOSPROF_COMPONENT_TEXT_H

#include "analysis/lib/component/component.h"

/* Every function gets a row. The costliest few, or with `is_full` all, get all their figures,
 * conditions and curves too. Write errors stay in the stream. */
void component_model_print(const struct component_model *model, bool is_full, FILE *out);

#endif
