/* Command lines, parsed and documented from one table.
 *
 * The forms are -o FILE, -oFILE, --output FILE and --output=FILE. Long names are never abbreviated,
 * so that a new option breaks no script. -h and --help need no row. */
#ifndef QOSPROF_BASE_OPTIONS_H
#define QOSPROF_BASE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"

/* The type of the field that an option sets. */
enum option_kind {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char *, into argv; the last one wins */
    OPTION_LIST,     /* struct strings; each one is added. --help says that it is repeatable */
    OPTION_NUMBER,   /* double: a finite decimal, 0 or more */
    OPTION_FRACTION, /* the same, or a percentage: 0.05 or 5% */
    OPTION_SECONDS,  /* the same, or a time with a unit: 0.5 or 500ms */
    OPTION_COUNT,    /* uint64_t: a whole number, 0 or more */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that a row is read. */
struct option_spec {
    char letter;       /* or 0 */
    const char *name;  /* without the dashes; NULL ends the table */
    const char *value; /* what --help calls the value; NULL for a flag */
    enum option_kind kind;
    size_t offset; /* of the field in the command's settings */
    /* Wrapped when printed. Values go as "what: a, b or c", which is where bash completion finds
     * them, and the end may be "(default: a)". */
    const char *help;
};

/* What another command calls the same option. */
struct option_alias {
    const char *alias; /* NULL ends the table */
    const char *name;
};

/* Words for the help that come from one of the program's tables. */
struct help_list {
    const char *placeholder; /* "{metrics}"; NULL ends the table */
    char *(*words)(void);    /* the caller frees them */
};

struct usage {
    const char *name;     /* "record" */
    const char *operands; /* "[--] COMMAND [ARGUMENT]..." */
    const char *summary;  /* one line for the list of commands */
    const char *details;  /* wrapped when printed; a line that starts with a space is kept as is */
    const struct option_spec *options;
    const struct option_alias *aliases; /* or NULL */
    const struct help_list *lists;      /* likewise */
    bool runs_command;                  /* options end at the first operand */
};

enum options_result {
    OPTIONS_PARSED,
    OPTIONS_HELP,
    OPTIONS_FAILED,
};

/* argv[0] is the command's name. Fields of options that are not given keep their values. Whatever
 * the result, the caller frees `operands` and calls options_free. */
enum options_result options_parse(const struct usage *usage, char **argv, void *settings,
                                  struct strings *operands, struct error *error);

void options_free(const struct usage *usage, void *settings);

/* Each reads a value as its kind does, for an option that is kept as text to tell if it was given.
 */
bool options_read_number(const char *name, const char *value, double *number, struct error *error);
bool options_read_fraction(const char *name, const char *value, double *number,
                           struct error *error);

void options_print_help(const struct usage *usage, FILE *out);

#endif
