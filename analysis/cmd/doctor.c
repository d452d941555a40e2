/* qosprof doctor: what this machine can count, and how to enable more. */
#include <stdlib.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/json.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/machine/counters.h"
#include "analysis/lib/machine/kernel.h"
#include "analysis/lib/machine/platform-json.h"

#define DOCTOR_FORMAT "qosprof-doctor"

struct settings {
    struct strings events;
    bool json;
};

struct findings {
    struct platform platform;
    struct counters counters;
    char *valgrind; /* its path, or NULL */
    struct strings advice;
};

static void advise_on_simulation(struct findings *findings)
{
    int last = platform_last_level(&findings->platform);
    bool is_needed =
        !counters_event(&findings->counters, "instructions") ||
        (last && !counters_event(&findings->counters, last == 2 ? "l2_misses" : "l3_misses"));

    if (is_needed && findings->valgrind)
        strings_add(&findings->advice,
                    last ? "`qosprof model` will simulate instructions and caches with Valgrind "
                           "where there is no counter. Cycles cannot be simulated."
                         : "`qosprof model` will count instructions with Valgrind. It cannot "
                           "simulate cycles, nor caches whose sizes are not known.");
    if (!findings->valgrind)
        strings_add_owned(
            &findings->advice,
            xformat("Install Valgrind, so that %s`explore` can check for memory errors.",
                    is_needed ? "`model` can simulate instructions and caches, and " : ""));
}

static void advise(struct findings *findings)
{
    const struct counters *counters = &findings->counters;
    struct strings *advice = &findings->advice;
    int refusal = kernel_try_counter();
    bool lacks_any = false;

    for (size_t i = 0; i < COUNTER_COUNT; i++)
        lacks_any |= !counters->items[i].event;
    if (counters->problem)
        strings_add_owned(advice, xformat("Counters need PAPI (Debian's libpapi-dev), but %s.",
                                          counters->problem));
    if (lacks_any && refusal)
        strings_add(advice, kernel_advice(refusal));
    else if (lacks_any && !counters->problem)
        strings_add(advice, "The processor has counters, but some metrics have no event. Look for "
                            "one with papi_native_avail, and try it with --event.");
    if (counters->other_events)
        strings_add_owned(advice, xformat("These count, as in `record --clock papi:EVENT`: %s.",
                                          counters->other_events));
    advise_on_simulation(findings);
}

static void print_json(const struct findings *findings)
{
    struct printer printer;

    printer_begin(&printer, stdout, DOCTOR_FORMAT, 1);
    printer_member(&printer, "platform", platform_json(&findings->platform));
    printer_begin_array(&printer, "counters");
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const struct counter *counter = &findings->counters.items[i];
        printer_element(&printer, JSON_RECORD({"metric", json_text(counter->metric)},
                                              {"event", json_text(counter->event)},
                                              {"run", json_known_count(counter->run)},
                                              {"reason", json_text(counter->reason)}));
    }
    printer_end_array(&printer);
    printer_member(&printer, "valgrind", json_text(findings->valgrind));
    printer_member(&printer, "advice", json_texts(&findings->advice));
    printer_end(&printer);
}

static void add_figure(struct table *table, const char *name, double figure, const char *unit)
{
    table_add(table, "%s", name);
    if (figure > 0)
        table_add(table, "%.0f%s", figure, unit);
    else
        table_add(table, "unknown");
}

static void print_machine(const struct findings *findings)
{
    static const struct column columns[] = {{"this machine", ALIGN_LEFT}, {"has", ALIGN_LEFT}};
    static const char *const caches[CACHE_LEVELS] = {"L1 data cache", "L2 cache", "L3 cache"};
    const struct platform *platform = &findings->platform;
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    table_add(&table, "CPU");
    table_add(&table, "%s", platform->cpu ? platform->cpu : "unknown");
    add_figure(&table, "frequency", (double)platform->frequency_hz / 1e6, " MHz");
    add_figure(&table, "cores", (double)platform->core_count, "");
    add_figure(&table, "threads", (double)platform->thread_count, "");
    for (size_t i = 0; i < CACHE_LEVELS; i++)
        add_figure(&table, caches[i], (double)platform->cache_bytes[i] / 1024, " KiB");
    add_figure(&table, "cache line", (double)platform->line_bytes, " bytes");
    table_add(&table, "Valgrind");
    table_add(&table, "%s", findings->valgrind ? findings->valgrind : "none");
    table_print(&table, stdout);
}

static void print_text(const struct findings *findings)
{
    static const struct column columns[] = {
        {"metric", ALIGN_LEFT}, {"run", ALIGN_RIGHT}, {"event, or why there is none", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    print_machine(findings);
    putchar('\n');
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const struct counter *counter = &findings->counters.items[i];
        table_add(&table, "%s", counter->metric);
        if (counter->event)
            table_add_count(&table, counter->run);
        else
            table_add(&table, "-");
        table_add(&table, "%s", counter->event ? counter->event : counter->reason);
    }
    table_print(&table, stdout);
    for (size_t i = 0; i < findings->advice.count; i++) {
        putchar('\n');
        print_wrapped(stdout, 0, "%s", findings->advice.items[i]);
    }
}

static int examine(const struct settings *settings)
{
    struct findings findings = {0};
    struct error error;

    if (!counters_choose(&findings.counters, &settings->events, &error))
        return command_misused(&doctor_command, "--event: %s", error.message);
    counters_probe(&findings.counters);
    findings.platform = platform_read("");
    findings.valgrind = shell_find("valgrind");
    advise(&findings);
    if (settings->json)
        print_json(&findings);
    else
        print_text(&findings);
    counters_free(&findings.counters);
    free(findings.platform.cpu);
    free(findings.valgrind);
    strings_free(&findings.advice);
    return STATUS_OK;
}

static int run(void *given, struct strings *operands)
{
    if (operands->count > 0)
        return command_misused(&doctor_command, "found '%s', expected only options",
                               operands->items[0]);
    return examine(given);
}

static const struct option_spec options[] = {
    {0, "event", "METRIC=EVENT", OPTION_LIST, offsetof(struct settings, events),
     "try this PAPI event for the metric"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command doctor_command = {
    .usage =
        {
            .name = "doctor",
            .operands = "",
            .summary = "say what this machine can count, and how to enable more",
            .details = "Describes the processor, tries PAPI's events for instructions, cycles and "
                       "caches, and says which of them can be counted in one run. An event that "
                       "counts is a clock for `qosprof record --clock papi:EVENT`.\n"
                       "\n"
                       "Example:\n"
                       "  qosprof doctor --event l3_misses=perf::CACHE-MISSES\n",
            .options = options,
        },
    .settings_size = sizeof(struct settings),
    .run = run,
};
