#include "analysis/lib/component/figure.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/text.h"

/* What is less would be rounded to zero. */
#define LEAST_SHOWN 0.01

const struct figure_kind figure_kinds[FIGURE_COUNT] = {
    [FIGURE_TIME] = {"time", "time", GROUP_CPU, UNIT_NS},
    [FIGURE_CPU_TIME] = {"cpu_time", "cpu_time", GROUP_CPU, UNIT_NS},
    [FIGURE_WORK] = {"work", "work", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_INSTRUCTIONS] = {"instructions", "instructions", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_CYCLES] = {"cycles", "cycles", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_CPI] = {"cpi", "cpi", GROUP_CPU, UNIT_RATIO},
    [FIGURE_L1_MISSES] = {"l1_misses", "l1_misses", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_L2_MISSES] = {"l2_misses", "l2_misses", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_L3_MISSES] = {"l3_misses", "l3_misses", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_L1_WRITES] = {"l1_writes", "l1_writes", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_L2_WRITES] = {"l2_writes", "l2_writes", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_L3_WRITES] = {"l3_writes", "l3_writes", GROUP_CPU, UNIT_EVENTS},
    [FIGURE_BUS_MISSES] = {"bus_misses", "misses", GROUP_BUS, UNIT_EVENTS},
    [FIGURE_BUS_WRITES] = {"bus_writes", "writes", GROUP_BUS, UNIT_EVENTS},
    [FIGURE_BUS_BYTES] = {"bus_bytes", "bytes", GROUP_BUS, UNIT_BYTES},
    [FIGURE_CLAIMED] = {"claimed", "claimed", GROUP_MEMORY, UNIT_BYTES},
    [FIGURE_RELEASED] = {"released", "released", GROUP_MEMORY, UNIT_BYTES},
    [FIGURE_PEAK] = {"peak", "peak", GROUP_MEMORY, UNIT_BYTES},
    [FIGURE_SENT] = {"sent", "sent", GROUP_NETWORK, UNIT_BYTES},
    [FIGURE_RECEIVED] = {"received", "received", GROUP_NETWORK, UNIT_BYTES},
};

const char *const figure_group_keys[GROUP_COUNT] = {
    [GROUP_CPU] = "cpuUsage",
    [GROUP_BUS] = "busUsage",
    [GROUP_MEMORY] = "memoryUsage",
    [GROUP_NETWORK] = "networkUsage",
};

const char *const figure_source_names[SOURCE_COUNT] = {
    [SOURCE_PAPI] = "papi",   [SOURCE_SIMULATED] = "simulated", [SOURCE_WORK] = "work",
    [SOURCE_TIMED] = "timed", [SOURCE_COUNTED] = "counted",
};

enum figure_id figure_named(const char *name)
{
    enum figure_id id = 0;

    while (id < FIGURE_COUNT && strcmp(name, figure_kinds[id].name) != 0)
        id++;
    return id;
}

char *figure_text(enum figure_id id, double value)
{
    enum figure_unit unit = figure_kinds[id].unit;

    if (unit == UNIT_NS)
        return with_time_unit(value);
    if (unit == UNIT_RATIO)
        return xformat("%.2f", value);

    char *number = value > 0 && value < LEAST_SHOWN ? xformat("%.1g", value) : with_prefix(value);
    char *text = xformat("%s%s", number, unit == UNIT_BYTES ? "B" : "");
    free(number);
    return text;
}
