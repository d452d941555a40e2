/* Reads XML into libxml2's tree. A DOCTYPE is refused, so nothing is fetched and no entity is
 * expanded. Names are matched in any letter case, and without their namespace. */
#ifndef QOSPROF_XML_READER_H
#define QOSPROF_XML_READER_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/xml/library.h"

struct xml_tree {
    struct libxml library;
    xmlDoc *document;
    const xmlNode *root;
};

/* is_utf8 overrules the encoding that the content declares, which must be below 2 GiB. `path` is
 * only for messages. After success, call xml_tree_free. */
bool xml_tree_parse(struct xml_tree *tree, const struct text *content, bool is_utf8,
                    const char *path, struct error *error);
void xml_tree_free(struct xml_tree *tree);

long xml_line(const struct xml_tree *tree, const xmlNode *node);

/* These give NULL if there is none, and the tree owns what they give. */
const xmlNode *xml_child(const xmlNode *parent_or_null, const char *name);
const xmlNode *xml_sibling(const xmlNode *element); /* the next of the same name */
const char *xml_value(const xmlNode *element, const char *attribute);

/* The text directly inside. The caller frees it. */
char *xml_content(const xmlNode *element);

#endif
