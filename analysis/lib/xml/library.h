/* libxml2, loaded on demand. It brings ICU and the C++ library, which if linked would nearly double
 * the time that every command takes to start. Using another function takes a row here. */
#ifndef QOSPROF_XML_LIBRARY_H
#define QOSPROF_XML_LIBRARY_H

#include <libxml/parser.h>
#include <libxml/xmlwriter.h>

#include "analysis/lib/base/error.h"

#define LIBXML_FUNCTIONS(X)                                                                        \
    X(NewParserCtxt)                                                                               \
    X(FreeParserCtxt)                                                                              \
    X(CtxtReadMemory)                                                                              \
    X(StopParser)                                                                                  \
    X(SetStructuredErrorFunc)                                                                      \
    X(DocGetRootElement)                                                                           \
    X(GetLineNo)                                                                                   \
    X(FreeDoc)                                                                                     \
    X(OutputBufferCreateIO)                                                                        \
    X(NewTextWriter)                                                                               \
    X(FreeTextWriter)                                                                              \
    X(TextWriterSetIndent)                                                                         \
    X(TextWriterSetIndentString)                                                                   \
    X(TextWriterStartDocument)                                                                     \
    X(TextWriterEndDocument)                                                                       \
    X(TextWriterStartElement)                                                                      \
    X(TextWriterEndElement)                                                                        \
    X(TextWriterWriteAttribute)                                                                    \
    X(TextWriterWriteElement)

struct libxml {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator. */
#define DECLARE(name) __typeof__(xml##name) *name;
    LIBXML_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* The library stays loaded. */
bool libxml_load(struct libxml *library, struct error *error);

#endif
