/* A profile in other tools' formats. Adding one takes a file here and a row in export.c.
 *
 * Nothing is left out for being small. Names pass through printable(), and then through whatever
 * else keeps them text in the format. */
#ifndef QOSPROF_EXPORT_EXPORT_H
#define QOSPROF_EXPORT_EXPORT_H

#include "analysis/lib/export/model.h"
#include "analysis/lib/report/report.h"

/* The one format that is of a trace. chrome.h writes it. */
#define EXPORT_TRACE_FORMAT "chrome"

/* The one that needs no input. */
#define EXPORT_UML_PROFILE_FORMAT "marte-profile"

enum {
    EXPORT_DEPTH_LIMIT = 10000 /* where each context repeats its path, size goes as the square */
};

/* What one thread, or all together, did. */
struct export_part {
    char *thread; /* "thread 2 (decoder)"; NULL unless the export is split */
    const struct report *report;
};

struct export_source {
    const char *title;
    const char *table; /* one of the exporter's tables, if it has any */
    struct export_part *parts;
    size_t part_count;
    bool is_split;
    struct report whole;
    struct profile_thread picked;
};

/* A function is NULL for what the format cannot hold. */
struct exporter {
    const char *name;
    /* Fails only before it has written anything. Write errors stay in the stream. */
    bool (*write)(const struct export_source *source, FILE *out, struct error *error);
    bool can_split;
    const char *const *tables; /* the default first, and NULL last; or NULL */
    model_writer *write_model;
    bool (*write_model_files)(const struct component_model *model, const char *folder,
                              struct error *error);
};

/* Both ignore letter case. A NULL name is refused by the first, and is the default of the second.
 */
const struct exporter *exporter_find(const char *name, struct error *error);
bool exporter_find_table(const struct exporter *exporter, const char *name, const char **table,
                         struct error *error);

/* "xml, marte or aadl": the formats for profiles, or for models. The caller frees the text. */
char *exporter_choices(bool of_models);

/* Gives `source` its parts: one for each thread if it is split, or else one in all. `thread` is
 * NULL or as for threads_pick. The profile is borrowed. Free `source` whatever the result. */
bool export_prepare(struct export_source *source, struct profile *profile, const char *thread,
                    struct error *error);
void export_free(struct export_source *source);

/* For the exporters. */

bool export_check_depth(const struct export_source *source, struct error *error);

extern const char *const csv_tables[];

bool export_callgrind(const struct export_source *source, FILE *out, struct error *error);
bool export_csv(const struct export_source *source, FILE *out, struct error *error);
bool export_folded(const struct export_source *source, FILE *out, struct error *error);
bool export_speedscope(const struct export_source *source, FILE *out, struct error *error);

#endif
