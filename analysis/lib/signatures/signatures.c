#include "analysis/lib/signatures/signatures.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lib/base/falling.h"
#include "analysis/lib/statistics/deviation.h"

const struct signature_settings signature_defaults = {
    .min_share = 0.0002,
    .min_count = 5,
    .max_length = 64,
    .thresholds = {.low = 0.1, .high = 0.4, .tolerance = 0.1},
};

bool signature_settings_check(const struct signature_settings *settings, struct error *error)
{
    const struct thresholds *thresholds = &settings->thresholds;

    if (settings->min_share > 1)
        return error_set(error, "min-share: found %g, expected a fraction from 0 to 1",
                         settings->min_share);
    if (settings->min_count < 1 || settings->min_count > INT64_MAX)
        return error_set(error, "min-count: found %" PRIu64 ", expected from 1 to 2^63 - 1",
                         settings->min_count);
    if (settings->max_length < 1 || settings->max_length > CHAIN_LENGTH_LIMIT)
        return error_set(error, "max-length: found %" PRIu64 ", expected from 1 to %d",
                         settings->max_length, CHAIN_LENGTH_LIMIT);
    if (thresholds->low > thresholds->high)
        return error_set(error, "low: found %g, expected at most the high threshold, which is %g",
                         thresholds->low, thresholds->high);
    if (thresholds->tolerance > 1)
        return error_set(error, "tolerance: found %g, expected a fraction from 0 to 1",
                         thresholds->tolerance);
    return true;
}

struct chain_site chain_site_blur(struct chain_site site, enum site_precision precision)
{
    return (struct chain_site){.offset = precision >= SITE_OFFSET ? site.offset : 0,
                               .column = precision >= SITE_COLUMN ? site.column : 0,
                               .detail = precision >= SITE_DETAIL ? site.detail : 0,
                               .precision = precision};
}

void chain_site_format(const struct chain_site *site, struct text *text)
{
    if (site->precision >= SITE_OFFSET && site->offset == SITE_OFFSET_UNKNOWN)
        text_append(text, "+?");
    else if (site->precision >= SITE_OFFSET)
        text_format(text, "%+" PRId64, site->offset);
    if (site->precision >= SITE_COLUMN)
        text_format(text, ":%" PRIu32, site->column);
    if (site->precision >= SITE_DETAIL)
        text_format(text, ".%" PRIu64, site->detail);
}

char *signature_format(const struct signature_set *set, const struct signature *signature)
{
    struct text text = {0};

    if (signature->starts_at_root)
        text_append(&text, "^");
    for (size_t i = 0; i < signature->length; i++) {
        chain_site_format(&signature->links[i].site, &text);
        text_append(&text, i > 0 ? " > " : "");
        text_append(&text, set->functions[signature->links[i].function].name);
    }
    return text_take(&text);
}

const struct chain_function *signature_last_function(const struct signature_set *set,
                                                     const struct signature *signature)
{
    return &set->functions[signature->links[signature->length - 1].function];
}

const struct signature *signatures_most_erratic(const struct signature_set *set)
{
    const struct signature *most = NULL;

    for (size_t i = 0; i < set->signature_count; i++) {
        const struct signature *next = &set->signatures[i];
        if (next->kind == BEHAVIOUR_HIGH && (!most || next->costs.total > most->costs.total))
            most = next;
    }
    return most;
}

double call_costs_cov(const struct call_costs *costs)
{
    return variation(costs->mean, costs->stddev);
}

size_t *signatures_by_total(const struct signature_set *set)
{
    return falling_indexes(set->signature_count, BY_MEMBER(set->signatures, costs.total));
}

void signature_free(struct signature *signature)
{
    free(signature->name);
    free(signature->links);
    free(signature->predictions);
}

void chain_function_free(struct chain_function *function)
{
    free(function->name);
    free(function->bare_name);
    free(function->file);
}

void signatures_free(struct signature_set *set)
{
    for (size_t i = 0; i < set->function_count; i++)
        chain_function_free(&set->functions[i]);
    for (size_t i = 0; i < set->signature_count; i++)
        signature_free(&set->signatures[i]);
    free(set->clock);
    provenance_free(&set->provenance);
    free(set->run.ended);
    free(set->functions);
    free(set->signatures);
    strings_free(&set->settings.hiding.patterns);
    *set = (struct signature_set){0};
}
