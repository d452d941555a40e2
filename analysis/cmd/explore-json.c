/* The one writer of the report's format. docs/explore.md lists its fields. Whatever depends on the
 * machine or the moment belongs under `timing`. */
#include "analysis/cmd/explore.h"

#include "runtime/common/rate.h"

#define EXPLORE_FORMAT "qosprof-explore"

enum {
    EXPLORE_VERSION = 1,
    DECIMALS = 6, /* of speedups, shares and scores; a loss can be far smaller and still matter */
};

static json_t *words_json(char *const *words)
{
    json_t *array = json_array();
    for (; words && *words; words++)
        json_array_append_new(array, json_text(*words));
    return array;
}

static json_t *strategies_json(unsigned strategies)
{
    json_t *array = json_array();
    for (enum qosprof_strategy strategy = 0; strategy < QOSPROF_STRATEGY_COUNT; strategy++)
        if (strategies & (1U << strategy))
            json_array_append_new(array, json_text(strategy_name(strategy)));
    return array;
}

static json_t *rates_json(const struct search_request *request)
{
    json_t *array = json_array();
    for (size_t i = 0; i < request->rate_count; i++)
        json_array_append_new(array, json_double(rate_to_double(request->rates[i])));
    return array;
}

static json_t *text_or_null(const char *text)
{
    return json_text(text && *text ? text : NULL);
}

static json_t *candidate_json(const struct candidate *candidate)
{
    return JSON_RECORD(
        {"loop", json_text(candidate->name)}, {"function", json_text(candidate->function)},
        {"file", json_text(portable_path(candidate->file))}, {"line", json_count(candidate->line)},
        {"share", json_rounded(candidate->share, DECIMALS)},
        {"strategies", strategies_json(candidate->strategies)},
        {"reason", json_text(candidate->reason)});
}

/* What the rows of both reports have. */
static json_t *row_json(const struct findings *findings, const struct variant *variant,
                        const char *perforate, const struct judgement *judgement)
{
    const struct candidate *candidate = variant->candidate;
    char *const *inputs = findings->request->inputs.items;
    return JSON_RECORD(
        {"loop", json_text(candidate->name)}, {"function", json_text(candidate->function)},
        {"file", json_text(portable_path(candidate->file))}, {"line", json_count(candidate->line)},
        {"share", json_rounded(candidate->share, DECIMALS)},
        {"strategy", json_text(strategy_name(variant->strategy))},
        {"rate", json_double(rate_to_double(variant->rate))}, {"repair", json_null()},
        {"verdict", json_text(verdict_names[judgement->verdict])},
        {"speedup", json_rounded(judgement->speedup, DECIMALS)},
        {"loss", json_double(judgement->loss)}, {"bias", json_double(judgement->bias)},
        {"detail", text_or_null(judgement->detail)},
        {"input", json_text(judgement->input == NO_INDEX ? NULL : inputs[judgement->input])},
        {"perforate", json_text(perforate)});
}

static json_t *candidates_json(const struct search *search)
{
    json_t *array = json_array();
    for (size_t i = 0; i < search->candidate_count; i++)
        json_array_append_new(array, candidate_json(&search->candidates[i]));
    return array;
}

static json_t *individual_json(const struct findings *findings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < findings->search->variant_count; i++) {
        const struct variant *variant = &findings->search->variants[i];
        json_t *row = row_json(findings, variant, variant->perforate, &variant->judgement);
        json_object_set_new(row, "score", json_rounded(variant->score, DECIMALS));
        json_array_append_new(array, row);
    }
    return array;
}

static json_t *cumulative_json(const struct findings *findings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < findings->search->step_count; i++) {
        const struct step *step = &findings->search->steps[i];
        json_t *row = row_json(findings, step->variant, step->perforate, &step->judgement);
        json_object_set_new(row, "accepted",
                            json_boolean(step->judgement.verdict == VERDICT_PERFORATABLE));
        json_array_append_new(array, row);
    }
    return array;
}

static json_t *best_json(const struct step *best)
{
    struct judgement judgement = best ? best->judgement : (struct judgement){.speedup = 1};
    return JSON_RECORD({"perforate", json_text(best ? best->perforate : "")},
                       {"speedup", json_rounded(judgement.speedup, DECIMALS)},
                       {"loss", json_double(judgement.loss)},
                       {"bias", json_double(judgement.bias)});
}

static json_t *if_timed(const struct timed *timed, json_t *value)
{
    if (timed->pairs > 0)
        return value;
    json_decref(value);
    return json_null();
}

static json_t *fewer_json(const struct timing *timing)
{
    if (!timing->fewer)
        return json_null();
    return JSON_RECORD({"perforate", json_text(timing->fewer->perforate)},
                       {"speedup", json_rounded(timing->fewer_speedup.mean, DECIMALS)},
                       {"low", json_rounded(timing->fewer_speedup.low, DECIMALS)},
                       {"high", json_rounded(timing->fewer_speedup.high, DECIMALS)});
}

static json_t *timing_json(const struct timing *timing)
{
    const struct timed *timed = &timing->best;
    return JSON_RECORD({"verdict", json_text(timing_verdict_names[timed->verdict])},
                       {"pairs", json_count(timed->pairs)},
                       {"speedup", if_timed(timed, json_rounded(timed->speedup.mean, DECIMALS))},
                       {"low", if_timed(timed, json_rounded(timed->speedup.low, DECIMALS))},
                       {"high", if_timed(timed, json_rounded(timed->speedup.high, DECIMALS))},
                       {"confidence", json_double(TIMING_CONFIDENCE)},
                       {"baseline_ns", if_timed(timed, json_count(timed->baseline_ns))},
                       {"perforated_ns", if_timed(timed, json_count(timed->perforated_ns))},
                       {"failure", text_or_null(timed->failure)}, {"fewer", fewer_json(timing)},
                       {"mostly_unseen", json_boolean(timing->mostly_unseen)});
}

json_t *explore_document(const struct findings *findings)
{
    const struct search_request *request = findings->request;
    const struct search *search = findings->search;
    json_t *document = document_new(EXPLORE_FORMAT, EXPLORE_VERSION);
    json_t *members = JSON_RECORD(
        {"command", words_json(findings->command)}, {"inputs", words_json(request->inputs.items)},
        {"strategies", strategies_json(request->strategies)}, {"rates", rates_json(request)},
        {"max_loss", json_double(request->max_loss)},
        {"clock", json_text(search_clock_names[request->clock])},
        {"metric", json_text(search->metric->name)},
        {"metric_fallback", json_text(search->metric_objection)},
        {"metric_caveat", json_text(search->metric_caveat)},
        {"memory_checked", json_boolean(search->memory_checked)},
        {"repeatable", json_boolean(!search->work_varies && !search->trials_disagree)},
        {"work", json_count(search->work)}, {"outcome", json_text(outcome_names[search->outcome])},
        {"candidates", candidates_json(search)}, {"individual", individual_json(findings)},
        {"cumulative", cumulative_json(findings)}, {"best", best_json(search->best)},
        {"timing", timing_json(&search->timing)});
    json_object_update_new(document, members);
    return document;
}
