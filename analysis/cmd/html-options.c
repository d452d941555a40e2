#include "analysis/cmd/html-options.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/base/output.h"

enum {
    FILES_NAMED = 3
};

/* `report --html profile.json` is an easy slip, and would destroy the profile. */
static bool is_json(const char *path)
{
    const char *suffix = strrchr(base_name(path), '.');
    char start[16] = "";

    file_peek(path, start, sizeof start - 1);
    return start[strspn(start, "\xef\xbb\xbf \t\r\n")] == '{' ||
           (suffix && strcasecmp(suffix, ".json") == 0);
}

bool html_settings_check(const struct html_settings *settings, struct error *error)
{
    const struct strings *folders = &settings->source_folders;

    if (!settings->path && (settings->no_source || folders->count > 0))
        return error_set(error, "found --%s, but no --html",
                         settings->no_source ? "no-source" : "source-folder");
    if (!settings->path)
        return true;
    if (!*settings->path || strcmp(settings->path, "-") == 0)
        return error_set(error, "--html: found '%s', expected the name of a file", settings->path);
    if (is_json(settings->path))
        return error_set(error,
                         "--html: found '%s', which is a JSON file, expected a page to write, such "
                         "as report.html",
                         settings->path);
    for (size_t i = 0; i < folders->count; i++) {
        if (!is_folder(folders->items[i]))
            return error_set(error, "--source-folder: found '%s', expected a folder",
                             folders->items[i]);
    }
    return output_check(settings->path, error);
}

void html_begin(const struct html_settings *settings, const char *kind, char *const *files,
                size_t count, struct page *page)
{
    struct text title = {0};

    for (size_t i = 0; i < count && i < FILES_NAMED; i++) {
        char *path = xstrdup(files[i]);
        text_format(&title, "%s%s", i ? ", " : "", basename(path)); /* it may end in a slash */
        free(path);
    }
    if (count > FILES_NAMED)
        text_format(&title, " and %zu more", count - FILES_NAMED);
    page_begin(page, kind, title.data);
    free(title.data);

    page->sources.are_withheld = settings->no_source;
    for (size_t i = 0; i < settings->source_folders.count; i++)
        strings_add(&page->sources.folders, settings->source_folders.items[i]);
    strings_add(&page->sources.folders, ".");
    for (size_t i = 0; i < count && i < FILES_NAMED; i++)
        source_folders_add_near(&page->sources.folders, files[i]);
}

bool html_finish(const struct html_settings *settings, struct page *page, struct error *error)
{
    bool is_saved = page_save(page, settings->path, error);
    page_free(page);
    return is_saved;
}

bool html_save_model(const struct html_settings *settings, const struct component_model *model,
                     char *origin, struct error *error)
{
    struct page page;

    html_begin(settings, "Model", &origin, 1, &page);
    page_add_model(&page, model);
    return html_finish(settings, &page, error);
}
