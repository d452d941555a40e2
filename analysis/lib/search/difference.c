#include "analysis/lib/search/difference.h"

#include <stdlib.h>

enum {
    EXCERPT_BYTES = 36 /* on each side of a difference */
};

/* The part of the line around the offset. */
static char *excerpt(struct span content, size_t offset)
{
    size_t start = offset;
    size_t end = offset;
    while (start > 0 && offset - start < EXCERPT_BYTES && content.text[start - 1] != '\n')
        start--;
    while (end < content.length && end - offset < EXCERPT_BYTES && content.text[end] != '\n')
        end++;
    return end > start ? xstrndup(content.text + start, end - start) : xstrdup("(nothing)");
}

static char *describe_difference(struct span first, struct span later)
{
    size_t offset = span_first_difference(first, later);
    size_t line = 1;
    if (span_is_binary(first))
        return xformat("The first difference is at byte %zu.", offset + 1);
    for (size_t i = 0; i < offset; i++)
        line += first.text[i] == '\n';
    char *before = excerpt(first, offset);
    char *after = excerpt(later, offset);
    char *description =
        xformat("Line %zu was, and then became:\n    %s\n    %s", line, before, after);
    free(before);
    free(after);
    return description;
}

char *difference_describe(const struct model *model, const struct trial_result *first,
                          const struct trial_result *later)
{
    for (size_t i = 0; i < model->criterion_count; i++) {
        struct span before = model_source(model, i, first);
        struct span after = model_source(model, i, later);
        if (span_first_difference(before, after) != SIZE_MAX)
            return describe_difference(before, after);
    }
    return xstrdup("What the criteria read is the same, so a command of the model's may vary.");
}
