#include "runtime/perforation.h"

#include "runtime/guest.h"
#include "runtime/message.h"

#include <string.h>

/* What became of one entry. Forked children share it, so that a loop that runs only in a worker
 * process is known to have run. */
struct outcome {
    atomic_bool matched;
    atomic_bool accepted; /* by some loop */
    atomic_bool ran;
};

/* One entry, as it goes through the loops that it selects. */
struct selection {
    struct perforation *perforation;
    size_t index;
    bool out_of_memory;
};

#define ENTRY_MESSAGE(perforation, index, format, ...)                                             \
    message("%s: '" USER_TEXT "': " format, settings_entry_origin((perforation)->settings, index), \
            entry_at(perforation, index)->source, __VA_ARGS__)

static const struct entry *entry_at(const struct perforation *perforation, size_t index)
{
    return &perforation->settings->entries.entries[index];
}

static void explain_refusal(const struct perforation *perforation, size_t index,
                            const struct catalog_loop *loop)
{
    const char *strategy = strategy_name(entry_at(perforation, index)->strategy);

    ENTRY_MESSAGE(perforation, index, "the loop %.400s (%.400s:%u) %s%s: %s (%s)", loop->name,
                  loop->file, loop->line,
                  loop->strategies ? "does not allow the strategy " : "is not perforable",
                  loop->strategies ? strategy : "", reason_sentence(loop->reason), loop->reason);
}

static bool refuse_once(struct perforation *perforation, size_t index,
                        const struct catalog_loop *loop)
{
    uint64_t pair = (uint64_t)index << 32 | loop->id;
    if (table_get(&perforation->refusals, pair))
        return true;
    explain_refusal(perforation, index, loop);
    return table_put(&perforation->refusals, pair, perforation, perforation->catalog->arena);
}

/* Made from the loop's name rather than its key, so that it survives edits as a plan does. */
static uint64_t stream_of(const struct catalog_loop *loop, uint64_t seed)
{
    return hash_mix(hash_bytes(loop->forms[0], strlen(loop->forms[0])) + hash_mix(seed));
}

static bool choose(struct perforation *perforation, size_t index, const struct catalog_loop *loop)
{
    const struct entry *entry = entry_at(perforation, index);
    struct outcome *outcome = &perforation->outcomes[index];
    struct arena *arena = perforation->catalog->arena;
    struct choice *choice = table_get(&perforation->choices, loop->key);

    outcome->accepted = true;
    if (!choice) {
        choice = arena_allocate(arena, 1, sizeof *choice);
        if (!choice || !table_put(&perforation->choices, loop->key, choice, arena))
            return false;
        choice->index = perforation->choices.count - 1;
        choice->stream = stream_of(loop, perforation->settings->seed);
    } else if (choice->ran >= &outcome->ran) {
        return true; /* this entry or a later one has it already, and it may be running */
    }
    choice->rate = entry->rate;
    choice->strategy = entry->strategy;
    choice->ran = &outcome->ran;
    return true;
}

/* An unused loop has its line at exit, since a library may yet bring a compiled copy. */
static void select_loop(const struct catalog_loop *loop, void *data)
{
    struct selection *selection = data;
    struct perforation *perforation = selection->perforation;
    size_t index = selection->index;

    perforation->outcomes[index].matched = true;
    if (loop->strategies & 1U << entry_at(perforation, index)->strategy)
        selection->out_of_memory |= !choose(perforation, index, loop);
    else if (!catalog_loop_is_unused(loop))
        selection->out_of_memory |= !refuse_once(perforation, index, loop);
}

bool perforation_update(struct perforation *perforation)
{
    size_t count = perforation->settings->entries.count;
    struct selection selection = {.perforation = perforation};

    if (count && !perforation->outcomes &&
        !(perforation->outcomes = guest_map_shared(count * sizeof(struct outcome))))
        return false;
    for (; selection.index < count; selection.index++)
        catalog_select(perforation->catalog, &entry_at(perforation, selection.index)->selector,
                       select_loop, &selection);
    return !selection.out_of_memory;
}

/* A library may bring a copy of a chosen loop that lacks the strategy. That copy stays off. */
struct choice *perforation_find(const struct perforation *perforation, uint64_t key)
{
    struct choice *choice = table_get(&perforation->choices, key);
    if (choice && catalog_find(perforation->catalog, key)->strategies & 1U << choice->strategy)
        return choice;
    return NULL;
}

/* As snprintf, but the buffer is either NULL or large enough. */
static size_t format_choices(const struct perforation *perforation, char *buffer, size_t size)
{
    size_t length = 0;

    for (size_t i = 0; i < perforation->catalog->count; i++) {
        const struct catalog_loop *loop = perforation->catalog->loops[i];
        const struct choice *choice = table_get(&perforation->choices, loop->key);
        if (!choice)
            continue;
        if (length && buffer)
            buffer[length] = ',';
        length += length > 0;
        length += entry_format(buffer ? buffer + length : NULL, buffer ? size - length : 0,
                               loop->name, choice->rate, choice->strategy);
    }
    return length;
}

char *perforation_describe(const struct perforation *perforation, struct arena *arena)
{
    size_t size = format_choices(perforation, NULL, 0) + 1;
    char *text = arena_allocate(arena, size, 1);
    if (text)
        format_choices(perforation, text, size);
    return text;
}

/* The loops of one entry, as they stand at exit. */
struct review {
    const struct perforation *perforation;
    size_t index;
    const struct catalog_loop *held; /* the first that no later entry took */
    size_t held_count;
};

static void review_loop(const struct catalog_loop *loop, void *data)
{
    struct review *review = data;
    const struct outcome *outcome = &review->perforation->outcomes[review->index];
    const struct choice *choice = table_get(&review->perforation->choices, loop->key);

    if (choice && choice->ran == &outcome->ran && review->held_count++ == 0)
        review->held = loop;
    if (!outcome->accepted && catalog_loop_is_unused(loop))
        explain_refusal(review->perforation, review->index, loop);
}

static void report_entry(const struct perforation *perforation, size_t index)
{
    const struct outcome *outcome = &perforation->outcomes[index];
    struct review review = {.perforation = perforation, .index = index};

    catalog_select(perforation->catalog, &entry_at(perforation, index)->selector, review_loop,
                   &review);
    if (!outcome->matched)
        ENTRY_MESSAGE(perforation, index,
                      "the selector matched no loop; 'qosprof loops' lists the program's %zu",
                      perforation->catalog->count);
    else if (!outcome->ran && review.held_count == 1)
        ENTRY_MESSAGE(perforation, index, "the loop %.400s (%.400s:%u) never ran",
                      review.held->name, review.held->file, review.held->line);
    else if (!outcome->ran && review.held_count > 1)
        ENTRY_MESSAGE(perforation, index, "its %zu loops never ran", review.held_count);
}

bool perforation_report(const struct perforation *perforation)
{
    size_t count = perforation->settings->entries.count;
    bool all_accepted = true;

    if (!perforation->outcomes)
        return count == 0;
    for (size_t i = 0; i < count; i++) {
        report_entry(perforation, i);
        all_accepted &= perforation->outcomes[i].accepted;
    }
    return all_accepted;
}
