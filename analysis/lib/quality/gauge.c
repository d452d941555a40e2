#include "analysis/lib/quality/gauge.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/base/number.h"

#define ORIGINAL_LIMIT_BYTES ((size_t)1 << 31)

static bool run_on_reference(struct gauge *gauge, struct artefact *artefact, struct error *error)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct script *script = &gauge->scripts[stage];
        if (!script->text)
            continue;
        if (script_run_first(script, *artefact, &gauge->results[stage], error) != SCRIPT_PASSED ||
            !source_find(SOURCE_OUTPUT, &gauge->results[stage], artefact, error))
            return false;
        if (artefact->content.length == 0)
            return error_set(
                error, "%s printed nothing%s", script->role,
                stage == STAGE_DECODE ? "; it may write " DECODED_PLACEHOLDER " instead" : "");
    }
    return true;
}

static bool read_standard(struct gauge *gauge, struct span standard, struct error *error)
{
    const struct metric *metric = gauge->criterion->metric;
    gauge->standard = standard;
    gauge->release = metric->release;
    return !metric->read ||
           (gauge->reading = metric->read(gauge->criterion, standard, NULL, error));
}

static char *fill_in_input(const char *path, const char *input)
{
    struct text filled = {0};
    for (const char *at; input && (at = strstr(path, INPUT_PLACEHOLDER));) {
        text_format(&filled, "%.*s%s", (int)(at - path), path, input);
        path = at + strlen(INPUT_PLACEHOLDER);
    }
    text_append(&filled, path);
    return text_take(&filled);
}

static bool read_original(struct gauge *gauge, const char *input, struct error *error)
{
    char *path = fill_in_input(gauge->criterion->against, input);
    struct text *file = &gauge->original;
    bool ok = file_read(path, ORIGINAL_LIMIT_BYTES, file, error) &&
              (read_standard(gauge, span_of_text(file), error) || error_prefix(error, "%s", path));
    free(path);
    return ok;
}

static struct measure compare_with_standard(const struct gauge *gauge, struct span content)
{
    const struct criterion *criterion = gauge->criterion;
    const struct metric *metric = criterion->metric;
    struct error cause;

    if (!metric->read)
        return metric->compare(criterion, &gauge->standard, &content);
    void *reading = metric->read(criterion, content, gauge->reading, &cause);
    if (!reading)
        return measure_ruined("%s", cause.message);
    struct measure measure = metric->compare(criterion, gauge->reading, reading);
    metric->release(reading);
    return measure;
}

/* Against an original, the loss is the share of the reference's likeness to it that has gone. */
static struct measure relative_to_own(const struct gauge *gauge, double value)
{
    double own = gauge->own.value;
    double fall = value == own ? 0 : own - value;
    double share = isinf(fall) ? copysign(1, fall) : fall / own;
    struct measure measure = measure_of(value, fmax(share, 0));

    measure.change = fmax(fall, 0);
    measure.bias = share;
    return measure;
}

static bool check_own(struct gauge *gauge, struct error *error)
{
    const struct criterion *criterion = gauge->criterion;
    struct measure *own = &gauge->own;

    if (criterion->against && own->is_ruined)
        return error_set(error, "it does not match %s: %s", criterion->against, own->detail);
    if (criterion->against && own->value <= 0)
        return error_set(error, "it is nothing like %s: its %s is %g%s", criterion->against,
                         criterion->metric->name, own->value, criterion->metric->unit);
    if (criterion->against)
        *own = relative_to_own(gauge, own->value);
    return measure_is_within_bounds(criterion, own) || error_set(error, "%s", own->detail);
}

bool gauge_set_up(struct gauge *gauge, const struct criterion *criterion, struct runner *runner,
                  const char *input, struct artefact reference, struct error *error)
{
    gauge->criterion = criterion;
    gauge->scripts[STAGE_DECODE] =
        (struct script){criterion->decode, "the decoder", runner, .input = input};
    gauge->scripts[STAGE_MEASURE] =
        (struct script){criterion->measure, "the measuring command", runner, .input = input};
    if (!run_on_reference(gauge, &reference, error) ||
        !(criterion->against ? read_original(gauge, input, error)
                             : read_standard(gauge, reference.content, error)))
        return false;
    gauge->own = compare_with_standard(gauge, reference.content);
    return check_own(gauge, error);
}

