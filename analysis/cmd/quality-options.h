/* The options that describe an acceptability model, for the commands that take one. */
#ifndef QOSPROF_CMD_QUALITY_OPTIONS_H
#define QOSPROF_CMD_QUALITY_OPTIONS_H

#include "analysis/lib/base/options.h"
#include "analysis/lib/quality/model.h"

/* Starts as {0}. */
struct quality_options {
    const char *file;
    const char *max_loss;
    const char *metric;
    const char *from;
    const char *decode;
    const char *measure;
    const char *match;
    struct strings columns;
    const char *json_path;
    const char *decimal;
    const char *weights;
    const char *better;
    const char *against;
    const char *at_least;
    const char *at_most;
    const char *max_change;
    struct strings criteria;
    struct strings validators;
};

/* Rows for a table of options. `at` is the offset of a struct quality_options in the settings. */
#define QUALITY_OPTION(at, field) ((at) + offsetof(struct quality_options, field))
/* clang-format off */
#define QUALITY_OPTIONS(at) \
    {0, "model", "FILE", OPTION_TEXT, QUALITY_OPTION(at, file), \
     "a JSON file of criteria and validators"}, \
    {0, "max-loss", "FRACTION", OPTION_TEXT, QUALITY_OPTION(at, max_loss), \
     "the largest acceptable loss, as 0.02 or 2% (default: 0.1)"}, \
    {0, "metric", "METRIC", OPTION_TEXT, QUALITY_OPTION(at, metric), \
     "how loss is measured: {metrics} (default: numbers)"}, \
    {0, "from", "SOURCE", OPTION_TEXT, QUALITY_OPTION(at, from), \
     "what is judged: output, stdout or stderr; or a file's name (default: output)"}, \
    {0, "decode", "SCRIPT", OPTION_TEXT, QUALITY_OPTION(at, decode), \
     "a shell command that turns {output} into what is compared"}, \
    {0, "measure", "SCRIPT", OPTION_TEXT, QUALITY_OPTION(at, measure), \
     "a shell command that prints a score for {output}, or its distance from {reference}"}, \
    {0, "match", "REGEX", OPTION_TEXT, QUALITY_OPTION(at, match), \
     "compare the numbers in its groups, or else in the lines it matches"}, \
    {0, "column", "NAME", OPTION_LIST, QUALITY_OPTION(at, columns), \
     "compare a table's column, by heading or number"}, \
    {0, "json-path", "PATH", OPTION_TEXT, QUALITY_OPTION(at, json_path), \
     "compare the numbers at a path such as .runs[].price"}, \
    {0, "decimal", "MARK", OPTION_TEXT, QUALITY_OPTION(at, decimal), \
     "the numbers' decimal mark: point or comma"}, \
    {0, "weights", "LIST", OPTION_TEXT, QUALITY_OPTION(at, weights), \
     "the numbers' weights, as in 3,1,0, used over and over"}, \
    {0, "better", "WAY", OPTION_TEXT, QUALITY_OPTION(at, better), \
     "which change is no loss: same, lower or higher (default: same)"}, \
    {0, "against", "FILE", OPTION_TEXT, QUALITY_OPTION(at, against), \
     "measure against this file, such as {input}, and not against the unperforated output"}, \
    {0, "at-least", "VALUE", OPTION_TEXT, QUALITY_OPTION(at, at_least), \
     "a lower bound in the metric's own unit, such as dB"}, \
    {0, "at-most", "VALUE", OPTION_TEXT, QUALITY_OPTION(at, at_most), \
     "an upper bound in that unit"}, \
    {0, "max-change", "VALUE", OPTION_TEXT, QUALITY_OPTION(at, max_change), \
     "the largest change for the worse, in that unit"}, \
    {0, "criterion", "JSON", OPTION_LIST, QUALITY_OPTION(at, criteria), \
     "a further criterion, as in a model file"}, \
    {0, "validate", "SCRIPT", OPTION_LIST, QUALITY_OPTION(at, validators), \
     "a shell command that must succeed on {output}"}
/* clang-format on */

/* `model` starts as {0}. Whatever the result, end with model_free. */
bool model_from_options(const struct quality_options *options, struct model *model,
                        struct error *error);

#endif
