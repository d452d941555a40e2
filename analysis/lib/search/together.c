/* A pass goes down a queue of variants. It adds each to those kept so far, and keeps it if the
 * whole still passes and is faster.
 *
 *   1. The thesis's pass takes them by score, and keeps one variant of a loop for good.
 *   2. The same pass is made for each regular strategy by itself at 0.5, since high rates that rank
 *      first can leave no room for other loops. So the thesis's search never does better.
 *   3. A thrifty pass takes them by loss for each unit of speed, and lets a faster variant of a
 *      loop replace a slower one. It spends the bound where it buys most, and on its way up it
 *      passes through the settings that are best under tighter bounds. A second one starts from the
 *      best so far.
 *   4. If any setting beats the best of 1 and 2, a last pass adds its loops one by one, so that the
 *      report always shows how the result is made up. */
#include "analysis/lib/search/together.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/common/rate.h"

enum {
    MOST_GUESSES = 32
};

struct queue {
    struct variant **variants;
    size_t count;
};

struct pass {
    bool replaces; /* a kept variant with a faster one of the same loop */
    bool prunes;   /* skips a variant if an earlier step shows that it cannot help */
    bool insists;  /* keeps every variant: the whole is known to pass, even if a part does not */
    struct step *steps;
    size_t step_count;
    struct setting *kept;
};

/* Speedups within 1% count as equal. Of two that are alike in all, the better ranked stays. */
static bool is_dominated(const struct search *search, size_t index)
{
    const struct variant *variant = search->variants[index];
    double speedup = setting_speedup(variant->alone);
    double loss = setting_loss(variant->alone);

    for (size_t i = 0; i < search->variant_count && setting_passes(search->variants[i]->alone);
         i++) {
        const struct setting *other = search->variants[i]->alone;
        if (search->variants[i]->candidate == variant->candidate && setting_is_usable(other) &&
            setting_loss(other) <= loss &&
            (i < index ? setting_speedup(other) * SEARCH_LEAST_GAIN >= speedup
                       : setting_speedup(other) > speedup * SEARCH_LEAST_GAIN))
            return true;
    }
    return false;
}

/* The variants that pass, best first: all, or all that no other of the same loop outdoes. */
static struct queue queue_passing(const struct search *search, bool takes_all)
{
    struct queue queue = {0};
    for (size_t i = 0; i < search->variant_count; i++)
        if (setting_passes(search->variants[i]->alone) && !search->variants[i]->is_set_aside &&
            (takes_all || !is_dominated(search, i)))
            *APPEND(queue.variants, queue.count) = search->variants[i];
    return queue;
}

static bool is_hopeless(const struct pass *pass, const struct variant *variant)
{
    for (size_t i = 0; i < pass->step_count; i++) {
        const struct step *step = &pass->steps[i];
        const struct setting *tried = step->variant->alone;
        if (step->variant->candidate != variant->candidate)
            continue;
        if (step->verdict == VERDICT_HIGH_LOSS &&
            setting_loss(variant->alone) > setting_loss(tried))
            return true;
        if (step->verdict == VERDICT_NO_GAIN &&
            setting_speedup(variant->alone) <= setting_speedup(tried))
            return true;
    }
    return false;
}

static bool is_worth_a_step(const struct pass *pass, const struct variant *variant)
{
    const struct variant *held = setting_part(pass->kept, variant->candidate);
    if (held && !(pass->replaces && setting_speedup(variant->alone) > setting_speedup(held->alone)))
        return false;
    return !pass->prunes || !is_hopeless(pass, variant);
}

/* A pass is one trial after another, which would leave most processors or machines idle. So the
 * judge hears of the steps to come, both if all are kept and if none is. The guesses are drafts, so
 * what is found does not depend on how many of them are run. */
static bool look_ahead(const struct select_job *selection, const struct pass *pass,
                       struct queue rest)
{
    const struct judge *judge = selection->judge;
    struct pass hopeful = *pass;
    struct batch drafts = {0};

    for (size_t i = 0; i < rest.count && drafts.count < MOST_GUESSES; i++) {
        if (is_worth_a_step(&hopeful, rest.variants[i])) {
            hopeful.kept = setting_draft(hopeful.kept, rest.variants[i]);
            batch_add(&drafts, hopeful.kept);
        }
        if (i > 0 && pass->kept && !pass->insists && is_worth_a_step(pass, rest.variants[i]))
            batch_add(&drafts, setting_draft(pass->kept, rest.variants[i]));
    }
    bool ok = judge->run(judge->data, EXAM_AHEAD, &drafts, selection->error);
    for (size_t i = 0; i < drafts.count; i++)
        setting_free(drafts.settings[i]);
    free((void *)drafts.settings);
    return ok;
}

