#include "runtime/hold/frame-function.h"

#include "runtime/common/spelling.h"
#include "runtime/hold/beats.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_BYTES = 400
};

const char *frame_function;

/* These are copies, since a module may be unloaded. */
static char host[NAME_BYTES]; /* one that has it inlined */
static char nearest[NAME_BYTES];
static bool has_gate;

static const char *name_of(const struct qosprof_function *descriptor)
{
    const struct qosprof_slot *slots = (const void *)(descriptor + 1);
    const struct qosprof_site *sites = (const void *)(slots + descriptor->slot_count);

    return (const char *)(sites + descriptor->site_count) + descriptor->source.name_offset;
}

void frame_function_note_call(const struct qosprof_function *descriptor)
{
    if (strcmp(name_of(descriptor), frame_function) == 0)
        beats_add();
}

static void offer(const char *name)
{
    struct nearest_name near = {.typed = frame_function};

    if (*nearest)
        nearest_name_offer(&near, nearest);
    nearest_name_offer(&near, name);
    if (near.name == name)
        snprintf(nearest, sizeof nearest, "%s", name);
}

/* As in detection, each fibre must have a stack of its own. */
uint8_t frame_function_gate_bits(const struct roster_view *roster)
{
    const char *own = roster->texts, *name = own;

    if (!frame_function || !own || !roster->name_count)
        return 0;
    if (strcmp(own, frame_function) == 0) {
        has_gate = true;
        return QOSPROF_GATE_WATCH |
               (roster->traits & (QOSPROF_TRAIT_NEEDS_PROBES | QOSPROF_TRAIT_SWITCHES)
                    ? QOSPROF_GATE_PROBES
                    : 0);
    }
    for (uint32_t i = 0; i < roster->name_count; i++, name += strlen(name) + 1) {
        if (strcmp(name, frame_function) == 0)
            snprintf(host, sizeof host, "%s", own);
        else if (!has_gate)
            offer(name);
    }
    return roster->traits & QOSPROF_TRAIT_SWITCHES ? QOSPROF_GATE_WATCH | QOSPROF_GATE_PROBES : 0;
}

#define REMEDY "give it __attribute__((noinline)), or name another"

const char *frame_function_problem(struct arena *arena)
{
    const char *problem;

    if (*host)
        problem = arena_format(
            arena, "it is inlined into %s, where its calls cannot be counted; " REMEDY, host);
    else if (has_gate)
        return NULL;
    else if (*nearest)
        problem =
            arena_format(arena, "the program has no such function (did you mean '%s'?)", nearest);
    else
        problem =
            "the code that was built with qcc has no such function; if it is inlined, " REMEDY;
    return problem ? problem : "its calls cannot be counted";
}
