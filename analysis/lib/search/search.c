/* The stages of a search, in order. */
#include "analysis/lib/search/search.h"

#include <stdlib.h>

#include "analysis/lib/search/baseline.h"
#include "analysis/lib/search/candidates.h"
#include "analysis/lib/search/judge.h"
#include "analysis/lib/search/timing.h"

const char *const search_clock_names[] = {
    [SEARCH_CLOCK_WORK] = "work",
    [SEARCH_CLOCK_WALL] = "wall",
    [SEARCH_CLOCK_CPU] = "cpu",
};

const char *const verdict_names[] = {
    [VERDICT_PERFORATABLE] = "perforatable",
    [VERDICT_NO_GAIN] = "no-gain",
    [VERDICT_HIGH_LOSS] = "high-loss",
    [VERDICT_MEMORY_ERROR] = "memory-error",
    [VERDICT_HANG] = "hang",
    [VERDICT_CRASH] = "crash",
};

const char *const timing_verdict_names[] = {
    [TIMING_NOT_RUN] = "not-run", [TIMING_REAL] = "real",     [TIMING_NOT_REAL] = "not-real",
    [TIMING_SLOWER] = "slower",   [TIMING_FAILED] = "failed",
};

const char *const outcome_names[] = {
    [OUTCOME_FOUND] = "found",
    [OUTCOME_NO_CANDIDATE] = "no-candidate",
    [OUTCOME_NONE_PERFORABLE] = "none-perforable",
    [OUTCOME_NONE_PASSED] = "none-passed",
};

static void pick_candidates(const struct lab *lab)
{
    const struct profile **profiles =
        (const struct profile **)xcalloc(lab->baseline_count, sizeof(const struct profile *));
    for (size_t i = 0; i < lab->baseline_count; i++)
        profiles[i] = &lab->baselines[i].run.profile;
    candidates_pick(profiles, lab->baseline_count, lab->search);
    free((void *)profiles);
}

static bool run_stages(struct lab *lab, struct error *error)
{
    struct search *search = lab->search;
    struct judge judge = judge_in(lab);

    if (!baselines_establish(lab, error))
        return false;
    pick_candidates(lab);
    select_variants(lab->request, search);
    if (search->variant_count > 0) {
        lab_begin_stage(lab, "trying each loop alone", 0);
        if (!select_alone(lab->request, &judge, search, error))
            return false;
        if (search->variants[0].judgement.verdict == VERDICT_PERFORATABLE)
            lab_begin_stage(lab, "combining the loops that passed", 0);
    }
    if (!select_together(&judge, search, error))
        return false;
    if (search->best && !timing_confirm(lab, error))
        return false;
    return search->variant_count == 0 || baselines_confirm(lab, error);
}

bool search_run(const struct search_request *request, struct runner *runner, struct search *search,
                struct error *error)
{
    struct lab lab = {.request = request, .runner = runner, .search = search};
    bool ok = run_stages(&lab, error);
    baselines_free(&lab);
    return ok;
}

void search_free(struct search *search)
{
    for (size_t i = 0; i < search->candidate_count; i++)
        candidate_free(&search->candidates[i]);
    for (size_t i = 0; i < search->variant_count; i++)
        free(search->variants[i].perforate);
    for (size_t i = 0; i < search->step_count; i++)
        free(search->steps[i].perforate);
    free(search->metric_caveat);
    free(search->candidates);
    free(search->variants);
    free(search->steps);
    *search = (struct search){0};
}
