#include "support.h"

#define LOOP(...) (&(struct test_loop){__VA_ARGS__})

static struct catalog catalog = {.arena = &test_arena};

static const struct test_loop loops[] = {
    {.key = 10, "zoom", 1, "src/b.c", 5},
    {.key = 11, "zoom", 2, "src/b.c", 5, .parent = 10},
    {.key = 12, "main", 1, "lib/a.c", 9},
};

static void add_id(const struct catalog_loop *loop, void *data)
{
    *(unsigned *)data = *(unsigned *)data * 10 + loop->id;
}

/* The ids, as the digits of one number. */
static unsigned selected(const char *text)
{
    struct selector selector;
    unsigned ids = 0;
    cr_assert(selector_parse(&selector, text, strlen(text), &test_arena));
    catalog_select(&catalog, &selector, add_id, &ids);
    return ids;
}

Test(catalog, numbers_do_not_depend_on_the_order_of_units)
{
    struct catalog reversed = {.arena = &test_arena};
    add_module(&catalog, loops, COUNT(loops));
    add_unit(&reversed, loops + 2, 1);
    add_module(&reversed, loops, 2);

    for (size_t i = 0; i < COUNT(loops); i++) {
        cr_assert_eq(catalog_find(&catalog, loops[i].key)->id, (i + 1) % 3 + 1);
        cr_assert_eq(catalog_find(&reversed, loops[i].key)->id, (i + 1) % 3 + 1);
    }
    cr_assert_eq(catalog_find(&catalog, 11)->parent, catalog_find(&catalog, 10));
}

Test(catalog, a_library_adds_only_its_new_loops_at_the_end)
{
    add_module(&catalog, loops, 2);
    add_module(&catalog, loops, 3);
    cr_assert_eq(catalog.count, 3);
    cr_assert_eq(catalog_find(&catalog, 12)->id, 3);
}

Test(catalog, loops_that_share_a_name_get_the_shortest_tag_that_parts_them)
{
    add_module(&catalog, LOOP(.key = 1, "f", 1, "x/a.c", 1), 1);
    cr_assert_str_eq(catalog.loops[0]->name, "f@1");
    add_module(&catalog, LOOP(.key = 2, "f", 1, "b.c", 1), 1);
    cr_assert_str_eq(catalog.loops[0]->name, "f@1~a.c");
    cr_assert_str_eq(catalog.loops[1]->name, "f@1~b.c");
    add_module(&catalog, LOOP(.key = 3, "f", 1, "b.c", 7, .signature = 1), 1);
    add_module(&catalog, LOOP(.key = 4, "f", 1, "y/b.c", 7, .signature = 1), 1);

    cr_assert_eq(strlen(catalog.loops[1]->name), strlen("f@1~b.c-123456"));
    for (unsigned id = 1; id <= 4; id++)
        cr_assert_eq(selected(catalog.loops[id - 1]->name), id);
    cr_assert_eq(selected("f@1"), 1234);
    cr_assert_eq(selected("f@1~b.c"), 234);
}

Test(catalog, a_place_selects_the_outermost_loop_by_a_suffix_of_its_path)
{
    add_module(&catalog, loops, COUNT(loops));
    cr_assert_eq(selected("b.c:5"), 2);
    cr_assert_eq(selected("./src/b.c:5"), 2);
    cr_assert_eq(selected("/home/project/src/b.c:5"), 2);
    cr_assert_eq(selected("rc/b.c:5"), 0);
    cr_assert_eq(selected("lib/b.c:5"), 0);
    cr_assert_eq(selected("b.c:6"), 0);
}

Test(catalog, a_number_selects_only_within_range)
{
    add_module(&catalog, loops, COUNT(loops));
    cr_assert_eq(selected("3"), 3);
    cr_assert_eq(selected("0") + selected("4") + selected("18446744073709551617"), 0);
}

Test(catalog, a_loop_allows_what_all_its_compiled_copies_do)
{
    add_unit(&catalog, LOOP(.key = 1, "f", 1, "/build/a.h", 1, "unused"), 1);
    add_unit(&catalog, LOOP(.key = 1, "f", 1, "a.h", 1), 1);
    add_unit(&catalog, LOOP(.key = 1, "f", 1, "./a.h", 1, "test-calls", 9), 1);
    add_module(&catalog, LOOP(.key = 1, "f", 1, "a.h", 1, "unused"), 1);

    cr_assert(catalog.count == 1 && catalog.loops[0]->strategies == 9);
    cr_assert_str_eq(catalog.loops[0]->reason, "test-calls");
    cr_assert_str_eq(catalog.loops[0]->file, "a.h");
}

Test(catalog, a_note_of_another_version_is_refused)
{
    struct test_note note = make_note(loops, COUNT(loops));
    note.bytes[3 * sizeof(uint32_t) + sizeof QOSPROF_NOTE_NAME] = '3';
    assert_contains(catalog_add_notes(&catalog, note.bytes, note.size, 4), "another version");
}

Test(catalog, a_note_that_is_cut_short_is_refused)
{
    struct test_note note = make_note(loops, COUNT(loops));
    for (size_t size = 3 * sizeof(uint32_t); size < note.size; size++) {
        char *bytes = memcpy(malloc(size), note.bytes, size);
        assert_contains(catalog_add_notes(&catalog, bytes, size, 4), "damaged");
        free(bytes);
    }
}

Test(catalog, a_note_with_any_byte_changed_leaves_it_consistent)
{
    for (int round = 0; round < 1000; round++) {
        struct test_note note = make_note(loops, COUNT(loops));
        struct catalog damaged = {.arena = &test_arena};
        note.bytes[test_random() % note.size] = (char)test_random();
        catalog_add_notes(&damaged, note.bytes, note.size, 4);
        cr_assert(catalog_end_module(&damaged));
        for (size_t i = 0; i < damaged.count; i++)
            cr_assert_eq(catalog_find(&damaged, damaged.loops[i]->key)->id, i + 1);
        arena_release(&test_arena);
    }
}
