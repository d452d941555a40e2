#include "analysis/lib/search/safety.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/search/reading.h"

/* Takes over the detail. */
static enum check condemn(struct setting *setting, const struct lab *lab,
                          const struct reading *reading, char *detail)
{
    setting_condemn(setting, lab_name_input(lab, reading->baseline), detail);
    free(detail);
    return CHECK_FAILED;
}

/* Perforation makes a noisy program noisier still, so there only a gross change counts. */
static bool output_changed(const struct lab *lab, const struct reading *usual,
                           const struct reading *perturbed)
{
    double before = usual->assessment.loss;
    double after = perturbed->assessment.loss;
    if (usual->baseline->is_bytewise)
        return perturbed->output_hash != usual->output_hash;
    if (usual->baseline->noise > 0)
        return !perturbed->assessment.is_valid ||
               after > 2 * fmax(before, lab->request->model->max_loss);
    return fabs(after - before) > 2 * ROUNDING_LOSS;
}

static enum check conclude_perturbed(const struct lab *lab, struct setting *setting,
                                     const struct reading *usual, const struct reading *perturbed,
                                     size_t count)
{
    enum check check = CHECK_CLEAN;
    for (size_t i = 0; i < count; i++) {
        const struct reading *reading = &perturbed[i];
        if (!reading->is_taken)
            check = CHECK_IMPOSSIBLE;
        else if (reading->failure || output_changed(lab, &usual[i], reading))
            return condemn(setting, lab, reading,
                           xformat("%s under MALLOC_PERTURB_",
                                   reading->failure ? reading->detail : "the output changed"));
    }
    return check;
}

bool safety_perturb(struct lab *lab, struct input_set inputs, const struct batch *batch,
                    struct error *error)
{
    size_t count = batch->count * inputs.count;
    struct reading *usual = readings_for(batch, inputs, READING_RUN);
    struct reading *perturbed = readings_for(batch, inputs, READING_PERTURBED);
    bool ok = !lab->search->memory_checked || (readings_take(lab, usual, count, 1, error) &&
                                               readings_take(lab, perturbed, count, 1, error));

    for (size_t i = 0; ok && i < batch->count; i++)
        batch->settings[i]->perturb =
            conclude_perturbed(lab, batch->settings[i], &usual[i * inputs.count],
                               &perturbed[i * inputs.count], inputs.count);
    readings_free(usual, count);
    readings_free(perturbed, count);
    return ok;
}

/* Most programs have no error, perforated or not. So the unperforated one goes under Valgrind only
 * once there is an error to compare. */
static bool learn_own_errors(struct lab *lab, const struct reading *readings, size_t count,
                             struct error *error)
{
    struct reading *own = xcalloc(lab->searched.count, sizeof *own);
    for (size_t i = 0; i < count; i++)
        if (readings[i].memcheck.error_count > 0 && !readings[i].baseline->is_memchecked)
            own[i % lab->searched.count] =
                (struct reading){.kind = READING_ERRORS, .baseline = readings[i].baseline};

    bool ok = readings_take(lab, own, lab->searched.count, 1, error);
    for (size_t i = 0; i < lab->searched.count; i++) {
        if (!own[i].is_taken)
            continue;
        own[i].baseline->is_memchecked = true;
        own[i].baseline->memcheck = own[i].memcheck;
        own[i].memcheck = (struct memcheck){0};
    }
    readings_free(own, lab->searched.count);
    return ok;
}

static const struct memory_error *first_new_error(const struct reading *reading)
{
    return memcheck_first_new(&reading->baseline->memcheck, &reading->memcheck);
}

/* A trial that may stop, or has stopped, at one of the program's own errors must know them. */
static void excuse_own_errors(struct reading *readings, size_t count)
{
    for (struct reading *reading = readings; reading < readings + count; reading++) {
        const struct memcheck *own = &reading->baseline->memcheck;
        bool is_settled =
            reading->is_taken && (reading->memcheck.error_count == 0 || first_new_error(reading));
        if (reading->kind == READING_FIRST_ERROR && own->error_count > 0 && !own->unchecked &&
            !is_settled) {
            reading->kind = READING_ERRORS;
            reading->is_taken = false;
        }
    }
}

/* Why the reading neither clears nor condemns its setting, or NULL. An error that the unperforated
 * program may share is no reason to ship a setting as checked, and none to blame it either. */
static const char *find_doubt(const struct reading *reading)
{
    const struct baseline *baseline = reading->baseline;
    bool has_errors = reading->memcheck.error_count > 0;
    if (!reading->is_taken || (has_errors && !baseline->is_memchecked))
        return "the time budget ran out";
    if (has_errors && baseline->memcheck.unchecked)
        return baseline->memcheck.unchecked;
    return first_new_error(reading) ? NULL : reading->memcheck.unchecked;
}

static enum check conclude_memcheck(struct lab *lab, struct setting *setting,
                                    const struct reading *readings)
{
    const char *doubt = NULL;
    for (const struct reading *reading = readings; reading < readings + lab->searched.count;
         reading++) {
        const struct memory_error *found = first_new_error(reading);
        lab->is_unfit_for_memcheck |= reading->memcheck.is_unfit;
        if (find_doubt(reading))
            doubt = find_doubt(reading);
        else if (found)
            return condemn(setting, lab, reading, xformat("%s in %s", found->kind, found->place));
    }
    if (doubt && !lab->search->memcheck_problem)
        lab->search->memcheck_problem = xstrdup(doubt);
    return doubt ? CHECK_IMPOSSIBLE : CHECK_CLEAN;
}

bool safety_memcheck(struct lab *lab, const struct batch *batch, struct error *error)
{
    size_t count = batch->count * lab->searched.count;
    struct reading *readings = readings_for(batch, lab->searched, READING_FIRST_ERROR);
    bool ok = true;

    if (!lab->is_unfit_for_memcheck) {
        excuse_own_errors(readings, count);
        ok = readings_take(lab, readings, count, 1, error) &&
             learn_own_errors(lab, readings, count, error);
        excuse_own_errors(readings, count);
        ok = ok && readings_take(lab, readings, count, 1, error);
    }
    for (size_t i = 0; ok && i < batch->count; i++)
        batch->settings[i]->memcheck =
            conclude_memcheck(lab, batch->settings[i], &readings[i * lab->searched.count]);
    readings_free(readings, count);
    return ok;
}
