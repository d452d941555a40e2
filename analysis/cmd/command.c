#include "analysis/cmd/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/output.h"
#include "analysis/lib/base/shell.h"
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

void command_note_each(const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        command_note("%s", notes->items[i]);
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
    return command->misuse_status ? command->misuse_status : STATUS_BAD_INPUT;
}

int command_run(const struct command *command, char **argv)
{
    void *settings = xcalloc(command->settings_size, 1);
    struct strings operands = {0};
    struct error error;
    int status = STATUS_OK;

    if (command->defaults)
        memcpy(settings, command->defaults, command->settings_size);
    enum options_result result = options_parse(&command->usage, argv, settings, &operands, &error);
    if (result == OPTIONS_PARSED)
        status = command->run(settings, &operands);
    else if (result == OPTIONS_HELP)
        options_print_help(&command->usage, stdout);
    else
        status = command_misused(command, "%s", error.message);
    options_free(&command->usage, settings);
    strings_free(&operands);
    free(settings);
    return status;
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

bool command_default_profile(const struct command *command, struct strings *paths)
{
    if (paths->count == 0 && access(PROFILE_DEFAULT_PATH, F_OK) != 0) {
        command_misused(command, "name a profile: there is no %s here", PROFILE_DEFAULT_PATH);
        return false;
    }
    if (paths->count == 0)
        strings_add(paths, PROFILE_DEFAULT_PATH);
    return true;
}

bool command_load_profiles(const struct command *command, struct strings *paths,
                           struct profile *profile)
{
    struct error error;

    if (!command_default_profile(command, paths))
        return false;
    command_name_stdin(paths);
    if (profile_load_all(paths->items, paths->count, PROFILES_ALL, profile, &error))
        return true;
    command_fail(&error);
    return false;
}

bool command_check_output(const char *path, const char *program, const struct strings *inputs,
                          struct error *error)
{
    if (!path)
        return true;

    char *file = shell_find(program);
    bool is_program = file && !output_spares(path, &file, 1, error);
    free(file);
    if (is_program)
        return error_set(error, "%s: the output would replace the program; name another file",
                         path);
    return output_spares(path, inputs->items, inputs->count, error) && output_check(path, error);
}
