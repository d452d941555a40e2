/* Which NUMA node each CPU has, from hwloc, and moving pages between nodes, with libnuma. Both are
 * loaded when first needed, so a program runs without them. */
#ifndef QOSPROF_FLOW_MONITOR_NUMA_H
#define QOSPROF_FLOW_MONITOR_NUMA_H

#include <sched.h>
#include <stddef.h>

struct numa_map {
    int node_count;
    short node_of_cpu[CPU_SETSIZE]; /* the kernel's numbers; -1 for no node */
};

/* Returns NULL, or why there is no map. hwloc's variables apply, such as HWLOC_SYNTHETIC. */
const char *numa_map_load(struct numa_map *map);

/* Where a FIFO belongs, or -1 if that is not known. */
int numa_choose_node(const struct numa_map *map, int producer_cpu, int consumer_cpu);

/* Moves whole pages, and has later ones come from there too. Returns NULL, or why not. The contents
 * stay as they are in either case, and other threads may use them meanwhile. */
const char *numa_move_memory(void *memory, size_t bytes, int node);

#endif
