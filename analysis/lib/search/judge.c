/* A setting runs once on each input. If its loss passes on all, it runs again on each with malloc's
 * memory full of junk: a result that changes then rested on memory that a skipped iteration would
 * have written. */
#include "analysis/lib/search/judge.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/common/table.h"

/* One setting on one input. */
struct cell {
    const char *setting;
    const struct baseline *baseline;
    struct judgement judgement;
    uint64_t output_hash;
};

struct batch {
    struct lab *lab;
    struct cell *cells; /* each setting's are together, in the order of the inputs */
    size_t cell_count;
    size_t *running; /* the cell of each trial that is under way */
};

/* As when the program dies inside a script or a pipeline that succeeds all the same. */
static const char no_profile[] = "never reached its exit";

static void condemn(struct judgement *judgement, enum verdict verdict, const char *detail)
{
    judgement->verdict = verdict;
    snprintf(judgement->detail, sizeof judgement->detail, "%s", detail);
    if (verdict == VERDICT_CRASH || verdict == VERDICT_HANG)
        judgement->speedup = judgement->loss = judgement->bias = NAN;
}

static double speedup_over(const struct baseline *baseline, double cost)
{
    return fmax(baseline->cost, 1) / fmax(cost, 1);
}

static uint64_t hash_output(const struct trial_result *result)
{
    return hash_bytes(result->output.size ? result->output.bytes : "", result->output.size);
}

static void measure(const struct lab *lab, struct cell *cell, const struct trial_result *result)
{
    struct judgement *judgement = &cell->judgement;
    struct quality quality = lab_compare(lab, cell->baseline, result);
    /* So that a loss of exactly the bound passes, however the division rounded. */
    double bound = lab->request->max_loss * (1 + 1e-9);

    judgement->speedup = speedup_over(cell->baseline, (double)result->used.work);
    judgement->loss = quality.loss;
    judgement->bias = quality.bias;
    judgement->verdict = quality.loss <= bound ? VERDICT_PERFORATABLE : VERDICT_HIGH_LOSS;
    snprintf(judgement->detail, sizeof judgement->detail, "%s", quality.detail);
    cell->output_hash = hash_output(result);
}

static void on_trial(size_t index, struct trial_result *result, void *data)
{
    struct batch *batch = data;
    struct cell *cell = &batch->cells[batch->running[index]];

    if (!trial_succeeded(result)) {
        bool hung = result->end == TRIAL_OVER_WORK || result->end == TRIAL_OVER_TIME;
        char *end = trial_describe_end(result);
        condemn(&cell->judgement, hung ? VERDICT_HANG : VERDICT_CRASH, end);
        free(end);
    } else if (result->profile.processes == 0) {
        condemn(&cell->judgement, VERDICT_CRASH, no_profile);
    } else {
        measure(batch->lab, cell, result);
    }
    lab_count_trial(batch->lab);
}

static bool output_changed(const struct lab *lab, const struct cell *cell,
                           const struct trial_result *result)
{
    if (cell->baseline->is_bytewise)
        return hash_output(result) != cell->output_hash;
    double loss = lab_compare(lab, cell->baseline, result).loss;
    return fabs(loss - cell->judgement.loss) > 2 * ROUNDING_LOSS;
}

static void on_perturbed_trial(size_t index, struct trial_result *result, void *data)
{
    struct batch *batch = data;
    struct cell *cell = &batch->cells[batch->running[index]];
    char *what = NULL;

    if (!trial_succeeded(result))
        what = trial_describe_end(result);
    else if (result->profile.processes == 0)
        what = xstrdup(no_profile);
    else if (output_changed(batch->lab, cell, result))
        what = xstrdup("the output changed");
    if (what) {
        char *detail = xformat("%s under MALLOC_PERTURB_", what);
        condemn(&cell->judgement, VERDICT_MEMORY_ERROR, detail);
        free(detail);
        free(what);
    }
    lab_count_trial(batch->lab);
}

/* Runs the cells of the settings whose output is acceptable so far. */
static bool run_cells(struct batch *batch, const struct judgement *so_far, enum trial_kind kind,
                      trial_handler *handler, struct error *error)
{
    struct lab *lab = batch->lab;
    struct trial *trials = xcalloc(batch->cell_count, sizeof *trials);
    size_t count = 0;

    for (size_t i = 0; i < batch->cell_count; i++) {
        if (so_far[i / lab->baseline_count].verdict > VERDICT_NO_GAIN)
            continue;
        batch->running[count] = i;
        trials[count++] = lab_trial(batch->cells[i].baseline, kind, batch->cells[i].setting);
    }
    lab->total += count;
    bool ok = runner_run(lab->runner, trials, count, lab->jobs, handler, batch, error);
    free(trials);
    return ok;
}

