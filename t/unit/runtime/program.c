#include "program.h"

struct counters *counters(const struct qosprof_frame *frame)
{
    return frame->counters;
}

struct descriptor top, f, g;

static uint32_t site_at(uint64_t line)
{
    return QOSPROF_SITE_FIRST + line;
}

void describe(struct descriptor *it, const char *name, uint64_t key, uint64_t loop_key)
{
    static const char leaf_text[] = "g\0a.c";

    it->header = (struct qosprof_function){.digest = key << 32 | loop_key,
                                           .source = {.key = key, .name_offset = sizeof leaf_text},
                                           .slot_count = SLOTS,
                                           .site_count = SITES,
                                           .text_bytes = sizeof it->text,
                                           .spare_offset = (char *)&it->spare -
                                                           (char *)&it->header.spare_offset};
    it->slots[0] = (struct qosprof_slot){{.key = loop_key}, QOSPROF_SLOT_IS_LOOP, 0};
    it->slots[1] = (struct qosprof_slot){{.key = 3}, site_at(8), 0};
    it->slots[2] = (struct qosprof_slot){{.key = 103}, QOSPROF_SLOT_IS_LOOP, 2};
    for (int i = 0; i < SLOTS; i++)
        it->slots[i].owner |= QOSPROF_SLOT_HAS_DUE;
    for (uint32_t line = 0; line < SITES; line++)
        it->sites[line].line = line;
    memcpy(it->text, leaf_text, sizeof leaf_text);
    sprintf(it->text + sizeof leaf_text, "%s%ca.c", name, 0);
}

struct catalog catalog = {.arena = &test_arena};
struct snapshot snapshot;

void set_up_program(void)
{
    static const struct test_loop loops[] = {{.key = 101, "main", 1, "a.c", 1},
                                             {.key = 102, "f", 1, "a.c", 2},
                                             {.key = 103, "f", 2, "a.c", 3}};
    add_module(&catalog, loops, COUNT(loops));
    describe(&top, "main", 1, 101);
    describe(&f, "f", 2, 102);
    describe(&g, "g", 3, 103);
    struct settings settings = SETTINGS_DEFAULTS;
    settings.tree_bytes = UINT64_MAX; /* each context has room for thousands of sites */
    recording_set_up(&settings, &test_arena);
}

struct qosprof_frame *call(struct qosprof_frame *caller, uint64_t line,
                           const struct descriptor *callee, uint64_t work)
{
    if (caller)
        caller->site = site_at(line);
    struct qosprof_frame *frame = __qosprof_enter(&callee->header);
    frame->now += work;
    return frame;
}

void leave(struct qosprof_frame *frame)
{
    __qosprof_leave(frame, frame->now);
}

void open_loop(struct qosprof_frame *frame)
{
    counters(frame)->loop.invocations++;
    if (counters(frame)->loop.open++ == 0)
        counters(frame)->loop.total -= frame->now;
}

void count_leaf(struct qosprof_frame *frame, uint32_t work)
{
    struct qosprof_leaf_samples *leaf = &counters(frame)->leaf;

    counters(frame)->leafs_loop.invocations++;
    frame->now += work;
    leaf->work[leaf->count++ % QOSPROF_LEAF_SAMPLES] = work;
    if (leaf->count >= leaf->due)
        __qosprof_end(frame->counters, 1);
}

struct recording recording;

void take(void)
{
    cr_assert(recording_read(&recording, &catalog, &test_arena));
    snapshot = recording.whole;
}

const struct merged_context *context(size_t index)
{
    cr_assert_lt(index, snapshot.contexts.count);
    return snapshot.contexts.items[index];
}

const char *outline(void)
{
    const char *text = "";

    take();
    for (size_t i = 0; i < snapshot.contexts.count; i++) {
        const struct merged_context *node = context(i);
        int depth = 0;
        for (const struct merged_context *up = node->parent; up; up = up->parent)
            depth++;
        text = arena_format(&test_arena, "%s%s%.*s%s:%u %lu/%lu/%lu", text, i ? " " : "", depth,
                            "........", node->function->name, node->site.line,
                            node->totals.calls.count, node->totals.total, node->totals.self);
    }
    return text;
}
