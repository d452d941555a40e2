/* The parsers that run inside users' programs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/json.h"
#include "runtime/common/baked.h"
#include "runtime/common/catalog.h"
#include "runtime/common/json-reader.h"
#include "runtime/common/plan-reader.h"
#include "runtime/detect-file.h"
#include "runtime/hold/ladder.h"
#include "t/fuzz/targets.h"

static void write_and_read(const struct entry *entry, struct arena *arena)
{
    const char *name = entry->selector.text;
    size_t size = entry_format(NULL, 0, name, entry->rate, entry->strategy, entry->repair) + 1;
    char *text = arena_allocate(arena, size, 1);
    struct entry_list again = {0};

    entry_format(text, size, name, entry->rate, entry->strategy, entry->repair);
    REQUIRE(entry_list_parse(&again, text, arena) && again.count == 1 && again.malformed == 0);
    REQUIRE(again.entries->rate == entry->rate && again.entries->strategy == entry->strategy &&
            again.entries->repair == entry->repair);
    REQUIRE(strcmp(again.entries->selector.text, name) == 0);
}

void take_entries(struct input input)
{
    struct arena arena = heap_arena();
    struct entry_list list = {0};
    struct baked_entry baked;

    REQUIRE(entry_list_parse(&list, input.string, &arena));
    for (size_t i = 0; i < list.count; i++)
        if (!list.entries[i].problem && list.entries[i].selector.kind == SELECTOR_NAME)
            write_and_read(&list.entries[i], &arena);
    baked_parse(&baked, input.string, &arena);
    REQUIRE(strcmp(baked_unescape(baked_escape(input.string, &arena), &arena), input.string) == 0);
    arena_release(&arena);
}

/* `peer` is what jansson made of the value, or NULL. */
static void compare_value(struct span value, const json_t *peer, struct arena *arena)
{
    struct span item;
    double number = 0;
    size_t count = 0;

    if (json_value_is_string(value)) {
        const char *text = json_unquote(value, arena);
        REQUIRE(!peer || strcmp(text, json_string_value(peer)) == 0);
    } else if (json_to_double(value, &number) && peer) {
        REQUIRE(fabs(number - json_number_value(peer)) <= 1e-13 * fabs(number) + 1e-280);
    }
    for (struct span rest = value; json_take_item(&rest, &item); count++)
        compare_value(item, json_array_get(peer, count), arena);
    REQUIRE(!peer || count == json_array_size(peer));
    if ((item = json_member(value, "a")).length)
        compare_value(item, NULL, arena);
}

void take_json(struct input input)
{
    struct arena arena = heap_arena();
    json_t *peer = json_loadb(input.string, input.bytes.length, JSON_DECODE_ANY, NULL);
    struct json_fault fault;

    if (json_check(input.bytes, &fault))
        compare_value(span_trim(input.bytes), peer, &arena);
    else /* jansson passes over some NULs */
        REQUIRE(fault.offset <= input.bytes.length &&
                (!peer || strstr(fault.expected, "nesting") || !input.string[fault.offset]));
    json_decref(peer);
    arena_release(&arena);
}

void take_plan(struct input input)
{
    struct arena arena = heap_arena();
    struct plan_file plan = plan_file_parse(input.bytes, &arena);

    REQUIRE(!plan.perforate != !plan.problem);

    struct ladder ladder;
    if (!ladder_parse(&ladder, input.bytes, -1, &arena)) {
        REQUIRE(ladder_prefer(&ladder, "main") < ladder.count);
        for (size_t i = 1; i < ladder.count; i++)
            REQUIRE(ladder.rungs[i].loss >= ladder.rungs[i - 1].loss &&
                    ladder.rungs[i].loss <= 1.01 * ladder.max_loss);
    }
    arena_release(&arena);
}

void take_detection(struct input input)
{
    struct arena arena = heap_arena();
    struct signature_set set;

    if (!signature_set_parse(&set, input.bytes, &arena))
        for (const struct signature *chain = set.signatures;
             chain < set.signatures + set.signature_count; chain++)
            REQUIRE(chain->length > 0 && chain->links[chain->length - 1].function->is_chained);
    arena_release(&arena);
}

void take_notes(struct input input)
{
    struct arena arena = heap_arena();
    struct catalog catalog = {.arena = &arena};

    for (size_t alignment = 4; alignment <= 8; alignment += 4) {
        catalog_add_notes(&catalog, input.bytes.text, input.bytes.length, alignment);
        REQUIRE(catalog_end_module(&catalog));
    }
    for (size_t i = 0; i < catalog.count; i++) {
        const struct catalog_loop *loop = catalog.loops[i];
        REQUIRE(loop->id == i + 1 && catalog_find(&catalog, loop->key) == loop);
        REQUIRE(catalog_select(&catalog, &(struct selector){SELECTOR_NAME, loop->name, 0}, NULL,
                               NULL) > 0);
        for (size_t depth = 0; loop; loop = loop->parent)
            REQUIRE(depth++ < catalog.count);
    }
    arena_release(&arena);
}