/* Time is measured one trial at a time and without probes, unlike work. */
static bool time_cells(struct batch *batch, struct error *error)
{
    if (batch->lab->request->clock == SEARCH_CLOCK_WORK)
        return true;
    for (size_t i = 0; i < batch->cell_count; i++)
        batch->lab->total += isnan(batch->cells[i].judgement.speedup) ? 0 : CLOCK_REPEATS;
    for (size_t i = 0; i < batch->cell_count; i++) {
        struct cell *cell = &batch->cells[i];
        double cost = 0;
        if (isnan(cell->judgement.speedup))
            continue;
        if (!lab_measure_time(batch->lab, cell->baseline, cell->setting, &cost, error))
            return false;
        if (isnan(cost))
            condemn(&cell->judgement, VERDICT_CRASH, "failed when it was timed");
        else
            cell->judgement.speedup = speedup_over(cell->baseline, cost);
    }
    return true;
}

static enum verdict verdict_on_input(const struct judgement *judgement)
{
    if (judgement->verdict == VERDICT_PERFORATABLE && judgement->speedup <= SEARCH_LEAST_GAIN)
        return VERDICT_NO_GAIN;
    return judgement->verdict;
}

static struct judgement fold_inputs(const struct cell *cells, size_t count, double to_beat)
{
    size_t worst = 0;
    size_t lossiest = 0;
    double log_sum = 0;

    for (size_t i = 0; i < count; i++) {
        const struct judgement *one = &cells[i].judgement;
        enum verdict worst_verdict = verdict_on_input(&cells[worst].judgement);
        if (verdict_on_input(one) > worst_verdict ||
            (verdict_on_input(one) == worst_verdict && one->loss > cells[worst].judgement.loss))
            worst = i;
        if (one->loss > cells[lossiest].judgement.loss)
            lossiest = i;
        log_sum += log(one->speedup);
    }

    struct judgement all = cells[worst].judgement;
    all.verdict = verdict_on_input(&all);
    all.input = count > 1 && all.verdict != VERDICT_PERFORATABLE ? worst : NO_INDEX;
    if (isnan(all.speedup))
        return all;
    all.speedup = exp(log_sum / (double)count);
    all.loss = cells[lossiest].judgement.loss;
    all.bias = cells[lossiest].judgement.bias;
    if (all.verdict == VERDICT_PERFORATABLE && all.speedup <= to_beat * SEARCH_LEAST_GAIN)
        all.verdict = VERDICT_NO_GAIN;
    return all;
}

static void fold(const struct batch *batch, double to_beat, struct judgement *judgements)
{
    size_t inputs = batch->lab->baseline_count;
    for (size_t i = 0; i < batch->cell_count; i += inputs)
        *judgements++ = fold_inputs(&batch->cells[i], inputs, to_beat);
}

static bool judge_settings(void *data, const char *const *settings, size_t count, double to_beat,
                           struct judgement *judgements, struct error *error)
{
    struct lab *lab = data;
    size_t inputs = lab->baseline_count;
    struct batch batch = {
        .lab = lab,
        .cell_count = count * inputs,
        .cells = xcalloc(count * inputs, sizeof *batch.cells),
        .running = xcalloc(count * inputs, sizeof *batch.running),
    };

    for (size_t i = 0; i < count; i++) {
        judgements[i].verdict = VERDICT_PERFORATABLE;
        for (size_t j = 0; j < inputs; j++)
            batch.cells[i * inputs + j] =
                (struct cell){.setting = settings[i], .baseline = &lab->baselines[j]};
    }
    bool ok =
        run_cells(&batch, judgements, TRIAL_PROFILED, on_trial, error) && time_cells(&batch, error);
    if (ok && lab->search->memory_checked) {
        fold(&batch, to_beat, judgements);
        ok = run_cells(&batch, judgements, TRIAL_PERTURBED, on_perturbed_trial, error);
    }
    fold(&batch, to_beat, judgements);
    free(batch.cells);
    free(batch.running);
    return ok;
}

struct judge judge_in(struct lab *lab)
{
    return (struct judge){judge_settings, lab};
}
