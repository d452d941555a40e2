/* --html and the options that go with it, for a command to put among its own. */
#ifndef QOSPROF_CMD_HTML_OPTIONS_H
#define QOSPROF_CMD_HTML_OPTIONS_H

#include "analysis/lib/base/options.h"
#include "analysis/lib/html/model.h"
#include "analysis/lib/html/page.h"

/* Starts as {0}.  */
struct html_settings {
    const char *path; /* or NULL, if no page is wanted */
    struct strings source_folders;
    bool no_source;
};

#define HTML_OPTION(base, name, value, kind, field, help)                                          \
    {                                                                                              \
        0, name, value, kind, (base) + offsetof(struct html_settings, field), help                 \
    }

/* Rows for a table. `base` is the offset of a struct html_settings in the command's settings. */
#define HTML_FILE_OPTION(base)                                                                     \
    HTML_OPTION(base, "html", "FILE", OPTION_TEXT, path,                                           \
                "also write a page for a browser: one file, which needs no network")
#define HTML_OPTIONS(base)                                                                         \
    HTML_FILE_OPTION(base),                                                                        \
        HTML_OPTION(base, "source-folder", "FOLDER", OPTION_LIST, source_folders,                  \
                    "where else to look for the page's source lines"),                             \
        HTML_OPTION(base, "no-source", NULL, OPTION_FLAG, no_source,                               \
                    "leave source lines out of the page")

/* Whether the options make sense and the page could be written: for asking before the work. */
bool html_settings_check(const struct html_settings *settings, struct error *error);

/* Begins a page about these files, which give it its title and a place to look for sources. */
void html_begin(const struct html_settings *settings, const char *kind, char *const *files,
                size_t count, struct page *page);

/* Saves the page, and frees it whatever the result. */
bool html_finish(const struct html_settings *settings, struct page *page, struct error *error);

/* All of that for a component model that comes of this file or program. */
bool html_save_model(const struct html_settings *settings, const struct component_model *model,
                     char *origin, struct error *error);

#endif
