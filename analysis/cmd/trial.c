/* qosprof trial: the far end of a search on more than one machine. */
#include <limits.h>
#include <unistd.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/trial/job.h"

/* The message is read on another machine. */
static int fail_here(struct error *error)
{
    char host[HOST_NAME_MAX + 1] = "";
    if (gethostname(host, sizeof host - 1) == 0)
        error_prefix(error, "on %s", host);
    return command_fail(error);
}

static int run(void *given, struct strings *paths)
{
    struct error error;

    (void)given;
    if (paths->count != 1)
        return command_misused(&trial_command, "found %zu jobs, expected one", paths->count);
    return job_serve(paths->items[0], &error) ? STATUS_OK : fail_here(&error);
}

const struct command trial_command = {
    .usage =
        {
            .name = "trial",
            .operands = "JOB",
            .summary = "run one trial for a search on another machine",
            .details = "GNU parallel and Slurm start this for qosprof explore. It checks that this "
                       "machine sees the search's own program and input, runs the command in the "
                       "file JOB under its limits, and leaves the result beside that file. The "
                       "status is 0 if there is a result, however the command ended.\n\n"
                       "Example:\n"
                       "  qosprof trial /shared/qosprof-a1B2c3/7\n",
            .options = (const struct option_spec[]){{0}},
        },
    .run = run,
};
