/* Reading, merging and numbering. catalog-index.c names and selects. */
#include "runtime/common/catalog.h"

#include "runtime/common/catalog-index.h"
#include "runtime/common/notes.h"
#include "runtime/common/sort.h"
#include "runtime/common/text.h"

#include <string.h>

static const char damaged[] = "its list of loops is damaged";
static const char other_version[] = "part of it was built with another version of QoSProf";
static const char no_memory[] = "there is no memory for its list of loops";

static bool take_number(struct span *rest, uint64_t *number)
{
    const char *string;
    return note_take_string(rest, &string) && span_to_number(span_of(string), 10, number);
}

static bool read_hash(const char *text, uint64_t *hash)
{
    return span_to_number(span_of(text), 16, hash);
}

static bool read_small(const char *text, uint32_t *number)
{
    uint64_t wide;
    if (!span_to_number(span_of(text), 10, &wide) || wide > UINT32_MAX)
        return false;
    *number = (uint32_t)wide;
    return true;
}

/* `field` is NULL in an older catalog. */
static const char *repair_reason(const struct catalog_loop *loop, const char *field)
{
    if (!loop->strategies)
        return loop->reason;
    if (!field)
        return "old-build";
    return *field ? field : NULL;
}

/* `fields` are those of the loop before, or NULL. */
static bool take_fields(struct span *rest, uint64_t version, uint64_t count, const char **fields)
{
    for (uint64_t i = 0; i < count; i++) {
        const char *text;
        if (!note_take_string(rest, &text))
            return false;
        if (i < QOSPROF_FIELD_COUNT &&
            (*text || !fields[i] || version == 1 || !qosprof_field_may_repeat((unsigned)i)))
            fields[i] = text;
    }
    return true;
}

/* The loop's strings point into the note. */
static bool read_loop(const char *const *fields, struct catalog_loop *loop)
{
    *loop = (struct catalog_loop){.function = fields[QOSPROF_FIELD_FUNCTION],
                                  .file = fields[QOSPROF_FIELD_FILE]};
    if (*fields[QOSPROF_FIELD_LABEL])
        loop->label = fields[QOSPROF_FIELD_LABEL];
    uint32_t strategies;
    if (!read_hash(fields[QOSPROF_FIELD_KEY], &loop->key) || !loop->key ||
        !read_hash(fields[QOSPROF_FIELD_PARENT], &loop->parent_key) ||
        !read_hash(fields[QOSPROF_FIELD_SIGNATURE], &loop->signature) ||
        !read_small(fields[QOSPROF_FIELD_ORDINAL], &loop->ordinal) ||
        !read_small(fields[QOSPROF_FIELD_LINE], &loop->line) ||
        !read_small(fields[QOSPROF_FIELD_COLUMN], &loop->column) ||
        !read_small(fields[QOSPROF_FIELD_STRATEGIES], &strategies))
        return false;
    if (fields[QOSPROF_FIELD_LAST_LINE] &&
        (!read_hash(fields[QOSPROF_FIELD_FINGERPRINT], &loop->fingerprint) ||
         !read_small(fields[QOSPROF_FIELD_LAST_LINE], &loop->last_line)))
        return false;
    loop->strategies = strategies & STRATEGY_ALL;
    if (loop->strategies != STRATEGY_ALL)
        loop->reason = *fields[QOSPROF_FIELD_REASON] ? fields[QOSPROF_FIELD_REASON] : "unknown";
    loop->repair_reasons[QOSPROF_SCALE] = repair_reason(loop, fields[QOSPROF_FIELD_NO_SCALE]);
    loop->repair_reasons[QOSPROF_FILL] = repair_reason(loop, fields[QOSPROF_FIELD_NO_FILL]);
    return true;
}

bool catalog_loop_is_unused(const struct catalog_loop *loop)
{
    return loop->reason && strcmp(loop->reason, "unused") == 0;
}

/* Points *field at a copy of text, which may be NULL. */
static bool keep(struct catalog *catalog, const char **field, const char *text)
{
    const char *copy = text ? arena_copy(catalog->arena, text, strlen(text)) : NULL;
    if (text && !copy)
        return false;
    *field = copy;
    return true;
}

/* The reason of the most restricted copy stands, whatever the order of the copies. */
static bool has_better_reason(const struct catalog_loop *copy, const struct catalog_loop *loop)
{
    if (!copy->reason || !loop->reason)
        return copy->reason != NULL;
    if (copy->strategies != loop->strategies)
        return (copy->strategies & ~loop->strategies) == 0;
    return strcmp(copy->reason, loop->reason) < 0;
}

static bool merge_repairs(struct catalog *catalog, struct catalog_loop *loop,
                          const struct catalog_loop *copy, bool first)
{
    for (int repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++) {
        const char **reason = &loop->repair_reasons[repair];
        const char *other = copy->repair_reasons[repair];
        bool is_better = first || (other && (!*reason || strcmp(other, *reason) < 0));
        if (is_better && !keep(catalog, reason, other))
            return false;
    }
    return true;
}

static bool merge_copy(struct catalog *catalog, struct catalog_loop *loop,
                       const struct catalog_loop *copy)
{
    if (!loop->id && path_is_better(copy->file, loop->file) &&
        !keep(catalog, &loop->file, copy->file))
        return false;
    if (catalog_loop_is_unused(copy))
        return true;

    bool first = catalog_loop_is_unused(loop);
    if ((first || has_better_reason(copy, loop)) && !keep(catalog, &loop->reason, copy->reason))
        return false;
    loop->strategies = first ? copy->strategies : loop->strategies & copy->strategies;
    return merge_repairs(catalog, loop, copy, first);
}

