/* What the two formats that pass between machines share, and a search's journal borrows. */
#ifndef QOSPROF_TRIAL_WIRE_H
#define QOSPROF_TRIAL_WIRE_H

#include "analysis/lib/base/fields.h"
#include "analysis/lib/trial/trial.h"

/* Words and paths need not be UTF-8, so % and every byte past ASCII travel as %XX. NULL travels as
 * null. The caller frees what is read. */
json_t *wire_string(const char *string);
char *wire_read_string(struct fields *fields, const json_t *object, const char *key);
char *wire_read_optional(struct fields *fields, const json_t *object, const char *key);

json_t *wire_strings(char *const *strings);
struct strings wire_read_strings(struct fields *fields, const json_t *object, const char *key);

/* The readers are record_readers. */
json_t *wire_resources(const struct resources *resources);
void wire_read_resources(struct fields *fields, const json_t *record, void *resources);
json_t *wire_memcheck(const struct memcheck *memcheck);
void wire_read_memcheck(struct fields *fields, const json_t *record, void *memcheck);

#endif
