/* Prints a document in document_print's layout, a piece at a time, for those too large to build
 * first. Values are stolen, and write errors stay in the stream. */
#ifndef QOSPROF_BASE_PRINTER_H
#define QOSPROF_BASE_PRINTER_H

#include <stdio.h>

#include "analysis/lib/base/json.h"

struct printer {
    FILE *out;
    bool array_is_empty;
    bool object_is_empty;
    int indent;
};

void printer_begin(struct printer *printer, FILE *out, const char *format, int version);
void printer_member(struct printer *printer, const char *key, json_t *value);
void printer_begin_array(struct printer *printer, const char *key);
void printer_element(struct printer *printer, json_t *value);
/* Starts an element's line, for a caller that prints the element itself. */
void printer_begin_element(struct printer *printer);
/* An element that is an object, laid out as the document is. Members go between the two. */
void printer_begin_object(struct printer *printer);
void printer_end_object(struct printer *printer);
void printer_end_array(struct printer *printer);
void printer_end(struct printer *printer);

#endif
