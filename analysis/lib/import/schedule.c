#include "analysis/lib/import/schedule.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/import/reading.h"
#include "analysis/lib/import/sorter.h"

enum {
    SORTER_MEMORY_BYTES = 1 << 23
};

struct record {
    struct sighting seen;
    enum news news;
    uint32_t next;
};

/* One thread's time on a CPU, as far as it is known. */
struct stay {
    bool exists;
    uint32_t thread;
    int32_t cpu;
    int64_t from_ns;
    int64_t seen_ns; /* when it was last known to be there */
    uint32_t flags;
    uint64_t place;
};

struct cpu {
    uint32_t told_current;
    struct stay stay;    /* that the last switch began */
    struct stay visitor; /* of another thread that has been seen there since */
    struct stay first;   /* that the first switch ended */
    bool has_switched;
    bool is_lost;   /* before its first switch */
    bool has_gaps;  /* so what it did at the trace's two ends cannot be told either */
    bool is_shared; /* more than one thread was seen before any switch */
};

struct task {
    struct stay stay; /* for NEWS_IN and NEWS_OUT */
    int32_t cpu;      /* of its last switch */
};

struct schedule {
    const struct decoding *decoding;
    struct sorter *sorter;
    struct cpu *cpus;
    size_t cpu_count;
    struct task *tasks;
    size_t task_count;
    int64_t start_ns;
    int64_t end_ns;
    bool follows_cpus;
    bool has_handovers;
    bool follows_threads; /* this prevails */
};

struct schedule *schedule_new(const struct decoding *decoding)
{
    struct schedule *schedule = xcalloc(1, sizeof *schedule);

    *schedule = (struct schedule){.decoding = decoding, .start_ns = INT64_MAX, .end_ns = INT64_MIN};
    schedule->sorter = sorter_new(decoding->database_path, SORTER_MEMORY_BYTES);
    return schedule;
}

void schedule_tell(struct schedule *schedule, enum news news, const struct sighting *seen,
                   uint32_t next)
{
    struct record record = {*seen, news, next};

    if (seen->time_ns < schedule->start_ns)
        schedule->start_ns = seen->time_ns;
    if (seen->time_ns > schedule->end_ns)
        schedule->end_ns = seen->time_ns;
    while ((int64_t)schedule->cpu_count <= seen->cpu)
        APPEND(schedule->cpus, schedule->cpu_count)->told_current = NO_THREAD;
    schedule->has_handovers |= news == NEWS_HANDOVER;
    if ((news == NEWS_SWITCH || news == NEWS_HANDOVER) && seen->cpu != NO_NUMBER) {
        schedule->cpus[seen->cpu].told_current = next;
        schedule->follows_cpus = true;
    }
    schedule->follows_threads |= news == NEWS_IN || news == NEWS_OUT;
    if (seen->knows_thread || news == NEWS_LOSS)
        sorter_add(schedule->sorter, seen->time_ns,
                   &(struct span){(const char *)&record, sizeof record}, 1);
}

uint32_t schedule_current(const struct schedule *schedule, int32_t cpu)
{
    return cpu >= 0 && (size_t)cpu < schedule->cpu_count ? schedule->cpus[cpu].told_current
                                                         : NO_THREAD;
}

static struct task *task_at(struct schedule *schedule, uint32_t thread)
{
    while (schedule->task_count <= thread)
        APPEND(schedule->tasks, schedule->task_count)->cpu = NO_NUMBER;
    return &schedule->tasks[thread];
}

static struct stay stay_from(const struct sighting *seen, uint32_t thread, uint32_t flags)
{
    return (struct stay){true, thread, seen->cpu, seen->time_ns, seen->time_ns, flags, seen->place};
}

/* It ends when it was last seen. */
static void end_stay(struct schedule *schedule, struct stay *stay, uint32_t flags)
{
    enum event_kind kind = stay->thread == NO_THREAD ? EVENT_IDLE : EVENT_RUNNING;
    const char *name = kind_name(kind);
    bool existed = stay->exists;

    stay->exists = false;
    flags |= stay->flags;
    if (!existed || (stay->seen_ns == stay->from_ns && flags))
        return;
    struct import_step step = {
        .key = {kind, trace_name(schedule->decoding->writer, name, strlen(name)), stay->thread,
                stay->cpu},
        .event = {stay->from_ns, stay->seen_ns - stay->from_ns, NAN, .flags = flags},
        .place = stay->place,
    };
    steps_add(schedule->decoding->steps, &step);
}

static void follow_thread(struct schedule *schedule, const struct record *record)
{
    const struct sighting *seen = &record->seen;

    if (seen->thread == NO_THREAD || record->news == NEWS_LOSS)
        return;
    struct stay *stay = &task_at(schedule, seen->thread)->stay;
    if (record->news == NEWS_IN)
        end_stay(schedule, stay, EVENT_NO_END);
    if (!stay->exists)
        *stay = stay_from(seen, seen->thread, record->news == NEWS_IN ? 0 : EVENT_NO_BEGIN);
    stay->seen_ns = seen->time_ns;
    if (record->news == NEWS_OUT)
        end_stay(schedule, stay, 0);
}

