#include "analysis/lib/xml/writer.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/xml/library.h"

struct xml_writer {
    struct libxml library;
    xmlTextWriterPtr writer;
};

/* libxml2 would print a failure itself, so it is told of none. */
static int write_bytes(void *out, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, out);
    return length;
}

/* So only a lack of memory can make a call fail. */
static void expect_success(int result)
{
    if (result < 0)
        checked(NULL);
}

static xmlChar *escaped(const char *raw)
{
    struct text text = {0};

    for (; *raw; raw++) {
        bool is_no_character = starts_with(raw, "\xef\xbf\xbe") || starts_with(raw, "\xef\xbf\xbf");
        if (is_no_character || starts_with(raw, "\\x"))
            text_format(&text, "\\x%02x", (unsigned char)*raw);
        else
            text_append_bytes(&text, raw, 1);
    }

    char *safe = printable(text.data ? text.data : "");
    free(text.data);
    return BAD_CAST safe;
}

struct xml_writer *xml_start(FILE *out, struct error *error)
{
    struct libxml library;

    if (!libxml_load(&library, error))
        return NULL;

    struct xml_writer *xml = xcalloc(1, sizeof *xml);
    xmlOutputBufferPtr buffer = checked(library.OutputBufferCreateIO(write_bytes, NULL, out, NULL));
    *xml = (struct xml_writer){library, checked(library.NewTextWriter(buffer))};
    expect_success(library.TextWriterSetIndent(xml->writer, 1));
    expect_success(library.TextWriterSetIndentString(xml->writer, BAD_CAST "  "));
    expect_success(library.TextWriterStartDocument(xml->writer, NULL, "UTF-8", NULL));
    return xml;
}

void xml_finish(struct xml_writer *xml)
{
    expect_success(xml->library.TextWriterEndDocument(xml->writer));
    xml->library.FreeTextWriter(xml->writer);
    free(xml);
}

void xml_open(struct xml_writer *xml, const char *element)
{
    expect_success(xml->library.TextWriterStartElement(xml->writer, BAD_CAST element));
}

void xml_close(struct xml_writer *xml)
{
    expect_success(xml->library.TextWriterEndElement(xml->writer));
}

void xml_attribute(struct xml_writer *xml, const char *name, const char *value)
{
    if (!value)
        return;

    xmlChar *safe = escaped(value);
    expect_success(xml->library.TextWriterWriteAttribute(xml->writer, BAD_CAST name, safe));
    free(safe);
}

void xml_attribute_format(struct xml_writer *xml, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = xvformat(format, arguments);
    va_end(arguments);

    xml_attribute(xml, name, value);
    free(value);
}

void xml_leaf(struct xml_writer *xml, const char *element, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = xvformat(format, arguments);
    va_end(arguments);

    xmlChar *safe = escaped(value);
    expect_success(xml->library.TextWriterWriteElement(xml->writer, BAD_CAST element, safe));
    free(safe);
    free(value);
}
