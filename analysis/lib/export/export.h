/* Profiles, traces and component models in other tools' formats. Adding one takes a file here and a
 * row in EXPORTERS.
 *
 * Nothing is left out for being small. Names pass through printable(), and then through whatever
 * else keeps them text in the format. */
#ifndef QOSPROF_EXPORT_EXPORT_H
#define QOSPROF_EXPORT_EXPORT_H

#include "analysis/lib/export/model.h"
#include "analysis/lib/report/report.h"
#include "analysis/lib/trace/scan.h"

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

/* A function is NULL for what the format cannot hold. Write errors stay in the stream. */
struct exporter {
    const char *name;
    /* Fails only before it has written anything. */
    bool (*write)(const struct export_source *source, FILE *out, struct error *error);
    bool can_split;
    const char *const *tables; /* the default first, and NULL last; or NULL */
    model_writer *write_model;
    /* Where the format wants several files. It may make the folder. */
    bool (*write_model_files)(const struct component_model *model, const char *folder,
                              struct error *error);
    /* A format of traces holds nothing else, and nor does one that needs no input. */
    bool (*write_trace)(struct trace_database *database, const struct scan_request *request,
                        FILE *out, struct error *error);
    bool (*write_alone)(FILE *out, struct error *error);
};

/* clang-format off */
#define EXPORTERS(ROW) \
    ROW(folded_exporter) \
    ROW(speedscope_exporter) \
    ROW(callgrind_exporter) \
    ROW(csv_exporter) \
    ROW(chrome_exporter) \
    ROW(xml_exporter) \
    ROW(marte_exporter) \
    ROW(marte_profile_exporter) \
    ROW(aadl_exporter)
/* clang-format on */

#define DECLARE(name) extern const struct exporter name;
EXPORTERS(DECLARE)
#undef DECLARE

enum export_input {
    EXPORT_OF_PROFILE,
    EXPORT_OF_TRACE,
    EXPORT_OF_MODEL,
    EXPORT_OF_NOTHING,
    EXPORT_INPUT_COUNT,
};

/* Both ignore letter case. A NULL name is refused by the first, and is the default of the second.
 */
const struct exporter *exporter_find(const char *name, struct error *error);
bool exporter_find_table(const struct exporter *exporter, const char *name, const char **table,
                         struct error *error);

/* "xml, marte or aadl": the formats for such an input. The caller frees the text. */
char *exporter_choices(enum export_input input);

/* Gives `source` its parts: one for each thread if it is split, or else one in all. `thread` is
 * NULL or as for threads_pick. The profile is borrowed. Free `source` whatever the result. */
bool export_prepare(struct export_source *source, struct profile *profile, const char *thread,
                    struct error *error);
void export_free(struct export_source *source);

/* For the exporters. */

bool export_check_depth(const struct export_source *source, struct error *error);

#endif
