/* A setting runs once on each input, and the worst of those readings gives its verdict. */
#include "analysis/lib/search/judge.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/search/reading.h"
#include "analysis/lib/search/safety.h"

enum {
    FEWEST_FOR_GUESSING = 3 /* the next step, and the one after it either way */
};

/* The part of the budget by which combining must end. A result that is checked is worth more than
 * a faster one that is not, so the search gives way to one memcheck if that can fit at all. */
static double search_part(const struct lab *lab)
{
    const double most = 0.6;
    const double least = 0.15;
    double memcheck_ns = 0;
    for (size_t i = 0; i < lab->searched.count; i++)
        memcheck_ns += reading_estimate_ns(READING_FIRST_ERROR, &lab->searched.baselines[i]);

    double part = 0.75 - memcheck_ns / lab_trial_budget_ns(lab);
    return lab->request->memcheck == MEMCHECK_NONE || part < least ? most : fmin(most, part);
}

static double speedup_of(const struct reading *reading)
{
    return reading->failure ? NAN : fmax(reading->baseline->cost, 1) / fmax(reading->cost, 1);
}

static enum verdict verdict_of(const struct reading *reading)
{
    if (reading->failure)
        return reading->failure;
    if (!reading->assessment.passes)
        return VERDICT_HIGH_LOSS;
    return speedup_of(reading) > SEARCH_LEAST_GAIN ? VERDICT_PERFORATABLE : VERDICT_NO_GAIN;
}

static bool is_worse(const struct reading *a, const struct reading *b)
{
    return verdict_of(a) != verdict_of(b) ? verdict_of(a) > verdict_of(b)
                                          : a->assessment.loss > b->assessment.loss;
}

static struct judgement fold(const struct lab *lab, const struct reading *readings, size_t count)
{
    const struct reading *worst = readings;
    const struct reading *lossiest = readings;
    struct judgement all = {.is_admissible = true};
    double log_sum = 0;

    for (const struct reading *reading = readings; reading < readings + count; reading++) {
        if (is_worse(reading, worst))
            worst = reading;
        if (reading->assessment.loss > lossiest->assessment.loss)
            lossiest = reading;
        log_sum += log(speedup_of(reading));
        all.is_admissible &=
            reading->assessment.is_admissible && speedup_of(reading) > SEARCH_LEAST_GAIN;
    }
    all.verdict = verdict_of(worst);
    all.speedup = exp(log_sum / (double)count);
    all.assessment = worst->failure
                         ? (struct assessment){.loss = NAN, .bias = NAN, .compensated_loss = NAN}
                         : lossiest->assessment;
    all.lossiest_input = lossiest->baseline->input;
    all.input = all.verdict == VERDICT_PERFORATABLE ? NULL : lab_name_input(lab, worst->baseline);
    snprintf(all.detail, sizeof all.detail, "%s",
             worst->failure ? worst->detail : worst->assessment.detail);
    return all;
}

/* Work comes with the run. Other clocks need runs of their own, one at a time. */
static bool put_on_the_clock(struct lab *lab, struct reading *runs, size_t count, double part,
                             struct error *error)
{
    struct reading *costs = xcalloc(count, sizeof *costs);
    for (size_t i = 0; i < count; i++)
        if (runs[i].is_taken && !runs[i].failure)
            costs[i] = (struct reading){
                .kind = READING_COST, .baseline = runs[i].baseline, .perforate = runs[i].perforate};

    bool ok = readings_take(lab, costs, count, part, error);
    for (size_t i = 0; i < count; i++) {
        if (costs[i].baseline && (!costs[i].is_taken || costs[i].failure))
            runs[i] = costs[i];
        else
            runs[i].cost = costs[i].cost;
    }
    free(costs);
    return ok;
}

static bool are_all_taken(const struct reading *readings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!readings[i].is_taken)
            return false;
    return true;
}

static bool judge_on(struct lab *lab, struct input_set inputs, const struct batch *batch,
                     double part, struct error *error)
{
    size_t count = batch->count * inputs.count;
    struct reading *runs = readings_for(batch, inputs, READING_RUN);
    bool counts_work = lab->request->clock == SEARCH_CLOCK_WORK;
    bool ok = readings_take(lab, runs, count, part, error) &&
              (counts_work || put_on_the_clock(lab, runs, count, part, error));

    for (size_t i = 0; ok && i < batch->count; i++) {
        struct setting *setting = batch->settings[i];
        setting->is_judged = are_all_taken(&runs[i * inputs.count], inputs.count);
        if (setting->is_judged)
            setting->judgement = fold(lab, &runs[i * inputs.count], inputs.count);
    }
    readings_free(runs, count);
    return ok;
}

