#include "t/differential/generator/text.h"

#include <err.h>
#include <obstack.h>
#include <stdarg.h>
#include <stdlib.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

static struct obstack *pool(void)
{
    static struct obstack storage;
    if (!storage.chunk)
        obstack_init(&storage);
    return &storage;
}

static const char *finish_string(void)
{
    obstack_1grow(pool(), '\0');
    return obstack_finish(pool());
}

const char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    obstack_vprintf(pool(), pattern, arguments);
    va_end(arguments);
    return finish_string();
}

static void expand_placeholder(const struct names *names, char letter)
{
    switch (letter) {
    case 'N':
        obstack_printf(pool(), "%s", names->trips);
        break;
    case 'S':
        obstack_printf(pool(), "%s", names->step);
        break;
    case 'V':
        obstack_printf(pool(), "%s", names->value);
        break;
    case 'X':
        obstack_printf(pool(), "%s", names->index);
        break;
    case 'C':
    case 'R':
        obstack_printf(pool(), "((h = (h + %s + 1) * 2654435761U) >> 28 < %d)", names->value,
                       letter == 'C' ? 7 : 1);
        break;
    default:
        errx(2, "unknown placeholder $%c", letter);
    }
}

const char *expand(const struct names *names, const char *template)
{
    for (const char *at = template ? template : ""; *at; at++) {
        if (*at == '#')
            obstack_printf(pool(), "%d", names->number);
        else if (*at == '$')
            expand_placeholder(names, *++at);
        else
            obstack_1grow(pool(), *at);
    }
    return finish_string();
}

struct line *add_line(struct listing *listing, const char *text)
{
    struct line *line = obstack_alloc(pool(), sizeof *line);
    *line = (struct line){.text = text, .indent = listing->indent, .in_macro = listing->in_macro};
    *(listing->last ? &listing->last->next : &listing->first) = line;
    listing->last = line;
    return line;
}

struct line *add_oracle_line(struct listing *listing, const char *text)
{
    struct line *line = add_line(listing, text);
    line->oracle_only = true;
    return line;
}

void open_block(struct listing *listing, const char *head)
{
    add_line(listing, format("%s%s{", head, *head ? " " : ""));
    listing->indent++;
}

void close_block(struct listing *listing, const char *tail)
{
    listing->indent--;
    add_line(listing, format("}%s%s", *tail ? " " : "", tail));
}

static void print_line(const struct line *line, FILE *file)
{
    fprintf(file, "%*s%s%s\n", 4 * line->indent, "", line->text, line->in_macro ? " \\" : "");
}

void print_listing(const struct listing *listing, FILE *subject, FILE *oracle)
{
    for (const struct line *line = listing->first; line; line = line->next) {
        if (!*line->text)
            continue;
        print_line(line, oracle);
        if (!line->oracle_only)
            print_line(line, subject);
    }
}
