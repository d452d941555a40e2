/* A platform's description in the documents that have one. */
#ifndef QOSPROF_MACHINE_PLATFORM_JSON_H
#define QOSPROF_MACHINE_PLATFORM_JSON_H

#include "analysis/lib/base/fields.h"
#include "analysis/lib/machine/platform.h"

json_t *platform_json(const struct platform *platform);

/* The caller frees `cpu`, also after a fault. */
struct platform platform_from_json(struct fields *fields, const json_t *record);

#endif
