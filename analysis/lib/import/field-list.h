/* Builds an event's fields, a JSON object, in a text that starts as {0} and is reused. */
#ifndef QOSPROF_IMPORT_FIELD_LIST_H
#define QOSPROF_IMPORT_FIELD_LIST_H

#include "analysis/lib/import/json-text.h"

/* Starts a field, whose value the caller appends. */
void field_list_key(struct text *list, struct span key);

/* A word that is a decimal number becomes one, and any other a string. */
void field_list_add(struct text *list, struct span key, struct span word);
void field_list_append_word(struct text *list, struct span word);
void field_list_add_string(struct text *list, const char *key, struct span string);

/* Adds the members of an object that has passed json_pass_value. */
void field_list_add_object(struct text *list, struct span object);

/* Gives the object, or NULL if it has no field, and starts the next. It lasts until one is added.
 */
const char *field_list_take(struct text *list);

/* The members of both objects, with the later one's where they share a key. The caller frees it. */
char *field_lists_merged(const char *earlier, const char *later);

#endif
