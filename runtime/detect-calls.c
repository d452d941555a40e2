#include "runtime/detect-calls.h"

#include "runtime/detect-watch.h"
#include "runtime/message.h"
#include "runtime/meter/calls.h"
#include "runtime/slots.h"
#include "runtime/thread.h"

#include <errno.h>
#include <pthread.h>

/* The word may also be a gate's address, from a detour until its function has seen that. */
enum {
    WORD_IDLE,
    WORD_DIRECT,
};

const struct signature_set *_Atomic detected_set;
const struct listener *_Atomic detect_listener;

/* A thread's first call comes straight from the bottom frame. */
static THREAD_LOCAL volatile size_t word = WORD_DIRECT;
static THREAD_LOCAL uintptr_t next_callers_stack; /* from a detour to the frame that follows it */
static THREAD_LOCAL uintptr_t handler_stack;      /* 0 unless a handler is running below it */

/* On other processors, the plugin makes no detours. */
size_t detect_word_offset(void)
{
#if defined __x86_64__ || defined __i386__ || defined __aarch64__
    return (uintptr_t)&word - (uintptr_t)__builtin_thread_pointer();
#else
    return 0;
#endif
}

/* ---- What cannot be detected ---- */

enum miss {
    FULL_TREE,
    OLD_LEAF,
    LOST_HANDLER,
    MISS_COUNT,
};

static COLD void explain(enum miss miss)
{
    static const char *const reasons[MISS_COUNT] = {
        [FULL_TREE] = "the calls have passed QOSPROF_MEMORY_MIB or the system's memory, so those "
                      "in new contexts are not detected",
        [OLD_LEAF] = "an earlier QoSProf inlined a function of a chain, and those calls are not "
                     "detected; build the program again",
        [LOST_HANDLER] = "a handler of matches did not return, so its thread detects no more",
    };
    static _Atomic bool is_explained[MISS_COUNT];
    struct guest_visit visit;

    if (is_explained[miss] || atomic_exchange(&is_explained[miss], true))
        return;
    guest_begin(&visit);
    message("QOSPROF_SIGNATURES: %s", reasons[miss]);
    guest_end(&visit);
}

static void note_loss(void)
{
    if (detected_set->signature_count)
        explain(FULL_TREE);
}

COLD bool detect_is_on_signal_stack(void)
{
    struct guest_visit visit;
    stack_t signal_stack = {0};

    guest_begin(&visit);
    sigaltstack(NULL, &signal_stack);
    guest_end(&visit);
    return signal_stack.ss_flags & SS_ONSTACK;
}

bool detect_is_in_handler(void)
{
    if (handler_stack && (uintptr_t)__builtin_dwarf_cfa() > handler_stack &&
        !detect_is_on_signal_stack())
        explain(LOST_HANDLER);
    return handler_stack;
}

/* ---- Matching ---- */

static COLD const struct watch *add_watch(struct stack *stack, const struct signature_set *set,
                                          const struct call *call)
{
    struct guest_visit visit;

    guest_begin(&visit);
    const struct watch *watch = watch_add(&stack->watches, set, call, stack->tree.arena);
    guest_end(&visit);
    stopwatch_excuse(&stack->watch);
    if (!watch)
        note_loss();
    return watch;
}

/* A recursive call stands where the outermost one does. Either of those may be from before the
 * present signatures. */
static const struct watch *watch_for(struct stack *stack, const struct watch *outermost,
                                     struct call *call)
{
    const struct signature_set *set = detected_set;

    if (outermost && outermost->set == set)
        return outermost;
    if (call->caller && (!call->caller->is_open || call->caller->set != set))
        call->caller = NULL;
    const struct watch *watch = watch_find(&stack->watches, set, call);
    return watch ? watch : add_watch(stack, set, call);
}

/* The stack stays busy, which sends the handler's own probes down the slow path. The compiler has
 * not allowed for unwinding here, so a cancellation must wait. */
static __attribute__((noinline)) void call_handler(struct stack *stack,
                                                   const struct qosprof_match *match)
{
    const struct listener *listener = detect_listener;
    if (!listener || !listener->handler)
        return;

    int error_number = errno;
    size_t word_before = word;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    handler_stack = (uintptr_t)__builtin_dwarf_cfa();
    listener->handler(match, listener->data);
    handler_stack = 0;
    pthread_setcancelstate(cancel_state, NULL);
    word = word_before;
    errno = error_number;
    if (!clock_is_work())
        stopwatch_excuse(&stack->watch);
}