void gauge_free(struct gauge *gauge)
{
    if (gauge->reading)
        gauge->release(gauge->reading);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        trial_result_free(&gauge->results[stage]);
    free(gauge->original.data);
}

static struct measure measure_content(const struct gauge *gauge, struct span content)
{
    const struct metric *metric = gauge->criterion->metric;
    struct measure measure = compare_with_standard(gauge, content);

    if (measure.is_ruined)
        return measure;
    if (gauge->criterion->against)
        measure = relative_to_own(gauge, measure.value);
    /* Decibels are what people know a picture by, and the loss hides them. */
    if (strcmp(metric->unit, " dB") == 0 && isfinite(measure.value))
        snprintf(measure.detail, sizeof measure.detail, "%.2f dB", measure.value);
    return measure;
}

bool gauge_measure(const struct gauge *gauge, const struct trial_result *result,
                   struct measure *measure, struct error *error)
{
    struct trial_result results[STAGE_COUNT] = {0};
    struct artefact artefact;
    struct error cause;
    enum script_end end = source_find(gauge->criterion->source, result, &artefact, &cause)
                              ? SCRIPT_PASSED
                              : SCRIPT_FAILED;

    for (enum stage stage = 0; stage < STAGE_COUNT && end == SCRIPT_PASSED; stage++) {
        if (!gauge->scripts[stage].text)
            continue;
        end = script_run(&gauge->scripts[stage], artefact, &results[stage], &cause);
        if (end == SCRIPT_PASSED)
            source_find(SOURCE_OUTPUT, &results[stage], &artefact, &cause);
    }
    *measure = end == SCRIPT_PASSED ? measure_content(gauge, artefact.content)
                                    : measure_ruined("%s", cause.message);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        trial_result_free(&results[stage]);
    return end != SCRIPT_ABORTED || error_set(error, "%s", cause.message);
}

/* So that a figure of exactly the bound passes, however it was rounded. False for a NaN. */
static bool exceeds(double figure, double bound)
{
    return figure > bound + fabs(bound) * 1e-9;
}

/* Four digits, or as many more as show its whole part, and which side of the bound it is on. */
static struct digits past(double figure, double bound)
{
    struct digits digits;

    for (int count = 4; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", count, figure);
        double shown = strtod(digits.text, NULL);
        if ((figure < bound ? exceeds(-shown, -bound) : exceeds(shown, bound)) &&
            (count >= 7 || !strstr(digits.text, "e+")))
            break;
    }
    return digits;
}

bool measure_is_within_bounds(const struct criterion *criterion, struct measure *measure)
{
    const struct bounds *bounds = &criterion->bounds;
    const char *unit = criterion->metric->unit;
    char *detail = measure->detail;
    size_t size = sizeof measure->detail;

    if (measure->is_ruined)
        return !criterion_has_bound(criterion);
    if (exceeds(-measure->lowest, -bounds->at_least))
        snprintf(detail, size, "%s%s is below %.7g", past(measure->lowest, bounds->at_least).text,
                 unit, bounds->at_least);
    else if (exceeds(measure->highest, bounds->at_most))
        snprintf(detail, size, "%s%s is above %.7g", past(measure->highest, bounds->at_most).text,
                 unit, bounds->at_most);
    else if (exceeds(measure->change, bounds->max_change))
        snprintf(detail, size, "a change of %s%s is over %g",
                 past(measure->change, bounds->max_change).text, unit, bounds->max_change);
    else if (exceeds(measure->loss, bounds->max_loss))
        snprintf(detail, size, "a loss of %s%% is over %g%%",
                 past(100 * measure->loss, 100 * bounds->max_loss).text, 100 * bounds->max_loss);
    else
        return true;
    return false;
}
