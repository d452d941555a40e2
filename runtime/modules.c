#include "runtime/modules.h"

#include "runtime/message.h"
#include "runtime/meter/meter.h"
#include "runtime/switchboard.h"

#include <link.h>

struct scan {
    struct modules *modules;
    unsigned long long loads;
};

/* Empty unless the segment is one of notes. */
static struct notes notes_of(const struct dl_phdr_info *module, size_t index)
{
    const ElfW(Phdr) *segment = &module->dlpi_phdr[index];
    if (segment->p_type != PT_NOTE)
        return (struct notes){0};
    return (struct notes){.bytes = (const char *)(module->dlpi_addr + segment->p_vaddr),
                          .size = segment->p_memsz,
                          .alignment = segment->p_align};
}

static bool is_instrumented(const struct dl_phdr_info *module)
{
    struct note note;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        struct notes notes = notes_of(module, i);
        if (notes_next(&notes, &note))
            return true;
    }
    return false;
}

/* This and the next return NULL, or a sentence on what was wrong. */
static const char *add_loops(struct modules *modules, const struct dl_phdr_info *module)
{
    const char *first_problem = NULL;

    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        struct notes notes = notes_of(module, i);
        const char *problem =
            catalog_add_notes(modules->catalog, notes.bytes, notes.size, notes.alignment);
        if (!first_problem)
            first_problem = problem;
    }
    if (!catalog_end_module(modules->catalog) || !perforation_update(modules->perforation))
        return "there is no memory for its loops";
    return first_problem;
}

static const char *set_switchboards(struct modules *modules, const struct dl_phdr_info *module)
{
    const char *problem = NULL;

    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        struct notes notes = notes_of(module, i);
        for (struct note note; notes_next(&notes, &note);)
            if (note.type == QOSPROF_NOTE_SWITCHBOARD &&
                !switchboard_set(note, modules->perforation, modules->open_bits))
                problem = "part of it is damaged, or was built with another version of QoSProf";
    }
    return problem;
}

static void tell_meter(const struct dl_phdr_info *module)
{
    meter_begin_module(module->dlpi_name);
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        struct notes notes = notes_of(module, i);
        for (struct note note; notes_next(&notes, &note);)
            meter_take_note(note);
    }
}

static void take_in(struct modules *modules, const struct dl_phdr_info *module, bool is_new)
{
    if (meter_mode != METER_OFF)
        tell_meter(module);

    const char *loops_problem = add_loops(modules, module);
    const char *board_problem = set_switchboards(modules, module);

    if (is_new && (loops_problem || board_problem))
        message(USER_TEXT ": %s; some of its code is neither profiled nor perforated",
                *module->dlpi_name ? module->dlpi_name : "the program",
                loops_problem ? loops_problem : board_problem);
}

/* After an unload, another module may be at an address that was seen. So an address stands for a
 * module only while the count of unloads stays the same; taking one in again does no harm. */
static int visit_module(struct dl_phdr_info *module, size_t size, void *data)
{
    struct scan *scan = data;
    struct modules *modules = scan->modules;
    uint64_t address = (uintptr_t)module->dlpi_phdr;
    void *era = (void *)(uintptr_t)(module->dlpi_subs + 1);

    (void)size;
    scan->loads = module->dlpi_adds;
    if (modules->loads && scan->loads == modules->loads)
        return 1;

    const void *seen_in = table_get(&modules->seen, address);
    if (seen_in != era && is_instrumented(module))
        take_in(modules, module, !seen_in);
    table_put(&modules->seen, address, era, modules->catalog->arena);
    return 0;
}

void modules_scan(struct modules *modules)
{
    struct scan scan = {.modules = modules};
    dl_iterate_phdr(visit_module, &scan);
    modules->loads = scan.loads;
}

/* The loader cannot unmap a module during the call. A damaged one has had its line. */
static int switch_module(struct dl_phdr_info *module, size_t size, void *modules)
{
    (void)size;
    set_switchboards(modules, module);
    return 0;
}

void modules_switch(struct modules *modules)
{
    dl_iterate_phdr(switch_module, modules);
}
