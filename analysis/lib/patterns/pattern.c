#include "analysis/lib/patterns/pattern.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

void pattern_free(struct pattern *pattern)
{
    strings_free(&pattern->steps);
    strings_free(&pattern->keys);
    strings_free(&pattern->notes);
    free(pattern->key);
    free(pattern->occurrences);
    free(pattern->misses);
    *pattern = (struct pattern){0};
}

char *pattern_name(const struct pattern *pattern)
{
    struct text name = {0};

    for (size_t i = 0; i < pattern->steps.count; i++)
        text_format(&name, "%s%s", i ? " > " : "", pattern->steps.items[i]);
    return text_take(&name);
}

int64_t occurrence_start(const struct occurrence *occurrence)
{
    return occurrence->seen & 1 ? occurrence->at_ns : NO_TIME;
}

int64_t occurrence_end(const struct pattern *pattern, const struct occurrence *occurrence)
{
    return occurrence->seen >> (pattern->steps.count - 1) & 1 ? occurrence->until_ns : NO_TIME;
}

int64_t occurrence_duration(const struct occurrence *occurrence)
{
    return occurrence->is_complete ? occurrence->until_ns - occurrence->at_ns : NO_TIME;
}

struct window occurrence_window(const struct pattern *pattern, const struct occurrence *occurrence)
{
    if (occurrence->is_miss && occurrence_end(pattern, occurrence) == NO_TIME)
        return (struct window){occurrence->at_ns, occurrence->at_ns + pattern->deadline_ns};
    return (struct window){occurrence->at_ns, occurrence->until_ns};
}

size_t pattern_seek(const struct pattern *pattern, int64_t time_ns)
{
    size_t low = 0, high = pattern->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pattern->occurrences[middle].at_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t pattern_misses_before(const struct pattern *pattern, size_t occurrence)
{
    size_t low = 0, high = pattern->miss_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pattern->misses[middle] < occurrence)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

json_t *json_time(int64_t time_ns, int64_t origin_ns)
{
    return time_ns == NO_TIME ? json_null() : json_integer(time_ns - origin_ns);
}

struct strings occurrence_missing(const struct pattern *pattern,
                                  const struct occurrence *occurrence)
{
    struct strings missing = {0};

    for (size_t i = 0; i < pattern->steps.count; i++)
        if (!(occurrence->seen >> i & 1))
            strings_add(&missing, pattern->steps.items[i]);
    return missing;
}

json_t *occurrence_json(const struct pattern *pattern, size_t index, int64_t origin_ns)
{
    const struct occurrence *occurrence = &pattern->occurrences[index];
    json_t *record = JSON_RECORD({"index", json_count(index)},
                                 {"start", json_time(occurrence_start(occurrence), origin_ns)},
                                 {"end", json_time(occurrence_end(pattern, occurrence), origin_ns)},
                                 {"duration", json_time(occurrence_duration(occurrence), 0)},
                                 {"since_previous", json_time(occurrence->since_previous_ns, 0)},
                                 {"complete", json_boolean(occurrence->is_complete)});

    if (occurrence->key != NO_INDEX)
        json_object_set_new(record, "key", json_text(pattern->keys.items[occurrence->key]));
    if (pattern->deadline_ns != NO_TIME)
        json_object_set_new(record, "miss", json_boolean(occurrence->is_miss));
    if (!occurrence->is_complete) {
        struct strings missing = occurrence_missing(pattern, occurrence);
        json_object_set_new(record, "missing", json_texts(&missing));
        strings_free(&missing);
    }
    return record;
}
