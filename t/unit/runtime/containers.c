#include "support.h"

#include "runtime/common/moments.h"
#include "runtime/common/sort.h"

Test(arena, gives_zeroed_aligned_room_that_does_not_overlap)
{
    unsigned char *pieces[200];
    for (size_t i = 0; i < COUNT(pieces); i++) {
        pieces[i] = arena_allocate(&test_arena, i + 1, 37);
        cr_assert_eq((uintptr_t)pieces[i] % 16, 0);
        cr_assert_eq(pieces[i][0] | pieces[i][37 * i + 36], 0);
        memset(pieces[i], (int)i, 37 * (i + 1));
    }
    for (size_t i = 0; i < COUNT(pieces); i++)
        cr_assert(pieces[i][0] == i && pieces[i][37 * i + 36] == i);
    arena_release(&test_arena);
    cr_assert_eq(test_arena.held_bytes, 0);
}

Test(arena, refuses_what_overflows_or_does_not_fit)
{
    cr_assert_null(arena_allocate(&test_arena, SIZE_MAX / 2 + 2, 2));
    limit_test_arena(0);
    cr_assert_null(arena_format(&test_arena, "%d", 1));
}

Test(table, keeps_every_key_as_it_grows)
{
    static char values[5000];
    struct table table = {0};

    cr_assert_null(table_get(&table, 0));
    for (uint64_t i = 0; i < COUNT(values); i++)
        cr_assert(table_put(&table, i << 40, &values[i], &test_arena));
    cr_assert(table_put(&table, 0, &values[7], &test_arena));
    cr_assert_eq(table.count, COUNT(values));
    for (uint64_t i = 0; i < COUNT(values); i++)
        cr_assert_eq(table_get(&table, i << 40), &values[i ? i : 7]);
    cr_assert_null(table_get(&table, 1));
}

static int compare(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

Test(sort, agrees_with_qsort)
{
    for (size_t count = 0; count <= 60; count++) {
        uint64_t ours[60];
        uint64_t theirs[60];
        for (size_t i = 0; i < count; i++)
            ours[i] = theirs[i] = test_random() % 40;
        sort_items(ours, count, sizeof *ours, compare);
        qsort(theirs, count, sizeof *theirs, compare);
        cr_assert_eq(memcmp(ours, theirs, count * sizeof *ours), 0);
    }
}

Test(moments, merge_to_what_one_pass_gives)
{
    static const uint64_t samples[] = {4, 2, 4, 9, 5, 5, 7, 4};
    struct moments parts[2] = {0};
    struct moments all = {0};

    for (size_t i = 0; i < COUNT(samples); i++)
        moments_add(&parts[i % 2], samples[i]);
    moments_merge(&all, &parts[0]);
    moments_merge(&all, &(struct moments){0});
    moments_merge(&all, &parts[1]);
    cr_assert(all.count == 8 && all.min == 2 && all.max == 9);
    cr_assert_eq(moments_mean(&all), 5);
    cr_assert_eq(moments_variance(&all), 4);
}

Test(moments, keep_a_small_spread_among_huge_samples)
{
    struct moments moments = {0};
    moments_add(&moments, UINT64_C(1) << 60);
    moments_add(&moments, (UINT64_C(1) << 60) + 1);
    cr_assert_eq(moments_variance(&moments), 0.25);
}

Test(moments, wide_numbers_go_to_text_and_back)
{
    static const char largest[] = "340282366920938463463374607431768211455";
    char digits[UINT128_TEXT_BYTES];
    uint128 value;

    cr_assert(uint128_parse(largest, &value) && value + 1 == 0);
    cr_assert_str_eq(uint128_format(value, digits), largest);
    cr_assert_str_eq(uint128_format(0, digits), "0");
    cr_assert_not(uint128_parse("340282366920938463463374607431768211456", &value));
    cr_assert_not(uint128_parse("", &value));
    cr_assert_not(uint128_parse("-1", &value));
}
