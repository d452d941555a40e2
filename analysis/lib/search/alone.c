/* Each round asks of every judged variant what it makes worth trying next, and puts all of that to
 * the judge in one batch. A grid has only the first two rules:
 *
 *   at first                 the grid; or `sample` and `truncate` at 0.5
 *   a variant is spoilt      the same with each repair that the loop allows
 *   a loop ran and gained    its other strategies at 0.5
 *   of its two best at 0.5   higher rates while they pass, lower ones while the loss is large */
#include "analysis/lib/search/alone.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/common/rate.h"

enum {
    MIDDLE_RUNG = 2,
    CLIMBERS = 2, /* for each loop */
};

const uint64_t ladder_rates[] = {RATE_ONE / 10, RATE_ONE / 4, RATE_ONE / 2, RATE_ONE / 4 * 3,
                                 RATE_ONE / 10 * 9};

/* The round that is being put together. */
struct round {
    const struct select_job *selection;
    struct batch batch;
};

/* One loop's variants so far. */
struct family {
    const struct candidate *candidate;
    struct variant **variants;
    size_t count;
};

static void propose(struct round *round, const struct candidate *candidate, struct manner manner)
{
    struct search *search = round->selection->search;
    size_t known = search->setting_count;
    if (!(candidate->strategies & round->selection->request->strategies & (1U << manner.strategy)))
        return;
    struct variant *variant = variant_of(search, candidate, manner);
    if (search->setting_count > known)
        *APPEND(round->batch.settings, round->batch.count) = variant->alone;
}

static void propose_strategies(struct round *round, const struct candidate *candidate,
                               unsigned strategies, uint64_t rate)
{
    for (enum qosprof_strategy strategy = 0; strategy < QOSPROF_STRATEGY_COUNT; strategy++)
        if (strategies & (1U << strategy))
            propose(round, candidate, (struct manner){strategy, rate, QOSPROF_NO_REPAIR});
}

static void propose_first(struct round *round, const struct candidate *candidate)
{
    const struct search_request *request = round->selection->request;
    unsigned usual = 1U << QOSPROF_SAMPLE | 1U << QOSPROF_TRUNCATE;

    if (!request->is_grid)
        propose_strategies(round, candidate, candidate->strategies & usual ? usual : STRATEGY_ALL,
                           ladder_rates[MIDDLE_RUNG]);
    for (size_t i = 0; request->is_grid && i < request->rate_count; i++)
        propose_strategies(round, candidate, STRATEGY_ALL, request->rates[i]);
}

static bool has_gain(const struct variant *variant)
{
    return variant->alone->is_judged && setting_speedup(variant->alone) > SEARCH_LEAST_GAIN;
}

/* Scaling mends a sum that came out short. Filling mends what comes of elements that were never
 * written, which may be any failure at all. A loss that passes but uses up much of the bound is
 * worth mending too, since that leaves room for other loops. */
static bool calls_for(const struct variant *variant, enum qosprof_repair repair, double max_loss)
{
    enum verdict verdict = variant->alone->judgement.verdict;
    if (verdict >= VERDICT_MEMORY_ERROR)
        return repair == QOSPROF_FILL;
    return has_gain(variant) &&
           (verdict == VERDICT_HIGH_LOSS || setting_loss(variant->alone) > max_loss / 4);
}

static void propose_repairs(struct round *round, const struct variant *variant)
{
    const struct search_request *request = round->selection->request;
    struct manner manner = variant->manner;
    if (!request->tries_repairs || manner.repair != QOSPROF_NO_REPAIR || !variant->alone->is_judged)
        return;
    for (manner.repair = QOSPROF_SCALE; manner.repair < QOSPROF_REPAIR_COUNT; manner.repair++)
        if ((variant->candidate->repairs & (1U << manner.repair)) &&
            calls_for(variant, manner.repair, request->model->max_loss))
            propose(round, variant->candidate, manner);
}

/* It ran soundly and gained, whatever its loss. */
static bool is_alive(const struct variant *variant)
{
    return has_gain(variant) && variant->alone->judgement.verdict <= VERDICT_HIGH_LOSS;
}

static void propose_other_strategies(struct round *round, const struct family *family)
{
    for (size_t i = 0; i < family->count; i++)
        if (is_alive(family->variants[i]))
            propose_strategies(round, family->candidate, STRATEGY_ALL, ladder_rates[MIDDLE_RUNG]);
}

/* Rounding must not let a slower variant win a tie in loss. */
static bool is_more_promising(const struct variant *a, const struct variant *b)
{
    const double same_loss = 1e-6;
    double difference = setting_loss(a->alone) - setting_loss(b->alone);
    if (setting_passes(a->alone) != setting_passes(b->alone))
        return setting_passes(a->alone);
    if (difference < -same_loss || difference > same_loss)
        return difference < 0;
    return setting_speedup(a->alone) > setting_speedup(b->alone) * SEARCH_LEAST_GAIN;
}

static const struct variant *find_rung(const struct family *family, struct manner manner)
{
    for (size_t i = 0; i < family->count; i++) {
        struct manner other = family->variants[i]->manner;
        if (other.strategy == manner.strategy && other.rate == manner.rate &&
            other.repair == manner.repair)
            return family->variants[i];
    }
    return NULL;
}

