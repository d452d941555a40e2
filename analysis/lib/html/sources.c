#include "analysis/lib/html/sources.h"

#include <stdlib.h>
#include <string.h>

enum {
    MARGIN_LINES = 3,
    MOST_LINES = 400,
    MOST_LINE_BYTES = 400,
};

struct quoted_file {
    struct source_file source;
    bool *is_quoted; /* by line number */
};

static size_t open_once(struct page_sources *sources, const char *name)
{
    size_t *index = map_at(&sources->names, name, strlen(name));

    if (*index == NO_INDEX) {
        *index = sources->count;
        struct quoted_file *file = APPEND(sources->files, sources->count);
        source_file_open(&file->source, name, &sources->folders);
        file->is_quoted = xcalloc(file->source.line_count + 1, sizeof *file->is_quoted);
    }
    return *index;
}

static void quote(struct quoted_file *file, struct line_span span, size_t margin)
{
    size_t first = span.first > margin ? span.first - margin : 1;

    for (size_t line = first;
         line <= span.last + margin && line <= file->source.line_count && line < first + MOST_LINES;
         line++)
        file->is_quoted[line] = true;
}

json_t *page_sources_quote(struct page_sources *sources, const char *name, struct line_span span,
                           uint64_t fingerprint)
{
    if (sources->are_withheld)
        return JSON_RECORD({"state", json_text("withheld")});

    size_t index = open_once(sources, name);
    struct quoted_file *file = &sources->files[index];
    enum source_state state = source_file_find(&file->source, fingerprint, &span);
    if (state == SOURCE_CHANGED || state == SOURCE_MISSING)
        return JSON_RECORD({"state", json_text(source_state_names[state])});

    /* With no fingerprint to vouch for the rest, only the line with the keyword is taken. */
    if (state == SOURCE_UNCHECKED)
        span.last = span.first;
    quote(file, span, state == SOURCE_UNCHECKED ? 0 : MARGIN_LINES);
    return JSON_RECORD({"state", json_text(source_state_names[state])}, {"file", json_count(index)},
                       {"first", json_count(span.first)}, {"last", json_count(span.last)});
}

static json_t *lines_json(const struct quoted_file *file)
{
    json_t *lines = json_object();

    for (size_t number = 1; number <= file->source.line_count; number++) {
        char key[UINT128_TEXT_BYTES];
        if (file->is_quoted[number])
            json_object_set_new(
                lines, uint128_format(number, key),
                json_owned_text(source_file_line(&file->source, number, MOST_LINE_BYTES)));
    }
    return lines;
}

json_t *page_sources_json(const struct page_sources *sources)
{
    json_t *files = json_array();

    for (size_t i = 0; i < sources->count; i++)
        json_array_append_new(files, lines_json(&sources->files[i]));
    return files;
}

void page_sources_free(struct page_sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        source_file_free(&sources->files[i].source);
        free(sources->files[i].is_quoted);
    }
    free(sources->files);
    map_free(&sources->names);
    strings_free(&sources->folders);
}
