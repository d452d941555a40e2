/* The compiler underneath: which program it is, and which GCC. This is the only file that reads the
 * environment. Where there is no usable compiler, these functions say why and exit. */
#ifndef QOSPROF_WRAPPERS_COMPILER_H
#define QOSPROF_WRAPPERS_COMPILER_H

#include "wrappers/words.h"

struct compiler {
    struct words program; /* a path; after a launcher such as ccache, the compiler's name too */
    struct words options; /* those that followed it in the user's setting */
    bool nested;          /* a wrapper started this one, and has made the additions already */
};

struct gcc_identity {
    char target[128];
    unsigned major;
};

/* Picks the compiler for a wrapper that was called as wrapper_name. Never picks the wrapper. */
struct compiler compiler_find(const char *wrapper_name);

/* Starts no process where the compiler's real name tells, as on Debian; otherwise asks it. */
struct gcc_identity compiler_identify(const struct compiler *compiler);

/* Clang answers GCC's queries, and would otherwise pass for a GCC that lacks a plugin. */
void compiler_refuse_clang(const struct compiler *compiler);

/* Reads a name such as x86_64-linux-gnu-gcc-12. */
bool gcc_identity_from_name(const char *name, struct gcc_identity *identity);

/* The linker's LD_RUN_PATH, or NULL. */
const char *compiler_default_run_path(void);

/* The folders of LIBRARY_PATH and LD_LIBRARY_PATH, with colons between. The caller frees it. */
char *compiler_library_path(void);

/* For bake.specs, which has no other way to find the wrapper. */
void compiler_export_tree(const char *tree);

_Noreturn void compiler_exec(const struct compiler *compiler, const struct words *arguments);

#endif
