#include "runtime/meter/calls.h"

#include "runtime/meter/choice.h"
#include "runtime/meter/simulation.h"
#include "runtime/process.h"
#include "runtime/thread.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    DEPTH_LIMIT = 1024,
    CLOSED_GATE_LIMIT = 4,
    SIGNAL_FRAME_BYTES = 512, /* at the least, which is more than the hooks' own frames differ by */
    PROBED_SHARE = 20, /* a call counts as probed if probed ones took one part in so many of it */
};

/* Since glibc 2.32. */
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

struct open_call {
    struct chosen *function;
    uint64_t ticket;
    const void *token;       /* its frame or counters; NULL for a detour */
    const uint8_t *gate;     /* of a detour */
    uintptr_t callers_stack; /* at or below which it lives; 0 if that is not known */
    uintptr_t return_address;
    uint64_t recursions;
    uint8_t *closed_gates[CLOSED_GATE_LIMIT];
    size_t closed_gate_count;
    uint64_t weight; /* in a simulation */
    double probed_cost;
    struct gauge_mark mark;
    struct measured_call measured; /* its parameters are those that were set during it */
};

struct thread_calls {
    struct gauges gauges;
    struct parameters parameters;
    uint64_t tickets;
    size_t depth;
    struct open_call open[]; /* no function is there twice */
};

static THREAD_LOCAL struct thread_calls *own;
static THREAD_LOCAL volatile uintptr_t busy_stack; /* where the meter is at work, or 0 */
static _Atomic bool has_been_abandoned;
static pthread_key_t exit_key;
static size_t depth_limit;
static struct chosen *stand_in; /* for any function, during calibration */

/* ---- Threads ---- */

static size_t thread_bytes(void)
{
    return sizeof *own + depth_limit * sizeof *own->open;
}

static void release_thread(void *calls)
{
    struct guest_visit visit;

    guest_begin(&visit);
    own = NULL;
    guest_unmap(calls, thread_bytes());
    gauges_end_thread();
    guest_end(&visit);
}

static COLD bool join_thread(void)
{
    struct guest_visit visit;

    guest_begin(&visit);
    if ((own = guest_map(thread_bytes())))
        pthread_setspecific(exit_key, own);
    guest_end(&visit);
    return own != NULL;
}

static void set_busy(bool busy)
{
    atomic_signal_fence(memory_order_seq_cst);
    busy_stack = busy ? (uintptr_t)__builtin_frame_address(0) : 0;
    atomic_signal_fence(memory_order_seq_cst);
}

/* From here to go_back, nothing counts for the calls that are open. */
static void step_in(void)
{
    set_busy(true);
    if (own->depth)
        gauges_pause(&own->gauges);
    if (meter_mode == METER_SIMULATE)
        simulation_toggle();
}

static void go_back(void)
{
    if (meter_mode == METER_SIMULATE)
        simulation_toggle();
    if (own->depth)
        gauges_resume(&own->gauges);
    set_busy(false);
}

/* A signal handler that has interrupted the meter runs below it. Above, the handler has jumped out.
 */
static COLD bool resume_if_abandoned(void)
{
    if ((uintptr_t)__builtin_frame_address(0) + SIGNAL_FRAME_BYTES < busy_stack || !own ||
        guest_is_visiting() || detect_is_on_signal_stack())
        return false;
    has_been_abandoned = true;
    choice_let_go();
    go_back();
    return true;
}

static bool is_busy(void)
{
    return UNLIKELY(busy_stack) && !resume_if_abandoned();
}

static bool can_work(void)
{
    return !is_busy() && (own || (!guest_is_visiting() && join_thread()));
}

/* If not, the call is lost, unless the runtime itself has made it. */
static bool can_follow(struct chosen *function)
{
    if (can_work())
        return true;
    if (!guest_is_visiting())
        atomic_fetch_add_explicit(&function->begun_calls, 1, memory_order_relaxed);
    return false;
}

/* ---- Beginning and ending ---- */

static struct open_call *top_call(void)
{
    return own->depth ? &own->open[own->depth - 1] : NULL;
}

static struct open_call *open_call_of(const struct chosen *function)
{
    for (size_t i = own->depth; i-- > 0;)
        if (own->open[i].function == function)
            return &own->open[i];
    return NULL;
}

/* NULL past the limit, and the call is then lost. */
static struct open_call *push(struct chosen *function, const void *token, uint64_t work)
{
    uint64_t number = atomic_fetch_add_explicit(&function->begun_calls, 1, memory_order_relaxed);
    if (own->depth == depth_limit)
        return NULL;

