/* An acceptability model: criteria that measure a run's outputs against the unperforated run's, and
 * validators that the outputs must pass. docs/quality.md is the user's account.
 *
 *   model_read  ->  reference_prepare, once for each input  ->  reference_judge, for each trial
 *
 * Whatever a trial wrote gives an assessment, never an error. */
#ifndef QOSPROF_QUALITY_MODEL_H
#define QOSPROF_QUALITY_MODEL_H

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/span.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/trial/trial.h"

enum {
    MODEL_VERSION = 1,
    MODEL_MOST_CRITERIA = 16,
    ASSESSMENT_DETAIL_SIZE = 200,
};

#define MODEL_FORMAT "qosprof-quality"

struct validator {
    const char *command;
    const char *source;
};

/* What to tell a user whose output failed only because of a model's `fallback`. */
#define FALLBACK_ADVICE                                                                            \
    "give --metric psnr or ssim for a picture, snr for a sound, or size; with --decode if the "    \
    "format needs it"

struct model {
    double max_loss;          /* the bound on an assessment's `loss` */
    bool max_loss_is_implied; /* by the criteria's own bounds, which then decide alone */

    struct strings files; /* for a trial's `fixed_files` */

    /* Set by reference_prepare. */
    const char *fallback; /* why the outputs are compared exactly after all, or NULL */
    char *caveat;         /* how an output may have been misread, or NULL */

    struct criterion *criteria;
    size_t criterion_count;
    struct validator *validators;
    size_t validator_count;
    bool takes_mean;    /* of the criteria's losses, rather than the worst */
    json_t *definition; /* what model_read was given, without `max_loss`; it owns the strings */
};

/* One criterion's figures. Only `value` may be other than finite. */
struct figures {
    double value; /* in the metric's own unit: dB, bytes...; NaN if there is none */
    double loss;
    double bias;
    double compensated_loss; /* once the output is divided by 1 - bias */
    bool within_bound;       /* its own, if it has one */
};

/* Owns no memory. */
struct assessment {
    double loss; /* these three are finite, and do not depend on `max_loss` */
    double bias;
    double compensated_loss;
    bool is_valid;      /* every validator passed; if not, the loss is at least 1 */
    bool is_admissible; /* valid, and each criterion is within its own bound */
    bool passes;        /* admissible, and `loss` is within `max_loss` */
    char detail[ASSESSMENT_DETAIL_SIZE]; /* what the figures do not tell, or "" */
    size_t criterion_count;
    struct figures criteria[MODEL_MOST_CRITERIA];
};

/* From the members of a model file. Whatever the result, end with model_free. */
bool model_read(struct model *model, const json_t *definition, struct error *error);
void model_free(struct model *model);

/* Whether a command or a path of the model has {input}. */
bool model_needs_input(const struct model *model);

/* The same on any machine for models that assess alike. It leaves out `max_loss`. */
uint64_t model_digest(const struct model *model);

/* The name of the metric in use, after any fallback, or "model" if there are several. */
const char *model_metric_name(const struct model *model);

/* Completes "loss is ...". The caller frees it. */
char *model_summary(const struct model *model);

/* A document that --model reads. */
json_t *model_to_json(const struct model *model);

/* The bytes that a criterion starts from, borrowed from the result. */
struct span model_source(const struct model *model, size_t criterion,
                         const struct trial_result *result);

/* Of all that the criteria and validators read. Runs with the same hash are assessed alike. */
uint64_t model_hash_outputs(const struct model *model, const struct trial_result *result);

/* What the trials on one input are measured against. It borrows the model, the runner and the
 * unperforated run, which must all outlive it, and `input`, which may be NULL. Fails if the model
 * cannot judge that run, or finds it unacceptable. A fallback holds for all of a model's
 * references, the earlier ones too. */
struct reference *reference_prepare(struct model *model, struct runner *runner, const char *input,
                                    const struct trial_result *run, struct error *error);
void reference_free(struct reference *reference);

/* For a trial that succeeded. It may run the user's commands, and may be called from a trial
 * handler. It fails only as runner_run does: when interrupted, or unable to do its own part. */
bool reference_judge(const struct reference *reference, const struct trial_result *result,
                     struct assessment *assessment, struct error *error);

/* A loss of exactly the bound is, however the division rounded. */
static inline bool loss_is_within(double loss, double max_loss)
{
    return loss <= max_loss * (1 + 1e-9);
}

/* Sets `passes` from the rest. */
void assessment_conclude(const struct model *model, struct assessment *assessment);

/* An array with an object for each criterion: its name and its figures. */
json_t *assessment_criteria_json(const struct model *model, const struct assessment *assessment);

/* To a journal and back. Restoring works `passes` out afresh, and is false for other JSON. */
json_t *assessment_save(const struct assessment *assessment);
bool assessment_restore(const struct model *model, const json_t *saved,
                        struct assessment *assessment);

#endif
