#include "runtime/perforation.h"

#include "runtime/common/spelling.h"
#include "runtime/guest.h"
#include "runtime/hold/ladder.h"
#include "runtime/message.h"

#include <stdio.h>
#include <string.h>

#define NO_MATCH "the selector matched no loop"

enum {
    REFUSAL_BYTES = 1280
};

static const char no_memory[] = "there is no memory for the entries";

/* What became of one entry. Forked children share it, so that a loop that runs only in a worker
 * process is known to have run. */
struct outcome {
    atomic_bool matched;
    atomic_bool accepted; /* by some loop */
    atomic_bool ran;
};

/* A loop that has been chosen at some time. */
struct seat {
    struct choice *choice;   /* NULL while it is off */
    struct choice *proposed; /* by the replacement under way */
    size_t index;
    struct seat *older;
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

static size_t entry_count(const struct perforation *perforation)
{
    return perforation->is_replaced ? 0 : perforation->settings->entries.count;
}

static bool allows(const struct catalog_loop *loop, enum qosprof_strategy strategy,
                   enum qosprof_repair repair)
{
    return loop->strategies & 1U << strategy && !loop->repair_reasons[repair];
}

static const char *refusal(const struct entry *entry, const struct catalog_loop *loop,
                           char text[REFUSAL_BYTES])
{
    const char *verb = "does not allow the repair ";
    const char *object = repair_name(entry->repair);
    const char *reason = loop->repair_reasons[entry->repair];

    if (!allows(loop, entry->strategy, QOSPROF_NO_REPAIR)) {
        verb = loop->strategies ? "does not allow the strategy " : "is not perforable";
        object = loop->strategies ? strategy_name(entry->strategy) : "";
        reason = loop->reason;
    }
    snprintf(text, REFUSAL_BYTES, "the loop %.400s (%.400s:%u) %s%s: %s (%s)", loop->name,
             loop->file, loop->line, verb, object, reason_sentence(reason), reason);
    return text;
}

static void explain_refusal(const struct perforation *perforation, size_t index,
                            const struct catalog_loop *loop)
{
    char text[REFUSAL_BYTES];
    ENTRY_MESSAGE(perforation, index, "%s", refusal(entry_at(perforation, index), loop, text));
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

static struct choice *choice_of(const struct perforation *perforation, uint64_t key)
{
    const struct seat *seat = table_get(&perforation->seats, key);
    return seat ? seat->choice : NULL;
}

/* This and the next return NULL if there is no memory. */
static struct seat *take_seat(struct perforation *perforation, const struct catalog_loop *loop)
{
    struct arena *arena = perforation->catalog->arena;
    struct seat *seat = table_get(&perforation->seats, loop->key);
    if (seat)
        return seat;

    seat = arena_allocate(arena, 1, sizeof *seat);
    if (!seat || !table_put(&perforation->seats, loop->key, seat, arena))
        return NULL;
    seat->index = perforation->seats.count - 1;
    seat->older = perforation->newest_seat;
    return perforation->newest_seat = seat;
}

static struct choice *new_choice(const struct perforation *perforation,
                                 const struct catalog_loop *loop, const struct seat *seat)
{
    struct choice *choice = arena_allocate(perforation->catalog->arena, 1, sizeof *choice);
    if (choice) {
        choice->index = seat->index;
        choice->stream = catalog_loop_stream(loop, perforation->settings->seed);
    }
    return choice;
}

static bool choose(struct perforation *perforation, size_t index, const struct catalog_loop *loop)
{
    const struct entry *entry = entry_at(perforation, index);
    struct outcome *outcome = &perforation->outcomes[index];
    struct seat *seat = take_seat(perforation, loop);

    outcome->accepted = true;
    if (!seat)
        return false;

    struct choice *choice = seat->choice;
    if (!choice) {
        if (!(choice = seat->choice = new_choice(perforation, loop, seat)))
            return false;
    } else if (choice->ran >= &outcome->ran) {
        return true; /* this entry or a later one has it already, and it may be running */
    }
    choice->rate = entry->rate;
    choice->strategy = entry->strategy;
    choice->repair = entry->repair;
    choice->ran = &outcome->ran;
    return true;
}

/* An unused loop has its line at exit, since a library may yet bring a compiled copy. */
static void select_loop(const struct catalog_loop *loop, void *data)
{
    struct selection *selection = data;
    struct perforation *perforation = selection->perforation;
    size_t index = selection->index;
    const struct entry *entry = entry_at(perforation, index);

    perforation->outcomes[index].matched = true;
    if (allows(loop, entry->strategy, entry->repair))
        selection->out_of_memory |= !choose(perforation, index, loop);
    else if (!catalog_loop_is_unused(loop))
        selection->out_of_memory |= !refuse_once(perforation, index, loop);
}

static void await_loop(const struct catalog_loop *loop, void *data)
{
    struct selection *selection = data;
    struct perforation *perforation = selection->perforation;

    selection->out_of_memory |=
        !table_put(&perforation->awaited_keys, loop->key, (void *)perforation->awaited,
                   perforation->catalog->arena);
}

static void await_loops(struct selection *selection, const struct ladder *ladder)
{
    for (size_t i = 0; ladder && i < ladder->count; i++)
        for (size_t j = 0; j < ladder->rungs[i].entries.count; j++)
            catalog_select(selection->perforation->catalog,
                           &ladder->rungs[i].entries.entries[j].selector, await_loop, selection);
}

bool perforation_awaits(const struct perforation *perforation, uint64_t key)
{
    return perforation->awaited &&
           table_get(&perforation->awaited_keys, key) == perforation->awaited;
}

bool perforation_update(struct perforation *perforation)
{
    size_t count = entry_count(perforation);
    struct selection selection = {.perforation = perforation};

    if (count && !perforation->outcomes &&
        !(perforation->outcomes = guest_map_shared(count * sizeof(struct outcome))))
        return false;
    for (; selection.index < count; selection.index++)
        catalog_select(perforation->catalog, &entry_at(perforation, selection.index)->selector,
                       select_loop, &selection);
    await_loops(&selection, perforation->awaited);
    return !selection.out_of_memory;
}

/* Where the choice is in the stock, or would be. Keys that collide follow one another. */
static uint64_t stock_key(const struct perforation *perforation, const struct seat *seat,
                          uint64_t rate, const struct entry *entry)
{
    uint64_t key = hash_mix(seat->index << 16 | entry->strategy << 8 | entry->repair) + rate;

    for (const struct choice *other; (other = table_get(&perforation->stock, key)); key++)
        if (other->index == seat->index && other->rate == rate &&
            other->strategy == entry->strategy && other->repair == entry->repair)
            break;
    return key;
}

/* False if there is no memory. */
static bool propose(struct perforation *perforation, const struct entry *entry,
                    const struct catalog_loop *loop)
{
    static atomic_bool unwatched;
    struct seat *seat = take_seat(perforation, loop);
    if (!seat)
        return false;

    uint64_t rate = entry->rate;
    uint64_t key = stock_key(perforation, seat, rate, entry);
    if (perforation->stock.count >= PERFORATION_EXACT_CHOICES &&
        !table_get(&perforation->stock, key)) {
        rate += PERFORATION_COARSE_RATE / 2;
        rate -= rate % PERFORATION_COARSE_RATE;
        if (rate == RATE_ONE && entry->rate < RATE_ONE)
            rate -= PERFORATION_COARSE_RATE; /* a loop that never runs is another thing */
        key = stock_key(perforation, seat, rate, entry);
    }
    if ((seat->proposed = table_get(&perforation->stock, key)))
        return true;
    if (!(seat->proposed = new_choice(perforation, loop, seat)))
        return false;
    seat->proposed->rate = rate;
    seat->proposed->strategy = entry->strategy;
    seat->proposed->repair = entry->repair;
    seat->proposed->ran = &unwatched;
    return table_put(&perforation->stock, key, seat->proposed, perforation->catalog->arena);
}

/* One entry of a replacement, as it goes through the loops that it selects. */
struct proposal {
    struct perforation *perforation;
    const struct entry *entry;
    const struct catalog_loop *refused; /* the first */
    bool accepted;
    bool out_of_memory;
};

static void propose_loop(const struct catalog_loop *loop, void *data)
{
    struct proposal *proposal = data;

    if (allows(loop, proposal->entry->strategy, proposal->entry->repair)) {
        proposal->accepted = true;
        proposal->out_of_memory |= !propose(proposal->perforation, proposal->entry, loop);
    } else if (!proposal->refused) {
        proposal->refused = loop;
    }
}

/* A function's name alone is near the names of its loops. */
static const char *nearest_loop(const struct catalog *catalog, const char *typed)
{
    struct nearest_name nearest = {.typed = typed};
    bool is_function = !strchr(typed, '@');
    const char *name = NULL;

    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_loop *loop = catalog->loops[i];
        const char *earlier = nearest.name;
        nearest_name_offer(&nearest, is_function ? loop->function : loop->forms[0]);
        if (!is_function)
            nearest_name_offer(&nearest, loop->name);
        if (nearest.name != earlier)
            name = is_function ? loop->name : nearest.name;
    }
    return name;
}

static const char *unmatched(const struct catalog *catalog, const struct selector *selector,
                             char text[REFUSAL_BYTES])
{
    const char *name =
        selector->kind == SELECTOR_NAME ? nearest_loop(catalog, selector->text) : NULL;

    if (!name)
        return NO_MATCH;
    snprintf(text, REFUSAL_BYTES, NO_MATCH " (did you mean '%.400s'?)", name);
    return text;
}

/* Returns NULL, or what is wrong with the entry. */
static const char *propose_entry(struct perforation *perforation, const struct entry *entry,
                                 char text[REFUSAL_BYTES])
{
    struct proposal proposal = {.perforation = perforation, .entry = entry};

    if (entry->problem)
        return entry->problem;
    if (!catalog_select(perforation->catalog, &entry->selector, propose_loop, &proposal))
        return unmatched(perforation->catalog, &entry->selector, text);
    if (proposal.out_of_memory)
        return no_memory;
    return proposal.accepted ? NULL : refusal(entry, proposal.refused, text);
}

const char *perforation_check(struct perforation *perforation, const char *text,
                              struct arena *scratch)
{
    struct entry_list list = {0};
    char cause[REFUSAL_BYTES];

