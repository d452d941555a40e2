#include "runtime/meter/calls.h"

#include "runtime/meter/open-calls.h"
#include "runtime/process.h"
#include "runtime/thread.h"

#include <math.h>

/* Since glibc 2.32. */
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

static struct chosen *stand_in; /* for any function, during calibration */

/* ---- Detours ---- */

/* Inner calls then cost what they do asleep. With other threads or fibres, the gate must stay open
 * for them. */
static void pass_recursion(struct open_call *outer, const uint8_t *gate)
{
    bool is_alone = &__libc_single_threaded && __libc_single_threaded && !open_calls_have_fibres();
    unsigned count = outer->closed_gate_count;

    if (is_alone && count < CLOSED_GATE_LIMIT) {
        outer->closed_gates[count] = (uint8_t *)gate;
        outer->closed_gate_count = count + 1;
        __atomic_fetch_and((uint8_t *)gate, (uint8_t)~QOSPROF_GATE_WATCH, __ATOMIC_RELEASE);
    } else if (meter_mode != METER_SIMULATE) {
        outer->measured.is_probed = true;
    }
}

static uint64_t begin_detour(struct chosen *function, const uint8_t *gate, uintptr_t callers_stack)
{
    open_calls_pause();
    struct open_call *call = open_calls_push(function, NULL, 0);
    if (call) {
        call->gate = gate;
        open_call_locate(call, callers_stack);
    }
    open_calls_resume();
    return call ? call->ticket : 0;
}

uint64_t calls_begin_detour(const struct qosprof_function *descriptor, const uint8_t *gate,
                            uintptr_t callers_stack)
{
    struct chosen *function = choice_find(descriptor->source.key);
    function = function ? function : stand_in;
    if (!function || !open_calls_can_follow(function))
        return 0;

    struct open_call *outer = open_calls_outer(function);
    if (!outer)
        return begin_detour(function, gate, callers_stack);
    pass_recursion(outer, gate);
    return 0;
}

void calls_end_detour(uint64_t ticket)
{
    open_calls_end(NULL, ticket, 0);
}

/* ---- Probes ---- */

/* A function without a loop or a call may ignore its ticket, and leave the word as it was set. */
static bool take_over_detour(struct frame *frame, const struct chosen *function)
{
    struct open_call *call = open_calls_top();

    if (!call || call->function != function || !call->gate ||
        frame->watch.word_before != (uintptr_t)call->gate)
        return false;
    frame->watch.word_before = 0;
    call->gate = NULL;
    call->token = frame;
    call->measured.is_probed = true;
    return true;
}

static struct open_call *begin_probed(struct chosen *function, const void *token, uint64_t work)
{
    if (open_calls_outer(function))
        return NULL;
    open_calls_pause();
    struct open_call *call = open_calls_push(function, token, work);
    open_calls_resume();
    return call;
}

static bool is_call(const struct frame *frame)
{
    if (frame->edge->function)
        return frame->edge->traits.is_call;
    return frame->caller->visible.site != QOSPROF_SITE_SAME_CALL;
}

void calls_begin_frame(struct frame *frame, const struct qosprof_function *descriptor)
{
    struct chosen *function = choice_find(descriptor->source.key);
    struct open_call *call = open_calls_top();

    frame->is_metered = false;
    if (!function && meter_takes_detours() && call)
        call->measured.is_probed = true;
    if (!function && meter_mode == METER_WORK && !call)
        gauges_note_stray_work();
    if (!function || !open_calls_can_follow(function))
        return;
    if (take_over_detour(frame, function)) {
        frame->is_metered = true;
    } else if (is_call(frame) && (call = begin_probed(function, frame, frame->visible.now))) {
        frame->is_metered = true;
        call->callers_stack = meter_takes_detours() ? frame->watch.callers_stack : 0;
    }
}

void calls_end_frame(struct frame *frame, uint64_t work)
{
    frame->is_metered = false;
    open_calls_end(frame, 0, work);
}

void calls_begin_leaf(struct chosen *function, const void *counters)
{
    if (open_calls_can_follow(function))
        begin_probed(function, counters, 0);
}

void calls_end_leaf(const void *counters, uint64_t work)
{
    open_calls_end(counters, 0, work);
}

/* ---- Parameters ---- */

static void set_parameter(int index, double value)
{
    own_calls->parameters.is_set[index] = true;
    own_calls->parameters.values[index] = value;
    for (size_t i = own_calls->depth;
         i-- > 0 && !own_calls->open[i].measured.parameters.is_set[index];) {
        own_calls->open[i].measured.parameters.is_set[index] = true;
        own_calls->open[i].measured.parameters.values[index] = value;
    }
}

EXPORTED void __qosprof_parameter(const char *name, double value)
{
    if (!meter_is_on() || !name || !*name || !isfinite(value) || !open_calls_can_work())
        return;
    open_calls_pause();
    int index = parameter_index(name);
    if (index >= 0)
        set_parameter(index, value == 0 ? 0 : value); /* not -0 */
    open_calls_resume();
}

/* ---- Starting ---- */

static void copy_last_values(double *values)
{
    for (size_t i = 0; own_calls && i < quantity_count; i++)
        values[i] = own_calls->open[0].measured.values[i];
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

    if (!open_calls_start())
        return METER_NO_MEMORY;
    stand_in = &nothing;
    if (!tracing_is_on())
        gauges_calibrate(time_nothing, time_nesting);
    stand_in = NULL;
    return NULL;
}
