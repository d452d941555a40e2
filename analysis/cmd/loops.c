/* qosprof loops: lists a program's loops without running it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/program/listing.h"

struct settings {
    bool json;
};

static int refuse_plain_build(const struct program *program)
{
    command_note("%s: not built with qcc or q++, and neither is any library that it %s; rebuild "
                 "it, for example with " REBUILD_ADVICE,
                 program->path, program->gaps.count ? "could be seen to need" : "needs");
    return STATUS_BAD_INPUT;
}

static int list_loops(const char *name, const struct settings *settings)
{
    struct program program;
    struct error error;
    int status = STATUS_OK;

    if (!program_load(name, &program, &error))
        return command_fail(&error);
    for (size_t i = 0; i < program.gaps.count; i++)
        command_note("%s: %s", program.path, program.gaps.items[i]);
    if (program.is_baked)
        command_note("%s: code that was built with --qosprof-bake lists no loops", program.path);
    if (!program.is_instrumented)
        status = refuse_plain_build(&program);
    else if (settings->json)
        listing_print_json(&program, stdout);
    else
        listing_print_text(&program, stdout);
    program_free(&program);
    return status;
}

static int run(void *given, struct strings *operands)
{
    if (operands->count != 1)
        return command_misused(&loops_command, "found %zu programs, expected one", operands->count);
    return list_loops(operands->items[0], given);
}

static const struct option_spec options[] = {
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command loops_command = {
    .usage =
        {
            .name = "loops",
            .operands = "PROGRAM",
            .summary = "list a program's loops, and how each can be perforated",
            .details = "Lists the loops of a program built with qcc or q++, and of the libraries "
                       "that it needs, without running it. A loop's number, name or place selects "
                       "it in QOSPROF_PERFORATE. A PROGRAM with no slash is looked up in PATH, "
                       "then in the current folder.\n"
                       "\n"
                       "Example:\n"
                       "  qosprof loops ./encoder\n",
            .options = options,
        },
    .settings_size = sizeof(struct settings),
    .run = run,
};