    if (!entry_list_parse(&list, text, scratch))
        return no_memory;
    for (struct seat *seat = perforation->newest_seat; seat; seat = seat->older)
        seat->proposed = NULL;
    for (size_t i = 0; i < list.count; i++) {
        const char *problem = propose_entry(perforation, &list.entries[i], cause);
        if (!problem)
            continue;
        problem = arena_format(scratch, "'%.200s': %s", list.entries[i].source, problem);
        return problem ? problem : no_memory;
    }
    return NULL;
}

const char *perforation_replace(struct perforation *perforation, const char *text,
                                struct arena *scratch)
{
    const char *problem = perforation_check(perforation, text, scratch);
    if (problem)
        return problem;
    for (struct seat *seat = perforation->newest_seat; seat; seat = seat->older)
        seat->choice = seat->proposed;
    perforation->is_replaced = true;
    return NULL;
}

/* A library may bring a copy of a chosen loop that lacks the strategy or the repair. That copy
 * stays off. */
struct choice *perforation_find(const struct perforation *perforation, uint64_t key)
{
    struct choice *choice = choice_of(perforation, key);
    if (choice && allows(catalog_find(perforation->catalog, key), choice->strategy, choice->repair))
        return choice;
    return NULL;
}

/* As snprintf, but the buffer is either NULL or large enough. */
static size_t format_choices(const struct perforation *perforation, char *buffer, size_t size)
{
    size_t length = 0;

    for (size_t i = 0; i < perforation->catalog->count; i++) {
        const struct catalog_loop *loop = perforation->catalog->loops[i];
        const struct choice *choice = choice_of(perforation, loop->key);
        if (!choice)
            continue;
        if (length && buffer)
            buffer[length] = ',';
        length += length > 0;
        length += entry_format(buffer ? buffer + length : NULL, buffer ? size - length : 0,
                               loop->name, choice->rate, choice->strategy, choice->repair);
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
    const struct choice *choice = choice_of(review->perforation, loop->key);

    if (choice && choice->ran == &outcome->ran && review->held_count++ == 0)
        review->held = loop;
    if (!outcome->accepted && catalog_loop_is_unused(loop))
        explain_refusal(review->perforation, review->index, loop);
}

static void report_entry(const struct perforation *perforation, size_t index)
{
    const struct outcome *outcome = &perforation->outcomes[index];
    struct review review = {.perforation = perforation, .index = index};
    const struct selector *selector = &entry_at(perforation, index)->selector;
    char cause[REFUSAL_BYTES];

    catalog_select(perforation->catalog, selector, review_loop, &review);
    if (!outcome->matched)
        ENTRY_MESSAGE(perforation, index, "%s; 'qosprof loops' lists the program's %zu",
                      unmatched(perforation->catalog, selector, cause),
                      perforation->catalog->count);
    else if (!outcome->ran && review.held_count == 1)
        ENTRY_MESSAGE(perforation, index, "the loop %.400s (%.400s:%u) never ran",
                      review.held->name, review.held->file, review.held->line);
    else if (!outcome->ran && review.held_count > 1)
        ENTRY_MESSAGE(perforation, index, "its %zu loops never ran", review.held_count);
}

bool perforation_report(const struct perforation *perforation)
{
    size_t count = entry_count(perforation);
    bool all_accepted = true;

    if (!perforation->outcomes)
        return count == 0;
    for (size_t i = 0; i < count; i++) {
        report_entry(perforation, i);
        all_accepted &= perforation->outcomes[i].accepted;
    }
    return all_accepted;
}