static bool add_copy(struct catalog *catalog, const struct catalog_loop *copy)
{
    struct catalog_loop *loop = table_get(&catalog->by_key, copy->key);
    if (loop)
        return merge_copy(catalog, loop, copy);

    size_t index = catalog->count + catalog->pending;
    struct catalog_loop **loops = arena_grow(catalog->arena, catalog->loops, index,
                                             &catalog->capacity, sizeof(struct catalog_loop *));
    if (!loops)
        return false;
    catalog->loops = loops;
    loop = arena_allocate(catalog->arena, 1, sizeof *loop);
    if (!loop)
        return false;
    *loop = *copy;
    if (!keep(catalog, &loop->function, copy->function) ||
        !keep(catalog, &loop->label, copy->label) || !keep(catalog, &loop->file, copy->file) ||
        !keep(catalog, &loop->reason, copy->reason) || !merge_repairs(catalog, loop, copy, true) ||
        !table_put(&catalog->by_key, loop->key, loop, catalog->arena))
        return false;
    loops[index] = loop;
    catalog->pending++;
    return true;
}

static const char *add_unit(struct catalog *catalog, struct span rest)
{
    uint64_t version;
    uint64_t field_count;
    uint64_t loop_count;
    if (!take_number(&rest, &version))
        return damaged;
    if (version < 1 || version > QOSPROF_CATALOG_VERSION)
        return other_version;
    if (!take_number(&rest, &field_count) || field_count < QOSPROF_FIELDS_REQUIRED ||
        !take_number(&rest, &loop_count))
        return damaged;

    const char *fields[QOSPROF_FIELD_COUNT] = {0};
    catalog->unit_count++;
    for (uint64_t i = 0; i < loop_count; i++) {
        struct catalog_loop copy;
        if (!take_fields(&rest, version, field_count, fields) || !read_loop(fields, &copy))
            return damaged;
        if (!add_copy(catalog, &copy))
            return no_memory;
    }
    return NULL;
}

/* When it is full, the last in the order gives way, so that link order has no effect. */
static bool add_text(struct catalog *catalog, struct catalog_texts *set, const char *text)
{
    size_t at = 0;
    while (at < set->count && strcmp(set->texts[at], text) < 0)
        at++;
    if (at == QOSPROF_PROVENANCE_LIMIT || (at < set->count && strcmp(set->texts[at], text) == 0))
        return true;
    if (!keep(catalog, &text, text))
        return false;

    size_t count = set->count + (set->count < QOSPROF_PROVENANCE_LIMIT);
    for (size_t i = count - 1; i > at; i--)
        set->texts[i] = set->texts[i - 1];
    set->texts[at] = text;
    set->count = count;
    return true;
}

static const char *add_provenance(struct catalog *catalog, struct span rest)
{
    const char *compiler;
    const char *options;
    if (!note_take_string(&rest, &compiler) || !note_take_string(&rest, &options))
        return damaged;
    return add_text(catalog, &catalog->compilers, compiler) &&
                   add_text(catalog, &catalog->options, options)
               ? NULL
               : no_memory;
}

const char *catalog_add_notes(struct catalog *catalog, const void *bytes, size_t size,
                              size_t alignment)
{
    struct notes notes = {.bytes = bytes, .size = size, .alignment = alignment};
    const char *first_problem = NULL;
    for (struct note note; notes_next(&notes, &note);) {
        struct span contents = {note.bytes, note.size};
        const char *problem = NULL;
        if (note.type == QOSPROF_NOTE_CATALOG)
            problem = add_unit(catalog, contents);
        else if (note.type == QOSPROF_NOTE_PROVENANCE)
            problem = add_provenance(catalog, contents);
        if (!first_problem)
            first_problem = problem;
    }
    return !first_problem && notes.damaged ? damaged : first_problem;
}

/* Nothing here but the last resort depends on a folder or on the order of objects. */
static int compare_loops(const void *left, const void *right)
{
    const struct catalog_loop *a = *(struct catalog_loop *const *)left;
    const struct catalog_loop *b = *(struct catalog_loop *const *)right;
    int order = strcmp(path_base_name(a->file), path_base_name(b->file));
    if (!order)
        order = compare_numbers(a->line, b->line);
    if (!order)
        order = compare_numbers(a->column, b->column);
    if (!order)
        order = strcmp(a->function, b->function);
    if (!order)
        order = compare_numbers(a->ordinal, b->ordinal);
    if (!order)
        order = compare_numbers(a->signature, b->signature);
    return order ? order : compare_numbers(a->key, b->key);
}

bool catalog_end_module(struct catalog *catalog)
{
    size_t first = catalog->count;
    size_t end = first + catalog->pending;
    if (first == end)
        return true;
    catalog->pending = 0;
    sort_items(catalog->loops + first, end - first, sizeof(struct catalog_loop *), compare_loops);

    while (catalog->count < end && catalog_index_loop(catalog, catalog->loops[catalog->count])) {
        catalog->loops[catalog->count]->id = (uint32_t)catalog->count + 1;
        catalog->count++;
    }
    for (size_t i = first; i < catalog->count; i++) {
        struct catalog_loop *loop = catalog->loops[i];
        const struct catalog_loop *parent = catalog_find(catalog, loop->parent_key);
        if (parent && parent->ordinal < loop->ordinal)
            loop->parent = parent;
    }
    return catalog->count == end;
}

const struct catalog_loop *catalog_find(const struct catalog *catalog, uint64_t key)
{
    const struct catalog_loop *loop = table_get(&catalog->by_key, key);
    return loop && loop->id ? loop : NULL;
}
