/* What the pickers share. Private to this folder. */
#ifndef QOSPROF_PICK_PICKERS_H
#define QOSPROF_PICK_PICKERS_H

#include "analysis/lib/pick/pick.h"

/* Each takes pick's arguments, with a text that has no byte-order mark. */
typedef bool pick_function(const struct picker *picker, struct span text,
                           const struct number_series *like, struct number_series *series,
                           struct error *error);
pick_function pick_matches, pick_columns, pick_path;

void regex_free(struct regex *pattern);
void path_free(struct path *path);

void series_add(struct number_series *series, double value);

/* Adds every number in free text. */
void series_add_all(struct number_series *series, struct span text, enum decimal_mark decimal);

/* Adds the one number that a cell, a group or a string holds. */
bool series_add_figure(struct number_series *series, struct span figure, enum decimal_mark decimal,
                       struct error *error);

struct span trim_spaces(struct span text);

/* 0 outside the text, on either side. */
static inline unsigned char peek(struct span text, size_t at)
{
    return at < text.length ? (unsigned char)text.text[at] : 0;
}

/* U+2212, three bytes long. */
#define TYPESET_MINUS "\xe2\x88\x92"

#endif
