/* Component models: what each function needs of each machine on which it was measured.
 *
 * A model starts as {0}, and owns all its strings and arrays, which grow by APPEND. */
#ifndef QOSPROF_COMPONENT_COMPONENT_H
#define QOSPROF_COMPONENT_COMPONENT_H

#include <stdio.h>

#include "analysis/lib/base/json.h"
#include "analysis/lib/component/figure.h"
#include "analysis/lib/component/growth.h"
#include "analysis/lib/machine/platform.h"

#define COMPONENT_MODEL_FORMAT "qosprof-model"
#define COMPONENT_MODEL_VERSION 1

enum {
    PLATFORM_LIMIT = 1000
};

/* Figures over some calls. */
struct call_usage {
    uint64_t calls; /* in one round of runs; never 0 */
    struct call_figure figures[FIGURE_COUNT];
};

/* The calls for which a parameter was from `from` to `upto`, both included. One parameter's
 * intervals ascend and do not overlap. */
struct condition {
    char *parameter;
    double from;
    double upto;
    struct call_usage usage;
};

/* How a figure's average depends on a parameter. */
struct figure_growth {
    char *parameter;
    enum figure_id figure;
    struct growth curve;
};

/* One function on one platform. */
struct measurement {
    size_t platform;   /* an index in the model */
    uint64_t rounds;   /* how often the runs were repeated */
    bool is_saturated; /* by then its ranges had stopped growing */
    struct call_usage usage;
    struct condition *conditions;
    size_t condition_count;
    struct figure_growth *growths;
    size_t growth_count;
};

struct provided_function {
    char *name;                       /* as in reports; unique in its component */
    char *file;                       /* a portable_path, or NULL */
    struct measurement *measurements; /* at most one a platform; none if it was never called */
    size_t measurement_count;
};

struct component {
    char *name; /* unique */
    struct provided_function *functions;
    size_t function_count;
};

struct named_platform {
    char *name; /* unique; by default the CPU's */
    struct platform machine;
};

struct component_model {
    struct named_platform *platforms;
    size_t platform_count;
    struct component *components;
    size_t component_count;
};

/* `model` must be empty, and stays so on failure. The second is for a document that is loaded;
 * its path is for messages, and may be NULL. */
bool component_model_load(struct component_model *model, const char *path, struct error *error);
bool component_model_read(struct component_model *model, const json_t *document, const char *path,
                          struct error *error);

/* Loads each file, where "-" is standard input, and merges it into `model`, which a failure
 * empties. */
bool component_model_load_all(struct component_model *model, const struct strings *paths,
                              struct error *error);

/* Moves all of `other` into `model`, and leaves it empty. Platforms with one name and description
 * become one, unless a function was measured on both: nothing is pooled, so the later platform is
 * then called "NAME (2)". A measurement that the model has already is kept once. */
void component_model_merge(struct component_model *model, struct component_model *other);

/* Sorts components and functions by name, and measurements by platform. Reading and merging do. */
void component_model_sort(struct component_model *model);

/* Write errors stay in the stream. */
void component_model_write(const struct component_model *model, FILE *out);

/* These give NULL or NO_INDEX for what is not there. The first two need a sorted model. */
const struct component *component_named(const struct component_model *model, const char *name);
const struct provided_function *component_function(const struct component *component,
                                                   const char *name);
size_t component_model_platform(const struct component_model *model, const char *name);
const struct measurement *measurement_on(const struct provided_function *function, size_t platform);

/* A figure over all platforms that have it, weighted by their calls. It has no source if none has,
 * and its reason belongs to the function. */
struct call_figure figure_over_platforms(const struct provided_function *function,
                                         enum figure_id id);

void condition_free(struct condition *condition);
void measurement_free(struct measurement *measurement);
void component_model_free(struct component_model *model);

#endif
