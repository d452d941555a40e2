/* Joins each begin to its end. */
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/trace/writer-parts.h"

/* Each link is an index of the source's spans, or 0. */
struct open_span {
    struct event event; /* it owns the fields */
    int64_t ordinal;
    uint64_t place;
    uint32_t series;
    uint32_t outer; /* in a spare one, the next spare */
    uint32_t inner;
    uint32_t outer_namesake;
};

uint32_t lanes_take(struct lanes *lanes)
{
    if (lanes->free_count > 0)
        return lanes->free[--lanes->free_count];
    if (lanes->count == lanes->capacity) {
        lanes->capacity = lanes->capacity ? 2 * lanes->capacity : 4;
        lanes->free = xreallocarray(lanes->free, lanes->capacity, sizeof *lanes->free);
    }
    return lanes->count++;
}

void lanes_give_back(struct lanes *lanes, uint32_t lane)
{
    lanes->free[lanes->free_count++] = lane;
    if (lanes->free_count == lanes->count)
        lanes->free_count = lanes->count = 0;
}

static struct open_spans *open_spans_of(struct trace_writer *writer, struct series_key key)
{
    struct written_source *source = &writer->source;
    size_t index = key.thread == NO_THREAD ? 0 : (size_t)key.thread + 1;

    while (source->track_count <= index)
        (void)APPEND(source->tracks, source->track_count);
    return &source->tracks[index].open[key.kind == EVENT_REGION];
}

static uint32_t take_span(struct trace_writer *writer, uint64_t place)
{
    struct written_source *source = &writer->source;
    uint32_t index = source->spare_span;

    if (index) {
        source->spare_span = source->spans[index].outer;
        return index;
    }
    if (source->span_count > TRACE_DEPTH_LIMIT) {
        writer_fail(writer, "%s: %s %llu: more than %d spans are open at once, which is the limit",
                    source->spec.path, source->spec.place_unit, (unsigned long long)place,
                    TRACE_DEPTH_LIMIT);
        return 0;
    }
    if (source->span_count == 0)
        (void)APPEND(source->spans, source->span_count);
    (void)APPEND(source->spans, source->span_count);
    return (uint32_t)source->span_count - 1;
}

void trace_begin(struct trace_writer *writer, struct series_key key, const struct event *event,
                 uint64_t place)
{
    if (!source_admit(writer, event->start_ns, 0, place))
        return;
    size_t series = source_series(writer, key);
    uint32_t index = series == NO_INDEX ? 0 : take_span(writer, place);
    if (!index)
        return;

    struct open_spans *open = open_spans_of(writer, key);
    struct family *family = &writer->source.families[writer->series[series].family];
    struct open_span *span = &writer->source.spans[index];
    *span = (struct open_span){
        .event = *event,
        .ordinal = writer->ordinal++,
        .place = place,
        .series = (uint32_t)series,
        .outer = open->innermost,
        .outer_namesake = family->innermost,
    };
    span->event.fields = copy_or_null(event->fields);
    span->event.depth = lanes_take(&open->lanes);
    if (family->innermost)
        span->event.flags |= EVENT_RECURSIVE;
    writer->source.spans[open->innermost].inner = index;
    open->innermost = family->innermost = index;
}

/* It is the innermost of its name. */
static void close_span(struct trace_writer *writer, struct open_spans *open, uint32_t index,
                       int64_t time_ns, uint32_t flags)
{
    struct written_source *source = &writer->source;
    struct open_span *span = &source->spans[index];

    span->event.duration_ns = time_ns > span->event.start_ns ? time_ns - span->event.start_ns : 0;
    span->event.flags |= flags & EVENT_NO_END;
    blocks_add(writer, span->series, &span->event, span->ordinal);
    free((char *)span->event.fields);

    source->families[writer->series[span->series].family].innermost = span->outer_namesake;
    lanes_give_back(&open->lanes, span->event.depth);
    source->spans[span->outer].inner = span->inner;
    *(span->inner ? &source->spans[span->inner].outer : &open->innermost) = span->outer;
    span->outer = source->spare_span;
    source->spare_span = index;
}

static uint32_t name_of(const struct trace_writer *writer, uint32_t span)
{
    return writer->series[writer->source.spans[span].series].key.name;
}

static void cut_off_innermost(struct trace_writer *writer, struct open_spans *open, int64_t time_ns,
                              const char *ending)
{
    trace_problem(writer, PROBLEM_UNMATCHED, writer->source.spans[open->innermost].place,
                  "'%.200s' begins and has no end; it is taken to end with %s",
                  writer->names.items[name_of(writer, open->innermost)], ending);
    close_span(writer, open, open->innermost, time_ns, EVENT_NO_END);
}

static uint32_t find_open(struct trace_writer *writer, const struct open_spans *open,
                          struct series_key key)
{
    if (!open->innermost || key.name == ANY_NAME || key.name == name_of(writer, open->innermost))
        return open->innermost;
    key.cpu = NO_NUMBER;
    size_t family = map_get(&writer->source.family_by_key, &key, sizeof key);
    return family == NO_INDEX ? 0 : writer->source.families[family].innermost;
}

/* Under another name, so that it does not count as an entry. */
static void keep_lone_end(struct trace_writer *writer, struct series_key key, int64_t time_ns,
                          uint64_t place)
{
    struct text name = {0};

    text_format(&name, "end of %.200s",
                key.name == ANY_NAME ? "a span" : writer->names.items[key.name]);
    trace_problem(writer, PROBLEM_UNMATCHED, place,
                  "found an end with no begin; it is kept as the mark '%s'", name.data);
    key.kind = EVENT_MARK;
    key.name = trace_name(writer, name.data, name.length);
    trace_add(writer, key, &(struct event){.start_ns = time_ns, .value = NAN}, place);
    free(name.data);
}

void trace_end(struct trace_writer *writer, struct series_key key, int64_t time_ns, uint32_t flags,
               uint64_t place)
{
    if (!source_admit(writer, time_ns, 0, place))
        return;
    struct open_spans *open = open_spans_of(writer, key);
    uint32_t index = find_open(writer, open, key);
    if (!index) {
        keep_lone_end(writer, key, time_ns, place);
        return;
    }
    while (key.kind == EVENT_CALL && open->innermost != index) {
        if (flags & EVENT_NO_END)
            close_span(writer, open, open->innermost, time_ns, flags);
        else
            cut_off_innermost(writer, open, time_ns, "its caller");
    }
    close_span(writer, open, index, time_ns, flags);
}

void pairing_finish(struct trace_writer *writer)
{
    struct written_source *source = &writer->source;

    for (size_t i = 0; i < source->track_count; i++) {
        for (size_t k = 0; k < COUNT_OF(source->tracks[i].open); k++) {
            struct open_spans *open = &source->tracks[i].open[k];
            while (open->innermost)
                cut_off_innermost(writer, open, source->end_ns, "the trace");
            free(open->lanes.free);
        }
    }
    free(source->spans);
}
