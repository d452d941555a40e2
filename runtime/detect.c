#include "runtime/detect.h"

#include "runtime/common/json-file.h"
#include "runtime/detect-calls.h"
#include "runtime/message.h"
#include "runtime/peek.h"
#include "runtime/slots.h"
#include "runtime/thread.h"

#include <string.h>

static bool has_old_units;
static bool has_had_handler;

/* ---- Loading ---- */

/* A thread that is in profiled code would not otherwise leave the fast paths, nor tell of leaves.
 */
static void alert(struct stack *stack)
{
    poke_count(&stack->quick_epoch, 0);
    for (const struct context *context = stack->tree.newest; context; context = context->older)
        for (const struct block *block = context->blocks; block; block = block->next)
            slots_alert(block);
}

static void install(struct signature_set *set, bool is_late)
{
    set->is_late = is_late;
    detected_set = set;
    if (is_late)
        detect_note_caller();
    for (const struct thread *record = threads_newest(); record; record = record->older)
        for (struct stack *stack = record->stack; stack;
             stack = __atomic_load_n(&stack->for_handlers, __ATOMIC_ACQUIRE))
            alert(stack);
}

static const char *read_set(struct signature_set *set, const char *path, struct arena *arena)
{
    struct arena bytes = GUEST_ARENA;

    guest_allow_termination();
    struct json_file file = json_file_read(path, arena, &bytes, guest_error_text);
    const char *problem = file.problem ? file.problem : signature_set_parse(set, file.text, arena);
    arena_release(&bytes);
    return problem;
}

const char *detection_load(const char *path, bool is_late, struct arena *scratch)
{
    static const struct signature_set none;

    if (!*path) {
        if (detection_has_begun())
            detected_set = &none;
        return NULL;
    }

    struct arena arena = GUEST_ARENA;
    struct signature_set *set = arena_allocate(&arena, 1, sizeof *set);
    const char *problem = set ? read_set(set, path, &arena) : JSON_NO_MEMORY;
    if (!problem) {
        install(set, is_late);
        return NULL;
    }
    problem = arena_copy(scratch, problem, strlen(problem));
    arena_release(&arena);
    return problem ? problem : JSON_NO_MEMORY;
}

bool detection_listen(qosprof_handler *handler, void *data, struct arena *arena)
{
    const struct listener *present = detect_listener;
    if (present && present->handler == handler && present->data == data)
        return true;

    struct listener *listener = arena_allocate(arena, 1, sizeof *listener);
    if (!listener)
        return false;
    *listener = (struct listener){handler, data};
    detect_listener = listener;
    has_had_handler |= handler != NULL;
    return true;
}

/* ---- Gates ---- */

enum {
    WITH_PROBES = QOSPROF_GATE_WATCH | QOSPROF_GATE_PROBES
};

/* Only probes see an inlined call, or the site of a call. */
static uint8_t bits_for_name(const struct signature_set *set, uint32_t name_hash, bool is_inlined)
{
    uint8_t bits = 0;

    for (struct named_function *one = table_get(&set->by_name_hash, name_hash); one;
         one = one->next_namesake) {
        one->is_in_program = true;
        if (one->is_caller || one->is_hidden || (one->is_chained && is_inlined))
            bits |= WITH_PROBES;
        else if (one->is_chained)
            bits |= QOSPROF_GATE_WATCH;
    }
    return bits;
}

uint8_t detection_gate_bits(const struct roster_view *roster)
{
    const struct signature_set *set = detected_set;
    uint8_t bits = 0;

    if (!set || !set->signature_count)
        return 0;
    if (!roster) {
        has_old_units = true;
        return QOSPROF_GATE_PROFILE;
    }
    for (uint32_t i = 0; i < roster->name_count; i++)
        bits |= bits_for_name(set, roster->names[i], i > 0);
    if (bits && roster->traits & QOSPROF_TRAIT_NEEDS_PROBES)
        return WITH_PROBES;
    /* Fibres that shared a stack would take each other's frames. */
    if (roster->traits & QOSPROF_TRAIT_SWITCHES)
        return WITH_PROBES;
    if (set->needs_callers && roster->traits & QOSPROF_TRAIT_LANDS)
        return WITH_PROBES;
    if (set->needs_callers && roster->traits & QOSPROF_TRAIT_HIDES_CALLS)
        return bits | QOSPROF_GATE_FENCE;
    return bits;
}

/* ---- The report ---- */

/* NULL if nothing was in its way. */
static const char *obstacle_at(const struct signature *signature, size_t index, bool is_late)
{
    const struct named_function *function = signature->links[index].function;
    const struct link *last = &signature->links[signature->length - 1];
    const struct call_place *next_place =
        index + 1 < signature->length ? signature->links[index + 1].place : NULL;

    if (index == 0 && signature->is_rooted && is_late)
        return "must have no caller, which only the variable can establish";
    if (next_place && next_place->was_missed && !next_place->was_found)
        return "has no call at that place, so it has changed since the file was made";
    if (function->was_called)
        return NULL;
    if (!function->is_in_program && !has_old_units)
        return "is no context of this program: its name, file or parameters may have changed, or "
               "it is excluded, or inlined and without a loop";
    if (index == 0 && is_late && (last->function->was_called || !strcmp(function->name, "main")))
        return "did not begin after qosprof_detect, which cannot see calls that are under way";
    return NULL;
}

struct obstacle {
    const char *signature;
    const char *function;
    const char *cause; /* NULL for none */
};

static struct obstacle obstacle_to(const struct signature *signature, bool is_late)
{
    struct obstacle found = {.signature = signature->name};

    for (size_t i = 0; i < signature->length && !found.cause; i++) {
        found.function = signature->links[i].function->name;
        found.cause = obstacle_at(signature, i, is_late);
    }
    return found;
}

bool detection_report(void)
{
    const struct signature_set *set = detected_set;
    struct obstacle first = {0};
    size_t count = 0;

    if (!set || !set->signature_count)
        return true;
    for (size_t i = 0; i < set->signature_count; i++) {
        struct obstacle obstacle = obstacle_to(&set->signatures[i], set->is_late);
        if (obstacle.cause && count++ == 0)
            first = obstacle;
    }
    if (count)
        message("QOSPROF_SIGNATURES: %zu of %zu signatures could not match, such as '" USER_TEXT
                "': '" USER_TEXT "' %s",
                count, set->signature_count, first.signature, first.function, first.cause);
    else if (!has_had_handler)
        message("QOSPROF_SIGNATURES: the program never called qosprof_on_match, so it heard of no "
                "match");
    return !count && has_had_handler;
}
