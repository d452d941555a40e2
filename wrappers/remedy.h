/* What to run when a tree lacks the plugin or the runtime for a compiler. */
#ifndef QOSPROF_WRAPPERS_REMEDY_H
#define QOSPROF_WRAPPERS_REMEDY_H

#include "wrappers/compiler.h"

/* A shell command for QoSProf's source folder. The caller frees it. */
char *remedy_command(const struct compiler *compiler, const char *tree);

#endif
