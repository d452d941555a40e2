#include "analysis/lib/outline/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

bool job_has_room(const struct job *job, size_t line_count, struct error *error)
{
    if (line_count <= OUTLINE_VALUE_LIMIT / job->grid->segment_count)
        return true;
    return error_set(error,
                     "found %zu series of %zu segments, expected %d values at most: choose fewer "
                     "events or segments, or --by none",
                     line_count, job->grid->segment_count, OUTLINE_VALUE_LIMIT);
}

double *job_add_line(struct job *job, const char *name)
{
    struct outline_line *line = APPEND(job->outline->lines, job->outline->line_count);

    line->name = xstrdup(name);
    line->values = xcalloc(job->grid->segment_count, sizeof *line->values);
    for (size_t i = 0; i < job->grid->segment_count; i++)
        line->values[i] = NAN;
    return line->values;
}

bool job_tally(struct job *job, const struct selection *selection, struct error *error)
{
    memset(job->tallies, 0, job->grid->segment_count * sizeof *job->tallies);
    for (size_t i = 0; i < selection->count; i++)
        if (!trace_tally(job->database, selection->series[i], job->grid, job->tallies, error))
            return false;
    return true;
}

struct segment job_segment(const struct job *job, size_t index)
{
    int64_t length_ns = grid_boundary(job->grid, index + 1) - grid_boundary(job->grid, index);
    return (struct segment){index, length_ns, &job->tallies[index], job->quantity};
}

void job_describe(struct job *job, const char *subject)
{
    struct outline *outline = job->outline;
    bool is_value = job->quantity == QUANTITY_VALUE;
    const char *quantity = !is_value ? "duration" : job->request->pattern ? "delay" : "value";

    outline->unit = job->function ? job->function->unit : UNIT_NUMBER;
    if (!job->function || outline->unit != UNIT_NUMBER) {
        outline->title = xformat("%s of %s", outline->function, subject);
        return;
    }
    if (!is_value || job->request->pattern)
        outline->unit = UNIT_TIME;
    if (job->function == function_find("sum"))
        outline->title = xformat("total %s of %s", is_value ? quantity : "time", subject);
    else
        outline->title =
            xformat("%s %s of %s", job->function->needs_pattern ? "max" : outline->function,
                    quantity, subject);
}

char *names_text(const struct strings *names, const char *otherwise)
{
    struct text text = {0};

    for (size_t i = 0; i < names->count; i++)
        text_add_item(&text, names->items[i]);
    return names->count ? text_take(&text) : xstrdup(otherwise);
}
