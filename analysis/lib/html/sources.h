/* The source lines that a page holds: those of its loops, each line once.
 *
 * Lines are taken only from where the loop is found to be. So a page never shows the wrong code,
 * and a profile cannot draw some other file into it. */
#ifndef QOSPROF_HTML_SOURCES_H
#define QOSPROF_HTML_SOURCES_H

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/source/source.h"

/* Starts as {0}. */
struct page_sources {
    bool are_withheld;
    struct strings folders;
    struct map names; /* to indexes into `files` */
    struct quoted_file *files;
    size_t count;
};

/* Takes in a loop's lines. Returns a record of where they are, or why there are none. */
json_t *page_sources_quote(struct page_sources *sources, const char *name, struct line_span span,
                           uint64_t fingerprint);

json_t *page_sources_json(const struct page_sources *sources);
void page_sources_free(struct page_sources *sources);

#endif
