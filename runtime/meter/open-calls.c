#include "runtime/meter/open-calls.h"

#include "runtime/meter/calls.h"
#include "runtime/meter/simulation.h"
#include "runtime/process.h"
#include "runtime/thread.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    DEPTH_LIMIT = 1024,
    SIGNAL_FRAME_BYTES = 512, /* at the least, which is more than the hooks' own frames differ by */
    PROBED_SHARE = 20, /* a call counts as probed if probed ones took one part in so many of it */
};

THREAD_LOCAL struct thread_calls *own_calls;
static THREAD_LOCAL volatile uintptr_t busy_stack; /* where the meter is at work, or 0 */
static _Atomic bool has_been_abandoned;
static _Atomic bool has_fibres;
static unsigned fork_count;
static pthread_key_t exit_key;
static size_t depth_limit;

/* ---- Threads ---- */

static size_t thread_bytes(void)
{
    return sizeof *own_calls + depth_limit * sizeof *own_calls->open;
}

static void release_thread(void *calls)
{
    struct guest_visit visit;

    guest_begin(&visit);
    own_calls = NULL;
    guest_unmap(calls, thread_bytes());
    gauges_end_thread();
    guest_end(&visit);
}

static COLD bool join_thread(void)
{
    struct guest_visit visit;

    guest_begin(&visit);
    if ((own_calls = guest_map(thread_bytes())))
        pthread_setspecific(exit_key, own_calls);
    guest_end(&visit);
    return own_calls != NULL;
}

static void set_busy(bool busy)
{
    atomic_signal_fence(memory_order_seq_cst);
    busy_stack = busy ? (uintptr_t)__builtin_frame_address(0) : 0;
    atomic_signal_fence(memory_order_seq_cst);
}

void open_calls_pause(void)
{
    set_busy(true);
    if (own_calls->depth)
        gauges_pause(&own_calls->gauges);
    if (meter_mode == METER_SIMULATE)
        simulation_toggle();
}

void open_calls_resume(void)
{
    if (meter_mode == METER_SIMULATE)
        simulation_toggle();
    if (own_calls->depth)
        gauges_resume(&own_calls->gauges);
    set_busy(false);
}

static void abandon(void)
{
    has_been_abandoned = true;
    choice_let_go();
    open_calls_resume();
}

/* A signal handler that has interrupted the meter runs below it. Above, the handler has jumped out.
 */
static COLD bool resume_if_abandoned(void)
{
    if ((uintptr_t)__builtin_frame_address(0) + SIGNAL_FRAME_BYTES < busy_stack || !own_calls ||
        guest_is_visiting() || detect_is_on_signal_stack())
        return false;
    abandon();
    return true;
}

static bool is_busy(void)
{
    return UNLIKELY(busy_stack) && !resume_if_abandoned();
}

bool open_calls_can_work(void)
{
    return !is_busy() && (own_calls || (!guest_is_visiting() && join_thread()));
}

bool open_calls_can_follow(struct chosen *function)
{
    if (open_calls_can_work())
        return true;
    if (!guest_is_visiting())
        atomic_fetch_add_explicit(&function->begun_calls, 1, memory_order_relaxed);
    return false;
}

/* ---- Beginning and ending ---- */

static struct open_call *open_call_of(const struct chosen *function)
{
    for (size_t i = own_calls->depth; i-- > 0;)
        if (own_calls->open[i].function == function)
            return &own_calls->open[i];
    return NULL;
}

struct open_call *open_calls_push(struct chosen *function, const void *token, uint64_t work)
{
    uint64_t number = atomic_fetch_add_explicit(&function->begun_calls, 1, memory_order_relaxed);
    size_t depth = own_calls->depth;
    if (depth == depth_limit)
        return NULL;

    struct open_call *call = &own_calls->open[depth];
    *call = (struct open_call){.function = function,
                               .ticket = 4 * own_calls->tickets++ + 2,
                               .token = token,
                               .measured.is_probed = token && meter_takes_detours()};
    gauges_begin_call(&own_calls->gauges, &call->mark, work);
    atomic_signal_fence(memory_order_seq_cst);
    own_calls->depth = depth + 1;
    if (meter_mode == METER_SIMULATE && (call->weight = simulation_weight(function->key, number)))
        simulation_begin(call->ticket);
    return call;
}

static void tell_caller(struct open_call *caller, const struct open_call *call)
{
    caller->probed_cost += call->measured.is_probed ? call->measured.values[0] : call->probed_cost;
    if (caller->measured.height <= call->measured.height)
        caller->measured.height = call->measured.height + 1;
}

