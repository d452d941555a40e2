/* The one writer of the report's format. docs/explore.md lists its fields. Whatever depends on the
 * machine or the moment belongs under `timing`. */
#include "analysis/cmd/explore.h"

#include <stdlib.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/profile/loop.h"
#include "analysis/lib/search/excerpt.h"
#include "analysis/lib/search/front.h"
#include "analysis/lib/search/ranking.h"
#include "runtime/common/rate.h"

enum {
    DECIMALS = 6, /* of speedups, shares and scores; a loss can be far smaller and still matter */
};

static json_t *words_json(char *const *words)
{
    json_t *array = json_array();
    for (; words && *words; words++)
        json_array_append_new(array, json_text(*words));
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
        {"reason", json_text(candidate->reason)}, {"repairs", repairs_json(candidate->repairs)},
        {"fingerprint", candidate->fingerprint ? json_hash(candidate->fingerprint) : json_null()},
        {"callers", json_texts(&candidate->callers)});
}

/* Steals both, and gives the first with the members of the second. */
static json_t *joined(json_t *record, json_t *more)
{
    json_object_update_new(record, more);
    return record;
}

/* A memory error is replayed in the way that showed it. */
static json_t *replay_json(const struct findings *findings, const struct setting *setting)
{
    const struct search_request *request = findings->request;
    struct trial trial = {
        .kind = setting->memcheck == CHECK_FAILED  ? TRIAL_MEMCHECK
                : setting->perturb == CHECK_FAILED ? TRIAL_PERTURBED
                                                   : TRIAL_TIMED,
        .input = request->inputs.count ? request->inputs.items[0] : NULL,
        .perforate = setting->perforate,
    };
    if (setting->judgement.lossiest_input)
        trial.input = setting->judgement.lossiest_input;
    if (setting->judgement.input)
        trial.input = setting->judgement.input;

    return json_owned_text(trial_replay(findings->command, &trial));
}

static json_t *figures_json(const struct findings *findings, const struct judgement *judgement)
{
    const struct assessment *assessment = &judgement->assessment;
    return JSON_RECORD(
        {"speedup", json_rounded(judgement->speedup, DECIMALS)},
        {"loss", json_double(assessment->loss)}, {"bias", json_double(assessment->bias)},
        {"compensated_loss", json_double(assessment->compensated_loss)},
        {"criteria", assessment->criterion_count
                         ? assessment_criteria_json(findings->request->model, assessment)
                         : json_array()});
}

static json_t *judgement_json(const struct findings *findings, const struct judgement *judgement,
                              enum verdict verdict)
{
    json_t *record = JSON_RECORD({"verdict", json_text(verdict_names[verdict])});
    return joined(joined(record, figures_json(findings, judgement)),
                  JSON_RECORD({"detail", text_or_null(judgement->detail)},
                              {"input", json_text(judgement->input)}));
}

static json_t *checks_json(const struct findings *findings, const struct setting *setting)
{
    bool beyond_share = false;
    for (size_t i = 0; i < setting->part_count; i++)
        beyond_share |= setting->parts[i]->beyond_share;
    return JSON_RECORD({"perturb", json_text(check_names[setting->perturb])},
                       {"memcheck", json_text(check_names[setting->memcheck])},
                       {"beyond_share", json_boolean(beyond_share)},
                       {"replay", replay_json(findings, setting)});
}

/* What the rows of both reports have. */
static json_t *row_json(const struct findings *findings, const struct variant *variant,
                        const struct setting *setting, enum verdict verdict)
{
    const struct candidate *candidate = variant->candidate;
    json_t *row = JSON_RECORD(
        {"loop", json_text(candidate->name)}, {"function", json_text(candidate->function)},
        {"file", json_text(portable_path(candidate->file))}, {"line", json_count(candidate->line)},
        {"share", json_rounded(candidate->share, DECIMALS)},
        {"strategy", json_text(strategy_name(variant->manner.strategy))},
        {"rate", json_double(rate_to_double(variant->manner.rate))},
        {"repair", json_text(repair_name(variant->manner.repair))});
    joined(row, judgement_json(findings, &setting->judgement, verdict));
    json_object_set_new(row, "perforate", json_text(setting->perforate));
    return joined(row, checks_json(findings, setting));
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
        const struct variant *variant = findings->search->variants[i];
        json_t *row =
            row_json(findings, variant, variant->alone, variant->alone->judgement.verdict);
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
        struct expectation expected = ranking_expect(step, findings->request->model->max_loss);
        json_t *more =
            JSON_RECORD({"accepted", json_boolean(step->is_kept)},
                        {"expected_speedup", json_rounded(expected.speedup, DECIMALS)},
                        {"expected_loss", json_double(expected.loss)},
                        {"interaction", json_text(interaction_names[expected.interaction])});
        json_array_append_new(
            array, joined(row_json(findings, step->variant, step->setting, step->verdict), more));
    }
    return array;
}