    struct open_call *call = &own->open[own->depth];
    *call = (struct open_call){.function = function,
                               .ticket = 4 * own->tickets++ + 2,
                               .token = token,
                               .measured.is_probed = token && meter_takes_detours()};
    gauges_begin_call(&own->gauges, &call->mark, work);
    atomic_signal_fence(memory_order_seq_cst);
    own->depth++;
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
    struct open_call *call = &own->open[--own->depth];
    struct measured_call *measured = &call->measured;

    measured->is_accompanied = gauges_end_call(&own->gauges, &call->mark, work, measured->values);
    measured->is_probed |= call->probed_cost * PROBED_SHARE > measured->values[0];
    if (own->depth)
        tell_caller(top_call(), call);
    return call;
}

/* A gate that it closed may be gone with its library, so all are set afresh. */
static COLD void lose_top_call(void)
{
    if (pop(0)->closed_gate_count) {
        modules_switch(process_hold()->modules);
        process_let_go();
    }
}

static void finish(struct open_call *call, uint64_t work)
{
    struct parameters *parameters = &call->measured.parameters;

    while (top_call() != call)
        lose_top_call();
    pop(work);
    for (size_t i = 0; i < call->closed_gate_count; i++)
        __atomic_fetch_or(call->closed_gates[i], QOSPROF_GATE_WATCH, __ATOMIC_RELEASE);
    for (int i = 0; i < METER_PARAMETER_LIMIT; i++) {
        if (!parameters->is_set[i]) {
            parameters->is_set[i] = own->parameters.is_set[i];
            parameters->values[i] = own->parameters.values[i];
        }
    }
    if (call->weight)
        simulation_end(call->ticket, call->function->key, call->weight, &call->measured);
    choice_add_call(call->function, &call->measured);
}

/* It may be gone: lost, or begun before a fork. */
static void end_call(const void *token, uint64_t ticket, uint64_t work)
{
    if (is_busy() || !own)
        return;
    step_in();
    for (size_t i = own->depth; i-- > 0;) {
        if (token ? own->open[i].token == token : own->open[i].ticket == ticket) {
            finish(&own->open[i], work);
            break;
        }
    }
    go_back();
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
    step_in();
    while (own->open + own->depth > call)
        lose_top_call();
    go_back();
}

void calls_note_stack(uintptr_t callers_stack)
{
    if (is_busy() || !own)
        return;

    size_t depth = own->depth;
    while (depth && own->open[depth - 1].callers_stack &&
           own->open[depth - 1].callers_stack <= callers_stack)
        depth--;
    if (UNLIKELY(depth < own->depth) && !detect_is_on_signal_stack())
        lose_from(&own->open[depth]);
}

/* The open call that a new one of the function is inside, or NULL. */
static struct open_call *outer_call_of(const struct chosen *function)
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

/* ---- Detours ---- */

/* Inner calls then cost what they do asleep. With other threads, the gate must stay open for them.
 */
static void pass_recursion(struct open_call *outer, const uint8_t *gate)
{
    bool is_alone = &__libc_single_threaded && __libc_single_threaded;

    if (is_alone && outer->closed_gate_count < CLOSED_GATE_LIMIT) {
        outer->closed_gates[outer->closed_gate_count++] = (uint8_t *)gate;
        __atomic_fetch_and((uint8_t *)gate, (uint8_t)~QOSPROF_GATE_WATCH, __ATOMIC_RELEASE);
    } else if (meter_mode != METER_SIMULATE) {
        outer->measured.is_probed = true;
    }
}

static uint64_t begin_detour(struct chosen *function, const uint8_t *gate, uintptr_t callers_stack)
{
    step_in();
    struct open_call *call = push(function, NULL, 0);
    if (call) {
        call->gate = gate;
        call->callers_stack = callers_stack;
        call->return_address = return_address_at(callers_stack);
    }
    go_back();
    return call ? call->ticket : 0;
}

uint64_t calls_begin_detour(const struct qosprof_function *descriptor, const uint8_t *gate,
                            uintptr_t callers_stack)
{
    struct chosen *function = choice_find(descriptor->source.key);
    function = function ? function : stand_in;
    if (!function || !can_follow(function))
        return 0;

    struct open_call *outer = outer_call_of(function);
    if (!outer)
        return begin_detour(function, gate, callers_stack);
    pass_recursion(outer, gate);
    return 0;
}

void calls_end_detour(uint64_t ticket)
{
    end_call(NULL, ticket, 0);
}

