#ifndef QOSPROF_HTML_MODEL_H
#define QOSPROF_HTML_MODEL_H

#include "analysis/lib/component/component.h"
#include "analysis/lib/html/page.h"

/* The views of a component model: its functions, their figures, and its platforms. */
void page_add_model(struct page *page, const struct component_model *model);

/* A figure's unit, as the script knows it. */
json_t *page_unit_json(enum figure_id id);

#endif