static json_t *held_out_json(const struct findings *findings, const struct setting *setting)
{
    const struct judgement *judgement = &setting->held_out;
    if (!setting->is_validated)
        return json_null();
    bool is_admissible = judgement->is_admissible || judgement->verdict == VERDICT_NO_GAIN;
    return joined(judgement_json(findings, judgement, judgement->verdict),
                  JSON_RECORD({"admissible", json_boolean(is_admissible)}));
}

/* Of the front, or the best. */
static json_t *point_json(const struct findings *findings, const struct setting *setting)
{
    json_t *point = JSON_RECORD({"perforate", json_text(setting->perforate)});
    joined(point, figures_json(findings, &setting->judgement));
    json_object_set_new(point, "held_out", held_out_json(findings, setting));
    return joined(point, checks_json(findings, setting));
}

static json_t *front_json(const struct findings *findings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < findings->search->front_count; i++)
        json_array_append_new(array, point_json(findings, findings->search->front[i]));
    return array;
}

json_t *explore_empty_plan(void)
{
    return JSON_RECORD({"perforate", json_text("")}, {"speedup", json_double(1)},
                       {"loss", json_double(0)}, {"bias", json_double(0)});
}

static json_t *sources_json(const struct findings *findings)
{
    const struct setting *best = findings->search->best;
    json_t *array = json_array();
    for (size_t i = 0; best && i < best->part_count; i++) {
        const struct candidate *candidate = best->parts[i]->candidate;
        struct excerpt excerpt = excerpt_of(candidate, findings->command);
        json_array_append_new(array, JSON_RECORD({"loop", json_text(candidate->name)},
                                                 {"lines", words_json(excerpt.lines.items)}));
        strings_free(&excerpt.lines);
    }
    return array;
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

static json_t *timed_json(const struct timed *timed)
{
    return JSON_RECORD({"verdict", json_text(timing_verdict_names[timed->verdict])},
                       {"pairs", json_count(timed->pairs)},
                       {"speedup", if_timed(timed, json_rounded(timed->speedup.mean, DECIMALS))},
                       {"low", if_timed(timed, json_rounded(timed->speedup.low, DECIMALS))},
                       {"high", if_timed(timed, json_rounded(timed->speedup.high, DECIMALS))},
                       {"confidence", json_double(TIMING_CONFIDENCE)},
                       {"baseline_ns", if_timed(timed, json_count(timed->baseline_ns))},
                       {"perforated_ns", if_timed(timed, json_count(timed->perforated_ns))},
                       {"failure", text_or_null(timed->failure)});
}

static json_t *timing_json(const struct findings *findings)
{
    const struct timing *timing = &findings->search->timing;
    bool has_plain = findings->request->plain_command;
    return joined(timed_json(&timing->best),
                  JSON_RECORD({"fewer", fewer_json(timing)},
                              {"mostly_unseen", json_boolean(timing->mostly_unseen)},
                              {"plain", has_plain ? timed_json(&timing->plain) : json_null()}));
}

static json_t *request_json(const struct findings *findings)
{
    const struct search_request *request = findings->request;
    const struct model *model = request->model;
    return JSON_RECORD(
        {"command", words_json(findings->command)}, {"inputs", words_json(request->inputs.items)},
        {"held_out_inputs", words_json(request->held_out.items)},
        {"strategies", strategies_json(request->strategies)}, {"rates", rates_json(request)},
        {"grid", json_boolean(request->is_grid)},
        {"order", json_text(request->is_one_pass ? order_names[request->order] : NULL)},
        {"speed_weight", json_double(request->speed_weight)},
        {"max_loss", json_double(model->max_loss)}, {"clock", json_text(request->clock_name)},
        {"seed", json_text(request->seed)}, {"model", model_to_json(model)},
        {"metric", json_text(model_metric_name(model))},
        {"metric_fallback", json_text(model->fallback)},
        {"metric_caveat", json_text(model->caveat)});
}

json_t *explore_document(const struct findings *findings)
{
    const struct search *search = findings->search;
    bool is_repeatable = !search->work_varies && !search->trials_disagree && search->noise == 0;
    json_t *members = JSON_RECORD(
        {"memory_checked", json_boolean(search->memory_checked)},
        {"memcheck_problem", json_text(search->memcheck_problem)},
        {"repeatable", json_boolean(is_repeatable)}, {"noise", json_double(search->noise)},
        {"complete", json_boolean(!search->is_cut_short)},
        {"compilers", json_texts(&search->provenance.compilers)},
        {"options", json_texts(&search->provenance.options)}, {"work", json_count(search->work)},
        {"outcome", json_text(outcome_names[search->outcome])},
        {"candidates", candidates_json(search)}, {"individual", individual_json(findings)},
        {"cumulative", cumulative_json(findings)},
        {"front_reach", json_double(front_reach(findings->request->model->max_loss))},
        {"front", front_json(findings)},
        {"best", search->best ? point_json(findings, search->best) : explore_empty_plan()},
        {"sources", sources_json(findings)}, {"timing", timing_json(findings)});
    return joined(joined(document_new(EXPLORE_FORMAT, EXPLORE_VERSION), request_json(findings)),
                  members);
}
