#include "analysis/lib/html/calls.h"

#include "analysis/lib/statistics/deviation.h"
#include "runtime/common/histogram.h"

enum {
    MOST_CAUSES = 5
};

static const double LEAST_CAUSE = 0.005;

void call_judge_make(const struct profile *profile, const struct signature_settings *settings,
                     struct call_judge *judge)
{
    judge->settings = settings;
    named_profile_make(profile, &judge->named);
    variance_source_make(&judge->named, &settings->hiding, &judge->source);
}

void call_judge_free(struct call_judge *judge)
{
    variance_source_free(&judge->source);
    named_profile_free(&judge->named);
}

static json_t *cause_json(const struct named_profile *named, const struct shares *shares,
                          const struct cause *cause)
{
    struct source_place place = cause_place(named->profile, shares, cause);

    return JSON_RECORD(
        {"kind", json_text(cause_kind_names[cause->kind])},
        {"share", json_rounded(cause->share, 4)},
        {"name", json_owned_text(cause_name(named, shares, cause))},
        {"place", json_owned_text(xformat("%s:%u", base_name(place.file), place.line))});
}

static json_t *causes_json(const struct call_judge *judge, struct call_set set)
{
    json_t *causes = json_array();
    struct explanation explanation;

    explain(&judge->source, set.contexts, set.context_count, &explanation);
    for (size_t i = 0; i < explanation.cause_count && i < MOST_CAUSES; i++)
        if (i == 0 || explanation.causes[i].share >= LEAST_CAUSE)
            json_array_append_new(
                causes, cause_json(&judge->named, &explanation.shares, &explanation.causes[i]));
    explanation_free(&explanation);
    return causes;
}

static json_t *percentiles_json(struct call_set set)
{
    json_t *costs = json_array();

    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        uint64_t cost;
        if (distribution_percentile(set.spread, set.calls, percentiles[i].percent, &cost))
            json_array_append_new(costs, json_count(cost));
    }
    return costs;
}

static uint64_t clamp(uint64_t cost, const struct moments *calls)
{
    return cost < calls->min ? calls->min : cost > calls->max ? calls->max : cost;
}

static json_t *buckets_json(struct call_set set)
{
    json_t *numbers = json_array();

    for (size_t i = 0; i < set.spread->bucket_count; i++) {
        const struct bucket *bucket = &set.spread->buckets[i];
        uint64_t figures[] = {clamp(histogram_bucket_low(bucket->number), set.calls),
                              clamp(histogram_bucket_high(bucket->number), set.calls),
                              bucket->count};
        for (size_t j = 0; j < COUNT_OF(figures); j++)
            json_array_append_new(numbers, json_count(figures[j]));
    }
    return numbers;
}

json_t *with_calls(json_t *record, const struct call_judge *judge, struct call_set set)
{
    const struct moments *calls = set.calls;
    enum behaviour behaviour = behaviour_of_calls(calls, &judge->settings->thresholds);
    bool is_rare = calls->count < judge->settings->min_count || calls->count == 0;
    bool varies = calls->min != calls->max;
    bool has_causes = !is_rare && varies && behaviour != BEHAVIOUR_LOW && set.context_count > 0;

    json_object_update_new(
        record, JSON_RECORD({"count", json_count(calls->count)},
                            {"mean", json_rounded(moments_mean(calls), 3)},
                            {"stddev", json_rounded(moments_stddev(calls), 3)},
                            {"min", json_count(calls->min)}, {"max", json_count(calls->max)},
                            {"kind", json_text(is_rare ? "rare" : behaviour_names[behaviour])},
                            {"percentiles", varies ? percentiles_json(set) : json_null()},
                            {"buckets", varies ? buckets_json(set) : json_null()},
                            {"causes", has_causes ? causes_json(judge, set) : json_null()}));
    return record;
}