/* With the first variant of `rest`. */
static bool take_step(const struct select_job *selection, struct pass *pass, struct queue rest)
{
    struct variant *variant = rest.variants[0];
    struct setting *setting = setting_with(selection->search, pass->kept, variant);
    struct batch batch = {0};

    if (!setting->is_judged) {
        if (!look_ahead(selection, pass, rest))
            return false;
        batch_add(&batch, setting);
    }
    if (!batch_examine(&batch, pass->insists ? EXAM_RETRACE : EXAM_TOGETHER, selection))
        return false;
    if (!setting->is_judged)
        return true;

    struct step *step = APPEND(pass->steps, pass->step_count);
    *step = (struct step){variant, pass->kept, setting, setting->judgement.verdict, false};
    if (setting_passes(setting) &&
        setting_speedup(setting) <= setting_speedup(pass->kept) * SEARCH_LEAST_GAIN)
        step->verdict = VERDICT_NO_GAIN;
    step->is_kept = pass->insists || step->verdict == VERDICT_PERFORATABLE;
    if (step->is_kept)
        pass->kept = setting;
    return true;
}

/* Frees the queue. */
static bool run_pass(const struct select_job *selection, struct pass *pass, struct queue queue)
{
    bool ok = true;
    for (size_t i = 0; ok && i < queue.count; i++)
        if (is_worth_a_step(pass, queue.variants[i]))
            ok = take_step(selection, pass, (struct queue){queue.variants + i, queue.count - i});
    free((void *)queue.variants);
    return ok;
}

static int compare_thrift(const void *left, const void *right, void *data)
{
    const struct setting *a = (*(const struct variant *const *)left)->alone;
    const struct setting *b = (*(const struct variant *const *)right)->alone;
    double a_price = setting_loss(a) / log(setting_speedup(a));
    double b_price = setting_loss(b) / log(setting_speedup(b));
    (void)data;
    if (a_price != b_price)
        return COMPARE(a_price, b_price);
    if (setting_speedup(a) != setting_speedup(b))
        return COMPARE(setting_speedup(b), setting_speedup(a));
    return strcmp(a->perforate, b->perforate);
}

static bool run_thrifty_pass(const struct select_job *selection, struct setting *start)
{
    struct queue queue = queue_passing(selection->search, false);
    struct pass pass = {.replaces = true, .prunes = true, .kept = start};
    array_sort((void *)queue.variants, queue.count, sizeof(struct variant *), compare_thrift, NULL);
    bool ok = run_pass(selection, &pass, queue);
    free(pass.steps);
    return ok;
}

/* Faster by more than 1%, or about as fast for clearly less loss. */
static bool beats(const struct setting *a, const struct setting *b)
{
    const double same_loss = 1e-6;
    if (setting_speedup(a) > setting_speedup(b) * SEARCH_LEAST_GAIN)
        return true;
    return setting_speedup(a) * SEARCH_LEAST_GAIN >= setting_speedup(b) &&
           setting_loss(a) + same_loss < 0.9 * setting_loss(b);
}

static struct setting *find_champion(const struct search *search)
{
    struct setting *champion = search->best;
    for (size_t i = 0; i < search->setting_count; i++) {
        struct setting *setting = search->settings[i];
        if (setting_passes(setting) && setting_is_usable(setting) && beats(setting, champion))
            champion = setting;
    }
    return champion;
}

static void adopt(struct search *search, const struct pass *pass)
{
    free(search->steps);
    search->steps = pass->steps;
    search->step_count = pass->step_count;
    search->best = pass->kept;
}

/* Frees the queue. */
static bool run_rival_pass(const struct select_job *selection, struct pass pass, struct queue queue)
{
    bool ok = run_pass(selection, &pass, queue);
    if (ok && pass.kept && (pass.insists || beats(pass.kept, selection->search->best)))
        adopt(selection->search, &pass);
    else
        free(pass.steps);
    return ok;
}

static bool run_classic_pass(const struct select_job *selection, enum qosprof_strategy strategy)
{
    const struct search *search = selection->search;
    struct queue queue = {0};
    for (size_t i = 0; i < search->variant_count; i++) {
        struct manner manner = search->variants[i]->manner;
        if (setting_passes(search->variants[i]->alone) && manner.strategy == strategy &&
            manner.rate == RATE_ONE / 2 && manner.repair == QOSPROF_NO_REPAIR)
            *APPEND(queue.variants, queue.count) = search->variants[i];
    }
    return run_rival_pass(selection, (struct pass){0}, queue);
}

static bool retrace_champion(const struct select_job *selection)
{
    const struct search *search = selection->search;
    const struct setting *champion = find_champion(search);
    struct queue queue = {0};

    for (size_t i = 0; champion != search->best && i < search->variant_count; i++)
        if (setting_part(champion, search->variants[i]->candidate) == search->variants[i])
            *APPEND(queue.variants, queue.count) = search->variants[i];
    return run_rival_pass(selection, (struct pass){.insists = true}, queue);
}

bool together_combine(const struct select_job *selection)
{
    const struct search_request *request = selection->request;
    struct pass pass = {.prunes = !request->is_grid};
    bool ok = run_pass(selection, &pass, queue_passing(selection->search, request->is_grid));

    adopt(selection->search, &pass);
    if (!ok || request->is_one_pass)
        return ok;
    return run_classic_pass(selection, QOSPROF_SAMPLE) &&
           run_classic_pass(selection, QOSPROF_TRUNCATE) && run_thrifty_pass(selection, NULL) &&
           run_thrifty_pass(selection, find_champion(selection->search)) &&
           retrace_champion(selection);
}
