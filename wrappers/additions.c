#include "wrappers/additions.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "wrappers/ccache.h"

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void add_plugin(struct words *line, const struct command *command, const char *plugin,
                       const struct compiler *compiler, const struct gcc_identity *gcc)
{
    if (exists(plugin)) {
        words_take(line, format("-fplugin=%s", plugin));
        for (size_t i = 0; i < command->own_options.count; i++)
            words_take(line, format("-fplugin-arg-qosprof-%s", command->own_options.items[i]));
    } else if (command->plugin == PLUGIN_REQUIRED) {
        compiler_refuse_clang(compiler);
        fatal("there is no plugin for GCC %u on %s: '%s' is missing; build it in QoSProf's source "
              "with 'make plugin PLUGIN_GCC=%s-gcc-%u', or that GCC's own name",
              gcc->major, gcc->target, plugin, gcc->target, gcc->major);
    }
}

/* The tree's include/ and lib/ may hold other software, which the plain build would not find. So
 * the compiler and the loader are pointed to folders of links that lead only to our own files. */
static void add_headers(struct words *line, const char *tree)
{
    char *folder = format("%s/lib/qosprof/include", tree);

    if (exists(folder)) {
        words_add(line, "-idirafter");
        words_add(line, folder);
    }
    free(folder);
}

/* Unlike -Wl, this keeps a comma in a path; unlike a plain input, it ignores an earlier -x. */
static void add_for_linker(struct words *line, const char *word)
{
    words_add(line, "-Xlinker");
    words_add(line, word);
}

/* The caller frees the result. Vendors spell a target in several ways: the processor decides. */
static char *find_runtime(const char *tree, const struct gcc_identity *gcc, const char *name)
{
    char *path = format("%s/lib/%s", tree, name);

    if (strncmp(gcc->target, QOSPROF_TARGET, strcspn(QOSPROF_TARGET, "-") + 1) != 0)
        fatal("the runtime is built for %s, but the compiler is for %s", QOSPROF_TARGET,
              gcc->target);
    if (!exists(path))
        fatal("the runtime '%s' is missing; build or install QoSProf again", path);
    return path;
}

/* A weak reference takes nothing from an archive, hence -u. */
static void add_static_runtime(struct words *line, const char *tree, const struct gcc_identity *gcc)
{
    char *archive = find_runtime(tree, gcc, "libqosprof.a");

    words_add(line, "-u");
    words_add(line, "__qosprof_attach");
    add_for_linker(line, archive);
    free(archive);
}

/* A weak reference does not make a library needed either, hence --no-as-needed. */
static void add_shared_runtime(struct words *line, const char *tree, const struct gcc_identity *gcc)
{
    char *library = find_runtime(tree, gcc, "libqosprof.so");
    char *folder = format("%s/lib/qosprof/lib", tree);

    if (strchr(folder, ':'))
        fatal("'%s' has a colon, which a run path cannot hold; move QoSProf elsewhere", folder);
    words_add(line, "-Wl,--push-state,--no-as-needed,-Bdynamic");
    add_for_linker(line, library);
    words_add(line, "-Wl,--pop-state");
    add_for_linker(line, "-rpath");
    add_for_linker(line, folder);
    free(folder);
    free(library);
}

/* The archive goes first, ahead of a libc that the user names. The shared library goes last, so
 * that the user's libraries and run paths are searched before it. */
struct words additions_apply(const struct command *command, const struct compiler *compiler,
                             const char *tree)
{
    struct gcc_identity gcc = {0};
    struct words line = {0};
    bool stamps = command->only_preprocesses && ccache_is_caller();

    if (command->plugin != PLUGIN_NONE || command->runtime != RUNTIME_NONE || stamps)
        gcc = compiler_identify(compiler);
    char *plugin = format("%s/lib/qosprof/plugins/%s/%u/qosprof.so", tree, gcc.target, gcc.major);
    if (command->plugin != PLUGIN_NONE)
        add_plugin(&line, command, plugin, compiler, &gcc);
    if (command->runtime == RUNTIME_STATIC)
        add_static_runtime(&line, tree, &gcc);
    words_add_all(&line, &command->arguments);
    if (command->needs_headers)
        add_headers(&line, tree);
    if (stamps)
        ccache_add_stamp(&line, compiler, plugin, tree);
    if (command->runtime == RUNTIME_SHARED)
        add_shared_runtime(&line, tree, &gcc);
    if (command->runtime == RUNTIME_OTHER_ABI)
        note("QoSProf has no runtime for this ABI, so the result is a plain build");
    free(plugin);
    return line;
}
