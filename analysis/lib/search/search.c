/* The stages of a search, in order. */
#include "analysis/lib/search/search.h"

#include <stdlib.h>

#include "analysis/lib/base/now.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/search/baseline.h"
#include "analysis/lib/search/candidates.h"
#include "analysis/lib/search/identity.h"
#include "analysis/lib/search/judge.h"
#include "analysis/lib/search/select.h"
#include "analysis/lib/search/timing.h"

const char *const order_names[] = {
    [ORDER_HARMONIC] = "harmonic",
    [ORDER_GEOMETRIC] = "geometric",
    [ORDER_ARITHMETIC] = "arithmetic",
    [ORDER_SPEED] = "speed",
    [ORDER_LOSS] = "loss",
};

const char *const memcheck_scope_names[] = {
    [MEMCHECK_FRONT] = "front",
    [MEMCHECK_BEST] = "best",
    [MEMCHECK_ALL] = "all",
    [MEMCHECK_NONE] = "none",
};

const char *const check_names[] = {
    [CHECK_NOT_RUN] = "not-run",
    [CHECK_CLEAN] = "clean",
    [CHECK_CLEAN_IN_PLAN] = "clean-in-plan",
    [CHECK_FAILED] = "failed",
    [CHECK_IMPOSSIBLE] = "unchecked",
};

const char *const interaction_names[] = {
    [INTERACTION_NONE] = "none",
    [INTERACTION_POSITIVE] = "positive",
    [INTERACTION_NEGATIVE] = "negative",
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
    [OUTCOME_OUT_OF_TIME] = "out-of-time",
};

static void pick_candidates(const struct lab *lab)
{
    const struct profile **profiles =
        (const struct profile **)xcalloc(lab->searched.count, sizeof(const struct profile *));
    for (size_t i = 0; i < lab->searched.count; i++)
        profiles[i] = &lab->baselines[i].run.profile;
    candidates_pick(profiles, lab->searched.count, lab->search);
    free((void *)profiles);
}

static bool resume(struct lab *lab, struct error *error)
{
    struct journal *journal = &lab->journal;
    bool was_stale = false;
    if (!journal->path)
        return true;
    if (!journal_resume(journal, identity_of(lab), &was_stale, error))
        return false;
    size_t count = json_object_size(journal->records);
    if (was_stale)
        progress_remark(&lab->request->progress,
                        "starting afresh: %s is of a search with another program, command, input, "
                        "model, seed or clock",
                        journal->path);
    else if (count > 0)
        progress_remark(&lab->request->progress,
                        "resuming from %s, which holds %zu finished trial%s", journal->path, count,
                        plural(count));
    return true;
}

static bool run_stages(struct lab *lab, struct error *error)
{
    struct search *search = lab->search;
    struct judge judge = judge_in(lab);

    if (!baselines_establish(lab, error) || !resume(lab, error))
        return false;
    pick_candidates(lab);
    lab->trials_start_ns = monotonic_ns();
    if (!select_run(&(struct select_job){lab->request, &judge, search, error}))
        return false;
    if (search->best && !timing_confirm(lab, error))
        return false;
    return search->variant_count == 0 || baselines_confirm(lab, error);
}

bool search_run(const struct search_request *request, struct runner *runner, struct search *search,
                struct error *error)
{
    struct lab lab = {
        .request = request, .runner = runner, .search = search, .start_ns = monotonic_ns()};
    bool ok = journal_open(&lab.journal, request->journal, error) && run_stages(&lab, error);
    journal_close(&lab.journal);
    baselines_free(&lab);
    return ok;
}

void search_free(struct search *search)
{
    for (size_t i = 0; i < search->candidate_count; i++)
        candidate_free(&search->candidates[i]);
    settings_free(search);
    provenance_free(&search->provenance);
    free(search->noise_place);
    free(search->memcheck_problem);
    free(search->candidates);
    free(search->steps);
    free((void *)search->front);
    *search = (struct search){0};
}
