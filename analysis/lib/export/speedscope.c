/* speedscope's "evented" format. A profile has no order in time, so the stacks are laid side by
 * side. Unlike samples, events do not repeat their paths. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/export/stacks.h"

#define SPEEDSCOPE_SCHEMA "https://www.speedscope.app/file-format-schema.json"

static void write_string(const char *string, FILE *out)
{
    char *encoded = json_encode(json_owned_text(printable(string)));
    fputs(encoded, out);
    free(encoded);
}

/* A function has one name in all threads, so that finds its frame. */
static size_t *frame_of(struct map *frames, const struct report *report, size_t function)
{
    const char *name = report->summary.functions[function].name;
    return map_at(frames, name, strlen(name));
}

static void write_frames(const struct report *report, struct map *frames, FILE *out)
{
    for (size_t i = 0; i < report->functions.count; i++) {
        size_t function = report->functions.items[i];
        size_t *frame = frame_of(frames, report, function);
        if (*frame != NO_INDEX)
            continue;
        *frame = frames->count - 1;
        fprintf(out, "%s\n{\"name\": ", *frame > 0 ? "," : "");
        write_string(report->summary.functions[function].name, out);
        fputs(", \"file\": ", out);
        write_string(report->profile->functions[function].file, out);
        fprintf(out, ", \"line\": %u}", report->profile->functions[function].line);
    }
}

/* Returns where the last one ends. */
static uint64_t write_events(const struct report *report, struct map *frames, FILE *out)
{
    const char *separator = "";
    struct stacks stacks;
    uint64_t at = 0;

    stacks_compute(report, &stacks);
    for (struct walk walk = walk_start(&stacks.tree); walk_next(&walk); separator = ",") {
        const struct stack *stack = &stacks.items[walk.node];
        if (!walk.entering)
            add_saturating(&at, stack->self);
        fprintf(out, "%s\n{\"type\": \"%c\", \"frame\": %zu, \"at\": %" PRIu64 "}", separator,
                walk.entering ? 'O' : 'C', *frame_of(frames, report, stack->function), at);
    }
    stacks_free(&stacks);
    return at;
}

static void write_profile(const struct report *report, const char *name, struct map *frames,
                          FILE *out)
{
    bool is_time = clock_is_time(report->clock);

    fputs("{\"type\": \"evented\", \"name\": ", out);
    write_string(name, out);
    fprintf(out, ", \"unit\": \"%s\", \"events\": [", is_time ? "nanoseconds" : "none");
    uint64_t end = write_events(report, frames, out);
    fprintf(out, "\n], \"startValue\": 0, \"endValue\": %" PRIu64 "}", end);
}

static bool export_speedscope(const struct export_source *source, FILE *out, struct error *error)
{
    struct map frames = {0};

    (void)error;
    fputs("{\"$schema\": \"" SPEEDSCOPE_SCHEMA "\",\n"
          "\"exporter\": \"qosprof@" QOSPROF_VERSION "\",\n"
          "\"name\": ",
          out);
    write_string(source->title, out);
    fputs(",\n\"shared\": {\"frames\": [", out);
    for (size_t i = 0; i < source->part_count; i++)
        write_frames(source->parts[i].report, &frames, out);
    fputs("\n]},\n\"profiles\": [", out);
    for (size_t i = 0; i < source->part_count; i++) {
        const struct export_part *part = &source->parts[i];
        fputs(i > 0 ? ",\n" : "\n", out);
        write_profile(part->report, part->thread ? part->thread : source->title, &frames, out);
    }
    fputs("\n]}\n", out);
    map_free(&frames);
    return true;
}

const struct exporter speedscope_exporter = {
    .name = "speedscope",
    .write = export_speedscope,
    .can_split = true,
};
