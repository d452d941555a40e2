/* qosprof export: writes a profile, a trace or a component model in another tool's format. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "analysis/cmd/export-trace.h"
#include "analysis/cmd/inputs.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/profile/cautions.h"

struct settings {
    const char *format;
    const char *table;
    const char *output;
    const char *thread;
    bool by_thread;
    struct trace_options trace;
};

static bool check_options(const struct exporter *exporter, const struct settings *settings,
                          const char **table, struct error *error)
{
    const struct trace_options *trace = &settings->trace;

    if (!exporter_find_table(exporter, settings->table, table, error))
        error_prefix(error, "--table");
    else if (trace->filter.names.count || trace->filter.kinds.count || trace->from || trace->to)
        error_set(error, "--event, --kind, --from and --until are for --to chrome");
    else if (!exporter->write && (settings->by_thread || settings->thread))
        error_set(error, "--by-thread and --thread are for profiles, not for --to %s",
                  exporter->name);
    else if (settings->by_thread && settings->thread)
        error_set(error, "found --by-thread and --thread, expected one of them");
    else if (settings->by_thread && !exporter->can_split)
        error_set(error, "--by-thread: a %s file cannot keep threads apart; --thread exports one",
                  exporter->name);
    else
        return true;
    return false;
}

/* Writes the model if there is no source. */
static bool write_out(const struct exporter *exporter, const struct export_source *source,
                      const struct component_model *model, const char *path, struct error *error)
{
    struct output output;

    if (!output_open(&output, path, error))
        return false;

    bool ok = source                  ? exporter->write(source, output.stream, error)
              : exporter->write_alone ? exporter->write_alone(output.stream, error)
                                      : exporter->write_model(model, output.stream, error);
    return output_close(&output, ok, error);
}

/* The other formats have no place for them. */
static void note_cautions(const struct profile *profile)
{
    struct strings cautions = {0};

    profile_cautions(profile, &cautions);
    command_note_each(&cautions);
    strings_free(&cautions);
}

static bool convert_profile(const struct exporter *exporter, struct export_source *source,
                            struct profile *profile, const struct settings *settings,
                            struct error *error)
{
    bool ok = export_prepare(source, profile, settings->thread, error) &&
              write_out(exporter, source, NULL, settings->output, error);

    if (ok)
        note_cautions(profile);
    export_free(source);
    return ok;
}

static bool names_folder(const char *path)
{
    return *path && strcmp(path, "-") != 0 && (!*base_name(path) || is_folder(path));
}

static bool convert_model(const struct exporter *exporter, const struct component_model *model,
                          const struct settings *settings, struct error *error)
{
    if (settings->table || settings->thread || settings->by_thread)
        return error_set(error, "found a component model, but --table, --thread and --by-thread "
                                "are for profiles");
    if (exporter->write_model_files && names_folder(settings->output))
        return exporter->write_model_files(model, settings->output, error);
    return write_out(exporter, NULL, model, settings->output, error);
}

static bool check_kind(const struct exporter *exporter, const char *path, bool is_model,
                       struct error *error)
{
    static const char *const nouns[] = {"a profile", "a component model"};

    if (is_model ? exporter->write_model || exporter->write_alone : exporter->write != NULL)
        return true;

    char *choices = exporter_choices(is_model ? EXPORT_OF_MODEL : EXPORT_OF_PROFILE);
    error_set(error, "%s: found %s, but --to %s takes %s from `qosprof %s`; %s goes to %s", path,
              nouns[is_model], exporter->name, nouns[!is_model], is_model ? "record" : "model",
              nouns[is_model], choices);
    free(choices);
    return false;
}

static int convert_files(const struct exporter *exporter, struct export_source *source,
                         struct strings *paths, const struct settings *settings)
{
    struct inputs inputs = {0};
    struct error error;

    command_name_stdin(paths);
    source->title = paths->count == 1 ? base_name(paths->items[0]) : "merged profiles";
    bool ok =
        inputs_load(paths, &inputs, &error) &&
        check_kind(exporter, paths->items[0], inputs.is_model, &error) &&
        output_spares(settings->output, paths->items, paths->count, &error) &&
        (inputs.is_model ? convert_model(exporter, &inputs.model, settings, &error)
                         : convert_profile(exporter, source, &inputs.profile, settings, &error));
    inputs_free(&inputs);
    return ok ? STATUS_OK : command_fail(&error);
}

