/* The parts of `qosprof explore`. */
#ifndef QOSPROF_CMD_EXPLORE_H
#define QOSPROF_CMD_EXPLORE_H

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/phrase.h"
#include "analysis/lib/search/saved.h"
#include "analysis/lib/search/setting.h"

enum {
    REPORT_WIDTH = 100, /* of the text */
    LABEL_WIDTH = 9,
};

/* A finished search. Borrows all that it points to. */
struct findings {
    char *const *command;
    const struct search_request *request;
    const struct search *search;
    const char *saved_as; /* or NULL */
    bool shows_all;
};

static inline bool fails_held_out(const struct setting *setting)
{
    return setting->is_validated && setting->held_out.verdict > VERDICT_NO_GAIN;
}

/* explore-json.c: the report as a document, which the caller releases. */
json_t *explore_document(const struct findings *findings);

/* Makes that document one to commit. */
void explore_strip_locations(json_t *document);

/* What `best` is when nothing is to be perforated. */
json_t *explore_empty_plan(void);

/* explore-tables.c and explore-advice.c: the first and the second half of the report as text. */
void explore_print_tables(const struct findings *findings, FILE *out);
void explore_print_advice(const struct findings *findings, FILE *out);

/* A loss or a bias as the text shows it: "0%", "~0%", "4.20%", "-12.5%", ">999%". */
struct phrase percent_of(double fraction);

#endif
