/* The options of `qosprof explore`, and the request that they come to. */
#ifndef QOSPROF_CMD_EXPLORE_OPTIONS_H
#define QOSPROF_CMD_EXPLORE_OPTIONS_H

#include "analysis/cmd/html-options.h"
#include "analysis/cmd/quality-options.h"
#include "analysis/cmd/runner-options.h"
#include "analysis/lib/search/search.h"

struct explore_settings {
    /* As they were given. */
    const char *output;
    bool json;
    bool no_locations;
    bool all;
    struct strings rates;
    struct strings strategies;
    bool no_repairs;
    const char *order;
    double speed_weight;
    struct strings inputs;
    struct strings held_out;
    const char *memcheck;
    const char *clock;
    uint64_t jobs;
    uint64_t timed_pairs;
    const char *baseline;
    double budget;
    const char *journal;
    struct quality_options quality_options;
    struct runner_settings runner;
    struct html_settings html;

    /* What explore_settings_read makes of them. */
    struct search_request request;
    struct model model;
    struct strings plain_command;
    char *own_journal; /* beside the report, if --journal was not given; or NULL */
};

extern const struct option_spec explore_options[];

extern const struct explore_settings explore_defaults;

/* The settings must stay where they are for as long as the request is used. */
bool explore_settings_read(struct explore_settings *settings, const struct strings *command,
                           struct error *error);

/* Frees what that made. */
void explore_settings_free(struct explore_settings *settings);

#endif
