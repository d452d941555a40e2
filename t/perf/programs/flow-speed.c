/* flow-speed WORKERS BATCH STEPS ITERATIONS: a chain of four actors, whose firings each make STEPS
 * dependent multiplications. With 0 workers, a plain loop calls them. Prints the result and the
 * nanoseconds that a firing takes on the wall clock. */
#include <qosprof-flow.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    STAGES = 4
};

static unsigned long steps, iterations;
static uint64_t result;
static double start_ns, end_ns;

static double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static uint64_t churn(uint64_t value)
{
    for (unsigned long i = 0; i < steps; i++)
        value = (value ^ value >> 29) * 0x9e3779b97f4a7c15;
    return value + 1;
}

static int first(const struct qosprof_firing *firing)
{
    if (firing->number == 0)
        start_ns = now_ns();
    *(uint64_t *)firing->out[0] = churn(firing->number);
    return firing->number < iterations ? QOSPROF_FLOW_OK : QOSPROF_FLOW_END;
}

static int middle(const struct qosprof_firing *firing)
{
    *(uint64_t *)firing->out[0] = churn(*(const uint64_t *)firing->in[0]);
    return QOSPROF_FLOW_OK;
}

static int last(const struct qosprof_firing *firing)
{
    result = churn(result * 3 + *(const uint64_t *)firing->in[0]);
    if (firing->number + 1 == iterations)
        end_ns = now_ns();
    return QOSPROF_FLOW_OK;
}

static qosprof_fire *volatile stages[STAGES] = {first, middle, middle, last};

static void run_loop(void)
{
    uint64_t token = 0;
    struct qosprof_firing firing = {.in = (const void *[]){&token}, .out = (void *[]){&token}};

    for (; firing.number < iterations; firing.number++)
        for (int i = 0; i < STAGES; i++)
            stages[i](&firing);
}

static int run_flow(unsigned workers, unsigned batch)
{
    struct qosprof_flow *flow = qosprof_flow_create("chain");

    qosprof_flow_workers(flow, workers);
    qosprof_flow_batch(flow, batch);
    for (int i = 0; i < STAGES; i++) {
        qosprof_flow_actor(flow, (char[]){(char)('a' + i), '\0'}, stages[i], NULL);
        if (i > 0)
            qosprof_flow_channel(flow, i - 1, 1, i, 1, sizeof(uint64_t));
    }
    int status = qosprof_flow_run(flow);
    if (status != 0)
        fprintf(stderr, "%s\n", qosprof_flow_error(flow));
    qosprof_flow_destroy(flow);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    unsigned workers = strtoul(argv[1], NULL, 10);
    steps = strtoul(argv[3], NULL, 10);
    iterations = strtoul(argv[4], NULL, 10);

    if (workers == 0)
        run_loop();
    else if (run_flow(workers, strtoul(argv[2], NULL, 10)) != 0)
        return 1;
    printf("%llx %.1f\n", (unsigned long long)result,
           (end_ns - start_ns) / STAGES / (double)iterations);
}