/* Loss seldom falls much faster than the rate does, and the gain falls as fast. */
static bool is_worth_lowering(const struct variant *variant, bool is_first, double max_loss)
{
    double loss = setting_loss(variant->alone);
    bool is_costly = !setting_passes(variant->alone) || (is_first && loss > max_loss / 4);
    return is_alive(variant) && is_costly && variant->alone->judgement.assessment.is_valid &&
           loss < 1 && loss <= (is_first ? 6 : 3) * max_loss &&
           setting_speedup(variant->alone) > 1 + 3 * (SEARCH_LEAST_GAIN - 1);
}

/* Proposes the next rung in the direction of `step`, 1 or -1. */
static void climb(struct round *round, const struct family *family, const struct variant *variant,
                  int step)
{
    double max_loss = round->selection->request->model->max_loss;
    for (int rung = MIDDLE_RUNG + step; variant && rung >= 0 && rung < LADDER_RUNGS; rung += step) {
        struct manner manner = variant->manner;
        if (step > 0 ? !setting_passes(variant->alone)
                     : !is_worth_lowering(variant, rung == MIDDLE_RUNG - 1, max_loss))
            return;
        manner.rate = ladder_rates[rung];
        propose(round, family->candidate, manner);
        variant = find_rung(family, manner);
    }
}

/* Skipping at random costs a draw and a mispredicted branch an iteration, which work does not show.
 * So it is used only where it is far closer than every regular strategy that passes. */
static void weigh_random(const struct family *family, double max_loss)
{
    double regular = INFINITY;
    double random = INFINITY;
    for (size_t i = 0; i < family->count; i++) {
        const struct variant *variant = family->variants[i];
        double *least = variant->manner.strategy == QOSPROF_RANDOM ? &random : &regular;
        if (variant->manner.rate == ladder_rates[MIDDLE_RUNG] && setting_passes(variant->alone))
            *least = fmin(*least, setting_loss(variant->alone));
    }
    for (size_t i = 0; i < family->count; i++)
        family->variants[i]->is_set_aside =
            family->variants[i]->manner.strategy == QOSPROF_RANDOM && isfinite(regular) &&
            regular <= fmax(2 * random, max_loss / 4);
}

static void propose_rates(struct round *round, const struct family *family)
{
    const struct variant *chosen[CLIMBERS] = {0};
    for (size_t i = 0; i < family->count; i++) {
        const struct variant *variant = family->variants[i];
        if (variant->manner.rate != ladder_rates[MIDDLE_RUNG] || !is_alive(variant) ||
            variant->is_set_aside)
            continue;
        for (size_t place = 0; variant && place < CLIMBERS; place++) {
            const struct variant *holder = chosen[place];
            if (!holder || is_more_promising(variant, holder)) {
                chosen[place] = variant;
                variant = holder;
            }
        }
    }
    for (size_t place = 0; place < CLIMBERS; place++) {
        climb(round, family, chosen[place], 1);
        climb(round, family, chosen[place], -1);
    }
}

static void propose_next(struct round *round, const struct family *family)
{
    size_t earlier = round->batch.count;
    if (family->count == 0)
        propose_first(round, family->candidate);
    for (size_t i = 0; i < family->count; i++)
        propose_repairs(round, family->variants[i]);
    if (round->selection->request->is_grid)
        return;
    propose_other_strategies(round, family);
    weigh_random(family, round->selection->request->model->max_loss);
    if (round->batch.count == earlier)
        propose_rates(round, family);
}

/* In the order in which they were made, which ranking does not disturb. */
static struct family *gather_families(const struct search *search)
{
    struct family *families = xcalloc(search->candidate_count, sizeof *families);
    for (size_t i = 0; i < search->candidate_count; i++)
        families[i].candidate = &search->candidates[i];
    for (size_t i = 0; i < search->setting_count; i++) {
        struct variant *variant = search->settings[i]->parts[0];
        struct family *family = &families[variant->candidate - search->candidates];
        if (search->settings[i]->part_count == 1)
            *APPEND(family->variants, family->count) = variant;
    }
    return families;
}

/* The cheap check comes at once, since its verdict steers the next round. */
static bool perturb_the_acceptable(const struct select_job *selection, size_t first)
{
    const struct search *search = selection->search;
    struct batch batch = {0};
    for (size_t i = first; i < search->setting_count; i++) {
        struct setting *setting = search->settings[i];
        if (setting->is_judged && setting->judgement.verdict <= VERDICT_NO_GAIN)
            *APPEND(batch.settings, batch.count) = setting;
    }
    return batch_examine(&batch, EXAM_PERTURB, selection);
}

bool alone_explore(const struct select_job *selection)
{
    const struct search *search = selection->search;
    for (;;) {
        struct round round = {.selection = selection};
        struct family *families = gather_families(search);
        size_t first = search->setting_count;
        for (size_t i = 0; i < search->candidate_count; i++) {
            propose_next(&round, &families[i]);
            free((void *)families[i].variants);
        }
        free(families);
        if (round.batch.count == 0)
            return true;
        if (!batch_examine(&round.batch, EXAM_ALONE, selection) ||
            !perturb_the_acceptable(selection, first))
            return false;
    }
}
