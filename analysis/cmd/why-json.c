/* qosprof why --json */

#include "analysis/cmd/why.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/statistics/deviation.h"

#define WHY_FORMAT "qosprof-why"

enum {
    WHY_VERSION = 1,
    SHARE_DECIMALS = 6,
    COST_DECIMALS = 3,
    CHAIN_LINKS = 32,
};

static json_t *share_json(double share)
{
    return json_rounded(share, SHARE_DECIMALS);
}

static json_t *cause_json(const struct named_profile *named, const struct shares *shares,
                          const struct cause *cause)
{
    struct source_place place = cause_place(named->profile, shares, cause);

    return JSON_RECORD({"kind", json_text(cause_kind_names[cause->kind])},
                       {"name", json_owned_text(cause_name(named, shares, cause))},
                       {"share", share_json(cause->share)},
                       {"file", json_text(portable_path(place.file))},
                       {"line", json_count(place.line)}, {"part", json_count(cause->branch)});
}

static json_t *part_json(const struct named_profile *named, const struct shares *shares,
                         const struct branch *branch)
{
    double calls = shares->branches[0].times;

    return JSON_RECORD(
        {"name", json_owned_text(branch_name(named, branch))},
        {"kind", json_text(branch->loop == NO_INDEX ? "function" : "loop")},
        {"parent", branch->parent == NO_INDEX ? json_null() : json_count(branch->parent)},
        {"share", share_json(branch->share)}, {"count_share", share_json(branch->count_share)},
        {"own_share", share_json(branch->own_share)}, {"cut_off", json_boolean(branch->is_cut_off)},
        {"mean", json_rounded(branch->cost / calls, COST_DECIMALS)},
        {"times", json_rounded(branch->times / calls, SHARE_DECIMALS)});
}

static json_t *context_json(const struct named_profile *named, size_t context)
{
    const struct moments *calls = &named->profile->contexts[context].calls;

    return JSON_RECORD({"chain", json_owned_text(context_chain(named, context, CHAIN_LINKS))},
                       {"count", json_count(calls->count)},
                       {"mean", json_rounded(moments_mean(calls), COST_DECIMALS)},
                       {"stddev", json_rounded(moments_stddev(calls), COST_DECIMALS)});
}

static void print_explanation(struct printer *printer, const struct named_profile *named,
                              const struct explanation *explanation)
{
    const struct shares *shares = &explanation->shares;
    double mean = moments_mean(&shares->calls);
    double deviation = moments_stddev(&shares->calls);

    printer_member(printer, "name", json_owned_text(branch_name(named, &shares->branches[0])));
    printer_member(printer, "count", json_count(shares->calls.count));
    printer_member(printer, "observed", json_count(shares->observed));
    printer_member(printer, "recursive", json_boolean(explanation->is_recursive));
    printer_member(printer, "mean", json_rounded(mean, COST_DECIMALS));
    printer_member(printer, "stddev", json_rounded(deviation, COST_DECIMALS));
    printer_member(printer, "cov", share_json(deviation / mean));
    printer_begin_array(printer, "causes");
    for (size_t i = 0; i < explanation->cause_count; i++)
        printer_element(printer, cause_json(named, shares, &explanation->causes[i]));
    printer_end_array(printer);
    printer_begin_array(printer, "parts");
    for (size_t i = 0; i < shares->branch_count; i++)
        printer_element(printer, part_json(named, shares, &shares->branches[i]));
    printer_end_array(printer);
    printer_begin_array(printer, "contexts");
    for (size_t i = 0; i < explanation->context_count; i++)
        printer_element(printer, context_json(named, explanation->contexts[i]));
    printer_end_array(printer);
}

void why_print_json(const struct why_results *results, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, WHY_FORMAT, WHY_VERSION);
    printer_member(&printer, "clock", json_text(results->named.profile->clock));
    printer_member(&printer, "cautions", json_texts(&results->cautions));
    printer_begin_array(&printer, "functions");
    for (size_t i = 0; i < results->count; i++) {
        printer_begin_object(&printer);
        print_explanation(&printer, &results->named, &results->explanations[i]);
        printer_end_object(&printer);
    }
    printer_end_array(&printer);
    printer_end(&printer);
}
