#include "analysis/lib/measure/stretch.h"

#include <stdlib.h>
#include <string.h>

/* Instructions, reads and writes of what plugin/dispatch.cc adds, as optimised for x86-64. */
static const struct cost gate_test = {{2, 1, 0}};
static const struct cost pass = {{11, 4, 1}};
static const struct cost switch_tests = {{4, 1, 0}};
static const struct cost usual_bounce = {{17, 8, 1}};
static const struct cost parameter_macro = {{7, 2, 1}};

/* Around each call of the runtime, in a twin that has no symbol. */
static const struct cost usual_half_detour = {{14, 4, 2}};

void cost_add(struct cost *sum, const struct cost *cost, double times)
{
    for (size_t i = 0; i < SIMULATED_EVENT_COUNT; i++)
        sum->events[i] += cost->events[i] * times;
}

struct cost stretch_run_overhead(const struct routine *twin)
{
    struct cost cost = gate_test;

    cost_add(&cost, &pass, 1);
    if (twin->traits & SYMBOL_HAS_SWITCHES)
        cost_add(&cost, &switch_tests, 1);
    return cost;
}

static size_t add_routine(struct stretch *stretch, const char *object, const char *name)
{
    struct routine *routine = APPEND(stretch->routines, stretch->routine_count);

    routine->traits = gates_traits(stretch->gates, object, name);
    routine->is_entry = starts_with(name, "__qosprof_");
    routine->is_in_runtime = routine->is_entry || starts_with(base_name(object), "libqosprof.so");
    routine->bounce = usual_bounce;
    return stretch->routine_count - 1;
}

/* Callgrind marks the levels of a recursion as f'2. */
static size_t touch(struct stretch *stretch, const char *object, char *name)
{
    struct text key = {0};

    name[strcspn(name, "'")] = '\0';
    object = object ? object : "";
    text_append_bytes(&key, object, strlen(object) + 1);
    text_append(&key, name);
    size_t *index = map_at(&stretch->indexes, key.data, key.length);
    free(key.data);
    if (*index == NO_INDEX)
        *index = add_routine(stretch, object, name);
    if (!stretch->routines[*index].is_touched)
        *APPEND(stretch->touched, stretch->touched_count) = *index;
    stretch->routines[*index].is_touched = true;
    return *index;
}

/* A position, and then the events; those left out are 0. */
static struct cost read_cost(char *line)
{
    struct cost cost = {{0}};
    char *next = line + strcspn(line, " ");

    for (size_t i = 0; i < SIMULATED_EVENT_COUNT && *next; i++)
        cost.events[i] = (double)strtoull(next, &next, 10);
    return cost;
}

static void add_runtime_call(struct stretch *stretch, struct routine *caller,
                             const struct cost *cost)
{
    const char *what = stretch->callee + strlen("__qosprof_");
    bool is_request = strcmp(what, "detour") == 0;

    cost_add(&stretch->total, cost, -1);
    caller->has_probes |= strcmp(what, "enter") == 0;
    if (is_request && !stretch->is_inner)
        caller->requests += stretch->calls;
    if (strcmp(what, "parameter") == 0)
        cost_add(&stretch->total, &parameter_macro, -stretch->calls);
    if ((is_request || strcmp(what, "end_detour") == 0) &&
        !(caller->traits & SYMBOL_IS_PROFILED_TWIN)) {
        cost_add(&stretch->total, &usual_half_detour, -stretch->calls);
        cost_add(&stretch->total, is_request ? &usual_bounce : &pass, -stretch->calls);
        stretch->doubt += usual_half_detour.events[SIMULATED_IR] * stretch->calls;
    }
}

static void add_run(struct stretch *stretch, struct routine *twin, struct routine *original,
                    const struct cost *cost)
{
    *(stretch->is_inner ? &original->inner_passes : &original->passes) += stretch->calls;
    if (stretch->is_inner)
        return;
    twin->traits |= original->traits & SYMBOL_HAS_SWITCHES;
    twin->runs += stretch->calls;
    twin->all_runs += stretch->calls;
    cost_add(&twin->run_cost, cost, 1);
    cost_add(&twin->all_run_cost, cost, 1);
}

