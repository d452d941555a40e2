/* qosprof: picks a subcommand. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/json.h"
#include "runtime/common/spelling.h"

#define ADDRESS(name) &(name),
static const struct command *const commands[] = {COMMANDS(ADDRESS)};

static void print_overview(FILE *out)
{
    fputs("Usage: qosprof COMMAND [ARGUMENT]...\n\n"
          "Shows where the work of a program built with qcc or q++ goes, and which of its\n"
          "loops can skip iterations at little cost in quality.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i]->usage.name, commands[i]->usage.summary);
    fputs("\nExample:\n"
          "  qcc -O2 -o encode encode.c\n"
          "  qosprof record -o profile.json -- ./encode clip.y4m\n"
          "  qosprof report profile.json\n"
          "\nOptions:\n"
          "  -h, --help     show this help; `qosprof COMMAND --help` shows a command's\n"
          "      --version  show the version\n",
          out);
}

static void refuse_unknown(const char *word)
{
    const char *kind = word[0] == '-' ? "option" : "command";
    struct nearest_name nearest = {.typed = word + strspn(word, "-")};

    for (size_t i = 0; i < COUNT_OF(commands); i++)
        nearest_word_offer(&nearest, commands[i]->usage.name);
    nearest_word_offer(&nearest, "help");
    nearest_word_offer(&nearest, "version");
    if (!nearest.name) {
        command_note("unknown %s '%s'; see `qosprof --help`", kind, word);
        return;
    }
    bool is_option = strcmp(nearest.name, "help") == 0 || strcmp(nearest.name, "version") == 0;
    command_note("unknown %s '%s' (did you mean '%s%s'?); see `qosprof --help`", kind, word,
                 is_option ? "--" : "", nearest.name);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->usage.name) == 0)
            return commands[i];

    refuse_unknown(name);
    return NULL;
}

static int show_help(const char *topic)
{
    if (!topic) {
        print_overview(stdout);
        return STATUS_OK;
    }
    const struct command *command = find_command(topic);
    if (!command)
        return STATUS_BAD_INPUT;
    options_print_help(&command->usage, stdout);
    return STATUS_OK;
}

static int dispatch(char **argv)
{
    const char *name = argv[0];

    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return show_help(argv[1]);
    if (strcmp(name, "--version") == 0) {
        puts("qosprof " QOSPROF_VERSION);
        return STATUS_OK;
    }
    const struct command *command = find_command(name);
    return command ? command_run(command, argv) : STATUS_BAD_INPUT;
}

static void *allocate_or_exit(size_t size)
{
    return xreallocarray(NULL, size, 1);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }

    /* Otherwise jansson, short of memory, would leave members out of a document unnoticed. */
    json_set_alloc_funcs(allocate_or_exit, free);
#ifdef M_MXFAST
    /* A large document is millions of small blocks. glibc would merge them long after they are
     * freed, with a cache miss for each. */
    mallopt(M_MXFAST, 0);
#endif

    int status = dispatch(argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        command_note("cannot write to standard output: %s", strerror(errno));
        return STATUS_BAD_INPUT;
    }
    return status;
}
