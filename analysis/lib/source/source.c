#include "analysis/lib/source/source.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/file.h"

enum {
    LONGEST_HEAD = 3, /* in lines: GCC may place a loop at its test, below its keyword */
    BYTES_SEARCHED = 1000,
};

const char *const source_state_names[SOURCE_STATE_COUNT] = {
    [SOURCE_SAME] = "same",       [SOURCE_MOVED] = "moved",     [SOURCE_UNCHECKED] = "unchecked",
    [SOURCE_CHANGED] = "changed", [SOURCE_MISSING] = "missing",
};

void source_folders_add_near(struct strings *folders, const char *path)
{
    int length = (int)(base_name(path) - path);

    strings_add_owned(folders, xformat("%.*s.", length, path));
    strings_add_owned(folders, xformat("%.*s..", length, path));
}

/* Takes over the path. */
static bool read_regular(char *path, struct text *content)
{
    struct error ignored;
    bool is_read = is_regular_file(path) && file_read(path, SOURCE_LIMIT_BYTES, content, &ignored);
    free(path);
    return is_read;
}

/* A recursive make gives the compiler names that count from each Makefile's own folder. */
static bool read_below(const char *name, struct text *content)
{
    glob_t folders = {0};
    char *found = NULL;
    size_t count = 0;

    glob("*/", 0, NULL, &folders);
    glob("*/*/", GLOB_APPEND, NULL, &folders);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *path = xformat("%s%s", folders.gl_pathv[i], name);
        if (is_regular_file(path) && count++ == 0)
            found = path;
        else
            free(path);
    }
    globfree(&folders);
    if (count == 1)
        return read_regular(found, content);
    free(found);
    return false;
}

static bool read_somewhere(const char *name, const struct strings *folders, struct text *content)
{
    if (read_regular(xstrdup(name), content))
        return true;
    for (const char *rest = name + strspn(name, "/"); *rest; rest += strspn(rest, "/")) {
        for (size_t i = 0; i < folders->count; i++)
            if (read_regular(xformat("%s/%s", folders->items[i], rest), content))
                return true;
        rest += strcspn(rest, "/");
    }
    return name[0] != '/' && read_below(name, content);
}

static void split_lines(struct source_file *file, const struct text *content)
{
    const char *end = content->data + content->length;
    const char *next = content->data + (starts_with(content->data, "\xef\xbb\xbf") ? 3 : 0);

    file->text = xcalloc(content->length + 1, 1);
    for (size_t length = 0; next < end; length++, next++) {
        if (length == 0 || file->text[length - 1] == '\n')
            *APPEND(file->line_starts, file->line_count) = length;
        next += starts_with(next, "\r\n");
        file->text[length] = (char)(*next == '\r' ? '\n' : *next ? *next : ' ');
    }
}

static bool is_fortran(const char *name)
{
    static const char *const suffixes[] = {".f",   ".for", ".ftn", ".fpp",
                                           ".f90", ".f95", ".f03", ".f08"};
    const char *suffix = strrchr(name, '.');

    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0)
            return true;
    return false;
}

/* An option of the compiler can overrule a file's suffix, and an included file may have any. */
void source_file_open(struct source_file *file, const char *name, const struct strings *folders)
{
    struct text content = {0};

    *file = (struct source_file){0};
    if (!read_somewhere(name, folders, &content))
        return;
    split_lines(file, &content);
    free(content.data);
    if (!is_fortran(name))
        file->c = c_source_read(file->text);
    for (size_t form = 0; form < COUNT_OF(file->fortran); form++)
        if (is_fortran(name) || strcasestr(name, ".inc"))
            file->fortran[form] = fortran_source_read(file->text, form);
}

void source_file_free(struct source_file *file)
{
    free(file->text);
    free(file->line_starts);
    c_source_free(file->c);
    for (size_t form = 0; form < COUNT_OF(file->fortran); form++)
        fortran_source_free(file->fortran[form]);
}

char *source_file_line(const struct source_file *file, size_t number, size_t most_bytes)
{
    const char *line = file->text + file->line_starts[number - 1];
    size_t length = 0;

    while (length < most_bytes && line[length] && line[length] != '\n')
        length++;
    return xstrndup(line, length);
}

static bool has_loop_keyword(const struct source_file *file, size_t number)
{
    char *line = source_file_line(file, number, BYTES_SEARCHED);
    bool has_one = false;

    for (char *next = line; *next; next++)
        *next = (char)(isalpha((unsigned char)*next) ? tolower((unsigned char)*next) : ' ');
    for (char *rest = line, *word; (word = strsep(&rest, " "));)
        has_one |= is_loop_keyword(word);
    free(line);
    return has_one;
}

static struct line_span find_fingerprint(const struct source_file *file, uint64_t fingerprint,
                                         uint32_t line)
{
    struct line_span found =
        file->c ? c_source_find(file->c, fingerprint, line) : (struct line_span){0};

    for (size_t form = 0; form < COUNT_OF(file->fortran); form++)
        if (!found.first && file->fortran[form])
            found = fortran_source_find(file->fortran[form], fingerprint, line);
    return found;
}

enum source_state source_file_find(const struct source_file *file, uint64_t fingerprint,
                                   struct line_span *span)
{
    if (!file->text)
        return SOURCE_MISSING;
    if (!fingerprint) {
        span->last = span->last < span->first ? span->first : span->last;
        return span->first > 0 && span->last <= file->line_count &&
                       has_loop_keyword(file, span->first)
                   ? SOURCE_UNCHECKED
                   : SOURCE_CHANGED;
    }

    struct line_span found = find_fingerprint(file, fingerprint, span->first);
    if (!found.first)
        return SOURCE_CHANGED;
    bool is_in_place = span->last ? found.last == span->last &&
                                        lines_apart(found.first, span->first) <= LONGEST_HEAD
                                  : found.first == span->first;
    *span = found;
    return is_in_place ? SOURCE_SAME : SOURCE_MOVED;
}
