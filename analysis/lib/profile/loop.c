#include "analysis/lib/profile/loop.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/catalog-index.h"
#include "runtime/common/strategy.h"

/* Only loops that share a function, an ordinal, a base name and a signature are named by order. */
static int compare_namesakes(const void *left, const void *right, void *data)
{
    const struct profile_loop *a = (struct profile_loop *)data + *(const size_t *)left;
    const struct profile_loop *b = (struct profile_loop *)data + *(const size_t *)right;

    if (a->line != b->line)
        return COMPARE(a->line, b->line);
    return a->column != b->column ? COMPARE(a->column, b->column) : COMPARE(a->key, b->key);
}

void loops_rename(struct profile_loop *loops, size_t count)
{
    struct arena arena = heap_arena();
    struct catalog catalog = {.arena = &arena};
    struct catalog_loop *named = xcalloc(count, sizeof *named);
    size_t *order = sorted_indexes(count, compare_namesakes, loops);

    for (size_t i = 0; i < count; i++) {
        const struct profile_loop *loop = &loops[order[i]];
        named[i] = (struct catalog_loop){.function = loop->function,
                                         .signature = loop->signature,
                                         .ordinal = loop->ordinal,
                                         .label = loop->label,
                                         .file = loop->file,
                                         .line = loop->line};
        /* It fails only for lack of memory, which a heap arena does not survive. */
        catalog_index_loop(&catalog, &named[i]);
    }
    for (size_t i = 0; i < count; i++) {
        free(loops[order[i]].name);
        loops[order[i]].name = xstrdup(named[i].name);
    }
    free(order);
    free(named);
    arena_release(&arena);
}

json_t *strategies_json(unsigned strategies)
{
    json_t *names = checked(json_array());

    for (enum qosprof_strategy strategy = 0; strategy < QOSPROF_STRATEGY_COUNT; strategy++)
        if (strategies & 1U << strategy)
            json_array_append_new(names, json_text(strategy_name(strategy)));
    return names;
}

json_t *repairs_json(unsigned repairs)
{
    json_t *array = checked(json_array());
    for (enum qosprof_repair repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (repairs & (1U << repair))
            json_array_append_new(array, json_text(repair_name(repair)));
    return array;
}

void loop_add_repairs_json(const struct profile_loop *loop, json_t *record)
{
    json_t *reasons = checked(json_object());

    for (enum qosprof_repair repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (!(loop->repairs & 1U << repair) && loop->repair_reasons[repair])
            json_object_set_new(reasons, repair_name(repair),
                                json_text(loop->repair_reasons[repair]));
    json_object_set_new(record, "repairs", repairs_json(loop->repairs));
    json_object_set_new(record, "repair_reasons", reasons);
}

json_t *loop_id_json(size_t index)
{
    return index == NO_INDEX ? json_null() : json_count(index + 1);
}

void loops_free(struct profile_loop *loops, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(loops[i].name);
        free(loops[i].function);
        free(loops[i].label);
        free(loops[i].file);
        free(loops[i].reason);
        for (int repair = 0; repair < QOSPROF_REPAIR_COUNT; repair++)
            free(loops[i].repair_reasons[repair]);
    }
    free(loops);
}
