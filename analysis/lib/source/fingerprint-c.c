/* Functions that read take the index of a token, and return that of the first one past what they
 * read. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/source/fingerprint.h"
#include "analysis/lib/source/tokens.h"

enum {
    DEEPEST = 1000,
    /* These two keep brackets that never close from costing the square of a file's length. */
    MOST_PASSES = 64,
    MOST_STARTS = 64,
};

struct known_loop {
    uint64_t fingerprint;
    struct line_span span;
    size_t tokens_read;
};

struct c_source {
    struct tokens tokens;
    size_t *idle_in; /* by token: 1 + the start of the last reading in which it was an idle brace */
    struct known_loop *loops;
    size_t loop_count;
};

struct reader {
    const struct c_source *source;
    size_t first;
    size_t end;
    size_t gap_start; /* what `next` last passed over */
    size_t gap_end;
    bool is_in_disabled; /* that began with `#if 0` */
};

static const char *text_at(const struct reader *reader, size_t at)
{
    return at < reader->end ? token_text(&reader->source->tokens, at) : "";
}

static bool is(const struct reader *reader, size_t at, const char *text)
{
    return strcmp(text_at(reader, at), text) == 0;
}

static bool is_directive(const struct reader *reader, size_t at, const char *prefix)
{
    return reader->source->tokens.items[at].starts_line && is(reader, at, "#") &&
           starts_with(text_at(reader, at + 1), prefix);
}

static bool opens_gap(struct reader *reader, size_t at)
{
    if (is_directive(reader, at, "el"))
        return true;
    reader->is_in_disabled = is_directive(reader, at, "if") && is(reader, at + 2, "0");
    return reader->is_in_disabled;
}

static bool closes_gap(struct reader *reader, size_t at, unsigned open)
{
    bool ends_disabled = open == 1 && is_directive(reader, at, "el") && reader->is_in_disabled;
    reader->is_in_disabled &= !ends_disabled;
    return ends_disabled || is_directive(reader, at, "endif");
}

/* Each branch of an #if may open the same brace, so only one branch gives structure. */
static size_t next(struct reader *reader, size_t at)
{
    const struct token *tokens = reader->source->tokens.items;

    reader->gap_start = ++at;
    for (unsigned open = 0; at < reader->end && (open || tokens[at].is_directive); at++)
        if (open ? is_directive(reader, at, "if") : opens_gap(reader, at))
            open++;
        else if (open && closes_gap(reader, at, open))
            open--;
    return reader->gap_end = at;
}

/* One token, or all from a bracket to its match. */
static size_t group(struct reader *reader, size_t at)
{
    for (int open = 0; at < reader->end;) {
        char mark = *text_at(reader, at);
        open += (mark == '(' || mark == '[' || mark == '{') -
                (mark == ')' || mark == ']' || mark == '}');
        at = next(reader, at);
        if (open <= 0)
            break;
    }
    return at;
}

static size_t head(struct reader *reader, size_t at)
{
    at = next(reader, at);
    return group(reader, is(reader, at, "(") ? at : next(reader, at));
}

static size_t statement(struct reader *reader, size_t at, unsigned depth);

static size_t block(struct reader *reader, size_t open, unsigned depth)
{
    size_t at = next(reader, open);
    size_t count = 0;

    for (; at < reader->end && !is(reader, at, "}"); count++)
        at = statement(reader, at, depth + 1);
    if (count == 1)
        reader->source->idle_in[open] = reader->first + 1;
    if (count == 1 && at < reader->end)
        reader->source->idle_in[at] = reader->first + 1;
    return next(reader, at);
}

/* In `EACH (item) { ... }`, a macro stands for the head of a statement. */
static size_t plain_statement(struct reader *reader, size_t at, unsigned depth)
{
    size_t after_name = next(reader, at);
    size_t rest = is(reader, after_name, "(") ? group(reader, after_name) : after_name;
    unsigned char first = *text_at(reader, at);

    if ((isalpha(first) || first == '_') && !is(reader, at, "return") &&
        (is(reader, rest, "{") || is(reader, rest, "if") || is(reader, rest, "for") ||
         is(reader, rest, "do")))
        return statement(reader, rest, depth + 1);
    while (at < reader->end && !is(reader, at, ";") && !is(reader, at, "}"))
        at = group(reader, at);
    return is(reader, at, ";") ? next(reader, at) : at;
}