/* ---- Probes ---- */

/* A function without a loop or a call may ignore its ticket, and leave the word as it was set. */
static bool take_over_detour(struct frame *frame, const struct chosen *function)
{
    struct open_call *call = top_call();

    if (!call || call->function != function || !call->gate ||
        frame->watch.word_before != (uintptr_t)call->gate)
        return false;
    frame->watch.word_before = 0;
    call->gate = NULL;
    call->token = frame;
    call->measured.is_probed = true;
    return true;
}

static bool begin_probed(struct chosen *function, const void *token, uint64_t work)
{
    if (outer_call_of(function))
        return false;
    step_in();
    bool is_open = push(function, token, work) != NULL;
    go_back();
    return is_open;
}

static bool is_call(const struct frame *frame)
{
    if (frame->edge->function)
        return frame->edge->is_call;
    return frame->caller->visible.site != QOSPROF_SITE_SAME_CALL;
}

void calls_begin_frame(struct frame *frame, const struct qosprof_function *descriptor)
{
    struct chosen *function = choice_find(descriptor->source.key);

    frame->is_metered = false;
    if (!function && meter_takes_detours() && own && own->depth)
        top_call()->measured.is_probed = true;
    if (!function && meter_mode == METER_WORK && !(own && own->depth))
        gauges_note_stray_work();
    if (!function || !can_follow(function))
        return;
    if (take_over_detour(frame, function)) {
        frame->is_metered = true;
    } else if (is_call(frame) && begin_probed(function, frame, frame->visible.now)) {
        frame->is_metered = true;
        top_call()->callers_stack = meter_takes_detours() ? frame->watch.callers_stack : 0;
    }
}

void calls_end_frame(struct frame *frame, uint64_t work)
{
    frame->is_metered = false;
    end_call(frame, 0, work);
}

void calls_begin_leaf(struct chosen *function, const void *counters)
{
    if (can_follow(function))
        begin_probed(function, counters, 0);
}

void calls_end_leaf(const void *counters, uint64_t work)
{
    end_call(counters, 0, work);
}

/* ---- Parameters ---- */

static void set_parameter(int index, double value)
{
    own->parameters.is_set[index] = true;
    own->parameters.values[index] = value;
    for (size_t i = own->depth; i-- > 0 && !own->open[i].measured.parameters.is_set[index];) {
        own->open[i].measured.parameters.is_set[index] = true;
        own->open[i].measured.parameters.values[index] = value;
    }
}

EXPORTED void __qosprof_parameter(const char *name, double value)
{
    if (!meter_is_on() || !name || !*name || !isfinite(value) || !can_work())
        return;
    step_in();
    int index = parameter_index(name);
    if (index >= 0)
        set_parameter(index, value == 0 ? 0 : value); /* not -0 */
    go_back();
}

/* ---- The process ---- */

static void copy_last_values(double *values)
{
    for (size_t i = 0; own && i < quantity_count; i++)
        values[i] = own->open[0].measured.values[i];
}

static void call_nothing(void)
{
    static const struct qosprof_function descriptor;
    static const uint8_t gate = QOSPROF_GATE_WATCH;

    __qosprof_end_detour(__qosprof_detour(&descriptor, &gate, NULL));
}

static void time_nothing(double *values)
{
    call_nothing();
    copy_last_values(values);
}

static void time_nesting(double *values)
{
    static struct chosen caller;
    uint64_t ticket = begin_detour(&caller, NULL, 0);

    call_nothing();
    calls_end_detour(ticket);
    copy_last_values(values);
}

/* While there is a trace, detours go by its frames, and all calls count as probed. */
const char *calls_start(void)
{
    static struct chosen nothing;

    depth_limit = choice_count() + 2 < DEPTH_LIMIT ? choice_count() + 2 : DEPTH_LIMIT;
    if (pthread_key_create(&exit_key, release_thread) != 0 || !join_thread())
        return METER_NO_MEMORY;
    stand_in = &nothing;
    if (!tracing_is_on())
        gauges_calibrate(time_nothing, time_nesting);
    stand_in = NULL;
    return NULL;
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
    if (is_busy() || !own)
        return;
    step_in();
    while (own->depth) {
        if (has_left_its_stack(top_call()))
            lose_top_call();
        else
            finish(top_call(), thread_stack->top ? thread_stack->top->visible.now : 0);
    }
    go_back();
}

void calls_note_fork(void)
{
    if (!own || busy_stack)
        return;
    while (own->depth)
        pop(0);
    own->gauges = (struct gauges){0};
}
