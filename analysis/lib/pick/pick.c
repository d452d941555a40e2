#include "analysis/lib/pick/pickers.h"

#include <ctype.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/pick/commas.h"
#include "runtime/common/encoding.h"

bool take_line(struct content *rest, struct content *line)
{
    size_t length = 0;
    if (rest->size == 0)
        return false;
    while (length < rest->size && rest->bytes[length] != '\n' && rest->bytes[length] != '\r')
        length++;
    *line = (struct content){rest->bytes, length};
    *rest = content_after(*rest, length);
    *rest = content_after(*rest, content_starts_with(*rest, "\r\n") ? 2 : rest->size > 0);
    return true;
}

struct content trim_spaces(struct content text)
{
    while (text.size > 0 && isspace((unsigned char)text.bytes[0]))
        text = content_after(text, 1);
    while (text.size > 0 && isspace((unsigned char)text.bytes[text.size - 1]))
        text.size--;
    return text;
}

void series_add(struct number_series *series, double value)
{
    if (series->count < series->most)
        *APPEND(series->values, series->count) = value;
    else
        series->count++;
}

static bool pick_all(const struct picker *picker, struct content text,
                     const struct number_series *like, struct number_series *series,
                     struct error *error)
{
    if (content_is_binary(text))
        return error_set(error, like ? "the output is no longer text" : "the output is binary");
    series_add_all(series, text, picker->decimal);
    if (!like && picker->decimal == DECIMAL_UNSTATED)
        series->caveat = commas_caveat(text);
    return true;
}

bool pick(const struct picker *picker, struct content text, const struct number_series *like,
          struct number_series *series, struct error *error)
{
    pick_function *function = picker->pattern   ? pick_matches
                              : picker->columns ? pick_columns
                              : picker->path    ? pick_path
                                                : pick_all;
    char *converted = content_decode(&text);
    struct span unmarked = utf8_unmarked((struct span){text.bytes, text.size});

    *series =
        (struct number_series){.most = like ? like->count : SIZE_MAX, .text_bytes = text.size};
    bool ok =
        function(picker, (struct content){unmarked.text, unmarked.length}, like, series, error);
    free(converted);
    return ok;
}

void series_free(struct number_series *series)
{
    free(series->values);
    free(series->caveat);
}

bool picker_takes_all(const struct picker *picker)
{
    return !picker->pattern && !picker->columns && !picker->path;
}

void picker_free(struct picker *picker)
{
    regex_free(picker->pattern);
    path_free(picker->path);
    free(picker->columns);
}
