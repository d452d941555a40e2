#include "runtime/meter/open-calls.h"

#include "runtime/meter/calls.h"
#include "runtime/meter/simulation.h"
#include "runtime/process.h"
#include "runtime/thread.h"

#include <errno.h>
#include <pthread.h>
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

/* A signal handler that has interrupted the meter runs below it. Above, the handler has jumped out.
 */
static COLD bool resume_if_abandoned(void)
{
    if ((uintptr_t)__builtin_frame_address(0) + SIGNAL_FRAME_BYTES < busy_stack || !own_calls ||
        guest_is_visiting() || detect_is_on_signal_stack())
        return false;
    has_been_abandoned = true;
    choice_let_go();
    open_calls_resume();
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
    if (own_calls->depth == depth_limit)
        return NULL;

    struct open_call *call = &own_calls->open[own_calls->depth];
    *call = (struct open_call){.function = function,
                               .ticket = 4 * own_calls->tickets++ + 2,
                               .token = token,
                               .measured.is_probed = token && meter_takes_detours()};
    gauges_begin_call(&own_calls->gauges, &call->mark, work);
    atomic_signal_fence(memory_order_seq_cst);
    own_calls->depth++;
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

static struct open_call *pop(uint64_t work)
{
    struct open_call *call = &own_calls->open[--own_calls->depth];
    struct measured_call *measured = &call->measured;

    measured->is_accompanied =
        gauges_end_call(&own_calls->gauges, &call->mark, work, measured->values);
    measured->is_probed |= call->probed_cost * PROBED_SHARE > measured->values[0];
    if (own_calls->depth)
        tell_caller(open_calls_top(), call);
    return call;
}

/* A gate that it closed may be gone with its library, so all are set afresh. */
static COLD void lose_top_call(void)
{
    if (pop(0)->closed_gate_count) {
        modules_switch(process_lock()->modules);
        process_unlock();
    }
}

static void finish(struct open_call *call, uint64_t work)
{
    struct parameters *parameters = &call->measured.parameters;

    while (open_calls_top() != call)
        lose_top_call();
    pop(work);
    for (size_t i = 0; i < call->closed_gate_count; i++)
        __atomic_fetch_or(call->closed_gates[i], QOSPROF_GATE_WATCH, __ATOMIC_RELEASE);
    for (int i = 0; i < METER_PARAMETER_LIMIT; i++) {
        if (!parameters->is_set[i]) {
            parameters->is_set[i] = own_calls->parameters.is_set[i];
            parameters->values[i] = own_calls->parameters.values[i];
        }
    }
    if (call->weight)
        simulation_end(call->ticket, call->function->key, call->weight, &call->measured);
    choice_add_call(call->function, &call->measured);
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

    uintptr_t place = call->callers_stack - sizeof(uintptr_t);
    int error_number = errno;
    unsigned char is_resident;
    bool is_gone =
        mincore((void *)(place - place % (uintptr_t)getpagesize()), 1, &is_resident) != 0;
    errno = error_number;
    return is_gone || return_address_at(call->callers_stack) != call->return_address;
}

static void lose_from(const struct open_call *call)
{
    open_calls_pause();
    while (own_calls->open + own_calls->depth > call)
        lose_top_call();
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
        return "a signal handler jumped out while a call was being simulated";
    return NULL;
}

void calls_end_all(void)
{
    if (is_busy() || !own_calls)
        return;
    open_calls_pause();
    while (own_calls->depth) {
        if (has_left_its_stack(open_calls_top()))
            lose_top_call();
        else
            finish(open_calls_top(), thread_stack->top ? thread_stack->top->visible.now : 0);
    }
    open_calls_resume();
}

void calls_note_fork(void)
{
    if (!own_calls || busy_stack)
        return;
    while (own_calls->depth)
        pop(0);
    own_calls->gauges = (struct gauges){0};
}
