/* The monitor's parts, each alone and for real. */
#include "runtime/flow/monitor/balance.h"
#include "runtime/flow/monitor/diagnosis.h"
#include "runtime/flow/monitor/machine.h"
#include "runtime/flow/monitor/numa.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The planned core of each actor, as digits. */
static const char *planned(const struct balance *balance)
{
    static char digits[32];

    for (size_t i = 0; i < balance->actor_count; i++)
        digits[balance->actors[i].number] = (char)('0' + balance->actors[i].planned);
    return digits;
}

Test(balance, the_heaviest_actors_that_fit_in_half_the_difference_move)
{
    /* Half of 1.3 - 0.3 is 0.5: 0.6 is too much, 0.4 fits, 0.2 then does not, and 0.1 does. */
    struct balance_actor actors[] = {{0, 0.1}, {1, 0.6}, {2, 0.2}, {3, 0.4}, {4, 0.3, 1}};
    struct balance_core cores[] = {{1}, {1}};
    struct balance balance = {actors, COUNT(actors), cores, COUNT(cores)};

    cr_assert(balance_plan(&balance));
    cr_assert_str_eq(planned(&balance), "10011");
    cr_assert_float_eq(balance.strain_after, 0.8, 1e-9);
}

Test(balance, two_actors_change_places_when_none_fits)
{
    struct balance_actor actors[] = {{0, 0.6}, {1, 0.55}, {2, 0.4, 1}, {3, 0.35, 1}};
    struct balance_core cores[] = {{1}, {1}};
    struct balance balance = {actors, COUNT(actors), cores, COUNT(cores)};

    cr_assert(balance_plan(&balance));
    cr_assert_float_eq(balance.strain_after, 0.95, 1e-9);
}

static double best_strain(const struct balance *balance, size_t next, double *demands)
{
    double best = next < balance->actor_count ? INFINITY : 0;

    for (size_t i = 0; i < balance->core_count; i++) {
        if (next == balance->actor_count) {
            best = fmax(best, demands[i] / balance->cores[i].capacity);
            continue;
        }
        demands[i] += balance->actors[next].demand;
        best = fmin(best, best_strain(balance, next + 1, demands));
        demands[i] -= balance->actors[next].demand;
    }
    return best;
}

Test(balance, random_plans_are_near_the_best_and_soon_final)
{
    double sum = 0;

    srand48(1);
    for (int round = 0; round < 300; round++) {
        struct balance_actor actors[7];
        struct balance_core cores[3];
        struct balance balance = {actors, COUNT(actors), cores, 2 + (size_t)round % 2};
        for (size_t i = 0; i < COUNT(cores); i++)
            cores[i] = (struct balance_core){drand48() < 0.3 ? 0.5 : 1};
        for (size_t i = 0; i < COUNT(actors); i++)
            actors[i] = (struct balance_actor){i, drand48(), lrand48() % balance.core_count};
        for (int plans = 0; balance_plan(&balance); plans++) {
            cr_assert(plans < 2 && balance.strain_after < balance.strain_before);
            for (size_t i = 0; i < COUNT(actors); i++)
                actors[i].core = actors[i].planned;
        }
        double ratio = balance.strain_before / best_strain(&balance, 0, (double[3]){0});
        cr_assert(ratio > 1 - 1e-9 && ratio < 1.2, "round %d: %g", round, ratio);
        sum += ratio;
    }
    cr_assert_lt(sum / 300, 1.03, "%g", sum / 300);
}

/* The capacity is from a window in which the worker queued, and it has not competed since. */
Test(diagnosis, a_source_that_waits_is_the_cause_unless_the_crowded_core_is_wanted)
{
    struct actor_load camera = {.is_source = true, .demand = 0.03, .blocked = 0.9};
    struct core_load core = {
        .actor_count = 1, .demand = 0.03, .capacity = 0.02, .foreign = 1, .queued = 0.05};
    struct survey survey = {.actors = &camera, .actor_count = 1, .cores = &core, .core_count = 1};

    cr_assert_eq(diagnose(&survey).cause, CAUSE_WAITING);
    camera.blocked = 0.4;
    core.queued = 0.6;
    cr_assert_eq(diagnose(&survey).cause, CAUSE_CONTENTION);
}

