#include "analysis/lib/search/excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/file.h"

enum {
    MOST_LINES = 6,
    LINES_IF_END_UNKNOWN = 3,
    TAB_WIDTH = 4,
};

/* Takes over the path. */
static FILE *open_regular(char *path)
{
    FILE *file = is_regular_file(path) ? fopen(path, "re") : NULL;
    free(path);
    return file;
}

static FILE *open_source(const char *name, char *const *command)
{
    FILE *file = open_regular(xstrdup(name));
    for (; !file && name[0] != '/' && *command; command++) {
        int length = (int)(base_name(*command) - *command);
        if (length > 0)
            file = open_regular(xformat("%.*s%s", length, *command, name));
        if (length > 0 && !file)
            file = open_regular(xformat("%.*s../%s", length, *command, name));
    }
    return file;
}

static char *tidy(const char *line)
{
    struct text text = {0};
    for (const char *next = line; *next && *next != '\r' && *next != '\n'; next++) {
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
    FILE *file = open_source(candidate->file, command);
    char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return excerpt;
    for (size_t number = 1; excerpt.lines.count < (excerpt.is_cut ? MOST_LINES : length) &&
                            getline(&line, &capacity, file) >= 0;
         number++)
        if (number >= candidate->line)
            strings_add_owned(&excerpt.lines, tidy(line));
    free(line);
    fclose(file);
    remove_common_indent(&excerpt.lines);
    return excerpt;
}
