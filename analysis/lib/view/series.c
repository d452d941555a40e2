/* What several answers need to know of series and their names. */
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/falling.h"
#include "analysis/lib/view/answers.h"

#define NAMES_SHOWN 50

const char *series_thread_label(const struct trace_database *database, const struct series *series)
{
    return series->key.thread == NO_THREAD ? NULL : database->threads[series->key.thread].label;
}

json_t *series_json(const struct trace_database *database, const struct series *series)
{
    struct series_key key = series->key;

    return JSON_RECORD({"name", json_text(database->names.items[key.name])},
                       {"kind", json_text(kind_name(key.kind))},
                       {"thread", json_text(series_thread_label(database, series))},
                       {"cpu", key.cpu == NO_NUMBER ? json_null() : json_integer(key.cpu)});
}

bool series_matches(const struct trace_database *database, const struct series *series,
                    const char *search)
{
    const char *thread = series_thread_label(database, series);

    if (series->key.kind == EVENT_RUNNING && thread && strcasestr(thread, search))
        return true;
    return strcasestr(database->names.items[series->key.name], search);
}

bool tally_window(struct trace_database *database, size_t series, struct window window,
                  struct tally *tally, struct error *error)
{
    struct grid grid = grid_of(database, window, 1);

    return trace_tally(database, series, &grid, tally, error);
}

json_t *answer_names(struct desk *desk, const struct request *request, struct error *error)
{
    const struct trace_database *database = &desk->database;
    const char *search = request_text(request, "search");
    uint64_t *counts = xcalloc(database->names.count, sizeof *counts);
    uint64_t total = 0;
    json_t *names = json_array();

    (void)error;
    for (size_t i = 0; i < database->series_count; i++) {
        const struct series *series = &database->series[i];
        if (!search || series_matches(database, series, search)) {
            counts[series->key.name] += series->event_count;
            total += series->event_count;
        }
    }
    size_t *order = falling_indexes(database->names.count, BY_VALUE(counts));
    for (size_t i = 0; i < database->names.count && i < NAMES_SHOWN && counts[order[i]]; i++)
        json_array_append_new(names, json_text(database->names.items[order[i]]));
    free(order);
    free(counts);
    return JSON_RECORD({"names", names}, {"events", json_count(total)});
}
