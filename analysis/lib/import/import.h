/* Makes one trace database from traces of any of the formats. */
#ifndef QOSPROF_IMPORT_IMPORT_H
#define QOSPROF_IMPORT_IMPORT_H

#include "analysis/lib/import/decoder.h"

struct import_source {
    const char *path; /* "-" for standard input */
    int64_t shift_ns;
};

struct import_request {
    const struct import_source *sources;
    size_t source_count;
    const char *database_path;
    const struct decoder *decoder; /* NULL to choose by each trace's content */
    int64_t time_unit_ns;          /* as in struct decoding */
    bool aligns_starts;
    struct ticker *progress;
};

/* "qosprof, chrome ... or perf". The caller frees it. */
char *decoder_choices(void);

/* In any letter case. */
const struct decoder *decoder_find(const char *name, struct error *error);

/* Replaces only an empty file or a trace database. Each note starts with its trace's path. */
bool import_traces(const struct import_request *request, struct strings *notes,
                   struct error *error);

#endif
