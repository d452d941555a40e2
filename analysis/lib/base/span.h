/* More for runtime/common's struct span: borrowed bytes, which may be text or not, and need not end
 * in a NUL. Those of an empty one may be NULL. */
#ifndef QOSPROF_BASE_SPAN_H
#define QOSPROF_BASE_SPAN_H

#include <string.h>

#include "analysis/lib/base/text.h"
#include "runtime/common/text.h"

/* The arguments of "%.*s" for the start of a span, in a message. */
#define EXCERPT(span) (int)((span).length < 60 ? (span).length : 60), (span).text

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline struct span span_of_text(const struct text *text)
{
    return (struct span){text->data ? text->data : "", text->length};
}

static inline const char *span_end(struct span span)
{
    return span.text + span.length;
}

static inline bool span_equals(struct span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.text, text, span.length) == 0;
}

bool span_starts_with(struct span span, const char *prefix);

/* What follows the first `count` bytes, of which there must be as many. */
struct span span_after(struct span span, size_t count);

/* Each removes the text from the span, if it is there. */
bool span_drop_prefix(struct span *span, const char *prefix);
bool span_drop_suffix(struct span *span, const char *suffix);

/* Both take it from the start of the span. A line loses its LF, CRLF or CR. A word is empty, and a
 * line false, at the end. */
struct span span_take_word(struct span *span);
bool span_take_line(struct span *span, struct span *line);

/* The offset of the first byte that differs, or SIZE_MAX if the two are the same. */
size_t span_first_difference(struct span a, struct span b);

/* Whether it holds a NUL, or over a tenth of it is control characters or is not UTF-8. */
bool span_is_binary(struct span output);

/* If it is text in UTF-16, points it at the same in UTF-8. The caller frees the result, which holds
 * that, or is NULL. */
char *span_decode(struct span *text);

#endif
