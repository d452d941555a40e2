#include "analysis/lib/measure/caveats.h"

#include <math.h>
#include <stdlib.h>

#define AGAINST_INLINING "try -fPIC for a public function, or else -fno-inline"
#define INLINED "it switches fibres, or GCC inlined it (" AGAINST_INLINING ")"
#define LEFT "left by an exception, a longjmp or a switch of fibres"
#define WAITING_FACTOR 1.25
#define LEAST_SURE_NS 100

static struct pooled all_of(const struct figure_series *series)
{
    return samples_pool(&series->samples, ALL_CALLS, -INFINITY, INFINITY);
}

static void add_note(char **note, const char *sentence)
{
    char *earlier = *note;

    *note = earlier ? xformat("%s; %s", earlier, sentence) : xstrdup(sentence);
    free(earlier);
}

static bool is_of_hardware(enum figure_id id)
{
    return id >= FIGURE_INSTRUCTIONS && id <= FIGURE_BUS_BYTES;
}

/* A simulation tells only of the calls that ended, and loses those that timing does. */
static bool has_lost_calls(const struct witness *witness, enum figure_id id)
{
    return witness->figures[id].has_lost_calls ||
           (is_of_hardware(id) && witness->figures[FIGURE_TIME].has_lost_calls);
}

static const char *why_missing(const struct evidence *evidence, const struct witness *witness,
                               enum figure_id id)
{
    const struct figure_series *time = &witness->figures[FIGURE_TIME];

    if (evidence->reasons[id] && !evidence->has_samples[id] && !evidence->is_simulable[id])
        return evidence->reasons[id];
    if (is_of_hardware(id) && witness->is_too_busy)
        return "it has too many calls to simulate within --time-budget";
    if (has_lost_calls(witness, id))
        return "every call was " LEFT;
    if (witness->figures[id].is_probed)
        return "it could be counted only with QoSProf's probes inside it, as in a stripped program "
               "or across a switch of fibres";
    if (is_of_hardware(id) && time->is_probed)
        return INLINED;
    return "no call was seen in the runs that measure this";
}

static void add_clock_cautions(char **note, const struct witness *witness, enum figure_id id)
{
    struct pooled wall = all_of(&witness->figures[FIGURE_TIME]);
    struct pooled cpu = all_of(&witness->figures[FIGURE_CPU_TIME]);
    struct pooled own = id == FIGURE_TIME ? wall : cpu;

    if (own.avg < LEAST_SURE_NS)
        add_note(note, "under 100 ns, so mostly the noise of reading the clock");
    else if (own.min == 0)
        add_note(note, "a min of 0 means only that the clock could not resolve some call");
    if (id == FIGURE_TIME && wall.avg > WAITING_FACTOR * cpu.avg + LEAST_SURE_NS)
        add_note(note, "well above cpu_time, so the call waited or the machine was busy");
}

static void add_cautions(char **note, const struct witness *witness, enum figure_id id)
{
    const struct figure_series *series = &witness->figures[id];
    bool sees_inlined_calls = series->source == SOURCE_WORK || series->source == SOURCE_COUNTED;

    if (series->is_probed)
        add_note(note, "too high, since it could be timed only with QoSProf's probes inside it, as "
                       "across a switch of fibres; if GCC inlined it, " AGAINST_INLINING);
    if (has_lost_calls(witness, id))
        add_note(note, "without the calls that were " LEFT);
    else if (!sees_inlined_calls && !series->is_sampled &&
             all_of(series).calls < all_of(&witness->figures[FIGURE_WORK]).calls)
        add_note(note, "of only some of the calls, as when GCC has inlined the others");
    if (series->source == SOURCE_TIMED)
        add_clock_cautions(note, witness, id);
    if (id == FIGURE_WORK && witness->listed->has_unseen_calls)
        add_note(note, "GCC inlined some calls, which no figure counts (" AGAINST_INLINING ")");
    if (series->is_sampled)
        add_note(note, "min, max and the conditions are from a sample of the calls");
    if (series->is_accompanied && figure_kinds[id].group == GROUP_MEMORY)
        add_note(note, "of the calling thread only, while others claimed memory too");
    if (witness->figures[FIGURE_WORK].is_accompanied && id != FIGURE_TIME && id <= FIGURE_BUS_BYTES)
        add_note(note, "of the calling thread only, while others worked too");
}

static void borrow(struct caveats *caveats, enum figure_id id, enum figure_id lender)
{
    free(caveats->notes[id]);
    caveats->series[id] = caveats->series[lender];
    caveats->notes[id] = copy_or_null(caveats->notes[lender]);
}

static void replace_note(struct caveats *caveats, enum figure_id id, char *note)
{
    free(caveats->notes[id]);
    caveats->notes[id] = note;
}

static void settle_caches(struct caveats *caveats, const struct evidence *evidence,
                          const struct platform *platform)
{
    int last = platform_last_level(platform);

    for (enum figure_id id = FIGURE_L1_MISSES; id <= FIGURE_BUS_BYTES; id++) {
        bool is_third = id == FIGURE_L3_MISSES || id == FIGURE_L3_WRITES;
        if (!caveats->series[id] && last == 0)
            replace_note(caveats, id, xstrdup("the sizes of this machine's caches are not known"));
        else if (!caveats->series[id] && last < CACHE_LEVELS && is_third)
            replace_note(caveats, id, xstrdup("this machine has no L3 cache"));
    }
    if (last == 0 || evidence->has_samples[FIGURE_BUS_BYTES])
        return;
    borrow(caveats, FIGURE_BUS_MISSES, FIGURE_L1_MISSES + last - 1);
    borrow(caveats, FIGURE_BUS_WRITES, FIGURE_L1_WRITES + last - 1);

    enum figure_id lacking =
        caveats->series[FIGURE_BUS_MISSES] ? FIGURE_BUS_WRITES : FIGURE_BUS_MISSES;
    if (!caveats->series[lacking])
        borrow(caveats, FIGURE_BUS_BYTES, lacking);
}

struct caveats caveats_find(const struct evidence *evidence, const struct witness *witness,
                            const struct platform *platform)
{
    struct caveats caveats = {0};

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct figure_series *series = &witness->figures[id];
        if (series->samples.count > 0 && !(series->is_probed && is_of_hardware(id))) {
            caveats.series[id] = series;
            add_cautions(&caveats.notes[id], witness, id);
        } else {
            add_note(&caveats.notes[id], why_missing(evidence, witness, id));
        }
    }
    if (!caveats.series[FIGURE_CPI] && !caveats.series[FIGURE_CYCLES])
        borrow(&caveats, FIGURE_CPI, FIGURE_CYCLES);
    else if (!caveats.series[FIGURE_CPI])
        replace_note(&caveats, FIGURE_CPI, xstrdup("no counter gave the instructions"));
    if (!caveats.series[FIGURE_INSTRUCTIONS] && caveats.series[FIGURE_WORK]) {
        caveats.series[FIGURE_INSTRUCTIONS] = caveats.series[FIGURE_WORK];
        replace_note(&caveats, FIGURE_INSTRUCTIONS,
                     xformat("the work clock's estimate, which sees only code built with qcc, "
                             "since %s",
                             caveats.notes[FIGURE_INSTRUCTIONS]));
    }
    settle_caches(&caveats, evidence, platform);
    return caveats;
}

void caveats_free(struct caveats *caveats)
{
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        free(caveats->notes[id]);
}
