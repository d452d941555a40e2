/* The variables that qosprof reads. Those that it only sets for a command are not here. */
#ifndef QOSPROF_BASE_ENVIRONMENT_H
#define QOSPROF_BASE_ENVIRONMENT_H

enum variable {
    VARIABLE_COLUMNS,
    VARIABLE_LANG,
    VARIABLE_LC_ALL,
    VARIABLE_LC_CTYPE,
    VARIABLE_LD_PRELOAD,
    VARIABLE_NO_COLOR,
    VARIABLE_PATH,
    VARIABLE_QOSPROF_CLOCK,
    VARIABLE_QOSPROF_SEED,
    VARIABLE_TERM,
    VARIABLE_TMPDIR,
};

/* NULL if it is not set. */
const char *environment_get(enum variable variable);

#endif
