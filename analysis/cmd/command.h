/* The subcommands, and what they share. Adding one takes a file here and a row in main.c. */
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

extern const struct command loops_command;
extern const struct command record_command;
extern const struct command report_command;
extern const struct command signatures_command;
extern const struct command explore_command;
extern const struct command pick_command;
extern const struct command judge_command;
extern const struct command deadlines_command;
extern const struct command why_command;
extern const struct command import_command;
extern const struct command export_command;
extern const struct command diff_command;
extern const struct command merge_command;
extern const struct command ctl_command;
extern const struct command top_command;
extern const struct command model_command;
extern const struct command doctor_command;
extern const struct command query_command;
extern const struct command outline_command;
extern const struct command patterns_command;
extern const struct command view_command;
extern const struct command compose_command;
extern const struct command flow_command;
extern const struct command trial_command;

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
