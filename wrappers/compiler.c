#include "wrappers/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wrappers/diagnostics.h"

/* A script or a ccache link that is named gcc may lead back to a wrapper. This variable lists such
 * programs, one a line, so that the inner wrapper passes over them. */
#define VISITED_VARIABLE "QOSPROF_WRAPPER_VISITED"

static const struct driver {
    const char *compiler;
    const char *variable;
    const char *names[4]; /* the last two are for links that stand in for the compiler in PATH */
} drivers[] = {
    {"gcc", "QOSPROF_CC", {"qcc", "qosprof-gcc", "gcc", "cc"}},
    {"g++", "QOSPROF_CXX", {"q++", "qosprof-g++", "g++", "c++"}},
    {"gfortran", "QOSPROF_FC", {"qfortran", "qosprof-gfortran", "gfortran", "f95"}},
};

static const struct driver *find_driver(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        for (size_t j = 0; j < COUNT_OF(drivers[i].names); j++)
            if (strcmp(name, drivers[i].names[j]) == 0)
                return &drivers[i];
    fatal("called as '%s'; expected a name such as qcc, q++, qfortran, qosprof-gcc or gcc", name);
}

static const char *setting(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);

    return value && *value ? value : fallback;
}

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool is_this_wrapper(const char *path)
{
    struct stat self;
    struct stat other;

    return stat("/proc/self/exe", &self) == 0 && stat(path, &other) == 0 &&
           self.st_dev == other.st_dev && self.st_ino == other.st_ino;
}

static bool was_visited(const char *path)
{
    char *line = format("\n%s\n", path);
    bool found = strstr(setting(VISITED_VARIABLE, ""), line);

    free(line);
    return found;
}

static void mark_visited(const char *path)
{
    char *list = format("%s%s\n", setting(VISITED_VARIABLE, "\n"), path);

    if (setenv(VISITED_VARIABLE, list, 1) != 0)
        fatal("out of memory");
    free(list);
}

static bool is_candidate(const char *path)
{
    return is_program(path) && !is_this_wrapper(path) && !was_visited(path);
}

/* The caller frees the result, which is NULL if there is no such program. */
static char *locate(const char *name)
{
    if (strchr(name, '/'))
        return is_candidate(name) ? format("%s", name) : NULL;

    char *folders = format("%s", setting("PATH", "/usr/bin:/bin"));
    char *path = NULL;
    for (char *rest = folders; rest && !path;) {
        const char *folder = strsep(&rest, ":");

        path = format("%s/%s", *folder ? folder : ".", name);
        if (!is_candidate(path)) {
            free(path);
            path = NULL;
        }
    }
    free(folders);
    return path;
}

bool gcc_identity_from_name(const char *name, struct gcc_identity *identity)
{
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        char *infix = format("-%s-", drivers[i].compiler);
        const char *found = strstr(name, infix);
        const char *digits = found ? found + strlen(infix) : "";
        size_t length = found ? (size_t)(found - name) : 0;

        free(infix);
        if (!*digits || digits[strspn(digits, "0123456789.")] || !memchr(name, '-', length) ||
            length >= sizeof(identity->target))
            continue;
        snprintf(identity->target, sizeof(identity->target), "%.*s", (int)length, name);
        identity->major = (unsigned)strtoul(digits, NULL, 10);
        return true;
    }
    return false;
}

/* The name is believed only where that GCC's own folder is installed beside the program. */
static bool identify_by_path(const char *path, struct gcc_identity *identity)
{
    static const char *const homes[] = {"gcc", "gcc-cross"};
    char real[PATH_MAX];
    bool installed = false;

    if (!realpath(path, real) || !gcc_identity_from_name(base_name(real), identity))
        return false;
    for (size_t i = 0; i < COUNT_OF(homes) && !installed; i++) {
        char *home = format("%.*s../lib/%s/%s/%u", (int)(base_name(real) - real), real, homes[i],
                            identity->target, identity->major);

        installed = access(home, F_OK) == 0;
        free(home);
    }
    return installed;
}

