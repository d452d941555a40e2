/* A Fortran loop's fingerprint is that of its statements, without comments, blanks, continuation
 * marks or capitals. So a loop is found by adding statements until the fingerprint comes up. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/source/fingerprint.h"

enum {
    LONGEST_LOOP = 5000, /* in statements, for any but the nearest `do` */
    MOST_STARTS = 64,    /* how many `do` statements are tried, from the nearest outwards */
    CONTINUATION_COLUMN = 5,
};

struct statement {
    struct text text;
    struct line_span span;
};

struct fortran_source {
    struct statement *statements;
    size_t count;
    /* While it is being read. */
    uint32_t line;
    bool is_open;
    bool is_continued;
    char quote;
};

static void end_statement(struct fortran_source *source)
{
    source->is_open = false;
    source->quote = '\0';
}

static void add_byte(struct fortran_source *source, char byte)
{
    if (!source->is_open)
        APPEND(source->statements, source->count)->span.first = source->line;
    source->is_open = true;
    source->statements[source->count - 1].span.last = source->line;
    if (!source->quote)
        byte = (char)tolower((unsigned char)byte);
    text_append_bytes(&source->statements[source->count - 1].text, &byte, 1);
    if (source->quote && byte == source->quote)
        source->quote = '\0';
    else if (!source->quote && (byte == '"' || byte == '\''))
        source->quote = byte;
}

static void add_rest(struct fortran_source *source, const char *next)
{
    for (; *next && *next != '\n' && (source->quote || *next != '!'); next++)
        if (!source->quote && *next == ';')
            end_statement(source);
        else if (source->quote || !isspace((unsigned char)*next))
            add_byte(source, *next);
}

static void add_free_line(struct fortran_source *source, const char *line, const char *start)
{
    if (*start == '!' || *line == '#')
        return;
    if (!source->is_continued)
        end_statement(source);
    add_rest(source, source->is_continued && *start == '&' ? start + 1 : line);

    struct text *text = source->is_open ? &source->statements[source->count - 1].text : NULL;
    size_t length = text ? text->length : 0;
    while (length > 0 && text->data[length - 1] == ' ')
        length--;
    source->is_continued = length > 0 && text->data[length - 1] == '&';
    if (source->is_continued)
        text->data[text->length = length - 1] = '\0';
}

static void add_fixed_line(struct fortran_source *source, const char *line, const char *start)
{
    bool is_in_column = start - line == CONTINUATION_COLUMN;
    if (strchr("cCdD*#", *line) || (*start == '!' && !is_in_column))
        return;

    bool goes_on =
        *start != '0' &&
        (*line == '\t' ? start == line + 1 && isdigit((unsigned char)*start) : is_in_column);
    if (!goes_on)
        end_statement(source);
    add_rest(source, goes_on ? start + 1 : line);
}

struct fortran_source *fortran_source_read(const char *text, bool is_fixed_form)
{
    struct fortran_source *source = xcalloc(1, sizeof *source);

    for (const char *line = text; *line; line += *line == '\n') {
        const char *start = line + strspn(line, " \t");
        source->line++;
        if (*start && *start != '\n')
            (is_fixed_form ? add_fixed_line : add_free_line)(source, line, start);
        line += strcspn(line, "\n");
    }
    return source;
}

static bool may_start_loop(const char *text)
{
    return starts_with(text + strspn(text, "0123456789"), "do") || strstr(text, ":do");
}

static struct line_span match_from(const struct fortran_source *source, size_t first,
                                   size_t longest, uint64_t fingerprint)
{
    uint64_t hash = FINGERPRINT_START;

    for (size_t i = first; i < source->count && i - first < longest; i++) {
        hash = fingerprint_add(hash, source->statements[i].text.data);
        if (hash == fingerprint)
            return (struct line_span){source->statements[first].span.first,
                                      source->statements[i].span.last};
    }
    return (struct line_span){0};
}

struct line_span fortran_source_find(const struct fortran_source *source, uint64_t fingerprint,
                                     uint32_t line)
{
    const struct statement *statements = source->statements;
    struct line_span found = {0};
    size_t above = 0;

    while (above < source->count && statements[above].span.last < line)
        above++;
    for (size_t below = above, tries = 0;
         !found.first && tries < MOST_STARTS && (above > 0 || below < source->count);) {
        bool goes_up = below == source->count ||
                       (above > 0 && lines_apart(statements[above - 1].span.first, line) <
                                         lines_apart(statements[below].span.first, line));
        size_t first = goes_up ? --above : below++;
        if (!may_start_loop(statements[first].text.data))
            continue;
        found = match_from(source, first, tries ? LONGEST_LOOP : SIZE_MAX, fingerprint);
        tries++;
    }
    return found;
}

void fortran_source_free(struct fortran_source *source)
{
    if (!source)
        return;
    for (size_t i = 0; i < source->count; i++)
        free(source->statements[i].text.data);
    free(source->statements);
    free(source);
}