static int convert(const struct exporter *exporter, struct strings *paths,
                   const struct settings *settings)
{
    struct export_source source = {.is_split = settings->by_thread};
    struct error error;

    if (!check_options(exporter, settings, &source.table, &error))
        return command_misused(&export_command, "%s", error.message);
    if (paths->count == 0 && exporter->write_alone)
        return write_out(exporter, NULL, NULL, settings->output, &error) ? STATUS_OK
                                                                         : command_fail(&error);
    if (paths->count == 0 && !exporter->write)
        return command_misused(&export_command, "name a component model");
    if (!command_default_profile(&export_command, paths))
        return STATUS_BAD_INPUT;
    return convert_files(exporter, &source, paths, settings);
}

static int convert_trace(const struct exporter *exporter, const struct strings *paths,
                         struct settings *settings)
{
    if (settings->table)
        return command_misused(&export_command, "--table: the format %s has no tables",
                               exporter->name);
    if (settings->thread)
        strings_add(&settings->trace.filter.threads, settings->thread);

    int status = export_trace(exporter, paths, &settings->trace, settings->output);
    strings_free(&settings->trace.filter.threads);
    return status;
}

static char *list_formats(void)
{
    static const char *const openings[EXPORT_INPUT_COUNT] = {"for a profile", "for a trace",
                                                             "for a model", "with no input"};
    struct text text = {0};

    for (enum export_input input = 0; input < EXPORT_INPUT_COUNT; input++) {
        char *choices = exporter_choices(input);
        text_format(&text, "%s%s: %s", input ? "; " : "", openings[input], choices);
        free(choices);
    }
    return text_take(&text);
}

static int run(void *given, struct strings *paths)
{
    struct settings *settings = given;
    struct error error;
    const struct exporter *exporter = exporter_find(settings->format, &error);

    if (!exporter)
        return command_misused(&export_command, "--to: %s", error.message);
    return exporter->write_trace ? convert_trace(exporter, paths, settings)
                                 : convert(exporter, paths, settings);
}

static const struct option_spec options[] = {
    {0, "to", "FORMAT", OPTION_TEXT, offsetof(struct settings, format), "{formats}"},
    {0, "table", "TABLE", OPTION_TEXT, offsetof(struct settings, table),
     "for csv: functions, contexts, loops or regions (default: functions)"},
    {0, "by-thread", NULL, OPTION_FLAG, offsetof(struct settings, by_thread),
     "keep the threads apart; not for callgrind"},
    {0, "thread", "THREAD", OPTION_TEXT, offsetof(struct settings, thread),
     "export only the thread with this number, or all with this name or kind"},
    EVENT_OPTIONS(struct settings),
    WINDOW_OPTIONS(struct settings),
    {'o', "output", "FILE", OPTION_TEXT, offsetof(struct settings, output),
     "where to write; for aadl, FOLDER/ gets a file a package (default: standard output)"},
    {0},
};

const struct command export_command = {
    .usage =
        {
            .name = "export",
            .operands = "--to FORMAT [PROFILE... | MODEL... | DATABASE]",
            .summary = "convert a profile, a trace or a component model for other tools",
            .details =
                "Writes a profile in another tool's format, with nothing left out for being "
                "small. Several are added up. PROFILE is " PROFILE_DEFAULT_PATH
                " by default, and - is standard input. With --to chrome it writes a trace, or a "
                "trace database, as Chrome's trace JSON; only then do the options for events and "
                "times apply. Component models are joined, and go to XML, to UML with MARTE, or to "
                "AADL.\n"
                "\n"
                "Examples:\n"
                "  qosprof export profile.json --to folded | flamegraph.pl >flame.svg\n"
                "  qosprof export profile.json --to csv --table loops -o loops.csv\n"
                "  qosprof export run.db --to chrome --from 1.2s --until 1.3s -o late.json\n"
                "  qosprof export model.json --to marte -o model.uml\n",
            .aliases = (const struct option_alias[]){{"format", "to"}, {0}},
            .lists = (const struct help_list[]){{"{formats}", list_formats}, {0}},
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .output = "-"),
    .run = run,
};
