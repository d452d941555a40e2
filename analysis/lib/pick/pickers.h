/* What the pickers share. Private to this folder. */
#ifndef QOSPROF_PICK_PICKERS_H
#define QOSPROF_PICK_PICKERS_H

#include "analysis/lib/pick/pick.h"

/* Each takes pick's arguments, with a text that has no byte-order mark. */
typedef bool pick_function(const struct picker *picker, struct content text,
                           const struct number_series *like, struct number_series *series,
                           struct error *error);
pick_function pick_matches, pick_columns, pick_path;

void regex_free(struct regex *pattern);
void path_free(struct path *path);

void series_add(struct number_series *series, double value);

/* Adds every number in free text. */
void series_add_all(struct number_series *series, struct content text, enum decimal_mark decimal);

/* Adds the one number that a cell, a group or a string holds. */
bool series_add_figure(struct number_series *series, struct content figure,
                       enum decimal_mark decimal, struct error *error);

/* Takes a line off the front of `rest`, without its LF, CRLF or CR. False if nothing is left. */
bool take_line(struct content *rest, struct content *line);

struct content trim_spaces(struct content text);

/* 0 outside the text, on either side. */
static inline unsigned char peek(struct content text, size_t at)
{
    return at < text.size ? (unsigned char)text.bytes[at] : 0;
}

/* U+2212, three bytes long. */
#define TYPESET_MINUS "\xe2\x88\x92"

/* For "%.*s": as much of a text as a message should show. */
#define EXCERPT(text) (int)((text).size < 40 ? (text).size : 40), (text).bytes

#endif
