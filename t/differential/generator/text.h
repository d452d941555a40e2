/* Strings and listings. All of them live until the program ends, which it does if memory runs out.
 */
#ifndef DIFFERENTIAL_TEXT_H
#define DIFFERENTIAL_TEXT_H

#include <stdbool.h>
#include <stdio.h>

__attribute__((format(printf, 1, 2))) const char *format(const char *pattern, ...);

/* What stands for each placeholder of a template. */
struct names {
    int number;        /* #   makes a variable's name unique in its function */
    const char *trips; /* $N  an int from 0 to 33 that the loop does not change */
    const char *step;  /* $S  an int from 1 to 3 that the loop does not change */
    const char *value; /* $V  an unsigned that changes with each iteration */
    const char *index; /* $X  likewise, and small enough to index the arrays */
    /* $C is a condition that depends on the data, and $R one that rarely holds. */
};

/* A null template gives an empty string. */
const char *expand(const struct names *names, const char *template);

/* A listing holds the subject's source and the oracle's, which has some lines more. */
struct line {
    struct line *next;
    const char *text; /* may be set later; a line left empty is not printed */
    int indent;
    bool oracle_only;
    bool in_macro;
};

struct listing {
    struct line *first, *last;
    int indent;
    bool in_macro;
};

struct line *add_line(struct listing *listing, const char *text);
struct line *add_oracle_line(struct listing *listing, const char *text);
void open_block(struct listing *listing, const char *head);
void close_block(struct listing *listing, const char *tail);
void print_listing(const struct listing *listing, FILE *subject, FILE *oracle);

#endif
