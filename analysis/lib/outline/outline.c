#include "analysis/lib/outline/outline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/falling.h"
#include "analysis/lib/outline/expression.h"
#include "analysis/lib/outline/job.h"

static bool is_given(const char *text)
{
    return text && *text;
}

static const char *default_function(const struct job *job)
{
    const struct outline_request *request = job->request;

    if (request->pattern)
        return "duration";
    if (request->filter.names.count || request->filter.kinds.count)
        return "count";
    for (size_t i = 0; i < job->database->series_count; i++)
        if (kind_is_span(job->database->series[i].key.kind))
            return "load";
    return "count";
}

static bool read_function(struct job *job, struct error *error)
{
    const struct outline_request *request = job->request;
    const char *text = is_given(request->function) ? request->function : default_function(job);

    job->function = function_find(text);
    job->outline->function = xstrdup(job->function ? job->function->names[0] : text);
    if (!job->function && !(job->expression = expression_new(text, error)))
        return error_prefix(error, "--fn");
    if (job->function && job->function->needs_pattern && !request->pattern)
        return error_set(error, "--fn %s is for a pattern: give --sequence A,B%s", text,
                         job->function->quantity == QUANTITY_DURATION ? ", or use max" : "");
    if (request->over.count &&
        (request->pattern || !job->function || job->function->method != METHOD_RATIO))
        return error_set(error, "--over is only for --fn ratio of events");
    return true;
}

static bool read_quantity(struct job *job, struct error *error)
{
    const char *text = job->request->of;
    const char *value_word = job->request->pattern ? "delay" : "value";
    enum quantity fixed = job->function ? job->function->quantity : QUANTITY_DEFAULT;

    job->quantity = fixed;
    if (!is_given(text))
        return true;
    if (strcasecmp(text, "duration") != 0 && strcasecmp(text, value_word) != 0)
        return error_set(error, "--of: found '%s', expected duration or %s", text, value_word);
    job->quantity = strcasecmp(text, "duration") == 0 ? QUANTITY_DURATION : QUANTITY_VALUE;
    if (fixed != QUANTITY_DEFAULT && fixed != job->quantity)
        return error_set(error, "--fn %s cannot be --of %s", job->outline->function, text);
    return true;
}

static void find_peak(struct outline_line *line, size_t segment_count)
{
    line->peak = NO_INDEX;
    line->least = NAN;
    for (size_t i = 0; i < segment_count; i++) {
        if (!isfinite(line->values[i]))
            line->values[i] = NAN;
        else if (line->peak == NO_INDEX || line->values[i] > line->values[line->peak])
            line->peak = i;
        line->least = fmin(line->least, line->values[i]);
    }
}

/* Amounts are ranked by their sum, and levels by their peak. */
static double weight_of(const struct job *job, const struct outline_line *line)
{
    double sum = 0;

    if (line->peak == NO_INDEX)
        return -INFINITY;
    if (!job->function || job->function->method == METHOD_LEVEL ||
        job->function->method == METHOD_LAST)
        return line->values[line->peak];
    for (size_t i = 0; i < job->grid->segment_count; i++)
        sum += isnan(line->values[i]) ? 0 : fabs(line->values[i]);
    return sum;
}

static void keep_greatest(struct job *job, size_t limit)
{
    struct outline *outline = job->outline;
    double *weights = xcalloc(outline->line_count, sizeof *weights);
    size_t kept = 0;

    for (size_t i = 0; i < outline->line_count; i++)
        weights[i] = weight_of(job, &outline->lines[i]);

    size_t *order = falling_indexes(outline->line_count, BY_VALUE(weights));
    for (size_t i = limit; i < outline->line_count; i++) {
        struct outline_line *line = &outline->lines[order[i]];
        free(line->name);
        free(line->values);
        line->name = NULL;
    }
    for (size_t i = 0; i < outline->line_count; i++)
        if (outline->lines[i].name)
            outline->lines[kept++] = outline->lines[i];
    outline->omitted_count = outline->line_count - kept;
    outline->line_count = kept;
    free(order);
    free(weights);
}

static bool run(struct job *job, struct error *error)
{
    struct outline *outline = job->outline;

    job->tallies = xcalloc(job->grid->segment_count, sizeof *job->tallies);
    if (!(job->request->pattern                                   ? outline_pattern(job, error)
          : job->function && job->function->method == METHOD_LOAD ? outline_load(job, error)
                                                                  : outline_events(job, error)))
        return false;
    for (size_t i = 0; i < outline->line_count; i++)
        find_peak(&outline->lines[i], job->grid->segment_count);
    if (job->request->line_limit && outline->line_count > job->request->line_limit)
        keep_greatest(job, job->request->line_limit);
    return true;
}

bool outline_make(struct trace_database *database, const struct outline_request *request,
                  struct outline *outline, struct error *error)
{
    struct job job = {
        .database = database, .request = request, .outline = outline, .grid = &outline->grid};

    if (request->segment_count < 1 || request->segment_count > OUTLINE_SEGMENT_LIMIT)
        return error_set(error, "--segments: found %zu, expected 1 to %d", request->segment_count,
                         OUTLINE_SEGMENT_LIMIT);
    outline->grid = grid_of(database, request->window, request->segment_count);
    outline->threshold = NAN;

    bool ok = read_function(&job, error) && read_quantity(&job, error) &&
              split_parse(request->by, &job.split, error) && run(&job, error);
    expression_free(job.expression);
    free(job.tallies);
    return ok;
}

void outline_free(struct outline *outline)
{
    for (size_t i = 0; i < outline->line_count; i++) {
        free(outline->lines[i].name);
        free(outline->lines[i].values);
    }
    free(outline->lines);
    free(outline->title);
    free(outline->function);
    strings_free(&outline->notes);
    *outline = (struct outline){0};
}
