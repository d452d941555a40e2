/* The wrappers: classify the command line, add what it needs, and become the compiler. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "wrappers/additions.h"
#include "wrappers/bake-link.h"
#include "wrappers/bake.h"
#include "wrappers/diagnostics.h"

/* The wrapper is TREE/bin/NAME, however it was reached. */
static void find_tree(char tree[static PATH_MAX])
{
    if (!realpath("/proc/self/exe", tree))
        fatal("cannot find my own file through /proc/self/exe: %s", strerror(errno));
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(tree, '/');

        if (slash)
            *slash = '\0';
    }
}

static void check_own_options(const struct words *own_options)
{
    for (size_t i = 0; i < own_options->count; i++)
        if (strcspn(own_options->items[i], "=") == 0)
            fatal("found '" OWN_OPTION_PREFIX "%s'; expected " OWN_OPTION_PREFIX "NAME[=VALUE]",
                  own_options->items[i]);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], OWN_OPTION_PREFIX "print-bake-options") == 0)
        return bake_print_options(argv + 2);
    if (argc > 1 && strcmp(argv[1], OWN_OPTION_PREFIX "check-baked-link") == 0)
        return bake_check_link(argv + 2);

    struct compiler compiler = compiler_find(argc > 0 ? base_name(argv[0]) : "");
    struct words arguments = {0};
    char tree[PATH_MAX];

    words_add_all(&arguments, &compiler.options);
    for (int i = 1; i < argc; i++)
        words_add(&arguments, argv[i]);
    if (compiler.nested)
        compiler_exec(&compiler, &arguments);

    struct command command = command_classify(&arguments);
    check_own_options(&command.own_options);
    find_tree(tree);
    bake_prepare(&command, tree);
    struct words line = additions_apply(&command, &compiler, tree);
    compiler_exec(&compiler, &line);
}