static bool is_of(const struct stay *stay, uint32_t thread)
{
    return stay->exists && stay->thread == thread;
}

static void see_on_cpu(struct cpu *cpu, const struct sighting *seen)
{
    if (is_of(&cpu->stay, seen->thread)) {
        cpu->stay.seen_ns = seen->time_ns;
        cpu->visitor.exists = false;
        return;
    }
    if (!is_of(&cpu->visitor, seen->thread)) {
        cpu->is_shared |= cpu->visitor.exists;
        cpu->visitor = stay_from(seen, seen->thread, EVENT_NO_BEGIN);
    }
    cpu->visitor.seen_ns = seen->time_ns;
}

static void break_stay(struct schedule *schedule, struct cpu *cpu, uint64_t place)
{
    trace_problem(schedule->decoding->writer, PROBLEM_UNMATCHED, place,
                  "a switch on CPU %d is missing before this one, so what ran there for a while is "
                  "not known",
                  cpu->stay.cpu);
    cpu->has_gaps = true;
    end_stay(schedule, &cpu->stay, EVENT_NO_END);
}

/* A thread that a switch finds on one CPU has left any other. Returns whether it is new. */
static bool place_task(struct schedule *schedule, const struct sighting *seen, uint32_t thread)
{
    if (thread == NO_THREAD)
        return true;
    int32_t before = task_at(schedule, thread)->cpu;
    task_at(schedule, thread)->cpu = seen->cpu;

    /* Two CPUs' switches of the same microsecond may come in either order. */
    if (before != NO_NUMBER && before != seen->cpu && schedule->cpus[before].has_gaps &&
        is_of(&schedule->cpus[before].stay, thread))
        break_stay(schedule, &schedule->cpus[before], seen->place);
    return before == NO_NUMBER;
}

static void follow_switch(struct schedule *schedule, struct cpu *cpu, const struct record *record)
{
    const struct sighting *seen = &record->seen;
    bool is_new = place_task(schedule, seen, seen->thread);

    if (is_of(&cpu->stay, seen->thread))
        end_stay(schedule, &cpu->stay, 0);
    else if (cpu->stay.exists)
        break_stay(schedule, cpu, seen->place);
    if (!cpu->has_switched && !cpu->is_lost && is_new)
        cpu->first = cpu->visitor;
    else
        end_stay(schedule, &cpu->visitor, 0);

    place_task(schedule, seen, record->next);
    cpu->stay = stay_from(seen, record->next, 0);
    cpu->visitor.exists = false;
    cpu->has_switched = true;
}

static void follow_cpu(struct schedule *schedule, struct cpu *cpu, const struct record *record)
{
    if (record->news == NEWS_LOSS) {
        end_stay(schedule, &cpu->stay, EVENT_NO_END);
        cpu->visitor.exists = false;
        cpu->is_lost = true;
        return;
    }
    see_on_cpu(cpu, &record->seen);
    if (record->news == (schedule->has_handovers ? NEWS_HANDOVER : NEWS_SWITCH))
        follow_switch(schedule, cpu, record);
}

static bool follow(const char *bytes, void *data)
{
    struct schedule *schedule = data;
    struct record record;

    memcpy(&record, bytes, sizeof record);
    if (schedule->follows_threads)
        follow_thread(schedule, &record);
    else if (schedule->follows_cpus && record.seen.cpu != NO_NUMBER)
        follow_cpu(schedule, &schedule->cpus[record.seen.cpu], &record);
    return schedule->follows_threads || schedule->follows_cpus;
}

/* The stretches before its first switch and after its last. One that never switched was busy with
 * the same thread throughout. */
static void finish_cpu(struct schedule *schedule, struct cpu *cpu)
{
    struct stay *last = cpu->stay.exists ? &cpu->stay : &cpu->visitor;
    struct stay *first = cpu->has_switched ? &cpu->first : last;
    bool is_whole = !cpu->has_gaps && (cpu->has_switched || !cpu->is_shared);

    if (is_whole && (cpu->has_switched || !cpu->is_lost))
        first->from_ns = schedule->start_ns;
    if (is_whole)
        last->seen_ns = schedule->end_ns;
    end_stay(schedule, &cpu->first, 0);
    end_stay(schedule, last, EVENT_NO_END);
}

bool schedule_finish(struct schedule *schedule, struct error *error)
{
    bool ok = sorter_finish(schedule->sorter, follow, schedule, error);

    for (size_t i = 0; i < schedule->cpu_count; i++)
        finish_cpu(schedule, &schedule->cpus[i]);
    for (size_t i = 0; i < schedule->task_count; i++)
        end_stay(schedule, &schedule->tasks[i].stay, EVENT_NO_END);
    free(schedule->cpus);
    free(schedule->tasks);
    free(schedule);
    return ok;
}
