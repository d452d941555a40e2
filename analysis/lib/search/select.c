/* A check for memory errors costs up to thirty runs, so only what would be recommended gets one.
 * The selection is made as if all were clean, and then checked. If a check fails, the loop at fault
 * is found and the selection is made again, mostly from settings that are judged already. */
#include "analysis/lib/search/select.h"

#include <stdlib.h>

#include "analysis/lib/search/alone.h"
#include "analysis/lib/search/front.h"
#include "analysis/lib/search/ranking.h"
#include "analysis/lib/search/together.h"

enum {
    /* After this many failures, the front makes do with the points that are checked. */
    FRONT_SETBACKS = 3,
    /* Neighbours share most of their loops and so their faults: a few go ahead of the rest. */
    VANGUARD = 2,
};

static bool wants_memcheck(const struct select_job *selection, const struct setting *setting)
{
    enum memcheck_scope scope = selection->request->memcheck;
    if (setting->memcheck != CHECK_NOT_RUN && setting->memcheck != CHECK_CLEAN_IN_PLAN)
        return false;
    return scope == MEMCHECK_BEST ? setting == selection->search->best : scope != MEMCHECK_NONE;
}

static bool is_checked(const struct select_job *selection, const struct setting *setting)
{
    return setting->perturb != CHECK_NOT_RUN && !wants_memcheck(selection, setting);
}

/* The best, then the front from its fastest point down: those within the bound, then the rest. */
static struct batch list_recommended(const struct search *search)
{
    struct batch batch = {0};
    if (search->best)
        batch_add(&batch, search->best);
    for (size_t i = search->front_count; i-- > 0;)
        if (setting_passes(search->front[i]))
            batch_add(&batch, search->front[i]);
    for (size_t i = 0; i < search->front_count; i++)
        batch_add(&batch, search->front[i]);
    return batch;
}

/* Passing variants of the same loop would each take the place of one that failed, and fail in
 * turn. Checking them together saves making the selection again for each. */
static bool check_kin(const struct select_job *selection, const struct setting *failed)
{
    const struct search *search = selection->search;
    struct batch batch = {0};
    for (size_t i = 0; i < search->variant_count; i++) {
        const struct variant *variant = search->variants[i];
        const struct variant *part = setting_part(failed, variant->candidate);
        if (part && part->alone->memcheck == CHECK_FAILED &&
            part->manner.repair == variant->manner.repair && setting_passes(variant->alone) &&
            variant->alone->memcheck == CHECK_NOT_RUN)
            batch_add(&batch, variant->alone);
    }
    return batch_examine(&batch, EXAM_MEMCHECK, selection);
}

static bool find_fault(const struct select_job *selection, const struct setting *failed)
{
    struct batch batch = {0};
    if (failed->judgement.verdict != VERDICT_MEMORY_ERROR || failed->memcheck != CHECK_FAILED)
        return true;
    for (size_t i = 0; i < failed->part_count; i++) {
        struct setting *alone = failed->parts[i]->alone;
        if (!alone->judgement.is_admissible && failed->part_count > 1) {
            free((void *)batch.settings);
            return true;
        }
        if (alone->memcheck == CHECK_NOT_RUN || alone->memcheck == CHECK_CLEAN_IN_PLAN)
            batch_add(&batch, alone);
    }
    return batch_examine(&batch, EXAM_MEMCHECK, selection) && check_kin(selection, failed);
}

static void credit_parts(const struct setting *setting)
{
    for (size_t i = 0; setting->memcheck == CHECK_CLEAN && i < setting->part_count; i++)
        if (setting->parts[i]->alone->memcheck == CHECK_NOT_RUN)
            setting->parts[i]->alone->memcheck = CHECK_CLEAN_IN_PLAN;
}

static bool are_all_usable(const struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (!setting_is_usable(batch->settings[i]))
            return false;
    return true;
}

