/* qosprof deadlines --json */
#include <math.h>
#include <stdlib.h>

#include "analysis/cmd/deadlines.h"
#include "analysis/lib/base/printer.h"

#define DEADLINES_FORMAT "qosprof-deadlines"

enum {
    DEADLINES_VERSION = 1,
    DECIMALS = 12, /* the last digits of a bound differ between maths libraries */
    RATE_DECIMALS = 6,
};

static json_t *ends_json(json_t *least, json_t *most)
{
    return JSON_RECORD({"least", least}, {"most", most});
}

static json_t *range_json(struct range range)
{
    return ends_json(json_count(range.least), json_count(range.most));
}

static json_t *culprit_json(const struct named_profile *named, const struct culprit *culprit)
{
    char *chain = context_chain(named, culprit->context, SIZE_MAX);

    return JSON_RECORD({"chain", json_owned_text(chain)}, {"count", json_count(culprit->count)},
                       {"too_long", range_json(culprit->misses)},
                       {"max", json_count(named->profile->contexts[culprit->context].calls.max)});
}

static json_t *culprits_json(const struct named_profile *named, const struct deadline *deadline)
{
    json_t *array = json_array();

    for (size_t i = 0; i < deadline->culprit_count; i++)
        json_array_append_new(array, culprit_json(named, &deadline->culprits[i]));
    return array;
}

static void print_requirement(struct printer *printer, const struct deadline *deadline)
{
    const struct requirement *requirement = deadline->requirement;
    const struct pace *pace = &requirement->pace;

    printer_member(printer, "requirement", json_text(requirement->text));
    printer_member(printer, "kind", json_text(deadline->subject.region ? "region" : "function"));
    printer_member(printer, "name", json_text(requirement->subject));
    printer_member(printer, "share", json_double(from_billionths(requirement->share)));
    printer_member(printer, "budget",
                   pace->rate ? json_null() : json_count(requirement->budget.amount));
    printer_member(printer, "rate", json_double(pace->rate ? from_billionths(pace->rate) : NAN));
    printer_member(printer, "tolerance",
                   json_double(pace->has_tolerance ? from_billionths(pace->tolerance) : NAN));
    printer_member(printer, "confidence", json_double(requirement->confidence));
    printer_member(printer, "strict", json_boolean(requirement->is_strict));
}

static void print_measures(struct printer *printer, const struct deadline *deadline)
{
    double count = (double)deadline->count;

    printer_member(printer, "count", json_count(deadline->count));
    printer_member(printer, "within", range_json(deadline->hits));
    printer_member(printer, "too_long", range_json(deadline->too_long));
    printer_member(printer, "too_short", range_json(deadline->too_short));
    printer_member(printer, "observed",
                   ends_json(json_double((double)deadline->hits.least / count),
                             json_double((double)deadline->hits.most / count)));
    printer_member(printer, "lower_bound", json_rounded(deadline->lower_bound, DECIMALS));
    printer_member(printer, "upper_bound", json_rounded(deadline->upper_bound, DECIMALS));
    printer_member(printer, "slack",
                   ends_json(json_rounded(deadline->slack.least, RATE_DECIMALS),
                             json_rounded(deadline->slack.most, RATE_DECIMALS)));
    printer_member(printer, "min", json_count(deadline->calls.min));
    printer_member(printer, "mean", json_double(moments_mean(&deadline->calls)));
    printer_member(printer, "max", json_count(deadline->calls.max));
}

static void print_deadline(struct printer *printer, const struct named_profile *named,
                           const struct deadline *deadline)
{
    printer_begin_object(printer);
    print_requirement(printer, deadline);
    printer_member(printer, "verdict", json_text(deadline_verdict_names[deadline->verdict]));
    printer_member(printer, "passed", json_boolean(deadline->passes));
    printer_member(printer, "conclusive", json_boolean(deadline->is_conclusive));
    printer_member(printer, "calls_needed", json_known_count(deadline->calls_needed));
    print_measures(printer, deadline);
    printer_member(printer, "contexts", culprits_json(named, deadline));
    printer_member(printer, "cautions", json_texts(&deadline->cautions));
    printer_end_object(printer);
}

void deadlines_print_json(const struct deadline_results *results, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, DEADLINES_FORMAT, DEADLINES_VERSION);
    printer_member(&printer, "clock", json_text(results->named.profile->clock));
    printer_member(&printer, "passed", json_boolean(results->failures == 0));
    printer_member(&printer, "cautions", json_texts(&results->cautions));
    printer_begin_array(&printer, "requirements");
    for (size_t i = 0; i < results->count; i++)
        print_deadline(&printer, &results->named, &results->deadlines[i]);
    printer_end_array(&printer);
    printer_end(&printer);
}
