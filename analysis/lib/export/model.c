#include "analysis/lib/export/model.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIGITS = 15
};

/* Where it is not the figure's name. The counters' are those of Triantafyllidis and others. */
static const char *const properties[FIGURE_COUNT] = {
    [FIGURE_TIME] = "wall_time",
    [FIGURE_WORK] = "work_units",
    [FIGURE_INSTRUCTIONS] = "instructions_retired",
    [FIGURE_CYCLES] = "cycles_retired",
    [FIGURE_L1_MISSES] = "L1_cache_miss",
    [FIGURE_L2_MISSES] = "L2_cache_miss",
    [FIGURE_L3_MISSES] = "L3_cache_miss",
    [FIGURE_L1_WRITES] = "L1_cache_writes",
    [FIGURE_L2_WRITES] = "L2_cache_writes",
    [FIGURE_L3_WRITES] = "L3_cache_writes",
    [FIGURE_CLAIMED] = "memory_claimed",
    [FIGURE_RELEASED] = "memory_released",
    [FIGURE_PEAK] = "memory_peak",
    [FIGURE_SENT] = "network_sent",
    [FIGURE_RECEIVED] = "network_received",
};

const char *figure_property(enum figure_id id)
{
    return properties[id] ? properties[id] : figure_kinds[id].name;
}

const struct call_figure *execution_time(const struct call_usage *usage)
{
    return &usage->figures[usage->figures[FIGURE_CPU_TIME].source ? FIGURE_CPU_TIME : FIGURE_TIME];
}

const char *const platform_properties[PLATFORM_FIGURE_COUNT] = {
    "frequency_hz",  "number_of_cores", "number_of_threads", "L1_cache_size",
    "L2_cache_size", "L3_cache_size",   "cache_line_size",
};

uint64_t platform_figure(const struct platform *machine, size_t index)
{
    const uint64_t figures[PLATFORM_FIGURE_COUNT] = {
        machine->frequency_hz,   machine->core_count,     machine->thread_count,
        machine->cache_bytes[0], machine->cache_bytes[1], machine->cache_bytes[2],
        machine->line_bytes,
    };

    return figures[index];
}

struct decimal decimal_of(double number)
{
    struct decimal decimal;
    char *text = decimal.text;

    snprintf(text, sizeof decimal.text, "%.*g", DIGITS, number == 0 ? 0 : number);
    const char *exponent = strchr(text, 'e');
    if (!exponent)
        return decimal;

    int power = (int)strtol(exponent + 1, NULL, 10);
    int length =
        snprintf(text, sizeof decimal.text, "%.*f", power < 0 ? DIGITS - 1 - power : 0, number);
    while (power < 0 && text[length - 1] == '0')
        text[--length] = '\0';
    return decimal;
}