static void pop(struct open_call *call, uint64_t work)
{
    struct measured_call *measured = &call->measured;

    own_calls->depth = (size_t)(call - own_calls->open);
    measured->is_accompanied =
        gauges_end_call(&own_calls->gauges, &call->mark, work, measured->values);
    measured->is_probed |= call->probed_cost * PROBED_SHARE > measured->values[0];
    if (call != own_calls->open)
        tell_caller(call - 1, call);
}

/* A gate that it closed may be gone with its library, so all are set afresh. */
static COLD void reopen_gates(struct open_call *call)
{
    if (!call->closed_gate_count)
        return;
    call->closed_gate_count = 0;
    modules_switch(process_lock()->modules);
    process_unlock();
}

/* In a pause: loses this call and those above it. */
static COLD void drop_from(const struct open_call *first)
{
    for (struct open_call *call; (call = open_calls_top()) && call >= first;) {
        pop(call, 0);
        reopen_gates(call);
    }
}

static void finish(struct open_call *call, uint64_t work)
{
    struct parameters *parameters = &call->measured.parameters;
    struct chosen *function = call->function;

    if (call + 1 != own_calls->open + own_calls->depth)
        drop_from(call + 1);
    pop(call, work);
    for (unsigned i = 0; i < call->closed_gate_count; i++) {
        uint8_t *gate = call->closed_gates[i];
        if (gate)
            __atomic_fetch_or(gate, QOSPROF_GATE_WATCH, __ATOMIC_RELEASE);
    }
    if (call->is_spoilt || !function)
        return;
    for (int i = 0; i < METER_PARAMETER_LIMIT; i++) {
        if (!parameters->is_set[i]) {
            parameters->is_set[i] = own_calls->parameters.is_set[i];
            parameters->values[i] = own_calls->parameters.values[i];
        }
    }
    if (call->weight)
        simulation_end(call->ticket, function->key, call->weight, &call->measured);
    choice_add_call(function, &call->measured);
}

void open_calls_end(const void *token, uint64_t ticket, uint64_t work)
{
    if (is_busy() || !own_calls)
        return;
    open_calls_pause();
    for (size_t i = own_calls->depth; i-- > 0;) {
        if (token ? own_calls->open[i].token == token : own_calls->open[i].ticket == ticket) {
            finish(&own_calls->open[i], work);
            break;
        }
    }
    open_calls_resume();
}

/* ---- Calls that an exception or a longjmp has ended ---- */

/* 0 where a call leaves it in a register. */
__attribute__((no_sanitize_address)) static uintptr_t return_address_at(uintptr_t callers_stack)
{
#if defined __x86_64__ || defined __i386__
    return callers_stack ? ((const uintptr_t *)callers_stack)[-1] : 0;
#else
    (void)callers_stack;
    return 0;
#endif
}

void open_call_locate(struct open_call *call, uintptr_t callers_stack)
{
    call->callers_stack = callers_stack;
    call->return_address = return_address_at(callers_stack);
}

/* The stack may have grown past such a call again. Or it was a fibre's, and is unmapped. */
static COLD bool has_left_its_stack(const struct open_call *call)
{
    if (!call->return_address)
        return false;

    uintptr_t callers_stack = call->callers_stack;
    uintptr_t place = callers_stack - sizeof(uintptr_t);
    int error_number = errno;
    unsigned char is_resident;
    bool is_gone =
        mincore((void *)(place - place % (uintptr_t)getpagesize()), 1, &is_resident) != 0;
    errno = error_number;
    return is_gone || return_address_at(callers_stack) != call->return_address;
}

static void lose_from(const struct open_call *call)
{
    open_calls_pause();
    drop_from(call);
    open_calls_resume();
}

void calls_note_stack(uintptr_t callers_stack)
{
    if (is_busy() || !own_calls)
        return;

    size_t depth = own_calls->depth;
    while (depth && own_calls->open[depth - 1].callers_stack &&
           own_calls->open[depth - 1].callers_stack <= callers_stack)
        depth--;
    if (UNLIKELY(depth < own_calls->depth) && !detect_is_on_signal_stack())
        lose_from(&own_calls->open[depth]);
}

struct open_call *open_calls_outer(const struct chosen *function)
{
    struct open_call *outer = open_call_of(function);
    if (!outer)
        return NULL;

    bool is_time_to_look = !(outer->recursions & (outer->recursions + 1));
    outer->recursions++;
    if (!is_time_to_look || !has_left_its_stack(outer))
        return outer;
    lose_from(outer);
    return NULL;
}

/* ---- Fibres ---- */

struct parked_calls {
    size_t room;
    bool is_waiting;
    unsigned fork_count;
    uintptr_t busy_stack; /* not 0 if a timer took the fibre out of the meter */
    struct parked_gauges gauges;
    struct parameters parameters;
    size_t depth;
    struct open_call open[];
};

