#include "analysis/lib/xml/reader.h"

#include <string.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"

#if LIBXML_VERSION >= 21200
typedef const xmlError reported_error;
#else
typedef xmlError reported_error;
#endif

struct parsing {
    const struct libxml *library;
    const char *path;
    struct error *error;
    bool failed;
};

/* Later errors only follow from the first. */
static void keep_first_error(void *data, reported_error *report)
{
    struct parsing *parsing = data;
    const char *message = report->message ? report->message : "";

    if (parsing->failed || report->level != XML_ERR_FATAL)
        return;
    parsing->failed = true;
    error_set(parsing->error, "%s:%d: found XML that is not well-formed: %.*s", parsing->path,
              report->line, (int)strcspn(message, "\n"), message);
}

static void refuse_doctype(void *data, const xmlChar *name, const xmlChar *external_id,
                           const xmlChar *system_id)
{
    xmlParserCtxt *context = data;
    struct parsing *parsing = context->_private;

    (void)name, (void)external_id, (void)system_id;
    parsing->failed = true;
    error_set(parsing->error, "%s:%d: found a DOCTYPE, expected none: entities are not expanded",
              parsing->path, context->input->line);
    parsing->library->StopParser(context);
}

bool xml_tree_parse(struct xml_tree *tree, const struct text *content, bool is_utf8,
                    const char *path, struct error *error)
{
    struct libxml *library = &tree->library;
    struct parsing parsing = {library, path, error, false};

    if (!libxml_load(library, error))
        return false;

    xmlParserCtxt *context = checked(library->NewParserCtxt());
    int options = XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_NOBLANKS | XML_PARSE_COMPACT |
                  (is_utf8 ? XML_PARSE_IGNORE_ENC : 0);
    size_t blank = strspn(content->data, " \t\r\n");
    /* Nothing may precede a declaration, but a pasted file often starts with an empty line. */
    size_t start = starts_with(content->data + blank, "<?xml") ? blank : 0;
    context->_private = &parsing;
    context->sax->internalSubset = refuse_doctype;
    library->SetStructuredErrorFunc(&parsing, keep_first_error);
    tree->document = library->CtxtReadMemory(context, content->data + start,
                                             (int)(content->length - start), NULL, NULL, options);
    library->SetStructuredErrorFunc(NULL, NULL);
    library->FreeParserCtxt(context);
    tree->root = library->DocGetRootElement(tree->document);
    if (tree->root && !parsing.failed)
        return true;
    xml_tree_free(tree);
    return parsing.failed ? false : error_set(error, "%s: found XML that cannot be read", path);
}

void xml_tree_free(struct xml_tree *tree)
{
    tree->library.FreeDoc(tree->document);
}

long xml_line(const struct xml_tree *tree, const xmlNode *node)
{
    return tree->library.GetLineNo(node);
}

static const xmlNode *find(const xmlNode *node, const char *name)
{
    while (node && (node->type != XML_ELEMENT_NODE || strcasecmp((char *)node->name, name) != 0))
        node = node->next;
    return node;
}

const xmlNode *xml_child(const xmlNode *parent_or_null, const char *name)
{
    return parent_or_null ? find(parent_or_null->children, name) : NULL;
}

const xmlNode *xml_sibling(const xmlNode *element)
{
    return find(element->next, (const char *)element->name);
}

/* With no entities of its own, a document has at most one node in a value. */
const char *xml_value(const xmlNode *element, const char *attribute)
{
    for (const xmlAttr *it = element->properties; it; it = it->next)
        if (strcasecmp((const char *)it->name, attribute) == 0)
            return it->children && it->children->content ? (const char *)it->children->content : "";
    return NULL;
}

char *xml_content(const xmlNode *element)
{
    struct text text = {0};

    for (const xmlNode *node = element->children; node; node = node->next)
        if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)
            text_append(&text, (const char *)node->content);
    return text_take(&text);
}
