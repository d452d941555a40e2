#include "analysis/lib/measure/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/shell.h"
#include "runtime/common/meter.h"

#define LAUNCHER_SLOWDOWN 100
#define LONGEST_LIMIT_NS 1e18

bool bench_open(struct bench *bench, struct error *error)
{
    bench->scratch = scratch_create(error);
    if (!bench->scratch)
        return false;
    bench->folder = xformat("%s/readings", bench->scratch);
    bench->choice_path = xformat("%s/" METER_CHOICE_FILE, bench->scratch);
    return true;
}

void bench_close(struct bench *bench)
{
    remove_tree(bench->scratch);
    free(bench->scratch);
    free(bench->folder);
    free(bench->choice_path);
}

static bool is_reading(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".json") == 0;
}

static bool read_process(const char *path, const struct pass *pass, struct error *error)
{
    struct fields fields = {.error = error};
    json_error_t fault;
    json_t *reading = json_load_file(path, JSON_DECODE_INT_AS_REAL, &fault);
    const char *problem = json_string_value(json_object_get(reading, "problem"));

    if (!reading)
        return error_set(error, "a process left a damaged reading: %s", fault.text);
    if (problem)
        error_set(error, "%s", problem);
    else if (pass->read)
        pass->read(&fields, reading, pass->data);
    if (fields.failed)
        error_prefix(error, "a process left a reading of another QoSProf's");
    json_decref(reading);
    return !problem && !fields.failed;
}

static bool read_processes(const struct bench *bench, const struct pass *pass, struct error *error)
{
    struct strings names = {0};

    folder_list(bench->folder, is_reading, &names);
    bool ok =
        names.count > 0 || error_set(error, "the command ran no code that was built with qcc\n"
                                            "Build it with qcc, q++ or qfortran. A script must "
                                            "pass on its environment, and wait for the program.");

    for (size_t i = 0; i < names.count; i++) {
        char *path = xformat("%s/%s", bench->folder, names.items[i]);
        ok = ok && read_process(path, pass, error);
        free(path);
    }
    strings_free(&names);
    return ok && (!pass->read_folder || pass->read_folder(pass->data, error));
}

static double limit_seconds(const struct bench *bench, const struct pass *pass)
{
    return bench->timeout_seconds * (pass->launcher.count ? LAUNCHER_SLOWDOWN : 1);
}

static enum pass_end refuse(const struct bench *bench, const struct pass *pass,
                            const struct trial_result *result, struct error *error)
{
    if (result->end == TRIAL_NOT_STARTED && pass->launcher.count == 0) {
        shell_refuse(bench->runner->command[0], result->code, error);
        return PASS_FAILED;
    }

    bool is_late = result->end == TRIAL_OVER_TIME;
    char *end = is_late ? xformat("did not end in %g s (see --timeout)", limit_seconds(bench, pass))
                        : trial_describe_end(result);
    char *variant = sweep_describe(bench->sweep, bench->variant);
    char *words = trial_describe_last_words(result);

    error_set(error, "%sthe command%s %s%s", pass->launcher.count ? "under Valgrind " : "", variant,
              end, words);
    free(words);
    free(variant);
    free(end);
    return is_late ? PASS_STOPPED : PASS_FAILED;
}

static enum pass_end run_variant(struct bench *bench, const struct pass *pass, char *const *command,
                                 struct error *error)
{
    const struct sweep *sweep = bench->sweep;
    struct operand operands[COUNT_OF(sweep->parameters)];
    struct trial trial = {
        .kind = TRIAL_TIMED,
        .input = sweep_input(sweep, bench->variant),
        .limits.wall_ns = (uint64_t)ceil(fmin(1e9 * limit_seconds(bench, pass), LONGEST_LIMIT_NS)),
        .command = command,
        .settings = pass->settings.items,
        .operands = operands,
        .operand_count = sweep->parameter_count,
    };
    struct trial_result result;

    for (size_t i = 0; i < sweep->parameter_count; i++)
        operands[i] = (struct operand){.placeholder = sweep->parameters[i].placeholder,
                                       .text = sweep_word(sweep, bench->variant, i)};
    if (mkdir(bench->folder, S_IRWXU) != 0) {
        error_set_errno(error, "%s: cannot create it", bench->folder);
        return PASS_STOPPED;
    }
    enum pass_end end = !runner_run_one(bench->runner, &trial, &result, error) ? PASS_STOPPED
                        : !trial_succeeded(&result)          ? refuse(bench, pass, &result, error)
                        : read_processes(bench, pass, error) ? PASS_DONE
                                                             : PASS_FAILED;
    bench->spent_ns += result.used.wall_ns;
    trial_result_free(&result);
    remove_tree(bench->folder);
    return end;
}

enum pass_end bench_run(struct bench *bench, struct pass *pass, struct error *error)
{
    size_t count = pass->is_single ? 1 : bench->sweep->variant_count;
    struct strings command = {0};
    enum pass_end end = PASS_DONE;

    strings_add_owned(&pass->settings, xformat(METER_FOLDER_VARIABLE "=%s", bench->folder));
    strings_add_owned(&pass->settings, xformat(METER_CHOICE_VARIABLE "=%s", bench->choice_path));
    strings_add_owned(&pass->settings, xformat(METER_MODE_VARIABLE "=%s", pass->mode));
    for (size_t i = 0; i < pass->launcher.count; i++)
        strings_add(&command, pass->launcher.items[i]);
    for (char *const *word = bench->runner->command; *word; word++)
        strings_add(&command, *word);
    for (bench->variant = 0; end == PASS_DONE && bench->variant < count; bench->variant++) {
        if (pass->stage && bench->progress.report)
            bench->progress.report(bench->progress.data, pass->stage, bench->variant,
                                   count > 1 ? count : 0);
        end = run_variant(bench, pass, command.items, error);
    }
    strings_free(&command);
    strings_free(&pass->settings);
    strings_free(&pass->launcher);
    return end;
}
