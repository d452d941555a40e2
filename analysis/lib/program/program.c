#include "analysis/lib/program/program.h"

#include <stdlib.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/program/libraries.h"

static char *locate(const char *name, struct error *error)
{
    char *path = shell_find(name);
    if (path)
        return path;
    if (access(name, F_OK) == 0)
        return xstrdup(name);
    error_set(error, "%s: no such program in PATH or in the current folder", name);
    return NULL;
}

static bool read_libraries(struct program *program, const struct module *executable,
                           struct catalog *catalog, struct error *error)
{
    struct libraries libraries = {0};
    struct error gap;
    bool ok = true;

    if (!libraries_find(program->path, executable, &libraries, &gap))
        strings_add_owned(&program->gaps,
                          xformat("the loops of its libraries are not listed: %s", gap.message));
    for (size_t i = 0; i < libraries.missing.count; i++)
        strings_add_owned(&program->gaps,
                          xformat("it needs %s, which is not found; any loops there are not "
                                  "listed, and would shift those of later libraries",
                                  libraries.missing.items[i]));
    for (size_t i = 0; i < libraries.paths.count && ok; i++) {
        struct module library = {0};
        ok = module_read(libraries.paths.items[i], catalog, &library, error);
        program->is_instrumented |= library.is_instrumented;
        program->is_baked |= library.is_baked;
    }
    libraries_free(&libraries);
    return ok;
}

static struct profile_loop copy_loop(const struct catalog_loop *loop)
{
    struct profile_loop copy = {
        .name = xstrdup(loop->name),
        .key = loop->key,
        .function = xstrdup(loop->function),
        .signature = loop->signature,
        .ordinal = loop->ordinal,
        .label = copy_or_null(loop->label),
        .file = xstrdup(loop->file),
        .line = loop->line,
        .column = loop->column,
        .parent = loop->parent ? loop->parent->id - 1 : NO_INDEX,
        .last_line = loop->last_line,
        .fingerprint = loop->fingerprint,
        .strategies = loop->strategies,
        .reason = copy_or_null(loop->reason),
    };

    for (int repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (loop->repair_reasons[repair])
            copy.repair_reasons[repair] = xstrdup(loop->repair_reasons[repair]);
        else
            copy.repairs |= 1U << repair;
    return copy;
}

bool program_load(const char *name, struct program *program, struct error *error)
{
    struct arena arena = heap_arena();
    struct catalog catalog = {.arena = &arena};
    struct module executable = {0};

    *program = (struct program){.path = locate(name, error)};
    bool ok = program->path && module_read(program->path, &catalog, &executable, error) &&
              read_libraries(program, &executable, &catalog, error);
    program->is_instrumented |= executable.is_instrumented;
    program->is_baked |= executable.is_baked;
    for (size_t i = 0; i < catalog.count; i++)
        *APPEND(program->loops, program->loop_count) = copy_loop(catalog.loops[i]);
    arena_release(&arena);
    if (!ok)
        program_free(program);
    return ok;
}

void program_free(struct program *program)
{
    free(program->path);
    loops_free(program->loops, program->loop_count);
    strings_free(&program->gaps);
    *program = (struct program){0};
}
