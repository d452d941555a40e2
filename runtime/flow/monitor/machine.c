#include "runtime/flow/monitor/machine.h"

#include "runtime/common/numbers.h"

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

/* Returns how many whole numbers the text starts with, up to `most`. */
static size_t read_numbers(const char *text, unsigned long long *numbers, size_t most)
{
    size_t count = 0;

    for (char *end; count < most; text = end, count++) {
        numbers[count] = strtoull(text, &end, 10);
        if (end == text)
            break;
    }
    return count;
}

/* The file has the time that the thread ran, the time that it waited, and its turns, which are 0
 * where the kernel does not count. */
double machine_queued_s(pid_t thread_id)
{
    char text[80];
    unsigned long long numbers[3];

    snprintf(text, sizeof text, "/proc/self/task/%d/schedstat", (int)thread_id);
    FILE *file = fopen(text, "re");
    if (!file)
        return -1;
    bool is_counted =
        fgets(text, sizeof text, file) && read_numbers(text, numbers, 3) == 3 && numbers[2];
    fclose(file);
    return is_counted ? (double)numbers[1] / 1e9 : -1;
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
    enum {
        IDLE = 4,
        IO_WAIT = 5,
        STEAL = 8,
        COLUMN_COUNT
    };
    char line[512];
    size_t next = 0;

    while (next < count && fgets(line, sizeof line, text) && strncmp(line, "cpu", 3) == 0) {
        unsigned long long columns[COLUMN_COUNT] = {0};
        if (line[3] == ' ' || read_numbers(line + 3, columns, COLUMN_COUNT) <= IO_WAIT)
            continue;
        int cpu = (int)columns[0];
        while (next < count && cpus[next].cpu < cpu)
            next++;
        if (next < count && cpus[next].cpu == cpu)
            cpus[next++] =
                (struct cpu_times){cpu, true, (double)(columns[IDLE] + columns[IO_WAIT]) * tick_s,
                                   (double)columns[STEAL] * tick_s};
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
