#include "wrappers/additions.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "wrappers/ccache.h"
#include "wrappers/diagnostics.h"
#include "wrappers/remedy.h"

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void add_plugin(struct words *line, const struct command *command, const char *plugin,
                       const struct compiler *compiler, const struct gcc_identity *gcc,
                       const char *tree)
{
    if (exists(plugin)) {
        words_take(line, format("-fplugin=%s", plugin));
        /* This also makes a plain GCC pass over a precompiled header that has our markers. */
        if (command->needs_headers)
            words_add(line, "-D__QOSPROF__");
        for (size_t i = 0; i < command->own_options.count; i++)
            words_take(line, format("-fplugin-arg-qosprof-%s", command->own_options.items[i]));
    } else if (command->plugin == PLUGIN_REQUIRED) {
        compiler_refuse_clang(compiler);
        fatal("there is no plugin for GCC %u on %s: '%s' is missing; in QoSProf's source, run: %s",
              gcc->major, gcc->target, plugin, remedy_command(compiler, tree));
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

struct runtime {
    char *folder;
    char *run_path;
};

/* Vendors spell the host's target in several ways, so only the processor is compared. */
static bool is_for_host(const struct gcc_identity *gcc)
{
    return strncmp(gcc->target, QOSPROF_TARGET, strcspn(QOSPROF_TARGET, "-") + 1) == 0;
}

/* A target's own runtime comes first. */
static struct runtime find_runtime(const char *tree, const struct compiler *compiler,
                                   const struct gcc_identity *gcc)
{
    char *own = format("%s/lib/qosprof/targets/%s", tree, gcc->target);

    if (exists(own))
        return (struct runtime){own, format("%s", own)};
    if (!is_for_host(gcc))
        fatal("there is no runtime for %s: '%s' is missing; in QoSProf's source, run: %s",
              gcc->target, own, remedy_command(compiler, tree));
    free(own);
    return (struct runtime){format("%s/lib", tree), format("%s/lib/qosprof/lib", tree)};
}

/* The caller frees the result. */
static char *library_of(const struct runtime *runtime, const char *name)
{
    char *path = format("%s/%s", runtime->folder, name);

    if (!exists(path))
        fatal("the runtime '%s' is missing; build or install QoSProf again", path);
    return path;
}

/* A weak reference takes nothing from an archive, hence -u. */
static void add_static_runtime(struct words *line, const struct runtime *runtime)
{
    char *archive = library_of(runtime, "libqosprof.a");

    words_add(line, "-u");
    words_add(line, "__qosprof_attach");
    add_for_linker(line, archive);
    free(archive);
}

/* GNU ld forgets LD_RUN_PATH once it is given a run path, such as ours. */
static void keep_default_run_path(struct words *line)
{
    const char *folders = compiler_default_run_path();

    if (folders) {
        add_for_linker(line, "-rpath");
        add_for_linker(line, folders);
    }
}

/* A weak reference does not make a library needed either, hence --no-as-needed. */
static void add_shared_runtime(struct words *line, const struct runtime *runtime)
{
    char *library = library_of(runtime, "libqosprof.so");
    const char *folder = runtime->run_path;

    if (strchr(folder, ':'))
        fatal("'%s' has a colon, which a run path cannot hold; move QoSProf elsewhere", folder);
    words_add(line, "-Wl,--push-state,--no-as-needed,-Bdynamic");
    add_for_linker(line, library);
    words_add(line, "-Wl,--pop-state");
    add_for_linker(line, "-rpath");
    add_for_linker(line, folder);
    free(library);
}

/* The linker takes nothing of the dataflow library unless the program calls it. Its shared form is
 * found by the runtime's run path. */
static void add_flow_library(struct words *line, const char *folder, bool is_shared)
{
    char *library = format("%s/libqosprof-flow.%s", folder, is_shared ? "so" : "a");

    if (exists(library)) {
        words_add(line, is_shared ? "-Wl,--push-state,--as-needed,-Bdynamic"
                                  : "-Wl,--push-state,--no-whole-archive");
        add_for_linker(line, library);
        words_add(line, "-Wl,--pop-state");
    }
    free(library);
}

/* A baked program needs nothing of the tree, so it gets the archive. */
static void add_baked_flow_library(struct words *line, const char *tree)
{
    char *folder = format("%s/lib", tree);

    add_flow_library(line, folder, false);
    free(folder);
}

/* The archive goes first, ahead of a libc that the user names. The shared library goes last, so
 * that the user's libraries and run paths are searched before it. */
struct words additions_apply(const struct command *command, const struct compiler *compiler,
                             const char *tree)
{
    struct gcc_identity gcc = {0};
    struct runtime runtime = {0};
    struct words line = {0};
    bool stamps = command->only_preprocesses && ccache_is_caller();

    if (command->plugin != PLUGIN_NONE || command->runtime != RUNTIME_NONE ||
        command->is_baked_link || stamps)
        gcc = compiler_identify(compiler);
    char *plugin = format("%s/lib/qosprof/plugins/%s/%u/qosprof.so", tree, gcc.target, gcc.major);
    if (command->plugin != PLUGIN_NONE)
        add_plugin(&line, command, plugin, compiler, &gcc, tree);
    if (command->links || (command->plugin != PLUGIN_NONE && exists(plugin)))
        words_add_all(&line, &command->bake_options);
    if (command->runtime == RUNTIME_STATIC || command->runtime == RUNTIME_SHARED)
        runtime = find_runtime(tree, compiler, &gcc);
    if (command->runtime == RUNTIME_STATIC)
        add_static_runtime(&line, &runtime);
    words_add_all(&line, &command->arguments);
    if (command->needs_headers)
        add_headers(&line, tree);
    if (stamps)
        ccache_add_stamp(&line, compiler, plugin, &command->bake_options, tree);
    if (runtime.folder)
        add_flow_library(&line, runtime.folder, command->runtime == RUNTIME_SHARED);
    if (command->is_baked_link && is_for_host(&gcc))
        add_baked_flow_library(&line, tree);
    if (command->runtime == RUNTIME_SHARED && command->uses_default_run_path)
        keep_default_run_path(&line);
    if (command->runtime == RUNTIME_SHARED)
        add_shared_runtime(&line, &runtime);
    if (command->runtime == RUNTIME_OTHER_ABI)
        note("QoSProf has no runtime for this ABI, so the result is a plain build");
    free(runtime.folder);
    free(runtime.run_path);
    free(plugin);
    return line;
}
