#include "runtime/trace-probes.h"

#include "runtime/message.h"
#include "runtime/slots.h"
#include "runtime/thread.h"
#include "runtime/trace-thread.h"

const struct trace_choice *traced_functions;

/* Stands for a name that could not be kept. Its events are counted as lost. */
static const struct trace_name no_name;

/* For a table, which cannot hold NULL. */
static const struct trace_name not_chosen;

const struct trace_name *trace_name_if_chosen(const char *function)
{
    if (!trace_choice_has(traced_functions, function))
        return NULL;

    const struct trace_name *name = trace_name_of_function(function);
    return name ? name : &no_name;
}

static inline void add(const struct trace_event *event, struct stack *stack)
{
    if (UNLIKELY(event->name == &no_name))
        trace_thread_add(&(struct trace_event){.record = TRACE_LOST, .number = 1}, stack);
    else
        trace_thread_add(event, stack);
}

static inline void add_call(enum trace_record record, const struct frame *frame)
{
    if (record == TRACE_ENTER && frame->traced != &no_name)
        trace_thread_enter(frame);
    else if (record == TRACE_EXIT && frame->traced != &no_name)
        trace_thread_exit(frame);
    else
        add(&(struct trace_event){.record = record, .frame = frame, .name = frame->traced},
            frame->stack);
}

/* ---- Calls that have no context ---- */

static const char *text_of(const struct qosprof_function *descriptor)
{
    return (const char *)(descriptor + 1) + descriptor->slot_count * sizeof(struct qosprof_slot) +
           descriptor->site_count * sizeof(struct qosprof_site);
}

static bool has_chosen_leaf(const struct qosprof_function *descriptor)
{
    const struct qosprof_slot *slots = (const void *)(descriptor + 1);

    for (uint32_t i = 0; i < descriptor->slot_count; i++)
        if (!slot_is_loop(&slots[i]) &&
            trace_choice_has(traced_functions, text_of(descriptor) + slots[i].source.name_offset))
            return true;
    return false;
}

/* The leaves of a folded call tell nobody, so the first such call stands for their loss. */
static COLD const struct trace_name *name_folded_call(struct stack *stack,
                                                      const struct qosprof_function *descriptor)
{
    const struct trace_name *name = table_get(&stack->trace_names, descriptor->digest);
    struct guest_visit visit;

    if (name)
        return name == &not_chosen ? NULL : name;
    guest_begin(&visit);
    name = trace_name_if_chosen(text_of(descriptor) + descriptor->source.name_offset);
    table_put(&stack->trace_names, descriptor->digest, (void *)(name ? name : &not_chosen),
              stack->tree.arena);
    if (has_chosen_leaf(descriptor))
        trace_thread_add(&(struct trace_event){.record = TRACE_LOST}, stack);
    guest_end(&visit);
    return name;
}

void trace_dropped_call(const struct qosprof_function *descriptor)
{
    struct guest_visit visit;

    guest_begin(&visit);
    if (trace_choice_has(traced_functions, text_of(descriptor) + descriptor->source.name_offset))
        trace_thread_add(&(struct trace_event){.record = TRACE_LOST, .number = 2}, NULL);
    guest_end(&visit);
}

/* ---- Calls ---- */

/* A profile of wall time leaves out what tracing costs, as it does its own slow work. */
static inline void excuse(struct stack *stack)
{
    if (UNLIKELY(clock_kind == COUNTS_WALL))
        stopwatch_excuse(&stack->watch);
}

void trace_call(struct frame *frame, const struct qosprof_function *descriptor)
{
    const struct edge *edge = frame->edge;

    if (edge->function)
        frame->traced = edge->traits.is_call ? edge->function->traced : NULL;
    else if (frame->caller->visible.site != QOSPROF_SITE_SAME_CALL)
        frame->traced = name_folded_call(frame->stack, descriptor);
    else
        frame->traced = NULL;
    if (frame->traced) {
        add_call(TRACE_ENTER, frame);
        excuse(frame->stack);
    }
}

void trace_return(struct frame *frame)
{
    add_call(TRACE_EXIT, frame);
    frame->traced = NULL;
    excuse(frame->stack);
}

void trace_leaf(const struct block *block, uint32_t slot, bool begins)
{
    add(&(struct trace_event){.record = begins ? TRACE_ENTER : TRACE_EXIT,
                              .leaf = slot + 1,
                              .frame = block->stack->top,
                              .name = block->function->places[slot].traced},
        block->stack);
    excuse(block->stack);
}

void trace_old_leaf(void)
{
    trace_thread_add(&(struct trace_event){.record = TRACE_LOST}, NULL);
}

/* ---- Fibres ---- */

static void resume_calls(const struct stack *stack)
{
    for (const struct frame *frame = &stack->bottom; frame != stack->top;) {
        frame = frame->callee;
        if (frame->traced)
            add_call(TRACE_RESUME, frame);
    }
}

/* The calls inside the outermost go with it. A signal may have come just before that began or just
 * after it ended, so a handler's stack needs an event of its own. */
static void suspend_calls(const struct stack *stack)
{
    for (const struct frame *frame = &stack->bottom; frame != stack->top;) {
        frame = frame->callee;
        if (frame->traced) {
            add_call(TRACE_SUSPEND, frame);
            return;
        }
    }
}

void trace_fibre(struct stack *stack, bool comes)
{
    for (; stack; stack = stack->for_handlers) {
        bool was_busy = stack->busy;
        stack_set_busy(stack, true);
        if (comes)
            resume_calls(stack);
        else
            suspend_calls(stack);
        stack_set_busy(stack, was_busy);
    }
}

/* ---- Regions, marks and counters ---- */

static COLD const struct trace_name *add_label(struct stack *stack, uint64_t key, const char *text)
{
    static _Atomic bool has_warned;
    struct guest_visit visit;

    guest_begin(&visit);
    const struct trace_name *name = trace_name_of_label(text);
    if (name)
        table_put(&stack->trace_names, key, (void *)name, stack->tree.arena);
    else if (!atomic_exchange(&has_warned, true))
        message("QOSPROF_TRACE: there is no room for the name '" USER_TEXT "', so its events and "
                "those of other new names are lost; the limit is %d",
                text, TRACE_LABEL_LIMIT);
    guest_end(&visit);
    return name ? name : &no_name;
}

static void add_labelled(struct trace_event event, const char *text)
{
    struct stack *stack = text && !guest_is_visiting() ? thread_take_stack() : NULL;
    if (!stack)
        return;

    uint64_t key = trace_name_key(text);
    if (!(event.name = table_get(&stack->trace_names, key)))
        event.name = add_label(stack, key, text);
    add(&event, stack);
    stack_set_busy(stack, false);
}

void trace_region(const char *name, bool begins)
{
    add_labelled((struct trace_event){.record = begins ? TRACE_REGION_BEGIN : TRACE_REGION_END},
                 name);
}

EXPORTED void __qosprof_mark(const char *name)
{
    if (tracing_is_on())
        add_labelled((struct trace_event){.record = TRACE_MARK}, name);
}

EXPORTED void __qosprof_mark_value(const char *name, double value)
{
    if (tracing_is_on())
        add_labelled((struct trace_event){.record = TRACE_MARK_VALUE, .value = value}, name);
}

EXPORTED void __qosprof_counter(const char *name, double value)
{
    if (tracing_is_on())
        add_labelled((struct trace_event){.record = TRACE_COUNTER, .value = value}, name);
}
