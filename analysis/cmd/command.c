#include "analysis/cmd/command.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

void command_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = xvformat(format, arguments);
    va_end(arguments);

    char *safe = printable(raw);
    fprintf(stderr, "qosprof: %s\n", safe);
    free(safe);
    free(raw);
}

int command_fail(const struct error *error)
{
    command_note("%s", error->message);
    return STATUS_BAD_INPUT;
}

int command_misused(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *mistake = xvformat(format, arguments);
    va_end(arguments);

    command_note("%s; see `qosprof %s --help`", mistake, command->usage.name);
    free(mistake);
    return STATUS_BAD_INPUT;
}

bool command_parse(const struct command *command, char **argv, void *settings,
                   struct strings *operands, int *status)
{
    struct error error;
    enum options_result result = options_parse(&command->usage, argv, settings, operands, &error);
    if (result == OPTIONS_PARSED)
        return true;

    strings_free(operands);
    if (result == OPTIONS_HELP) {
        options_print_help(&command->usage, stdout);
        *status = STATUS_OK;
    } else {
        *status = command_misused(command, "%s", error.message);
    }
    return false;
}
