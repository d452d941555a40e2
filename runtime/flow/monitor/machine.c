#include "runtime/flow/monitor/machine.h"

#include "runtime/flow/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

double machine_cpu_s(clockid_t clock)
{
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? (double)time.tv_sec + (double)time.tv_nsec / 1e9 : -1;
}

double machine_now_s(void)
{
    return machine_cpu_s(CLOCK_MONOTONIC);
}

double machine_queued_s(pid_t thread_id)
{
    char path[64];
    unsigned long long waited_ns;
    unsigned long long turns;

    snprintf(path, sizeof path, "/proc/self/task/%d/schedstat", (int)thread_id);
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    /* The turns are 0 where the kernel does not count. */
    bool is_counted = fscanf(file, "%*u %llu %llu", &waited_ns, &turns) == 2 && turns;
    fclose(file);
    return is_counted ? (double)waited_ns / 1e9 : -1;
}

double machine_timing_cost_ns(void)
{
    double least_s = INFINITY;

    for (int i = 0; i < 16; i++) {
        double before_s = machine_cpu_s(CLOCK_THREAD_CPUTIME_ID);
        least_s = smaller(least_s, machine_cpu_s(CLOCK_THREAD_CPUTIME_ID) - before_s);
    }
    return least_s * 1e9;
}

/*   cpuN user nice system idle iowait irq softirq steal ...
 *
 * The busy columns are sampled at the kernel's ticks, and can miss work that keeps step with those.
 * Idle time is measured. */
void machine_parse_cpus(FILE *text, double tick_s, struct cpu_times *cpus, size_t count)
{
    char line[512];
    size_t next = 0;

    while (next < count && fgets(line, sizeof line, text) && strncmp(line, "cpu", 3) == 0) {
        int cpu;
        unsigned long long idle;
        unsigned long long io_wait;
        unsigned long long stolen = 0;
        if (line[3] == ' ' || sscanf(line, "cpu%d %*u %*u %*u %llu %llu %*u %*u %llu", &cpu, &idle,
                                     &io_wait, &stolen) < 3)
            continue;
        while (next < count && cpus[next].cpu < cpu)
            next++;
        if (next < count && cpus[next].cpu == cpu)
            cpus[next++] = (struct cpu_times){cpu, true, (double)(idle + io_wait) * tick_s,
                                              (double)stolen * tick_s};
    }
}

void machine_read_cpus(struct cpu_times *cpus, size_t count)
{
    FILE *file = fopen("/proc/stat", "re");

    for (size_t i = 0; i < count; i++)
        cpus[i].is_known = false;
    if (!file)
        return;
    machine_parse_cpus(file, 1.0 / (double)sysconf(_SC_CLK_TCK), cpus, count);
    fclose(file);
}