/* A setting is a path, which may hold spaces, or else words: [LAUNCHER...] COMPILER [OPTION...] */
static void parse_setting(const char *text, struct compiler *compiler)
{
    struct words words = {0};

    if (strchr(text, '/') && is_program(text))
        words_add(&words, text);
    else
        words_split(&words, text);
    for (size_t i = 0; i < words.count; i++) {
        bool is_option = compiler->options.count > 0 || words.items[i][0] == '-';

        words_add(is_option ? &compiler->options : &compiler->program, words.items[i]);
    }
    words_free(&words);
}

struct compiler compiler_find(const char *wrapper_name)
{
    const struct driver *driver = find_driver(wrapper_name);
    struct compiler compiler = {.nested = setting(VISITED_VARIABLE, NULL) != NULL};
    const char *chosen = compiler.nested ? NULL : setting(driver->variable, NULL);
    struct gcc_identity identity;

    parse_setting(chosen ? chosen : driver->compiler, &compiler);
    char *path = compiler.program.count ? locate(compiler.program.items[0]) : NULL;
    if (!path && chosen)
        fatal("%s is '%s'; expected a GCC to run, other than this wrapper", driver->variable,
              chosen);
    if (!path)
        fatal("there is no %s in PATH; install it, or name a GCC in %s", driver->compiler,
              driver->variable);

    /* GCC starts itself again by this name, for -flto, so it has to be the path. */
    free(compiler.program.items[0]);
    compiler.program.items[0] = path;
    if (!identify_by_path(path, &identity))
        mark_visited(path);
    return compiler;
}

/* Starts the compiler with one option. Its standard input is not ours, which may hold source. */
static pid_t start_query(const struct compiler *compiler, const char *option, int output)
{
    posix_spawn_file_actions_t actions;
    struct words query = {0};
    pid_t child;

    words_add_all(&query, &compiler->program);
    words_add(&query, option);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawn(&child, query.items[0], &actions, NULL, query.items, environ);
    if (error)
        fatal("cannot run '%s': %s", query.items[0], strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    words_free(&query);
    return child;
}

static void ask(const struct compiler *compiler, const char *option, char *answer, int size)
{
    int ends[2];
    FILE *output = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;

    if (!output)
        fatal("cannot make a pipe: %s", strerror(errno));
    pid_t child = start_query(compiler, option, ends[1]);
    close(ends[1]);
    if (!fgets(answer, size, output))
        answer[0] = '\0';
    fclose(output);
    waitpid(child, NULL, 0);
    answer[strcspn(answer, "\r\n")] = '\0';
    if (!answer[0])
        fatal("'%s' gave no answer to %s; expected a GCC", compiler->program.items[0], option);
}

struct gcc_identity compiler_identify(const struct compiler *compiler)
{
    struct gcc_identity identity;
    char version[32];

    if (identify_by_path(compiler->program.items[0], &identity))
        return identity;
    ask(compiler, "-dumpmachine", identity.target, sizeof(identity.target));
    ask(compiler, "-dumpversion", version, sizeof(version));
    identity.major = (unsigned)strtoul(version, NULL, 10);
    return identity;
}

void compiler_refuse_clang(const struct compiler *compiler)
{
    char version[256];

    ask(compiler, "--version", version, sizeof(version));
    if (strstr(version, "clang version"))
        fatal("'%s' is %s; expected a GCC", compiler->program.items[0], version);
}

const char *compiler_default_run_path(void)
{
    return setting("LD_RUN_PATH", NULL);
}

char *compiler_library_path(void)
{
    return format("%s:%s", setting("LIBRARY_PATH", ""), setting("LD_LIBRARY_PATH", ""));
}

void compiler_export_tree(const char *tree)
{
    if (setenv("QOSPROF_WRAPPER_TREE", tree, 1) != 0)
        fatal("out of memory");
}

void compiler_exec(const struct compiler *compiler, const struct words *arguments)
{
    struct words line = {0};

    words_add_all(&line, &compiler->program);
    words_add_all(&line, arguments);
    execvp(line.items[0], line.items);
    fatal("cannot run '%s': %s", line.items[0], strerror(errno));
}
