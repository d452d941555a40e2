#include "analysis/cmd/signatures-options.h"

#include <string.h>

#include "analysis/cmd/hiding-options.h"

#define FIELD(name) offsetof(struct signatures_options, name)

const struct signatures_options signatures_no_options = {
    .settings = {.min_share = -1,
                 .min_count = UINT64_MAX,
                 .max_length = UINT64_MAX,
                 .thresholds = {-1, -1, -1}},
    .fail_under = -1,
};

const struct option_spec signatures_option_specs[] = {
    {'o', "output", "FILE", OPTION_TEXT, FIELD(output),
     "also save the signatures, for --check and for detection; - is standard output"},
    {0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON; without --check, what -o writes"},
    HTML_OPTIONS(FIELD(html)),
    {0, "min-share", "FRACTION", OPTION_FRACTION, FIELD(settings.min_share),
     "ignore contexts with less of the total than this (default: 0.0002)"},
    {0, "min-count", "N", OPTION_COUNT, FIELD(settings.min_count),
     "tag no context with fewer calls (default: 5)"},
    {0, "low", "COV", OPTION_NUMBER, FIELD(settings.thresholds.low),
     "variance is low if stddev / mean is at most this (default: 0.1)"},
    {0, "high", "COV", OPTION_NUMBER, FIELD(settings.thresholds.high),
     "and high if it is at least this (default: 0.4)"},
    {0, "tolerance", "FRACTION", OPTION_FRACTION, FIELD(settings.thresholds.tolerance),
     "means or deviations that differ by this much are alike (default: 0.1)"},
    {0, "max-length", "N", OPTION_COUNT, FIELD(settings.max_length),
     "the most functions in a chain (default: 64)"},
    HIDING_OPTIONS(FIELD(settings.hiding)),
    {0, "only", "PATTERN", OPTION_LIST, FIELD(filter.only),
     "keep the signatures whose last function matches"},
    {0, "kind", "KIND", OPTION_TEXT, FIELD(kind), "keep those of one kind: low or high"},
    {0, "min-mean", "COST", OPTION_NUMBER, FIELD(filter.min_mean),
     "keep those whose calls cost this much on average"},
    {0, "top", "N", OPTION_COUNT, FIELD(filter.top),
     "keep the N with the largest totals; 0 for all"},
    {0, "check", "FILE", OPTION_TEXT, FIELD(check),
     "say which signatures of the file hold in the profiles; the file's settings are the defaults"},
    {0, "fail", NULL, OPTION_FLAG, FIELD(fail),
     "with --check, end with status 1 if a signature changed, or none could be judged"},
    {0, "fail-under", "FRACTION", OPTION_FRACTION, FIELD(fail_under),
     "likewise, if fewer than this share of them held"},
    {0, "fail-missing", NULL, OPTION_FLAG, FIELD(fail_missing),
     "as --fail, and count those with too few calls or none as changed"},
    {0},
};

struct check_demand signatures_options_demand(const struct signatures_options *options)
{
    return (struct check_demand){
        .is_made = options->fail || options->fail_missing || options->fail_under >= 0,
        .least_share = options->fail_under >= 0 ? options->fail_under : 1,
        .counts_missing = options->fail_missing,
    };
}

/* The first that was given of the options that only shape a new file, or NULL. */
static const char *find_training_option(const struct signatures_options *options)
{
    const struct {
        const char *name;
        bool is_given;
    } rows[] = {
        {"output", options->output != NULL},
        {"max-length", options->settings.max_length != UINT64_MAX},
        {"hide-library", options->settings.hiding.library},
        {"hide", options->settings.hiding.patterns.count > 0},
        {"only", options->filter.only.count > 0},
        {"kind", options->kind != NULL},
        {"min-mean", options->filter.min_mean > 0},
        {"top", options->filter.top > 0},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].is_given)
            return rows[i].name;
    return NULL;
}

static bool read_kind(const char *name, struct signature_filter *filter, struct error *error)
{
    if (strcmp(name, behaviour_names[BEHAVIOUR_LOW]) == 0)
        filter->dropped_kinds = 1U << BEHAVIOUR_HIGH;
    else if (strcmp(name, behaviour_names[BEHAVIOUR_HIGH]) == 0)
        filter->dropped_kinds = 1U << BEHAVIOUR_LOW;
    else
        return error_set(error, "--kind: found '%s', expected low or high", name);
    return true;
}

bool signatures_options_settle(struct signatures_options *options, struct error *error)
{
    if (options->check && find_training_option(options))
        return error_set(error, "found --check and --%s, which is for making signatures",
                         find_training_option(options));
    if (!options->check && signatures_options_demand(options).is_made)
        return error_set(error, "found an option that fails a check, but no --check");
    if (options->fail_under > 1)
        return error_set(error, "--fail-under: found %g, expected a fraction from 0 to 1",
                         options->fail_under);
    return !options->kind || read_kind(options->kind, &options->filter, error);
}

static void replace_number(double *number, double given)
{
    if (given >= 0)
        *number = given;
}

static void replace_count(uint64_t *count, uint64_t given)
{
    if (given != UINT64_MAX)
        *count = given;
}

/* One threshold that is given pushes the other aside, rather than contradict what was not said. */
static void apply_thresholds(struct thresholds *thresholds, const struct thresholds *given)
{
    replace_number(&thresholds->low, given->low);
    replace_number(&thresholds->high, given->high);
    replace_number(&thresholds->tolerance, given->tolerance);
    if (thresholds->low > thresholds->high && given->high < 0)
        thresholds->high = thresholds->low;
    if (thresholds->low > thresholds->high && given->low < 0)
        thresholds->low = thresholds->high;
}

bool signatures_options_apply(const struct signatures_options *options,
                              struct signature_settings *settings, struct error *error)
{
    struct error fault;

    replace_number(&settings->min_share, options->settings.min_share);
    replace_count(&settings->min_count, options->settings.min_count);
    replace_count(&settings->max_length, options->settings.max_length);
    apply_thresholds(&settings->thresholds, &options->settings.thresholds);
    return signature_settings_check(settings, &fault) || error_set(error, "--%s", fault.message);
}