/* A prediction is about an outermost call. */
static void announce(struct stack *stack, const struct watch *watch, bool is_recursive)
{
    for (const struct pursuit *one = watch->pursuits; one < watch->pursuits + watch->count; one++) {
        const struct qosprof_match *match =
            one->is_in_gap ? NULL : &one->signature->links[one->matched - 1].match;
        if (match && match->matched && (match->matched == match->length || !is_recursive))
            call_handler(stack, match);
    }
}

/* ---- Frames ---- */

/* NULL for the bottom frame and for a folded call. */
static const struct watch *watch_of(const struct frame *frame)
{
    return frame->edge->function ? frame->edge->function->activity->watch : NULL;
}

void detect_note_caller(void)
{
    word = WORD_IDLE;
}

void detect_resume(const struct frame *frame)
{
    const struct watch *watch = watch_of(frame);
    word = watch && watch->is_open ? WORD_DIRECT : WORD_IDLE;
}

uintptr_t detect_park(void)
{
    uintptr_t token = handler_stack;

    handler_stack = 0;
    word = WORD_DIRECT;
    return token;
}

void detect_unpark(const struct frame *frame, uintptr_t token)
{
    handler_stack = token;
    if (frame)
        detect_resume(frame);
    else
        word = WORD_DIRECT;
}

static const struct watch *watch_frame(const struct frame *frame, bool is_direct)
{
    const struct function *function = frame->edge->function;
    bool is_outermost = frame->marks != NULL;
    struct call call = {.caller = is_direct && is_outermost ? watch_of(frame->caller) : NULL,
                        .is_root = is_direct && !frame->caller->caller,
                        .function = &function->header.source,
                        .text = function->text,
                        .site = frame->edge->site,
                        .host = frame->caller->edge->function};

    return function->activity->watch =
               watch_for(frame->stack, is_outermost ? NULL : function->activity->watch, &call);
}

void detect_call(struct frame *frame)
{
    size_t word_before = word;

    frame->watch.word_before = word_before;
    frame->watch.callers_stack =
        next_callers_stack ? next_callers_stack : frame->caller->watch.callers_stack;
    next_callers_stack = 0;
    word = WORD_IDLE;
    if (!detection_has_begun())
        return;
    if (!frame->edge->function) {
        note_loss();
        return;
    }

    const struct watch *watch = watch_frame(frame, word_before == WORD_DIRECT);
    if (watch && frame->edge->traits.is_call)
        announce(frame->stack, watch, !frame->marks);
    if (watch && watch->is_open)
        word = WORD_DIRECT;
}

void detect_dropped_call(void)
{
    note_loss();
}

/* A signal may come between the frame's next push and detect_call. Its handler must not take that
 * call for one that has ended. */
void detect_return(struct frame *frame)
{
    word = frame->watch.word_before;
    frame->watch.callers_stack = 0;
}

/* ---- Leaves ---- */

struct leaf_watch {
    const struct watch *watch;
    bool is_recursive;
};

/* Returns 1 + the slot of the outermost leaf around this one that is of the same function, or 0. */
static uint32_t outer_self(const struct qosprof_slot *slots, uint32_t slot)
{
    uint32_t found = 0;
    for (uint32_t owner = slot_owner(&slots[slot]); owner; owner = slot_owner(&slots[owner - 1]))
        if (slots[owner - 1].source.key == slots[slot].source.key)
            found = owner;
    return found;
}

static struct leaf_watch watch_leaf(const struct block *block, uint32_t slot)
{
    const struct function *host = block->function;
    const struct qosprof_slot *leaf = &host->slots[slot];
    const struct activity *own = table_get(&block->stack->tree.activities, leaf->source.key);
    struct call call = {.function = &leaf->source, .text = host->text, .host = host};

    if (own && own->active)
        return (struct leaf_watch){watch_for(block->stack, own->watch, &call), true};
    uint32_t outer = outer_self(host->slots, slot);
    if (outer)
        return (struct leaf_watch){watch_leaf(block, outer - 1).watch, true};

