#include "runtime/recording.h"

#include "runtime/calibration.h"
#include "runtime/common/sort.h"
#include "runtime/peek.h"
#include "runtime/slots.h"

#include <string.h>

static _Atomic bool is_on;

/* What was counted up to the last stop: a struct snapshot for each record's address. */
static struct shelf {
    struct arena arena;
    struct table by_record;
} shelves[2] = {{.arena = GUEST_ARENA}, {.arena = GUEST_ARENA}};
static struct shelf *shelf = shelves;

const char *recording_set_up(const struct settings *settings, struct arena *arena)
{
    const char *problem = clock_start(&settings->clock, arena);

    threads_start(settings->work_limit);
    samplers_set_up(settings->estimates_calls);
    calibrate_probes();
    samplers_start();
    trees_set_limit(settings->tree_bytes);
    observers_set_up(settings->observing, settings->tree_bytes / 4);
    is_on = true;
    return problem;
}

bool recording_is_on(void)
{
    return atomic_load_explicit(&is_on, memory_order_acquire);
}

static void empty(struct shelf *which)
{
    arena_release(&which->arena);
    which->by_record = (struct table){0};
}

static bool add_record(struct snapshot *snapshot, const struct thread *record)
{
    const struct snapshot *earlier = table_get(&shelf->by_record, (uintptr_t)record);
    return (!earlier || snapshot_add(snapshot, earlier)) &&
           (!is_on || snapshot_add_thread(snapshot, record));
}

static bool put_aside(struct shelf *next, const struct thread *record,
                      const struct catalog *catalog)
{
    struct snapshot *snapshot = arena_allocate(&next->arena, 1, sizeof *snapshot);
    if (!snapshot)
        return false;

    *snapshot = (struct snapshot){.arena = &next->arena, .catalog = catalog};
    if (!add_record(snapshot, record))
        return false;
    snapshot_finish(snapshot);
    return table_put(&next->by_record, (uintptr_t)record, snapshot, &next->arena);
}

bool recording_stop(const struct catalog *catalog)
{
    struct shelf *next = &shelves[shelf == shelves];

    if (!is_on)
        return true;
    for (const struct thread *record = threads_newest(); record; record = record->older) {
        if (!put_aside(next, record, catalog)) {
            empty(next);
            return false;
        }
    }
    empty(shelf);
    shelf = next;
    is_on = false;
    return true;
}

/* A thread that is in a loop with no calls would otherwise not notice. */
static void alert(const struct stack *stack)
{
    struct frame *top;
    struct context *context;

    PEEK(&top, &stack->top);
    PEEK(&context, &top->context);
    for (const struct block *block = context ? context->blocks : NULL; block; block = block->next)
        slots_alert(block);
}

static void begin_epoch(void)
{
    clock_begin_epoch();
    stacks_epoch++;
    for (const struct thread *record = threads_newest(); record; record = record->older)
        alert(record->stack);
    thread_catch_up();
}

void recording_start(void)
{
    if (!is_on)
        begin_epoch();
    is_on = true;
}

void recording_reset(void)
{
    empty(shelf);
    threads_forget_ended();
    begin_epoch();
}

void recording_note_fork(void)
{
    clock_note_fork();
    clock_begin_epoch();
    empty(shelf);
    threads_restart();
    clock_end_fork();
}

static const struct merged_context *first_root(const struct thread_counts *counts)
{
    static struct merged_function nameless = {.name = ""};
    static const struct merged_context none = {.function = &nameless};
    return counts->snapshot.contexts.count ? counts->snapshot.contexts.items[0] : &none;
}

static int compare_threads(const void *left, const void *right)
{
    const struct thread_counts *a = left;
    const struct thread_counts *b = right;
    int order = compare_numbers(a->kind, b->kind);

    if (!order)
        order = strcmp(a->name, b->name);
    if (!order)
        order = strcmp(first_root(a)->function->name, first_root(b)->function->name);
    return order ? order
                 : compare_numbers(first_root(b)->totals.total, first_root(a)->totals.total);
}

/* The records that threads share are all one entry. */
static bool read_threads(struct recording *recording, const struct thread *newest)
{
    struct arena *arena = recording->whole.arena;
    struct thread_counts *others = NULL;
    uint64_t other_threads = threads_count();

    for (const struct thread *record = newest; record; record = record->older) {
        if (record->is_forgotten)
            continue;
        struct thread_counts *counts = record->kind == OTHER_THREADS ? others : NULL;
        if (!counts) {
            counts = &recording->threads[recording->thread_count++];
            *counts = (struct thread_counts){record->kind, thread_name(record, arena), 1,
                                             recording->whole};
        }
        if (record->kind == OTHER_THREADS)
            others = counts;
        else
            other_threads -= other_threads > 0;
        if (!counts->name || !add_record(&counts->snapshot, record))
            return false;
    }
    if (others)
        others->threads = other_threads;
    return true;
}

bool recording_read(struct recording *recording, const struct catalog *catalog, struct arena *arena)
{
    *recording = (struct recording){
        .whole = {.arena = arena, .catalog = catalog},
        .threads = arena_allocate(arena, SEPARATE_THREADS + 2, sizeof *recording->threads),
    };
    if (!recording->threads || !read_threads(recording, threads_newest()))
        return false;

    for (size_t i = 0; i < recording->thread_count; i++)
        snapshot_finish(&recording->threads[i].snapshot);
    if (recording->thread_count == 1) {
        recording->whole = recording->threads[0].snapshot;
        recording->only_name = recording->threads[0].name;
        recording->thread_count = 0;
        return true;
    }
    for (size_t i = 0; i < recording->thread_count; i++)
        if (!snapshot_add(&recording->whole, &recording->threads[i].snapshot))
            return false;
    snapshot_finish(&recording->whole);
    sort_items(recording->threads, recording->thread_count, sizeof *recording->threads,
               compare_threads);
    return true;
}
