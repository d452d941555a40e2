#include "runtime/meter/directory.h"

#include "runtime/common/table.h"
#include "runtime/common/text.h"
#include "runtime/include/qosprof-abi.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

struct listing {
    struct listed_function function;
    struct listing *next;
};

struct module {
    const char *path;
    bool is_program;
    bool is_recent;
    bool has_gates;
    struct table listings; /* by key */
    struct table unseen;
    struct listing *first;
    struct listing **last;
    struct module *next;
};

static struct module *first_module;
static struct module *current;

static bool read_number(const char *text, unsigned base, uint64_t *number)
{
    return span_to_number(span_of(text), base, number);
}

struct directory_reader directory_open(struct note note)
{
    struct directory_reader reader = {{note.bytes, note.size}, 0, {.file = ""}};
    const char *count;

    if (note.type != QOSPROF_NOTE_DIRECTORY || !note_take_string(&reader.rest, &count) ||
        !read_number(count, 10, &reader.field_count))
        reader.field_count = 0;
    return reader;
}

bool directory_next(struct directory_reader *reader)
{
    struct listed_function *function = &reader->function;
    const char *fields[QOSPROF_DIRECTORY_FIELD_COUNT], *unknown;

    if (reader->field_count < QOSPROF_DIRECTORY_FIELD_COUNT)
        return false;
    for (size_t i = 0; i < QOSPROF_DIRECTORY_FIELD_COUNT; i++)
        if (!note_take_string(&reader->rest, &fields[i]))
            return false;
    for (uint64_t i = QOSPROF_DIRECTORY_FIELD_COUNT; i < reader->field_count; i++)
        if (!note_take_string(&reader->rest, &unknown))
            return false;
    function->name = fields[QOSPROF_DIRECTORY_NAME];
    function->parameters = fields[QOSPROF_DIRECTORY_PARAMETERS];
    if (*fields[QOSPROF_DIRECTORY_FILE])
        function->file = fields[QOSPROF_DIRECTORY_FILE];
    return read_number(fields[QOSPROF_DIRECTORY_KEY], 16, &function->key) &&
           read_number(fields[QOSPROF_DIRECTORY_HASH], 10, &function->name_hash) &&
           read_number(fields[QOSPROF_DIRECTORY_FLAGS], 10, &function->flags) &&
           read_number(fields[QOSPROF_DIRECTORY_LINE], 10, &function->line);
}

static const char *program_path(void)
{
    static char path[PATH_MAX];

    if (!*path && readlink("/proc/self/exe", path, sizeof path - 1) <= 0)
        return "program";
    return path;
}

bool directory_begin_module(const char *path, struct arena *arena)
{
    bool is_program = !*path;
    struct module **place = &first_module;

    path = is_program ? program_path() : path;
    while (*place && strcmp((*place)->path, path) != 0)
        place = &(*place)->next;
    if ((current = *place))
        return true;

    struct module *module = arena_allocate(arena, 1, sizeof *module);
    if (!module || !(module->path = arena_copy(arena, path, strlen(path))))
        return false;
    module->is_program = is_program;
    module->last = &module->first;
    current = *place = module;
    return true;
}

static bool copy_text(const char **text, struct arena *arena)
{
    return (*text = arena_copy(arena, *text, strlen(*text))) != NULL;
}

static bool keep_function(const struct listed_function *function, struct arena *arena)
{
    struct listing *listing = table_get(&current->listings, function->key);
    if (listing) {
        listing->function.flags |= function->flags;
        return true;
    }
    if (!(listing = arena_allocate(arena, 1, sizeof *listing)))
        return false;

    struct listed_function *copy = &listing->function;
    *copy = *function;
    if (!copy_text(&copy->name, arena) || !copy_text(&copy->parameters, arena) ||
        !copy_text(&copy->file, arena))
        return false;
    *current->last = listing;
    current->last = &listing->next;
    return table_put(&current->listings, function->key, listing, arena);
}

static bool keep_unseen(struct note note, struct arena *arena)
{
    for (uint64_t key, at = 0; at + sizeof key <= note.size; at += sizeof key) {
        memcpy(&key, note.bytes + at, sizeof key);
        if (!table_put(&current->unseen, key, current, arena))
            return false;
    }
    return true;
}

bool directory_keep(struct note note, struct arena *arena)
{
    if (!current)
        return false;
    current->is_recent |= note.type == QOSPROF_NOTE_UNSEEN;
    current->has_gates |= note.type == QOSPROF_NOTE_SWITCHBOARD;
    for (struct directory_reader reader = directory_open(note); directory_next(&reader);)
        if (!keep_function(&reader.function, arena))
            return false;
    return note.type != QOSPROF_NOTE_UNSEEN || keep_unseen(note, arena);
}

static void put_flag(struct json_writer *writer, const char *name, bool is_true)
{
    if (is_true)
        json_put_true(writer, name);
}

static void write_function(struct json_writer *writer, const struct listed_function *function,
                           const struct module *module)
{
    json_open(writer, NULL, '{');
    json_put_key(writer, "id", function->key);
    json_put_string(writer, "name", function->name);
    json_put_string(writer, "parameters", function->parameters);
    json_put_string(writer, "file", function->file);
    json_put_number(writer, "line", function->line);
    put_flag(writer, "is_public", function->flags & QOSPROF_FUNCTION_PUBLIC);
    put_flag(writer, "is_hidden", function->flags & QOSPROF_FUNCTION_HIDDEN);
    put_flag(writer, "is_inline", function->flags & QOSPROF_FUNCTION_INLINE);
    put_flag(writer, "has_unseen_calls", table_get(&module->unseen, function->key));
    json_close(writer, '}');
}

void directory_write(struct json_writer *writer)
{
    json_open(writer, "modules", '[');
    for (const struct module *module = first_module; module; module = module->next) {
        json_open(writer, NULL, '{');
        json_put_string(writer, "path", module->path);
        put_flag(writer, "is_program", module->is_program);
        put_flag(writer, "is_old", module->has_gates && !module->is_recent);
        json_open(writer, "functions", '[');
        for (const struct listing *listing = module->first; listing; listing = listing->next)
            write_function(writer, &listing->function, module);
        json_close(writer, ']');
        json_close(writer, '}');
    }
    json_close(writer, ']');
}