    uint32_t owner = slot_owner(leaf);
    call.caller = owner ? watch_leaf(block, owner - 1).watch : host->activity->watch;
    call.site = function_site(host, leaf->site);
    return (struct leaf_watch){watch_for(block->stack, NULL, &call), false};
}

bool detect_leaf(const struct block *block, uint32_t slot, bool begins)
{
    struct leaf_watch leaf = watch_leaf(block, slot);

    if (leaf.watch && begins)
        announce(block->stack, leaf.watch, leaf.is_recursive);
    return leaf.watch && leaf.watch->is_chained;
}

void detect_old_leaf(const struct function *host, uint32_t slot)
{
    if (watch_identify(detected_set, &host->slots[slot].source, host->text))
        explain(OLD_LEAF);
}

/* ---- Detours ---- */

static bool has_ended(const struct frame *frame, uintptr_t callers_stack)
{
    return frame->watch.callers_stack && frame->watch.callers_stack <= callers_stack;
}

/* An exception or a longjmp has landed in code that is asleep, and so told nobody. */
static COLD void drop_ended_calls(struct stack *stack, uintptr_t callers_stack)
{
    struct frame *frame = stack->top;

    if (detect_is_on_signal_stack())
        return;
    while (has_ended(frame, callers_stack))
        frame = frame->caller;
    stack_unwind(stack, frame);
}

/* A ticket is the call's frame if it has one, or else the word to put back, doubled and made odd.
 */
static uint64_t pass_unseen(const uint8_t *gate, uint8_t bits)
{
    uint64_t ticket = 2 * (uint64_t)word + 1;
    word = bits > QOSPROF_GATE_PERFORATE ? (uintptr_t)gate : WORD_IDLE;
    return ticket;
}

static uint64_t pass_watched(const struct qosprof_function *function, const uint8_t *gate)
{
    struct qosprof_frame *frame = __qosprof_enter(function);

    if (frame_is_spare(frame))
        return pass_unseen(gate, QOSPROF_GATE_WATCH);
    word = (uintptr_t)gate;
    return (uintptr_t)frame;
}

/* The meter needs no frame. */
static uint64_t pass_metered(const struct qosprof_function *function, const uint8_t *gate,
                             uintptr_t callers_stack)
{
    uint64_t ticket = calls_begin_detour(function, gate, callers_stack);

    if (!ticket)
        return pass_unseen(gate, __atomic_load_n(gate, __ATOMIC_ACQUIRE));
    word = (uintptr_t)gate;
    return ticket;
}

/* A detour is no jump, so from the depth at which profiled tail calls are, none is made. */
EXPORTED uint64_t __qosprof_detour(const struct qosprof_function *function, const uint8_t *gate,
                                   const void *callers_stack)
{
    struct stack *stack = thread_stack;
    uint8_t bits = __atomic_load_n(gate, __ATOMIC_ACQUIRE);

    if (UNLIKELY(meter_takes_detours()))
        calls_note_stack((uintptr_t)callers_stack);
    if (!stack->busy && UNLIKELY(has_ended(stack->top, (uintptr_t)callers_stack)))
        drop_ended_calls(stack, (uintptr_t)callers_stack);
    bool needs_probes = bits & QOSPROF_GATE_PROBES || (!stack->busy && stack->top->tail.is_deep);
    if (!needs_probes && !(bits & QOSPROF_GATE_WATCH))
        return pass_unseen(gate, bits);
    if (UNLIKELY(meter_takes_detours()) && !needs_probes && !detection_has_begun() &&
        !tracing_is_on())
        return pass_metered(function, gate, (uintptr_t)callers_stack);

    next_callers_stack = handler_stack || !calls_may_detour() ? 0 : (uintptr_t)callers_stack;
    return needs_probes ? 0 : pass_watched(function, gate);
}

EXPORTED void __qosprof_end_detour(uint64_t ticket)
{
    struct qosprof_frame *frame = (void *)(uintptr_t)ticket;

    if (ticket & 1) {
        word = (size_t)(ticket >> 1);
    } else if (UNLIKELY(calls_owns_ticket(ticket))) {
        word = WORD_IDLE;
        calls_end_detour(ticket);
    } else {
        __qosprof_leave(frame, frame->now);
    }
}
