/* Two marks may be the ends of a pattern if they are about as many. */
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/falling.h"
#include "analysis/lib/trace/scan.h"
#include "analysis/lib/view/answers.h"

#define MARKS_COMPARED 8
#define SAMPLE_SIZE 32
#define LEAST_COUNT 3
#define SUGGESTIONS_SHOWN 3

struct mark {
    uint32_t name;
    uint64_t count;
    struct event sample[SAMPLE_SIZE]; /* its first events */
    size_t sample_size;
};

struct pair {
    uint32_t names[2];
    bool shares_values;
    int64_t lag_ns;
};

static size_t find_commonest(const struct trace_database *database, struct mark *marks)
{
    uint64_t *counts = xcalloc(database->names.count, sizeof *counts);
    size_t count = 0;

    for (size_t i = 0; i < database->series_count; i++)
        if (database->series[i].key.kind == EVENT_MARK)
            counts[database->series[i].key.name] += database->series[i].event_count;
    size_t *order = falling_indexes(database->names.count, BY_VALUE(counts));
    for (; count < database->names.count && count < MARKS_COMPARED; count++) {
        if (counts[order[count]] < LEAST_COUNT)
            break;
        marks[count] = (struct mark){.name = (uint32_t)order[count], .count = counts[order[count]]};
    }
    free(order);
    free(counts);
    return count;
}

static bool keep_event(const struct found_event *found, void *data)
{
    struct mark *mark = data;

    mark->sample[mark->sample_size++] = found->event;
    return mark->sample_size < SAMPLE_SIZE;
}

static bool take_sample(struct trace_database *database, struct mark *mark, struct error *error)
{
    struct selection selection = {0};

    for (size_t i = 0; i < database->series_count; i++) {
        struct series_key key = database->series[i].key;
        if (key.kind == EVENT_MARK && key.name == mark->name)
            *APPEND(selection.series, selection.count) = i;
    }
    struct scan_request scan = {&selection, {database->start_ns, database->end_ns}, 0};
    bool is_read = trace_scan(database, &scan, keep_event, mark, error);
    free(selection.series);
    return is_read;
}

static struct pair ordered_pair(const struct mark *a, const struct mark *b, int64_t lag_ns,
                                bool shares_values)
{
    return (struct pair){
        {lag_ns < 0 ? b->name : a->name, lag_ns < 0 ? a->name : b->name},
        shares_values,
        llabs(lag_ns),
    };
}

/* A value that changes and that both have, such as a frame's number, tells which comes first even
 * in a trace that starts between them. */
static struct pair pair_of(const struct mark *a, const struct mark *b)
{
    for (size_t i = 1; i < a->sample_size; i++)
        for (size_t j = 0; a->sample[i].value != a->sample[i - 1].value && j < b->sample_size; j++)
            if (a->sample[i].value == b->sample[j].value)
                return ordered_pair(a, b, b->sample[j].start_ns - a->sample[i].start_ns, true);
    return ordered_pair(a, b, b->sample[0].start_ns - a->sample[0].start_ns, false);
}

static int compare_pairs(const void *first, const void *second, void *data)
{
    const struct pair *a = first;
    const struct pair *b = second;
    int order = COMPARE(b->shares_values, a->shares_values);

    (void)data;
    return order ? order : COMPARE(b->lag_ns, a->lag_ns);
}

json_t *suggest_patterns(struct trace_database *database, struct error *error)
{
    struct mark marks[MARKS_COMPARED];
    struct pair pairs[MARKS_COMPARED * MARKS_COMPARED];
    size_t mark_count = find_commonest(database, marks);
    size_t pair_count = 0;

    for (size_t i = 0; i < mark_count; i++) {
        if (!take_sample(database, &marks[i], error))
            return NULL;
        for (size_t j = 0; j < i; j++)
            if (marks[j].count - marks[i].count <= marks[j].count / 10 + 1)
                pairs[pair_count++] = pair_of(&marks[j], &marks[i]);
    }
    array_sort(pairs, pair_count, sizeof *pairs, compare_pairs, NULL);

    json_t *list = json_array();
    for (size_t i = 0; i < pair_count && i < SUGGESTIONS_SHOWN; i++)
        json_array_append_new(
            list, JSON_RECORD({"first", json_text(database->names.items[pairs[i].names[0]])},
                              {"last", json_text(database->names.items[pairs[i].names[1]])},
                              {"key", json_text(pairs[i].shares_values ? "value" : "")}));
    return list;
}
