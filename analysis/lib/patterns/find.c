/* Reads the events of a sequence, and hands them to the matcher in the order of their times. */
#include <stdlib.h>

#include "analysis/lib/base/heap.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/patterns/keys.h"
#include "analysis/lib/patterns/matcher.h"
#include "analysis/lib/patterns/sequence.h"

/* A scan gives a span at its start, so its exit waits in a heap. */
struct pending_exit {
    struct step_event event;
    uint64_t serial;
};

struct search {
    struct trace_database *database;
    struct sequence sequence;
    struct keys keys;
    struct matcher matcher;
    struct heap exits;
    uint64_t serial;
    uint64_t keyless_count;
    uint32_t keyless_steps;
    uint32_t keyed_steps;
};

/* Of spans that end together, the inner one is first. */
static bool comes_first(const void *a, const void *b)
{
    const struct pending_exit *left = a, *right = b;

    if (left->event.time_ns != right->event.time_ns)
        return left->event.time_ns < right->event.time_ns;
    return left->serial > right->serial;
}

static void feed(struct search *search, struct step_event event)
{
    (search->keys.pairing == PAIR_ORDER ? match_in_order : match_latest)(&search->matcher, event);
}

static void feed_exits(struct search *search, int64_t until_ns)
{
    const struct pending_exit *first;

    while ((first = heap_first(&search->exits)) && first->event.time_ns <= until_ns) {
        struct pending_exit due;
        heap_pop(&search->exits, &due);
        feed(search, due.event);
    }
}

static bool visit_event(const struct found_event *found, void *data)
{
    struct search *search = data;
    struct series_steps steps =
        search->sequence.by_series[found->series - search->database->series];
    struct step_event event = {found->event.start_ns, NO_INDEX, steps.at_start,
                               found->series->key.thread};

    if (keys_apply(&search->keys)) {
        event.key = keys_of_event(&search->keys, search->database, found);
        if (event.key == NO_INDEX) {
            search->keyless_count++;
            search->keyless_steps |= steps.at_start | steps.at_end;
            return true;
        }
        search->keyed_steps |= steps.at_start | steps.at_end;
    }
    feed_exits(search, event.time_ns);
    if (steps.at_start && !(found->event.flags & EVENT_NO_BEGIN))
        feed(search, event);
    if (steps.at_end && !(found->event.flags & EVENT_NO_END)) {
        event.time_ns += found->event.duration_ns;
        event.steps = steps.at_end;
        heap_push(&search->exits, &(struct pending_exit){event, search->serial++});
    }
    return true;
}

static bool visit_span(const struct found_event *found, void *data)
{
    struct search *search = data;

    match_span(&search->matcher, &found->event, found->series->key.thread);
    return true;
}

static bool match_all(struct search *search, struct error *error)
{
    struct trace_database *database = search->database;
    struct scan_request scan = {.selection = &search->sequence.selection,
                                .window = {database->start_ns, database->end_ns}};
    bool by_span = search->keys.pairing == PAIR_LATEST && sequence_is_one_span(&search->sequence);
    bool ok = trace_scan(database, &scan, by_span ? visit_span : visit_event, search, error);

    feed_exits(search, INT64_MAX);
    matcher_finish(&search->matcher, database->end_ns);
    return ok;
}

static bool check_keys(const struct search *search, struct pattern *pattern, struct error *error)
{
    uint32_t hopeless = search->keyless_steps & ~search->keyed_steps;

    if (hopeless)
        return error_set(error,
                         "--key: no event of '%s' has '%s', expected a field that every step has, "
                         "or value, thread or order",
                         pattern->steps.items[__builtin_ctz(hopeless)], pattern->key);
    if (search->keyless_count) {
        char *count = with_commas(search->keyless_count);
        strings_add_owned(&pattern->notes, xformat("Events without the key '%s' were left out: %s.",
                                                   pattern->key, count));
        free(count);
    }
    return true;
}

static void measure(struct pattern *pattern)
{
    int64_t previous_ns = NO_TIME;

    for (size_t i = 0; i < pattern->count; i++) {
        struct occurrence *occurrence = &pattern->occurrences[i];
        int64_t waited_ns = occurrence->until_ns - occurrence->at_ns;

        occurrence->is_miss = pattern->deadline_ns != NO_TIME &&
                              occurrence_start(occurrence) != NO_TIME &&
                              waited_ns > pattern->deadline_ns;
        if (occurrence->is_miss)
            *APPEND(pattern->misses, pattern->miss_count) = i;
        if (!occurrence->is_complete)
            continue;
        if (previous_ns != NO_TIME)
            occurrence->since_previous_ns = occurrence->at_ns - previous_ns;
        previous_ns = occurrence->at_ns;
        if (waited_ns > pattern->longest_ns)
            pattern->longest_ns = waited_ns;
    }
}

/* Without a key, a frame that is overtaken leaves a start and then an end, each alone. */
static void note_overlaps(struct pattern *pattern)
{
    bool has_lone_start = false;

    for (size_t i = 0; i < pattern->count; i++) {
        const struct occurrence *occurrence = &pattern->occurrences[i];
        if (has_lone_start && occurrence_start(occurrence) == NO_TIME) {
            strings_add(&pattern->notes,
                        "Some occurrences lack their end, and later ones their start. If several "
                        "can be in flight at once, pair them with --key.");
            return;
        }
        has_lone_start |= occurrence_start(occurrence) != NO_TIME &&
                          occurrence_end(pattern, occurrence) == NO_TIME;
    }
}

static bool read_request(const struct pattern_request *request, struct search *search,
                         struct pattern *pattern, struct error *error)
{
    pattern->deadline_ns = NO_TIME;
    if (request->deadline && *request->deadline &&
        !duration_parse(request->deadline, &pattern->deadline_ns, error))
        return error_prefix(error, "--deadline");
    if (!sequence_parse(search->database, request->sequence ? request->sequence : "",
                        &request->filter, &search->sequence, error))
        return error_prefix(error, "--sequence");
    for (size_t i = 0; i < search->sequence.steps.count; i++)
        strings_add(&pattern->steps, search->sequence.steps.items[i]);
    if (search->keys.pairing != PAIR_LATEST)
        pattern->key = xstrdup(request->key);
    return true;
}

bool pattern_find(struct trace_database *database, const struct pattern_request *request,
                  struct pattern *pattern, struct error *error)
{
    struct search search = {
        .database = database,
        .keys = keys_new(request->key),
        .matcher = {.pattern = pattern},
        .exits = {.size = sizeof(struct pending_exit), .comes_before = comes_first},
    };
    bool ok = read_request(request, &search, pattern, error) && match_all(&search, error) &&
              check_keys(&search, pattern, error);

    if (ok)
        measure(pattern);
    if (ok && search.keys.pairing == PAIR_LATEST && !sequence_is_one_span(&search.sequence))
        note_overlaps(pattern);
    pattern->keys = search.keys.values;
    search.keys.values = (struct strings){0};
    keys_free(&search.keys);
    sequence_free(&search.sequence);
    free(search.exits.elements);
    return ok;
}
