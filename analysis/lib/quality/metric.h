/* Metrics, and the criteria that apply them. A metric is a file that defines its struct metric, and
 * a row in METRICS. It is a pure function of the bytes that it is given. */
#ifndef QOSPROF_QUALITY_METRIC_H
#define QOSPROF_QUALITY_METRIC_H

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/span.h"
#include "analysis/lib/pick/pick.h"

enum direction {
    BETTER_SAME,
    BETTER_LOWER,
    BETTER_HIGHER,
};

/* Each is NaN if it was not given. All but the first are in the metric's own unit. */
struct bounds {
    double max_loss;
    double at_least;
    double at_most;
    double max_change;
};

/*   source  ->  decode  ->  measure  ->  picker  ->  metric
 *
 * The model's definition owns the strings. Those after `source` may be NULL. */
struct criterion {
    char *name;
    const struct metric *metric;
    const char *source;
    const char *decode;
    const char *measure;
    const char *against; /* a path that may hold {input} */
    struct picker picker;
    double *weights; /* of the numbers, over and over; or NULL */
    size_t weight_count;
    enum direction better;
    struct bounds bounds;
    double weight; /* in the model's loss */
};

bool criterion_has_bound(const struct criterion *criterion);

enum {
    MEASURE_DETAIL_SIZE = 160
};

struct measure {
    double value;
    double lowest; /* of the values, where `value` is a mean of several */
    double highest;
    double change; /* the largest for the worse, in the metric's own unit */
    double loss;   /* finite; 0 for an output as good as the reference */
    double bias;   /* positive where the output falls short */
    double compensated_loss;
    bool is_ruined; /* nothing could be compared: the loss is 1, and `detail` says why */
    char detail[MEASURE_DETAIL_SIZE];
};

/* The settings that a criterion with this metric may have. */
enum {
    TAKES_PICKER = 1,
    TAKES_WEIGHTS = 2,
    TAKES_DIRECTION = 4,
    TAKES_MEASURE = 8,
    TAKES_AGAINST = 16, /* its value is a likeness, so more is better */
};

struct metric {
    const char *name;
    const char *summary; /* completes "loss is ..." */
    const char *unit;    /* with the space before it, or "" */
    unsigned takes;

    /* Turns bytes into a reading, or fails with the cause. `like` is the reading that it will be
     * compared with, or NULL for that one itself. If there is no `read`, a reading is the struct
     * span. The bytes outlive the reading. */
    void *(*read)(const struct criterion *criterion, struct span content, const void *like,
                  struct error *error);
    void (*release)(void *reading);
    struct measure (*compare)(const struct criterion *criterion, const void *reference,
                              const void *output);

    /* The rest may be NULL. */

    /* Why a criterion that has no other setting should fall back on `exact`, or NULL. */
    const char *(*objection)(struct span reference);
    /* How the reference may have been misread, or NULL. */
    const char *(*caveat)(const void *reading);
    /* The loss that goes with a value, whatever the reference. */
    double (*loss_at)(double value);
};

/* The default comes first. */
/* clang-format off */
#define METRICS(ROW) \
    ROW(numbers_metric) \
    ROW(exact_metric) \
    ROW(size_metric) \
    ROW(psnr_metric) \
    ROW(ssim_metric) \
    ROW(snr_metric) \
    ROW(command_metric)
/* clang-format on */

#define DECLARE(name) extern const struct metric name;
METRICS(DECLARE)
#undef DECLARE

/* Those, and NULL. */
extern const struct metric *const metrics[];

/* NULL if there is no such metric. */
const struct metric *metric_find(const char *name);

/* "numbers, exact ... or command". The caller frees it. */
char *metric_choices(void);

/* A measure of one value, with no bias and nothing to compensate. */
struct measure measure_of(double value, double loss);

struct measure measure_ruined(const char *format, ...) PRINTF_LIKE(1);

/* How much of a change counts against the output: all, or none if it is for the better. */
double change_for_worse(enum direction better, double expected, double found);

/* The factor that compensates a bias: 1 / (1 - bias), or 1 if the output has all but vanished. */
double compensation(double bias);

#endif