static size_t statement(struct reader *reader, size_t at, unsigned depth)
{
    if (depth > DEEPEST || at >= reader->end)
        return group(reader, at);
    if (is(reader, at, "{"))
        return block(reader, at, depth);
    if (is(reader, at, "for") || is(reader, at, "while") || is(reader, at, "switch"))
        return statement(reader, head(reader, at), depth + 1);
    if (is(reader, at, "do"))
        return plain_statement(reader, statement(reader, next(reader, at), depth + 1), depth);
    if (!is(reader, at, "if"))
        return plain_statement(reader, at, depth);
    at = statement(reader, head(reader, at), depth + 1);
    return is(reader, at, "else") ? statement(reader, next(reader, at), depth + 1) : at;
}

/* Braces around one statement are layout, and so is the break between two strings. */
static uint64_t hash_tokens(const struct reader *reader, size_t end)
{
    struct text spelling = {0};

    text_append(&spelling, "");
    for (size_t at = reader->first; at < end; at++) {
        const char *text = text_at(reader, at);
        if (at > reader->first && *text == '"' && *text_at(reader, at - 1) == '"') {
            spelling.length--;
            text_append(&spelling, text + 1);
        } else if (reader->source->idle_in[at] != reader->first + 1) {
            text_append(&spelling, " ");
            text_append(&spelling, text);
        }
    }
    uint64_t hash = fingerprint_add(FINGERPRINT_START, spelling.data);
    free(spelling.data);
    return hash;
}

static struct known_loop read_loop(const struct c_source *source, size_t first)
{
    const struct token *tokens = source->tokens.items;

    struct reader reader = {.source = source, .first = first, .end = source->tokens.count};
    size_t end = statement(&reader, first, 0);

    size_t tokens_read = end - first;
    end = end < reader.end ? end : reader.end;
    while (end > first + 1 &&
           (tokens[end - 1].is_directive || (end > reader.gap_start && end <= reader.gap_end)))
        end--;
    return (struct known_loop){hash_tokens(&reader, end),
                               {tokens[first].line, tokens[end > first ? end - 1 : first].line},
                               tokens_read};
}

bool is_loop_keyword(const char *word)
{
    return strcmp(word, "for") == 0 || strcmp(word, "while") == 0 || strcmp(word, "do") == 0;
}

struct c_source *c_source_read(const char *text)
{
    struct c_source *source = xcalloc(1, sizeof *source);

    source->tokens = tokens_read(text);
    source->idle_in = xcalloc(source->tokens.count, sizeof *source->idle_in);
    for (size_t i = 0, spent = 0;
         i < source->tokens.count && spent < MOST_PASSES * source->tokens.count; i++) {
        const char *word = token_text(&source->tokens, i);
        if (!is_loop_keyword(word))
            continue;
        *APPEND(source->loops, source->loop_count) = read_loop(source, i);
        spent += source->loops[source->loop_count - 1].tokens_read;
    }
    return source;
}

static size_t first_token_of_line(const struct tokens *tokens, uint32_t line)
{
    size_t low = 0;

    for (size_t high = tokens->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (tokens->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct line_span c_source_find(const struct c_source *source, uint64_t fingerprint, uint32_t line)
{
    const struct tokens *tokens = &source->tokens;
    struct line_span found = {0};

    for (size_t i = 0; i < source->loop_count; i++) {
        const struct known_loop *loop = &source->loops[i];
        if (loop->fingerprint == fingerprint &&
            (!found.first || lines_apart(loop->span.first, line) < lines_apart(found.first, line)))
            found = loop->span;
    }
    /* A macro's loop starts at no keyword, so it is found only where it was. */
    for (size_t start = first_token_of_line(tokens, line), i = start;
         !found.first && i < tokens->count && i < start + MOST_STARTS &&
         tokens->items[i].line == line;
         i++) {
        struct known_loop loop = read_loop(source, i);
        if (loop.fingerprint == fingerprint)
            found = loop.span;
    }
    return found;
}

void c_source_free(struct c_source *source)
{
    if (!source)
        return;
    free(source->tokens.items);
    free(source->tokens.spellings.data);
    free(source->idle_in);
    free(source->loops);
    free(source);
}