static bool perturb(const struct select_job *selection, const struct batch *recommended)
{
    struct batch batch = {0};
    for (size_t i = 0; i < recommended->count; i++)
        if (recommended->settings[i]->perturb == CHECK_NOT_RUN)
            batch_add(&batch, recommended->settings[i]);
    return batch_examine(&batch, EXAM_PERTURB, selection);
}

static bool memcheck(const struct select_job *selection, const struct batch *recommended,
                     size_t most)
{
    struct batch batch = {0};
    for (size_t i = 0; i < recommended->count && batch.count < most; i++)
        if (wants_memcheck(selection, recommended->settings[i]))
            batch_add(&batch, recommended->settings[i]);
    bool ok = batch_examine(&batch, EXAM_MEMCHECK, selection);
    for (size_t i = 0; ok && i < recommended->count; i++)
        ok = find_fault(selection, recommended->settings[i]);
    for (size_t i = 0; i < recommended->count; i++)
        credit_parts(recommended->settings[i]);
    return ok;
}

static bool check_recommended(const struct select_job *selection, bool *all_held)
{
    struct batch recommended = list_recommended(selection->search);
    bool ok = perturb(selection, &recommended);
    if (ok && are_all_usable(&recommended))
        ok = memcheck(selection, &recommended, VANGUARD);
    if (ok && are_all_usable(&recommended))
        ok = memcheck(selection, &recommended, recommended.count);
    *all_held = are_all_usable(&recommended);
    free((void *)recommended.settings);
    return ok;
}

static bool memcheck_all_that_pass(const struct select_job *selection, bool *was_needed)
{
    const struct search *search = selection->search;
    struct batch batch = {0};
    for (size_t i = 0; i < search->variant_count; i++) {
        struct setting *alone = search->variants[i]->alone;
        if (setting_passes(alone) && wants_memcheck(selection, alone))
            batch_add(&batch, alone);
    }
    *was_needed = batch.count > 0;
    return batch_examine(&batch, EXAM_MEMCHECK, selection);
}

static bool judge_alone(const struct select_job *selection)
{
    bool goes_on = selection->request->memcheck == MEMCHECK_ALL;
    do {
        if (!alone_explore(selection) || (goes_on && !memcheck_all_that_pass(selection, &goes_on)))
            return false;
    } while (goes_on);
    ranking_sort(selection->request, selection->search);
    return true;
}

static bool choose(const struct select_job *selection)
{
    bool all_held = false;
    for (int setbacks = 0; !all_held; setbacks++) {
        if (!judge_alone(selection) || !together_combine(selection))
            return false;
        front_pick(selection, setbacks < FRONT_SETBACKS ? NULL : is_checked);
        if (!check_recommended(selection, &all_held))
            return false;
    }
    return true;
}

/* Its first trial ran beside others, so a second by itself shows if they disturbed it. */
static bool repeat_the_first_step(const struct select_job *selection)
{
    struct batch batch = {0};
    if (selection->search->best)
        batch_add(&batch, selection->search->steps[0].setting);
    return batch_examine(&batch, EXAM_REPEAT, selection);
}

static bool validate(const struct select_job *selection)
{
    if (selection->request->held_out.count == 0)
        return true;
    struct batch batch = list_recommended(selection->search);
    return batch_examine(&batch, EXAM_HELD_OUT, selection);
}

static enum outcome find_outcome(const struct search *search)
{
    if (search->best)
        return OUTCOME_FOUND;
    if (search->candidate_count == 0)
        return OUTCOME_NO_CANDIDATE;
    if (search->setting_count == 0)
        return OUTCOME_NONE_PERFORABLE;
    return search->is_cut_short ? OUTCOME_OUT_OF_TIME : OUTCOME_NONE_PASSED;
}

bool select_run(const struct select_job *selection)
{
    if (!choose(selection) || !validate(selection) || !repeat_the_first_step(selection))
        return false;
    selection->search->outcome = find_outcome(selection->search);
    return true;
}
