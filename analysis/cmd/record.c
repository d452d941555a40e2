/* qosprof record: runs a command, and merges the profiles of its processes into one file, and
 * their traces into another. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/environment.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/profile/clock.h"
#include "analysis/lib/profile/profile.h"
#include "analysis/lib/program/program.h"
#include "analysis/lib/record/child.h"
#include "analysis/lib/record/traces.h"
#include "runtime/common/duration.h"

enum {
    STATUS_RECORD_FAILED = 125,
    MOST_KEPT_MIB = 1 << 20,
};

struct settings {
    const char *output;
    const char *clock;
    bool estimate;
    const char *observe;
    const char *trace;
    struct strings trace_functions;
    const char *trace_min_duration;
    const char *trace_keep;
};

struct recording {
    const struct settings *settings;
    char *const *command;
    const char *output;
    const char *trace; /* or NULL */
    char *scratch;
    char *trace_folder;
    bool keep_scratch;
    struct relay relay;
    struct child child;
};

static int fail(const struct error *error)
{
    command_fail(error);
    return STATUS_RECORD_FAILED;
}

static bool check_output(const struct recording *recording, const char *path, const char *what,
                         struct error *error)
{
    char *program = shell_find(recording->command[0]);
    bool is_program = program && !output_spares(path, &program, 1, error);

    free(program);
    if (is_program)
        return error_set(error, "%s: the %s would replace the program", path, what);
    return output_check(path, error);
}

/* The caller frees it. The file need not exist. */
static char *full_path(const char *path)
{
    char *folder = xformat("%.*s.", (int)(base_name(path) - path), path);
    char *real_folder = realpath(folder, NULL);
    char *full = realpath(path, NULL);

    if (!full)
        full = xformat("%s/%s", real_folder ? real_folder : folder, base_name(path));
    free(real_folder);
    free(folder);
    return full;
}

static bool check_trace(const struct recording *recording, struct error *error)
{
    char *profile = full_path(recording->output);
    char *trace = full_path(recording->trace);
    bool is_shared = strcmp(profile, trace) == 0 && strcmp(trace, "/dev/null") != 0;

    free(profile);
    free(trace);
    if (is_shared)
        return error_set(error, "%s: the trace would replace the profile", recording->trace);
    return check_output(recording, recording->trace, "trace", error);
}

/* QOSPROF_OBSERVE's value for one of --observe, or NULL. */
static const char *observe_setting(const char *word)
{
    static const char *const choices[][2] = {{"none", "0"}, {"sample", "1"}, {"all", "all"}};

    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (strcasecmp(word, choices[i][0]) == 0 || strcmp(word, choices[i][1]) == 0)
            return choices[i][1];
    return NULL;
}

static bool set_if_given(const char *variable, const char *value)
{
    return !value || setenv(variable, value, 1) == 0;
}

static bool set_trace_environment(const struct recording *recording)
{
    const struct settings *settings = recording->settings;
    char *pattern = traces_pattern(recording->trace_folder);
    struct text functions = {0};

    for (size_t i = 0; i < settings->trace_functions.count; i++)
        text_format(&functions, "%s%s", i ? "," : "", settings->trace_functions.items[i]);
    bool ok = set_if_given("QOSPROF_TRACE", pattern) &&
              set_if_given("QOSPROF_TRACE_FUNCTIONS", functions.data) &&
              set_if_given("QOSPROF_TRACE_MIN_DURATION", settings->trace_min_duration) &&
              set_if_given("QOSPROF_TRACE_KEEP_MIB", settings->trace_keep);
    free(functions.data);
    free(pattern);
    return ok;
}

/* Each process gets a file of its own, even where a script starts several that cannot tell that
 * they are one another's relatives. */
static bool set_environment(const struct recording *recording, struct error *error)
{
    const char *observe = recording->settings->observe;
    char *pattern = profile_pattern(recording->scratch, "profile.%p");
    bool ok = set_if_given("QOSPROF_PROFILE", pattern) &&
              set_if_given("QOSPROF_CLOCK", recording->settings->clock) &&
              set_if_given("QOSPROF_ESTIMATE", recording->settings->estimate ? "1" : NULL) &&
              set_if_given("QOSPROF_OBSERVE", observe ? observe_setting(observe) : NULL) &&
              (!recording->trace || set_trace_environment(recording));

    free(pattern);
    return ok || error_set_errno(error, "cannot set the environment");
}