bool open_calls_have_fibres(void)
{
    return has_fibres;
}

/* A call that is being pushed or popped lies just above the rest. */
static size_t calls_in_use(size_t depth, bool is_interrupted)
{
    return depth + (is_interrupted && depth < depth_limit);
}

static struct parked_calls *make_room(struct thread *record, size_t count)
{
    if (record->metered && record->metered->room >= count)
        return record->metered;

    struct parked_calls *parked =
        arena_allocate(&record->arena, 1, sizeof *parked + 2 * count * sizeof *parked->open);
    if (parked) {
        parked->room = 2 * count;
        record->metered = parked;
    }
    return parked;
}

static void set_aside(struct thread *record, uintptr_t interrupted_stack)
{
    size_t count = calls_in_use(own_calls->depth, interrupted_stack);
    struct parked_calls *parked = record ? make_room(record, count) : NULL;

    if (!parked)
        return;
    parked->is_waiting = true;
    parked->fork_count = fork_count;
    parked->busy_stack = interrupted_stack;
    parked->parameters = own_calls->parameters;
    parked->depth = own_calls->depth;
    memcpy(parked->open, own_calls->open, count * sizeof *parked->open);
    gauges_park(&own_calls->gauges, &parked->gauges);
    own_calls->depth = 0;
}

void calls_park(struct thread *record)
{
    struct guest_visit visit;

    if (!open_calls_can_work() && !own_calls)
        return;
    uintptr_t interrupted_stack = busy_stack;
    if (interrupted_stack)
        has_been_abandoned = true;
    else
        open_calls_pause();
    guest_begin(&visit);
    has_fibres = true;
    for (size_t i = 0; i < own_calls->depth; i++) {
        reopen_gates(&own_calls->open[i]);
        if (meter_mode == METER_SIMULATE && own_calls->open[i].function)
            simulation_give_up(4 * own_calls->tickets++ + 2, own_calls->open[i].function);
    }
    set_aside(record, interrupted_stack);
    drop_from(own_calls->open);
    guest_end(&visit);
    open_calls_resume();
}

/* A fibre that left in the meter may have been reading a gauge, which has run on meanwhile. */
static void bring_back(struct parked_calls *parked)
{
    size_t count = calls_in_use(parked->depth, parked->busy_stack);
    bool is_spoilt =
        (parked->busy_stack && meter_takes_detours()) || parked->fork_count != fork_count;

    parked->is_waiting = false;
    for (size_t i = 0; i < count; i++) {
        own_calls->open[i] = parked->open[i];
        own_calls->open[i].is_spoilt |= is_spoilt;
    }
    own_calls->depth = parked->depth;
    own_calls->parameters = parked->parameters;
    gauges_unpark(&own_calls->gauges, &parked->gauges);
}

/* Calls that are still open are those of a fibre that has left for good. */
void calls_unpark(struct thread *record)
{
    struct parked_calls *parked = record ? record->metered : NULL;
    struct guest_visit visit;

    if (!parked || !parked->is_waiting || (!own_calls && !join_thread()))
        return;
    if (busy_stack)
        abandon();
    open_calls_pause();
    guest_begin(&visit);
    uintptr_t interrupted_stack = parked->busy_stack;
    drop_from(own_calls->open);
    bring_back(parked);
    guest_end(&visit);
    if (interrupted_stack)
        busy_stack = interrupted_stack;
    else
        open_calls_resume();
}

/* ---- The process ---- */

bool open_calls_start(void)
{
    depth_limit = choice_count() + 2 < DEPTH_LIMIT ? choice_count() + 2 : DEPTH_LIMIT;
    return pthread_key_create(&exit_key, release_thread) == 0 && join_thread();
}

/* Nothing tells whether callgrind was left collecting. */
const char *calls_failure(void)
{
    if (meter_mode == METER_SIMULATE && has_been_abandoned)
        return "a signal handler jumped out, or switched fibres, while a call was being simulated";
    return NULL;
}

void calls_end_all(void)
{
    if (is_busy() || !own_calls)
        return;
    open_calls_pause();
    for (struct open_call *call; (call = open_calls_top());) {
        if (has_left_its_stack(call))
            drop_from(call);
        else
            finish(call, thread_stack->top ? thread_stack->top->visible.now : 0);
    }
    open_calls_resume();
}

void calls_note_fork(void)
{
    fork_count++;
    if (!own_calls || busy_stack)
        return;
    while (own_calls->depth)
        pop(open_calls_top(), 0);
    own_calls->gauges = (struct gauges){0};
}
