/* Pickers: the numbers that matter in a program's text, whatever that text has become. */
#ifndef QOSPROF_PICK_PICK_H
#define QOSPROF_PICK_PICK_H

#include <stdint.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/span.h"

enum decimal_mark {
    DECIMAL_UNSTATED, /* a point; a comma within a number is refused, or else gets a caveat */
    DECIMAL_POINT,
    DECIMAL_COMMA,
};

/* By its heading, or if that is NULL by its number, from 1. */
struct column_choice {
    const char *heading;
    size_t number;
};

/* With no pattern, columns or path, it picks every number. It borrows its strings. */
struct picker {
    struct regex *pattern;
    struct column_choice *columns;
    size_t column_count;
    struct path *path;
    enum decimal_mark decimal;
};

/* The numbers in order. One that is missing (an empty cell, null) is NaN. */
struct number_series {
    double *values;
    size_t count; /* may pass `most`, but no more values than that are kept */
    size_t most;
    uint64_t words; /* a hash of the words and units that came with the numbers */
    char *caveat;   /* how a reference may have been misread, or NULL */
    size_t text_bytes;
    size_t longest_line;
};

/* `like` is the reference's series, which bounds the time and memory that a ruined text can take;
 * or NULL for the reference itself. Whatever the result, end with series_free. */
bool pick(const struct picker *picker, struct span text, const struct number_series *like,
          struct number_series *series, struct error *error);
void series_free(struct number_series *series);

bool picker_takes_all(const struct picker *picker);
void picker_free(struct picker *picker);

/* A Perl-compatible regular expression, and a path such as .runs[].price. */
struct regex *regex_compile(const char *expression, struct error *error);
struct path *path_compile(const char *expression, struct error *error);

#endif
