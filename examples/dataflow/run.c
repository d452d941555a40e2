#include <qosprof-flow.h>
#include <time.h>

#include "job.h"

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

double job_run(const struct job *job, struct qosprof_flow *flow, int source, int channel)
{
    qosprof_flow_require(flow, channel, job->rate);
    if (job->is_paced)
        qosprof_flow_pace(flow, source);
    qosprof_flow_workers(flow, job->workers);
    qosprof_flow_batch(flow, job->batch);

    double start = now();
    if (qosprof_flow_run(flow) != 0)
        fail("%s", qosprof_flow_error(flow));
    double seconds = now() - start;
    qosprof_flow_destroy(flow);
    return seconds;
}
