#include "runtime/flow/monitor/numa.h"

#include <dlfcn.h>
#include <errno.h>
#include <hwloc.h>
#include <limits.h>
#include <numaif.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* dlopen is found through dlsym, since a mere mention of it makes a -static link print a warning.
 */
#pragma weak dlsym

#define HWLOC_FUNCTIONS(F)                                                                         \
    F(hwloc_topology_init)                                                                         \
    F(hwloc_topology_load)                                                                         \
    F(hwloc_topology_destroy)                                                                      \
    F(hwloc_get_obj_by_depth)                                                                      \
    F(hwloc_bitmap_next)                                                                           \
    F(hwloc_bitmap_weight)
#define DECLARE(name) __typeof__(name) *(name);
#define FIND(name) &&find(library, #name, &calls.name)

static struct {
    HWLOC_FUNCTIONS(DECLARE)
    DECLARE(mbind)
} calls;

static pthread_once_t libraries_once = PTHREAD_ONCE_INIT;
static bool has_hwloc;

static bool find(void *library, const char *name, void *pointer)
{
    void *function = dlsym(library, name);
    memcpy(pointer, &function, sizeof function);
    return function != NULL;
}

static void load_libraries(void)
{
    void *(*open_file)(const char *, int);

    if (!dlsym || !find(RTLD_DEFAULT, "dlopen", &open_file))
        return;
    void *library = open_file("libhwloc.so.15", RTLD_NOW | RTLD_LOCAL);
    has_hwloc = library HWLOC_FUNCTIONS(FIND);
    if ((library = open_file("libnuma.so.1", RTLD_NOW | RTLD_LOCAL)))
        find(library, "mbind", &calls.mbind);
}

/* A CPU may be local to several nodes. It gets the one that the fewest CPUs share, and of those the
 * first, which hwloc makes the ordinary memory. */
static void read_nodes(hwloc_topology_t topology, struct numa_map *map)
{
    int sharers[CPU_SETSIZE] = {0};
    hwloc_obj_t node;

    while ((node = calls.hwloc_get_obj_by_depth(topology, HWLOC_TYPE_DEPTH_NUMANODE,
                                                (unsigned)map->node_count))) {
        int weight = calls.hwloc_bitmap_weight(node->cpuset);
        map->node_count++;
        for (int cpu = -1; (cpu = calls.hwloc_bitmap_next(node->cpuset, cpu)) >= 0 &&
                           cpu < CPU_SETSIZE && node->os_index < CPU_SETSIZE;)
            if (!sharers[cpu] || weight < sharers[cpu]) {
                sharers[cpu] = weight;
                map->node_of_cpu[cpu] = (short)node->os_index;
            }
    }
}

const char *numa_map_load(struct numa_map *map)
{
    hwloc_topology_t topology;

    map->node_count = 0;
    memset(map->node_of_cpu, -1, sizeof map->node_of_cpu);
    pthread_once(&libraries_once, load_libraries);
    if (!has_hwloc)
        return "libhwloc.so.15 cannot be loaded";
    if (calls.hwloc_topology_init(&topology) != 0)
        return "hwloc cannot start";
    if (calls.hwloc_topology_load(topology) == 0)
        read_nodes(topology, map);
    calls.hwloc_topology_destroy(topology);
    return map->node_count ? NULL : "hwloc cannot read the topology";
}

static int node_of(const struct numa_map *map, int cpu)
{
    return cpu >= 0 && cpu < CPU_SETSIZE ? map->node_of_cpu[cpu] : -1;
}

/* Between two nodes it goes with the consumer: a load stalls its thread, and a store is buffered.
 */
int numa_choose_node(const struct numa_map *map, int producer_cpu, int consumer_cpu)
{
    int node = node_of(map, consumer_cpu);
    return node >= 0 ? node : node_of(map, producer_cpu);
}

const char *numa_move_memory(void *memory, size_t bytes, int node)
{
    enum {
        WORD_BITS = sizeof(long) * CHAR_BIT
    };
    unsigned long nodes[CPU_SETSIZE / WORD_BITS] = {0};

    pthread_once(&libraries_once, load_libraries);
    if (!calls.mbind)
        return "libnuma.so.1 cannot be loaded";
    nodes[node / WORD_BITS] = 1UL << node % WORD_BITS;
    /* Preferred, not bound: a full node must not end the program. */
    if (calls.mbind(memory, bytes, MPOL_PREFERRED, nodes, CPU_SETSIZE + 1,
                    MPOL_MF_MOVE | MPOL_MF_STRICT) != 0)
        return strerror(errno);
    return NULL;
}
