#include "analysis/cmd/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/table.h"
#include "analysis/lib/profile/profile.h"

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

void command_note_wrapped(const char *paragraph)
{
    static const char prefix[] = "qosprof: ";
    fputs(prefix, stderr);
    print_wrapped(stderr, strlen(prefix), "%s", paragraph);
}

int command_fail_at_length(const struct error *error)
{
    const char *prefix = "qosprof: ";
    for (const char *next = error->message; *next; prefix = "  ") {
        char *line = xstrndup(next, strcspn(next, "\n"));
        char *safe = printable(line);
        fprintf(stderr, "%s%s\n", prefix, safe);
        next += strlen(line);
        next += *next == '\n';
        free(safe);
        free(line);
    }
    return STATUS_BAD_INPUT;
}

int command_die_of(int signal_number)
{
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    return 128 + signal_number;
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

void command_name_stdin(struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (strcmp(paths->items[i], "-") == 0) {
            free(paths->items[i]);
            paths->items[i] = xstrdup("/dev/stdin");
        }
    }
}

bool command_load_profiles(const struct command *command, struct strings *paths,
                           struct profile *profile, int *status)
{
    struct error error;

    if (paths->count == 0 && access(PROFILE_DEFAULT_PATH, F_OK) != 0) {
        *status =
            command_misused(command, "name a profile: there is no %s here", PROFILE_DEFAULT_PATH);
        return false;
    }
    if (paths->count == 0)
        strings_add(paths, PROFILE_DEFAULT_PATH);
    command_name_stdin(paths);
    if (profile_load_all(paths->items, paths->count, PROFILES_ALL, profile, &error))
        return true;
    *status = command_fail(&error);
    return false;
}
