/* Paths reach the far shell as arguments, never as part of a script. */
#include "analysis/lib/trial/scheduler.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/trial/mapped.h"

static void add_options(struct strings *words, const struct round *round)
{
    for (size_t i = 0; i < round->options->count; i++)
        strings_add(words, round->options->items[i]);
}

/* With --retries, a job that fails goes to another host, so that one bad host cannot swallow the
 * whole round. Parallel quotes {1} and {2} only if the command does not start with them. */
static bool submit_to_parallel(const struct round *round, struct strings *words,
                               struct error *error)
{
    (void)error;
    strings_add(words, "parallel");
    strings_add(words, "--plain");
    strings_add(words, "--null");
    strings_add(words, "--retries=2");
    add_options(words, round);
    strings_add(words, "exec {1} trial {2}");
    strings_add(words, ":::");
    strings_add(words, round->qosprof);
    strings_add(words, ":::");
    for (size_t i = 0; i < round->job_count; i++)
        strings_add_owned(words, xformat("%s/%zu", round->folder, i));
    return true;
}

/* The folder's name is random, so it tells this round's jobs from all others. */
static const char *slurm_job_name(const struct round *round)
{
    const char *name = base_name(round->folder);
    return name + strspn(name, ".");
}

static bool submit_to_slurm(const struct round *round, struct strings *words, struct error *error)
{
    static const char script[] =
        "#!/bin/sh\n"
        "exec \"$1\" trial \"$2/$SLURM_ARRAY_TASK_ID\" 2>>\"$2/" ROUND_LOG "\"\n";
    char *path = xformat("%s/script", round->folder);

    strings_add(words, "sbatch");
    strings_add(words, "--output=/dev/null");
    add_options(words, round);
    strings_add(words, "--quiet");
    strings_add(words, "--wait");
    strings_add(words, "--no-requeue");
    strings_add_owned(words, xformat("--job-name=%s", slurm_job_name(round)));
    strings_add_owned(words, xformat("--array=0-%zu", round->job_count - 1));
    strings_add_owned(words, path);
    strings_add(words, round->qosprof);
    strings_add(words, round->folder);
    return content_save((struct span){script, strlen(script)}, path) ||
           error_set_errno(error, "%s: cannot write it", path);
}

static void cancel_in_slurm(const struct round *round, struct strings *words)
{
    strings_add(words, "scancel");
    strings_add_owned(words, xformat("--user=%u", getuid()));
    strings_add_owned(words, xformat("--name=%s", slurm_job_name(round)));
}

const struct scheduler *scheduler_find(const char *name)
{
    static const struct scheduler schedulers[] = {
        {"parallel", "parallel", submit_to_parallel, NULL},
        {"slurm", "sbatch", submit_to_slurm, cancel_in_slurm},
    };
    for (size_t i = 0; i < COUNT_OF(schedulers); i++)
        if (strcmp(name, schedulers[i].name) == 0)
            return &schedulers[i];
    return NULL;
}