static void explain_no_profile(const struct recording *recording)
{
    const char *name = recording->command[0];
    const char *clock = environment_get(VARIABLE_QOSPROF_CLOCK);
    struct program program;
    struct error ignored;

    if (recording->child.end == CHILD_SIGNALLED) {
        command_note(
            "no profile: a signal ended %s (%s); QOSPROF_SNAPSHOT_MS keeps one through any end",
            name, strsignal(recording->child.code));
        return;
    }
    bool is_instrumented = program_load(name, &program, &ignored) && program.is_instrumented;
    enum clock_kind kind = clock ? clock_kind_of(clock) : CLOCK_KIND_WORK;
    if (is_instrumented && program.is_baked && program.loop_count == 0)
        command_note("no profile: %s has a baked plan, and so no probes; build it again without "
                     "--qosprof-bake",
                     name);
    else if (kind == CLOCK_KIND_PAPI || (kind != CLOCK_KIND_WORK && is_instrumented))
        command_note("no profile: the clock %s could not be used, for the reason above; if there "
                     "is none, %s",
                     clock,
                     is_instrumented ? "the runtime did not see the program end"
                                     : "nothing ran that was built with qcc or q++");
    else if (is_instrumented)
        command_note("no profile: %s is built with qcc but wrote none, as happens when a program "
                     "ends by _exit or exec unseen (in a static build, or by a raw system call), "
                     "is set-user-id, or was linked by plain gcc",
                     name);
    else
        command_note(
            "no profile: %s is not built with qcc or q++, and ran nothing that wrote one "
            "(a baked program writes none); rebuild your program, for example with " REBUILD_ADVICE,
            name);
    program_free(&program);
}

/* A pipe can block for ever, so signals must work again. */
static void prepare_to_write(const struct recording *recording, const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        relay_close(&recording->relay);
}

static bool save(const struct recording *recording, const struct profile *profile,
                 struct error *error)
{
    struct output output;

    prepare_to_write(recording, recording->output);
    if (!output_open(&output, recording->output, error))
        return false;
    profile_write(profile, output.stream);
    return output_commit(&output, error);
}

static void tell_outcome(const struct recording *recording)
{
    if (recording->child.end == CHILD_SIGNALLED)
        command_note("a signal ended %s (%s), so the profile may be incomplete",
                     recording->command[0], strsignal(recording->child.code));
    if (!recording->settings->output)
        command_note("wrote %s; `qosprof report` shows it", recording->output);
}

/* Without a profile, the command's own failure says more than ours would. */
static int collect(struct recording *recording)
{
    char *stem = xformat("%s/profile", recording->scratch);
    int status = child_status(&recording->child);
    struct profile profile;
    struct error error;

    if (!profile_gather(stem, PROFILES_ALL, &profile, &error) ||
        (profile.processes > 0 && !save(recording, &profile, &error))) {
        status = fail(&error);
        recording->keep_scratch = true;
        command_note("each process's own profile is kept in %s", recording->scratch);
    } else if (profile.processes == 0) {
        explain_no_profile(recording);
        status = status ? status : STATUS_RECORD_FAILED;
    } else {
        tell_outcome(recording);
    }
    profile_free(&profile);
    free(stem);
    return status;
}

/* Takes the status so far. */
static int collect_traces(struct recording *recording, int status)
{
    struct error error;
    size_t count;

    prepare_to_write(recording, recording->trace);
    if (!traces_join(recording->trace_folder, recording->trace, &count, &error)) {
        status = fail(&error);
        command_note("each process's own trace is kept in %s", recording->trace_folder);
        free(recording->trace_folder);
        recording->trace_folder = NULL;
    } else if (count == 0) {
        command_note("no trace: nothing ran that wrote one");
        status = status ? status : STATUS_RECORD_FAILED;
    }
    return status;
}

static int run_and_collect(struct recording *recording)
{
    struct child *child = &recording->child;
    struct error error;

    if (!set_environment(recording, &error) ||
        !child_run(&recording->relay, recording->command, child, &error))
        return fail(&error);
    if (child->end != CHILD_NOT_STARTED) {
        int status = collect(recording);
        return recording->trace ? collect_traces(recording, status) : status;
    }

    shell_refuse(recording->command[0], child->code, &error);
    command_fail(&error);
    return child_status(child);
}

static const char *path_for(const char *given)
{
    return given && strcmp(given, "-") == 0 ? "/dev/stdout" : given;
}

