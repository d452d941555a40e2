#include "analysis/cmd/trace-options.h"

bool command_open_database(const struct command *command, const struct strings *operands,
                           struct trace_database *database)
{
    struct error error;

    if (operands->count == 0)
        command_misused(command, "name a database from `qosprof import`");
    else if (operands->count > 1)
        command_misused(command, "found a second operand '%.200s', expected one database",
                        operands->items[1]);
    else if (!trace_database_open(database, operands->items[0], &error))
        command_fail(&error);
    else
        return true;
    return false;
}

void command_note_trace_cautions(const struct trace_database *database)
{
    struct strings cautions = {0};

    trace_cautions(database, &cautions);
    command_note_each(&cautions);
    strings_free(&cautions);
}