Test(machine, proc_stat_is_read_by_the_number_of_each_cpu)
{
    char text[] =
        "cpu  9 9 9 9 9 9 9 9 0 0\ncpu0 1 1 1 1 1 1 1 1 0 0\ncpu2 5 0 5 300 20 0 0 7 0 0\n"
        "cpu10 5 0 5 400 0\nintr 3 4\n";
    struct cpu_times cpus[] = {{1}, {2}, {10}, {11}};
    FILE *file = fmemopen(text, sizeof text - 1, "r");

    machine_parse_cpus(file, 0.5, cpus, COUNT(cpus));
    fclose(file);
    cr_assert(!cpus[0].is_known && !cpus[3].is_known);
    cr_assert(cpus[1].is_known && cpus[1].idle_s == 160 && cpus[1].stolen_s == 3.5);
    cr_assert(cpus[2].is_known && cpus[2].idle_s == 200 && cpus[2].stolen_s == 0);
}

static struct numa_map map;

static void load_topology(const char *description)
{
    setenv("HWLOC_SYNTHETIC", description, 1);
    cr_assert_null(numa_map_load(&map));
}

Test(numa, a_fifo_goes_to_its_users_node_and_between_two_to_the_consumers)
{
    load_topology("package:2 [numa] core:6 pu:1"); /* the paper's machine */
    cr_assert_eq(map.node_count, 2);
    cr_assert_eq(numa_choose_node(&map, 0, 5), 0);
    cr_assert_eq(numa_choose_node(&map, 6, 11), 1);
    cr_assert_eq(numa_choose_node(&map, 5, 6), 1);
    cr_assert_eq(numa_choose_node(&map, 6, 5), 0);
    cr_assert_eq(numa_choose_node(&map, 6, 12), 1);
    cr_assert_eq(numa_choose_node(&map, -1, 5000), -1);
}

Test(numa, cpus_and_nodes_have_the_kernels_numbers)
{
    load_topology("package:2 [numa(indexes=4,2)] core:2 pu:1(indexes=0,2,1,3)");
    for (int cpu = 0; cpu < 4; cpu++)
        cr_assert_eq(numa_choose_node(&map, cpu, cpu), cpu % 2 ? 2 : 4);
}

Test(numa, a_cpu_with_several_nodes_gets_the_nearest)
{
    load_topology("[numa(indexes=9,0,1)] package:2 [numa] core:2 pu:1");
    cr_assert_eq(map.node_count, 3);
    cr_assert_neq(map.node_of_cpu[0], map.node_of_cpu[2]);
}

const char *__real_numa_move_memory(void *memory, size_t bytes, int node);

Test(numa, pages_really_move_to_this_machines_node_or_the_kernel_says_why_not)
{
    enum {
        BYTES = 1 << 16,
        NODE_OF_ADDRESS = 3
    };
    char *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int found = -1;

    memset(memory, 7, BYTES);
    cr_assert_null(numa_map_load(&map));
    int node = numa_choose_node(&map, -1, sched_getcpu());
    cr_assert_geq(node, 0);
    const char *refusal = __real_numa_move_memory(memory, BYTES, node);
    if (syscall(SYS_get_mempolicy, &found, NULL, 0, memory, NODE_OF_ADDRESS) == 0)
        cr_assert(!refusal && found == node, "%s", refusal);
    else
        cr_assert_not_null(refusal);
    cr_assert_not_null(__real_numa_move_memory(memory, BYTES, 1000));
    cr_assert(memory[0] == 7 && memory[BYTES - 1] == 7);
}