static int record(char *const *command, const struct settings *settings)
{
    struct recording recording = {.settings = settings, .command = command};
    struct error error;

    recording.output = settings->output ? path_for(settings->output) : PROFILE_DEFAULT_PATH;
    recording.trace = path_for(settings->trace);
    if (!check_output(&recording, recording.output, "profile", &error) ||
        (recording.trace && !check_trace(&recording, &error)))
        return fail(&error);

    /* Signals stay held to the end, so that a second Ctrl-C cannot cost the profile. */
    relay_open(&recording.relay);
    recording.scratch = scratch_create(&error);
    if (!recording.scratch)
        return fail(&error);
    if (recording.trace)
        recording.trace_folder = traces_folder_create(recording.trace, &error);

    int status =
        recording.trace && !recording.trace_folder ? fail(&error) : run_and_collect(&recording);
    if (recording.trace_folder)
        remove_tree(recording.trace_folder);
    free(recording.trace_folder);
    if (!recording.keep_scratch)
        remove_tree(recording.scratch);
    free(recording.scratch);
    return status;
}

/* Returns false after saying why not. */
static bool check_trace_options(const struct settings *settings)
{
    const char *min_duration = settings->trace_min_duration;
    const char *keep = settings->trace_keep;
    uint64_t number;

    if (!settings->trace && (settings->trace_functions.count || min_duration || keep))
        command_misused(&record_command, "found an option for a trace, expected --trace FILE too");
    else if (min_duration && !span_to_duration(span_of(min_duration), &number))
        command_misused(&record_command,
                        "--trace-min-duration: found '%s', expected " DURATION_EXPECTED,
                        min_duration);
    else if (keep &&
             (!span_to_number(span_of(keep), 10, &number) || !number || number > MOST_KEPT_MIB))
        command_misused(&record_command,
                        "--trace-keep: found '%s', expected a whole number of MiB, from 1 to %d",
                        keep, MOST_KEPT_MIB);
    else
        return true;
    return false;
}

static int run(void *given, struct strings *command)
{
    const struct settings *settings = given;

    if (command->count == 0)
        return command_misused(&record_command, "found no command to run");
    if (settings->clock && clock_kind_of(settings->clock) == CLOCK_KIND_UNKNOWN)
        return command_misused(&record_command, "--clock: found '%s', expected " CLOCK_CHOICES,
                               settings->clock);
    if (settings->observe && !observe_setting(settings->observe))
        return command_misused(&record_command,
                               "--observe: found '%s', expected none, sample or all",
                               settings->observe);
    return check_trace_options(settings) ? record(command->items, settings) : STATUS_RECORD_FAILED;
}

static const struct option_spec options[] = {
    {'o', "output", "FILE", OPTION_TEXT, offsetof(struct settings, output),
     "where to write the profile; - is standard output (default: " PROFILE_DEFAULT_PATH ")"},
    {0, "clock", "CLOCK", OPTION_TEXT, offsetof(struct settings, clock),
     "what to count: " CLOCK_CHOICES "; work is about one unit an instruction, and an EVENT is a "
     "counter of the PAPI library (default: work)"},
    {0, "estimate", NULL, OPTION_FLAG, offsetof(struct settings, estimate),
     "on the wall and cpu clocks, time only a sample of the shortest calls, which is faster"},
    {0, "observe", "CALLS", OPTION_TEXT, offsetof(struct settings, observe),
     "which calls to look into, for `qosprof why` and for predictions: none, sample or all; the "
     "last is exact and slow (default: sample)"},
    {0, "trace", "FILE", OPTION_TEXT, offsetof(struct settings, trace),
     "write timed events there as well, for `qosprof import`"},
    {0, "trace-functions", "PATTERNS", OPTION_LIST, offsetof(struct settings, trace_functions),
     "trace only the functions that match, as in 'decode_*,-decode_bit'"},
    {0, "trace-min-duration", "TIME", OPTION_TEXT, offsetof(struct settings, trace_min_duration),
     "trace only the calls that last this long, as in 50us"},
    {0, "trace-keep", "MIB", OPTION_TEXT, offsetof(struct settings, trace_keep),
     "keep only the last so many MiB of each process's trace, as a flight recorder"},
    {0},
};

const struct command record_command = {
    .usage =
        {
            .name = "record",
            .operands = "[--] COMMAND [ARGUMENT]...",
            .summary = "run a command and write its profile",
            .details =
                "Runs a command and writes one profile of all its processes that were built "
                "with qcc or q++. The command may be a script. An earlier FILE is replaced "
                "only by a whole profile.\n"
                "\n"
                "The status is the command's, or 128 plus the signal that ended it. It is "
                "125 if record itself fails, 126 if the command cannot be run and 127 if it "
                "is not found.\n"
                "\n"
                "Example:\n"
                "  qosprof record -o encoder.json -- ./encoder clip.y4m\n"
                "  qosprof record --trace player.trace --trace-min-duration 1ms -- ./player\n",
            .options = options,
            .runs_command = true,
        },
    .settings_size = sizeof(struct settings),
    .misuse_status = STATUS_RECORD_FAILED,
    .run = run,
};
