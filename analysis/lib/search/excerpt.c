#include "analysis/lib/search/excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/source/source.h"

enum {
    MOST_LINES = 6,
    LINES_IF_END_UNKNOWN = 3,
    TAB_WIDTH = 4,
    MOST_LINE_BYTES = 4096,
};

/* False if the file is not found, or does not hold the loop where it was compiled. */
static bool open_source(struct source_file *file, const struct candidate *candidate,
                        char *const *command)
{
    struct strings folders = {0};
    struct line_span span = {candidate->line, candidate->last_line};

    for (; *command; command++)
        if (strchr(*command, '/'))
            source_folders_add_near(&folders, *command);
    source_file_open(file, candidate->file, &folders);
    strings_free(&folders);

    enum source_state state = source_file_find(file, candidate->fingerprint, &span);
    return state == SOURCE_SAME || state == SOURCE_UNCHECKED;
}

static char *tidy(const char *line)
{
    struct text text = {0};
    for (const char *next = line; *next; next++) {
        if (*next == '\t')
            text_format(&text, "%*s", (int)(TAB_WIDTH - text.length % TAB_WIDTH), "");
        else
            text_append_bytes(&text, next, 1);
    }
    return text_take(&text);
}

static void remove_common_indent(struct strings *lines)
{
    size_t common = SIZE_MAX;
    for (size_t i = 0; i < lines->count; i++) {
        size_t indent = strspn(lines->items[i], " ");
        if (!lines->items[i][indent])
            lines->items[i][0] = '\0';
        else if (indent < common)
            common = indent;
    }
    for (size_t i = 0; i < lines->count; i++) {
        char *line = lines->items[i];
        if (*line)
            memmove(line, line + common, strlen(line + common) + 1);
    }
}

struct excerpt excerpt_of(const struct candidate *candidate, char *const *command)
{
    size_t length = candidate->last_line >= candidate->line
                        ? (size_t)candidate->last_line - candidate->line + 1
                        : LINES_IF_END_UNKNOWN;
    struct excerpt excerpt = {.is_cut = length > MOST_LINES};
    size_t end = candidate->line + (excerpt.is_cut ? MOST_LINES : length);
    struct source_file file;

    if (open_source(&file, candidate, command)) {
        for (size_t number = candidate->line;
             number > 0 && number < end && number <= file.line_count; number++) {
            char *line = source_file_line(&file, number, MOST_LINE_BYTES);
            strings_add_owned(&excerpt.lines, tidy(line));
            free(line);
        }
    }
    source_file_free(&file);
    remove_common_indent(&excerpt.lines);
    return excerpt;
}
