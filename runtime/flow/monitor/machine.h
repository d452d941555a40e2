/* What the kernel says of time, threads and CPUs. The monitor's logic reaches the world only
 * through this header, flow.h, memory.h, numa.h and the controller, so tests can put a simulation
 * there. */
#ifndef QOSPROF_FLOW_MONITOR_MACHINE_H
#define QOSPROF_FLOW_MONITOR_MACHINE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>

double machine_now_s(void);

/* These two are below 0 if the kernel does not say. The second is the time that a thread of this
 * process has waited for a CPU. */
double machine_cpu_s(clockid_t clock);
double machine_queued_s(pid_t thread_id);

/* What timing adds to the CPU time of a component. */
double machine_timing_cost_ns(void);

struct cpu_times {
    int cpu; /* set by the caller */
    bool is_known;
    double idle_s;
    double stolen_s; /* by a hypervisor */
};

/* The array is in order of `cpu`. The second takes text in the form of /proc/stat. */
void machine_read_cpus(struct cpu_times *cpus, size_t count);
void machine_parse_cpus(FILE *text, double tick_s, struct cpu_times *cpus, size_t count);

#endif
