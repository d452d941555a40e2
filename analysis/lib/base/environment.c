#include "analysis/lib/base/environment.h"

#include <stdlib.h>

static const char *const names[] = {
    [VARIABLE_COLUMNS] = "COLUMNS",
    [VARIABLE_LANG] = "LANG",
    [VARIABLE_LC_ALL] = "LC_ALL",
    [VARIABLE_LC_CTYPE] = "LC_CTYPE",
    [VARIABLE_LD_PRELOAD] = "LD_PRELOAD",
    [VARIABLE_NO_COLOR] = "NO_COLOR",
    [VARIABLE_PATH] = "PATH",
    [VARIABLE_QOSPROF_CLOCK] = "QOSPROF_CLOCK",
    [VARIABLE_QOSPROF_SEED] = "QOSPROF_SEED",
    [VARIABLE_TERM] = "TERM",
    [VARIABLE_TMPDIR] = "TMPDIR",
};

const char *environment_get(enum variable variable)
{
    return getenv(names[variable]);
}
