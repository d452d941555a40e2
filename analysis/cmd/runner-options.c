#include "analysis/cmd/runner-options.h"

#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/trial/remote.h"

static void remark(const char *sentence)
{
    command_note("%s", sentence);
}

static bool check_local(const struct runner_settings *settings, struct error *error)
{
    const char *stray = settings->options.count   ? "runner-option"
                        : settings->shared_folder ? "shared-folder"
                        : settings->qosprof       ? "remote-qosprof"
                                                  : NULL;
    return !stray ||
           error_set(error, "--%s: found the local runner, expected --runner parallel or slurm",
                     stray);
}

bool runner_settings_apply(const struct runner_settings *settings, struct runner *runner,
                           struct error *error)
{
    const char *implied = settings->logins.count ? "parallel" : "local";
    const char *name = settings->name ? settings->name : implied;
    struct strings options = {0};
    struct remote_setup setup = {
        .scheduler = scheduler_find(name),
        .options = &options,
        .shared_folder = settings->shared_folder ? settings->shared_folder : ".",
        .qosprof = settings->qosprof,
        .remark = remark,
    };

    if (!setup.scheduler && strcmp(name, "local") != 0)
        return error_set(error, "--runner: found '%s', expected local, parallel or slurm", name);
    if (settings->logins.count && strcmp(name, "parallel") != 0)
        return error_set(error, "--sshlogin: found the %s runner, expected parallel", name);
    if (!setup.scheduler)
        return check_local(settings, error);

    for (size_t i = 0; i < settings->logins.count; i++)
        strings_add_owned(&options, xformat("--sshlogin=%s", settings->logins.items[i]));
    for (size_t i = 0; i < settings->options.count; i++)
        strings_add(&options, settings->options.items[i]);
    bool ok = runner_use_remote(runner, &setup, error);
    strings_free(&options);
    return ok;
}
