/* What a wrapper adds to a command, and where those files are in QoSProf's tree. */
#ifndef QOSPROF_WRAPPERS_ADDITIONS_H
#define QOSPROF_WRAPPERS_ADDITIONS_H

#include "wrappers/command.h"
#include "wrappers/compiler.h"

/* The compiler's arguments, for the caller to free. tree is the folder that holds bin/ and lib/.
 * If a file that the command needs is not there, says which and exits. */
struct words additions_apply(const struct command *command, const struct compiler *compiler,
                             const char *tree);

#endif
