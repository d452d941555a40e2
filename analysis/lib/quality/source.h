/* Where in a trial's result a criterion or a validator looks. */
#ifndef QOSPROF_QUALITY_SOURCE_H
#define QOSPROF_QUALITY_SOURCE_H

#include "analysis/lib/trial/trial.h"

/* Any other source is a file, named as trial_file wants. */
#define SOURCE_OUTPUT "output" /* the {output} file, or else standard output */
#define SOURCE_STDOUT "stdout"
#define SOURCE_STDERR "stderr"

/* Borrowed from a result. */
struct artefact {
    struct span content;
    const char *suffix; /* of the file's name, with its point; or NULL */
};

/* The error completes "the command ...". */
bool source_find(const char *source, const struct trial_result *result, struct artefact *artefact,
                 struct error *error);

/* Whether it is a file that the command writes under a name of its own. */
bool source_is_fixed_file(const char *source);

#endif
