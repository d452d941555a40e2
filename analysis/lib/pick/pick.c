#include "analysis/lib/pick/pickers.h"

#include <ctype.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/pick/commas.h"
#include "runtime/common/encoding.h"

struct span trim_spaces(struct span text)
{
    while (text.length > 0 && isspace((unsigned char)text.text[0]))
        text = span_after(text, 1);
    while (text.length > 0 && isspace((unsigned char)text.text[text.length - 1]))
        text.length--;
    return text;
}

void series_add(struct number_series *series, double value)
{
    if (series->count < series->most)
        *APPEND(series->values, series->count) = value;
    else
        series->count++;
}

static bool pick_all(const struct picker *picker, struct span text,
                     const struct number_series *like, struct number_series *series,
                     struct error *error)
{
    if (span_is_binary(text))
        return error_set(error, like ? "the output is no longer text" : "the output is binary");
    series_add_all(series, text, picker->decimal);
    if (!like && picker->decimal == DECIMAL_UNSTATED)
        series->caveat = commas_caveat(text);
    return true;
}

bool pick(const struct picker *picker, struct span text, const struct number_series *like,
          struct number_series *series, struct error *error)
{
    pick_function *function = picker->pattern   ? pick_matches
                              : picker->columns ? pick_columns
                              : picker->path    ? pick_path
                                                : pick_all;
    char *converted = span_decode(&text);

    *series =
        (struct number_series){.most = like ? like->count : SIZE_MAX, .text_bytes = text.length};
    bool ok = function(picker, utf8_unmarked(text), like, series, error);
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