/* Each setting has a stand-in, so that nothing found here can touch the search's own verdicts. */
static bool validate(struct lab *lab, const struct batch *batch, struct error *error)
{
    struct setting *stand_ins = xcalloc(batch->count, sizeof *stand_ins);
    struct batch all = {0};
    struct batch sound = {0};

    for (size_t i = 0; i < batch->count; i++) {
        stand_ins[i].perforate = batch->settings[i]->perforate;
        batch_add(&all, &stand_ins[i]);
    }
    bool ok = judge_on(lab, lab->held_out, &all, 1, error);
    for (size_t i = 0; i < batch->count; i++)
        if (stand_ins[i].is_judged && stand_ins[i].judgement.verdict <= VERDICT_HIGH_LOSS)
            batch_add(&sound, &stand_ins[i]);
    ok = ok && safety_perturb(lab, lab->held_out, &sound, error);
    for (size_t i = 0; i < batch->count; i++) {
        batch->settings[i]->is_validated = stand_ins[i].is_judged;
        batch->settings[i]->held_out = stand_ins[i].judgement;
    }
    free((void *)all.settings);
    free((void *)sound.settings);
    free(stand_ins);
    return ok;
}

static bool repeat(struct lab *lab, const struct batch *batch, struct error *error)
{
    const double same_loss = 1e-5;
    struct input_set first = {lab->baselines, 1};
    struct reading *before = readings_for(batch, first, READING_RUN);
    struct reading *again = readings_for(batch, first, READING_REPEAT);
    bool ok = lab->baselines->noise > 0 || (readings_take(lab, before, batch->count, 1, error) &&
                                            readings_take(lab, again, batch->count, 1, error));

    for (size_t i = 0; i < batch->count; i++)
        if (again[i].is_taken && (again[i].failure || fabs(again[i].assessment.loss -
                                                           before[i].assessment.loss) > same_loss))
            lab->search->trials_disagree = true;
    readings_free(before, batch->count);
    readings_free(again, batch->count);
    return ok;
}

/* Only processors that would stand idle run guesses, and only while a trial is needed anyway. */
static bool run_ahead(struct lab *lab, const struct batch *batch, struct error *error)
{
    const struct runner *runner = lab->runner;
    size_t room =
        runner->remote && !runner->stays_local ? SIZE_MAX : lab->jobs / lab->searched.count;
    struct batch guesses = {batch->settings, batch->count < room ? batch->count : room};
    size_t count = guesses.count * lab->searched.count;

    if (room < FEWEST_FOR_GUESSING || lab->request->budget_ns || lab->request->model->files.count)
        return true;
    struct reading *runs = readings_for(&guesses, lab->searched, READING_RUN);
    bool ok = reading_recall(lab, &runs[0]) || readings_take(lab, runs, count, 1, error);
    readings_free(runs, count);
    return ok;
}

static void announce(struct lab *lab, enum exam exam)
{
    static const char *const stages[] = {
        [EXAM_ALONE] = "trying each loop alone",
        [EXAM_TOGETHER] = "combining the loops that passed",
        [EXAM_MEMCHECK] = "looking for memory errors with Valgrind",
        [EXAM_HELD_OUT] = "trying the held-out inputs",
    };
    const char *stage = stages[exam == EXAM_AHEAD ? EXAM_TOGETHER : exam];
    if (stage && stage != lab->stage)
        lab_begin_stage(lab, stage, 0);
}

static bool examine(void *data, enum exam exam, const struct batch *batch, struct error *error)
{
    struct lab *lab = data;
    announce(lab, exam);
    switch (exam) {
    case EXAM_ALONE:
        return judge_on(lab, lab->searched, batch, search_part(lab) * 2 / 3, error);
    case EXAM_TOGETHER:
        return judge_on(lab, lab->searched, batch, search_part(lab), error);
    case EXAM_RETRACE:
        return judge_on(lab, lab->searched, batch, INFINITY, error);
    case EXAM_AHEAD:
        return run_ahead(lab, batch, error);
    case EXAM_PERTURB:
        return safety_perturb(lab, lab->searched, batch, error);
    case EXAM_MEMCHECK:
        return safety_memcheck(lab, batch, error);
    case EXAM_REPEAT:
        return repeat(lab, batch, error);
    default:
        return validate(lab, batch, error);
    }
}

struct judge judge_in(struct lab *lab)
{
    return (struct judge){examine, lab};
}
