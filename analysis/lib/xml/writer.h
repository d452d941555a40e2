/* Writes indented XML in UTF-8, a piece at a time. Write errors stay in the stream.
 *
 * Values may be any text. A byte that XML cannot hold, or that would steer a terminal, becomes
 * \xNN, as does a backslash before an x. So different texts stay different. */
#ifndef QOSPROF_XML_WRITER_H
#define QOSPROF_XML_WRITER_H

#include <stdio.h>

#include "analysis/lib/base/error.h"

/* Fails, having written nothing, if libxml2 is missing. xml_finish closes what is open. */
struct xml_writer *xml_start(FILE *out, struct error *error);
void xml_finish(struct xml_writer *xml);

void xml_open(struct xml_writer *xml, const char *element);
void xml_close(struct xml_writer *xml);

/* Adds nothing for NULL. */
void xml_attribute(struct xml_writer *xml, const char *name, const char *value);
void xml_attribute_format(struct xml_writer *xml, const char *name, const char *format, ...)
    PRINTF_LIKE(3);

/* An element that holds only text. */
void xml_leaf(struct xml_writer *xml, const char *element, const char *format, ...) PRINTF_LIKE(3);

#endif
