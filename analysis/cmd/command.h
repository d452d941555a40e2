/* The subcommands, and what they share. Adding one takes a file here and a row in COMMANDS. */
#ifndef QOSPROF_CMD_COMMAND_H
#define QOSPROF_CMD_COMMAND_H

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/options.h"

struct profile;

enum status {
    STATUS_OK = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_BAD_INPUT = 2,
};

struct command {
    struct usage usage;
    const void *defaults; /* of the settings that hold the options' fields; NULL for zeros */
    size_t settings_size;
    int misuse_status; /* for a bad command line; 0 for STATUS_BAD_INPUT */
    /* Returns the exit status. The operands and the options' lists are freed for it. */
    int (*run)(void *settings, struct strings *operands);
};

#define COMMAND_SETTINGS(type, ...)                                                                \
    .defaults = &(const type){__VA_ARGS__}, .settings_size = sizeof(type)

/* In the order of the help. */
/* clang-format off */
#define COMMANDS(ROW) \
    ROW(loops_command) \
    ROW(record_command) \
    ROW(report_command) \
    ROW(explore_command) \
    ROW(judge_command) \
    ROW(pick_command) \
    ROW(signatures_command) \
    ROW(deadlines_command) \
    ROW(why_command) \
    ROW(diff_command) \
    ROW(import_command) \
    ROW(export_command) \
    ROW(merge_command) \
    ROW(ctl_command) \
    ROW(top_command) \
    ROW(query_command) \
    ROW(outline_command) \
    ROW(patterns_command) \
    ROW(view_command) \
    ROW(doctor_command) \
    ROW(model_command) \
    ROW(compose_command) \
    ROW(flow_command) \
    ROW(trial_command)
/* clang-format on */

#define DECLARE(name) extern const struct command name;
COMMANDS(DECLARE)
#undef DECLARE

/* argv[0] is the command's name. Returns the exit status; main then checks standard output. */
int command_run(const struct command *command, char **argv);

/* Replaces each "-" by a path for standard input. */
void command_name_stdin(struct strings *paths);

/* Puts the default profile in an empty list. If there is none, it says so and returns false. */
bool command_default_profile(const struct command *command, struct strings *paths);

/* Does both of those, and loads and pools the profiles. Returns false after saying why not. The
 * caller frees `profile`, which starts as {0}, either way. */
bool command_load_profiles(const struct command *command, struct strings *paths,
                           struct profile *profile);

/* For asking before a long job. Fails if `path`, which may be NULL, cannot be written, or is the
 * program that the job runs or one of its inputs. */
bool command_check_output(const char *path, const char *program, const struct strings *inputs,
                          struct error *error);

/* Prints "qosprof: " and one line on standard error, with control characters made harmless. */
void command_note(const char *format, ...) PRINTF_LIKE(1);

void command_note_each(const struct strings *notes);

/* One note, wrapped. */
void command_note_wrapped(const char *paragraph);

/* Both print as command_note does and return STATUS_BAD_INPUT. The second points to --help, and
 * returns the command's `misuse_status` if it has one. */
int command_fail(const struct error *error);
int command_misused(const struct command *command, const char *format, ...) PRINTF_LIKE(2);

/* As command_fail, for a message that goes on in further lines. */
int command_fail_at_length(const struct error *error);

/* Dying of a signal that was caught, rather than exiting, stops a shell loop around us too. */
int command_die_of(int signal_number);

#endif
