#include "analysis/cmd/export-trace.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/import/import.h"

/* The scratch file loses its name as soon as it is open. */
static bool open_imported(const char *path, struct trace_database *database, struct error *error)
{
    char *folder = scratch_create(error);
    if (!folder)
        return false;

    char *scratch = xformat("%s/trace.db", folder);
    struct ticker progress = ticker_start(stderr);
    struct import_request request = {.sources = &(struct import_source){.path = path},
                                     .source_count = 1,
                                     .database_path = scratch,
                                     .progress = &progress};
    struct strings notes = {0};
    bool ok =
        import_traces(&request, &notes, error) && trace_database_open(database, scratch, error);

    ticker_clear(&progress);
    if (ok) {
        command_note_each(&notes);
        free(database->path);
        database->path = xstrdup(path);
    }
    remove_tree(folder);
    strings_free(&notes);
    free(scratch);
    free(folder);
    return ok;
}

static bool write_out(const struct exporter *exporter, struct trace_database *database,
                      const struct scan_request *request, const char *path, struct error *error)
{
    struct output output;

    return output_open(&output, path, error) &&
           output_close(&output, exporter->write_trace(database, request, output.stream, error),
                        error);
}

int export_trace(const struct exporter *exporter, const struct strings *operands,
                 struct trace_options *options, const char *output)
{
    struct trace_database database = {0};
    struct selection selection = {0};
    struct scan_request request = {.selection = &selection};
    struct event_filter *filter = &options->filter;
    struct error error;

    if (operands->count != 1)
        return command_misused(&export_command,
                               "--to %s takes one database or trace; `qosprof import` puts several "
                               "traces in one database",
                               exporter->name);
    if (filter->names.count == 0 && filter->kinds.count == 0)
        for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
            strings_add(&filter->kinds, kind_name(kind));

    const char *path = operands->items[0];
    bool ok = output_spares(output, operands->items, 1, &error) &&
              (is_sqlite_file(path) ? trace_database_open(&database, path, &error)
                                    : open_imported(path, &database, &error)) &&
              trace_select(&database, filter, &selection, &error) &&
              window_parse(&database, options->from, options->to, &request.window, &error) &&
              write_out(exporter, &database, &request, output, &error);
    if (ok)
        command_note_trace_cautions(&database);
    free(selection.series);
    trace_database_close(&database);
    return ok ? STATUS_OK : command_fail(&error);
}
