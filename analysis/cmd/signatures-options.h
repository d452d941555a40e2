/* The command line of `qosprof signatures`. */
#ifndef QOSPROF_CMD_SIGNATURES_OPTIONS_H
#define QOSPROF_CMD_SIGNATURES_OPTIONS_H

#include "analysis/cmd/html-options.h"
#include "analysis/lib/base/options.h"
#include "analysis/lib/signatures/check.h"
#include "analysis/lib/signatures/survey.h"

struct signatures_options {
    const char *output;
    bool json;
    struct html_settings html;
    const char *check;
    /* A number is below 0, and a count UINT64_MAX, until it is given. */
    struct signature_settings settings;
    struct signature_filter filter;
    const char *kind;
    bool fail;
    double fail_under;
    bool fail_missing;
};

extern const struct option_spec signatures_option_specs[];
extern const struct signatures_options signatures_no_options;

/* Checks that the options go together, and completes the filter. */
bool signatures_options_settle(struct signatures_options *options, struct error *error);

/* Replaces the numbers of `settings` that were given, and checks the result. */
bool signatures_options_apply(const struct signatures_options *options,
                              struct signature_settings *settings, struct error *error);

struct check_demand signatures_options_demand(const struct signatures_options *options);

#endif
