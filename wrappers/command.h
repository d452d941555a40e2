/* What a compiler's command line asks for. Never fails: a line that GCC will refuse needs nothing
 * added, so that GCC's own message is the one that the user sees. */
#ifndef QOSPROF_WRAPPERS_COMMAND_H
#define QOSPROF_WRAPPERS_COMMAND_H

#include "wrappers/words.h"

#define OWN_OPTION_PREFIX "--qosprof-"

enum plugin_need {
    PLUGIN_NONE,
    PLUGIN_IF_BUILT, /* no code is made; or a link, where GCC compiles -flto objects unasked */
    PLUGIN_REQUIRED,
};

enum runtime_need {
    RUNTIME_NONE,
    RUNTIME_SHARED,
    RUNTIME_STATIC,
    RUNTIME_OTHER_ABI, /* a link, such as -m32, that the runtime does not fit */
};

struct command {
    struct words arguments;    /* for the compiler: the user's, less our own options */
    struct words own_options;  /* NAME[=VALUE] of each --qosprof-NAME[=VALUE] */
    struct words bake_options; /* for the compiler, after the plugin; set by bake_prepare */
    bool needs_headers;
    bool links;                 /* a program or a shared library */
    bool is_other_abi;          /* such as -m32, for code or a link */
    bool only_preprocesses;     /* source that the plugin would otherwise have seen */
    bool uses_default_run_path; /* GNU ld, given no run path, would take LD_RUN_PATH */
    bool is_baked_link;         /* it would have had a runtime, but for a baked plan */
    enum plugin_need plugin;
    enum runtime_need runtime;
};

/* arguments has no program name. Reads the response files that it names. */
struct command command_classify(const struct words *arguments);

void command_free(struct command *command);

#endif