static void add_call(struct stretch *stretch, const struct cost *cost)
{
    const char *object = stretch->callee_object ? stretch->callee_object : stretch->object;
    size_t index = touch(stretch, object, stretch->callee);
    struct routine *callee = &stretch->routines[index];
    struct routine *caller = &stretch->routines[stretch->caller];

    if (caller->is_in_runtime)
        return;
    callee->entries += stretch->calls;
    if (callee->is_entry)
        add_runtime_call(stretch, caller, cost);
    else if (caller->traits & SYMBOL_HAS_GATE && callee->traits & SYMBOL_IS_PROFILED_TWIN)
        caller->bounces += stretch->calls;
    else if (caller->traits & SYMBOL_IS_PROFILED_TWIN && callee->traits & SYMBOL_HAS_GATE)
        add_run(stretch, caller, callee, cost);
}

static void replace(char **text, const char *value)
{
    free(*text);
    *text = copy_or_null(value);
}

static void add_cost_line(struct stretch *stretch, char *line)
{
    struct cost cost = read_cost(line);

    if (!stretch->is_at_call) {
        cost_add(&stretch->routines[stretch->caller].self, &cost, 1);
        cost_add(&stretch->total, &cost, 1);
    } else if (stretch->callee) {
        add_call(stretch, &cost);
        replace(&stretch->callee_object, NULL);
    }
    stretch->is_at_call = false;
}

void stretch_read_line(struct stretch *stretch, char *line)
{
    if (*line && strchr("0123456789+-*", *line)) {
        if (stretch->touched_count)
            add_cost_line(stretch, line);
    } else if (starts_with(line, "ob=")) {
        replace(&stretch->object, line + strlen("ob="));
    } else if (starts_with(line, "cob=")) {
        replace(&stretch->callee_object, line + strlen("cob="));
    } else if (starts_with(line, "fn=")) {
        stretch->is_inner = strchr(line, '\'') != NULL;
        stretch->caller = touch(stretch, stretch->object, line + strlen("fn="));
    } else if (starts_with(line, "cfn=")) {
        replace(&stretch->callee, line + strlen("cfn="));
    } else if (starts_with(line, "calls=")) {
        stretch->calls = (double)strtoull(line + strlen("calls="), NULL, 10);
        stretch->is_at_call = true;
    }
}

/* Part of an earlier call may lie in the stretch too, so the least is the truth. */
static void learn_bounce(struct routine *routine)
{
    if (routine->bounces != 1 || routine->entries != 1 ||
        (routine->knows_bounce &&
         routine->self.events[SIMULATED_IR] >= routine->bounce.events[SIMULATED_IR]))
        return;
    routine->knows_bounce = true;
    for (size_t i = SIMULATED_IR; i <= SIMULATED_DW; i++)
        routine->bounce.events[i] = routine->self.events[i];
}

/* Unless there are other threads, a recursion's first step closes the gate, and passes none. */
static void take_off_dispatch(struct cost *total, struct routine *routine)
{
    bool stayed_open = routine->inner_passes > routine->passes + 1;
    double passes = routine->passes + (stayed_open ? routine->inner_passes : 0);

    learn_bounce(routine);
    cost_add(total, &gate_test, routine->bounces - routine->entries);
    cost_add(total, &routine->bounce, -routine->bounces);
    cost_add(total, &pass, -passes);
    if (routine->traits & SYMBOL_HAS_SWITCHES)
        cost_add(total, &switch_tests, -passes);
}

void stretch_settle(struct stretch *stretch)
{
    for (size_t i = 0; i < stretch->touched_count; i++) {
        struct routine *routine = &stretch->routines[stretch->touched[i]];
        if (routine->is_in_runtime)
            continue;
        if (routine->has_probes)
            stretch->doubt += routine->self.events[SIMULATED_IR];
        else if (routine->traits & SYMBOL_IS_PROFILED_TWIN)
            cost_add(&stretch->total, &routine->self, -1);
        else if (routine->traits & SYMBOL_HAS_GATE)
            take_off_dispatch(&stretch->total, routine);
        else if (routine->traits & SYMBOL_IS_UNKNOWN)
            stretch->doubt += gate_test.events[SIMULATED_IR] * routine->entries;
    }
}

void stretch_clear(struct stretch *stretch)
{
    for (size_t i = 0; i < stretch->touched_count; i++) {
        struct routine *routine = &stretch->routines[stretch->touched[i]];
        memset(&routine->is_touched, 0, sizeof *routine - offsetof(struct routine, is_touched));
    }
    free(stretch->touched);
    stretch->touched = NULL;
    stretch->touched_count = 0;
    stretch->total = (struct cost){{0}};
    stretch->doubt = 0;
    stretch->is_at_call = false;
}

void stretch_free(struct stretch *stretch)
{
    map_free(&stretch->indexes);
    free(stretch->routines);
    free(stretch->touched);
    free(stretch->object);
    free(stretch->callee_object);
    free(stretch->callee);
}
