#include "analysis/lib/search/crowd.h"

#include <sched.h>
#include <unistd.h>

static size_t count_processors(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

/* One a processor, as long as they fit in half of the machine's memory. */
static size_t count_that_fit(const struct lab *lab)
{
    uint64_t room_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
    size_t jobs = count_processors();
    for (size_t i = 0; i < lab->baseline_count; i++)
        while (jobs > 1 && jobs * lab->baselines[i].run.used.memory_bytes > room_bytes)
            jobs--;
    return jobs;
}

void crowd_decide(struct lab *lab, const char *written)
{
    lab->jobs = lab->request->jobs;
    if (lab->jobs == 0)
        lab->jobs = written ? 1 : count_that_fit(lab);
    if (written && lab->jobs == 1)
        lab->runner->stays_local = true;
    if (!written || lab->request->model->files.count > 0)
        return;
    progress_remark(
        &lab->request->progress,
        "the command seems to write %s, so trials will overwrite that file, %s. To judge "
        "the file, put " OUTPUT_PLACEHOLDER " in place of its name.",
        written,
        lab->jobs == 1 ? "and will run one at a time"
                       : "and may disturb each other unless you give -j 1");
}
