/* What the probes count, for one thread that nothing interrupts. */
#include "program.h"

#include "runtime/probes.h"

#include <errno.h>

TestSuite(probes, .init = set_up_program, .timeout = 60);

Test(probes, call_sites_are_told_apart)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    leave(call(root, 7, &f, 100));
    leave(call(root, 5, &f, 10));
    leave(call(root, 5, &f, 30));
    leave(root);

    assert_outline("main:0 1/141/1 .f:5 2/40/40 .f:7 1/100/100");
    const struct moments *calls = &context(1)->totals.calls;
    cr_assert(calls->min == 10 && calls->max == 30 && calls->squares == 1000);
}

Test(probes, a_site_comes_from_the_callers_descriptor)
{
    top.sites[4] = (struct qosprof_site){101, UINT32_MAX, 7, 9};
    leave(call(call(NULL, 0, &top, 0), 4, &f, 0));
    take();

    struct qosprof_site site = context(1)->site;
    cr_assert(site.line == UINT32_MAX && site.column == 7 && site.detail == 9);
    cr_assert_eq(site.loop_key, 101);
}

Test(probes, a_site_that_the_caller_lacks_is_unknown)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);
    leave(call(root, SITES, &f, 1));
    leave(call(root, 1 << 30, &f, 1));
    assert_outline("main:0 1/2/0 .f:0 2/2/2");
}

Test(probes, one_site_may_lead_to_several_functions)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);
    for (int i = 0; i < 5; i++)
        leave(call(root, 1, i % 2 ? &f : &g, 1));
    assert_outline("main:0 1/5/0 .f:1 2/2/2 .g:1 3/3/3");
}

Test(probes, a_leaf_is_a_context_like_a_call_at_its_site)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    count_leaf(root, 10);
    count_leaf(root, 30);
    leave(call(root, 8, &g, 20));
    leave(root);

    assert_outline("main:0 1/61/1 .g:8 3/60/60");
    const struct moments *calls = &context(1)->totals.calls;
    cr_assert(calls->min == 10 && calls->max == 30 && calls->squares == 1400);
    cr_assert(context(0)->loop_count == 0 && context(1)->loops[0].counters.invocations == 2);
}

static uint64_t calls_in_bucket_of(const struct totals *totals, uint64_t work)
{
    uint32_t index = histogram_bucket(work) - totals->histogram->first;
    return index < totals->histogram->length ? totals->histogram->counts[index] : 0;
}

Test(probes, calls_and_leaves_have_the_same_histogram_at_any_moment)
{
    static uint64_t expected[HISTOGRAM_BUCKETS];
    struct qosprof_frame *root = call(NULL, 0, &top, 0);

    for (int i = 0; i < 300; i++) {
        uint32_t work = i < 40 ? 1000U + i % 2 : (uint32_t)test_random() >> test_random() % 32;
        expected[histogram_bucket(work)]++;
        leave(call(root, 1, &f, work));
        count_leaf(root, work);
        take();
        for (uint32_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++)
            for (size_t which = 1; which <= 2; which++)
                if (calls_in_bucket_of(&context(which)->totals, histogram_bucket_low(bucket)) !=
                    expected[bucket])
                    cr_assert_fail("call %d, bucket %u, context %zu", i, bucket, which);
    }
}

Test(probes, a_tally_changes_no_figure_and_starts_again_after_a_reset)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);

    for (uint32_t least = 100; least <= 5000; least *= 50) {
        uint64_t expected[HISTOGRAM_BUCKETS] = {0};
        struct moments calls = {0};
        for (int i = 0; i < 3 * CALLS_BEFORE_TALLY + 5; i++) {
            uint32_t work = i > CALLS_BEFORE_TALLY && i % 7 == 0 ? test_random() % 9000
                                                                 : least + test_random() % 600;
            expected[histogram_bucket(work)]++;
            moments_add(&calls, work);
            leave(call(root, 1, &f, work));
            count_leaf(root, work);
        }
        cr_assert_gt(((struct frame *)root)->callee->context->totals.tally->length, 0);
        take();
        for (size_t which = 1; which <= 2; which++) {
            const struct totals *totals = &context(which)->totals;
            cr_assert(totals->calls.count == calls.count && totals->calls.sum == calls.sum &&
                      totals->calls.squares == calls.squares && totals->calls.min == calls.min &&
                      totals->calls.max == calls.max);
            for (uint32_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++)
                if (calls_in_bucket_of(totals, histogram_bucket_low(bucket)) != expected[bucket])
                    cr_assert_fail("bucket %u, context %zu", bucket, which);
        }
        recording_reset();
    }
}

Test(probes, untimed_calls_are_spread_as_the_short_timed_ones_are)
{
    struct totals totals = {0};

    totals_merge_calls(&totals, 30, 10, &test_arena);
    totals_merge_calls(&totals, 10, 30, &test_arena);
    totals_merge_calls(&totals, 1, 1000000, &test_arena);
    totals_extrapolate(&totals, 4000, 60001, 1000, &test_arena);
    cr_assert(totals.calls.count == 4041 && totals.calls.sum == 1060601);
    cr_assert_eq(calls_in_bucket_of(&totals, 10) + calls_in_bucket_of(&totals, 11), 3030);
    cr_assert_eq(calls_in_bucket_of(&totals, 29) + calls_in_bucket_of(&totals, 30), 1010);
    cr_assert_eq(calls_in_bucket_of(&totals, 1000000), 1);
}

Test(probes, a_histogram_past_the_memory_limit_is_given_up_whole)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);
    leave(call(root, 1, &f, 10));
    trees_set_limit(1);
    leave(call(root, 1, &f, 1000));
    assert_outline("main:0 1/1010/0 .f:1 2/1010/1010");
    cr_assert_eq(context(1)->totals.histogram->length, 0);
}

Test(probes, a_leaf_of_the_first_version_still_counts)
{
    for (int i = 0; i < SLOTS; i++)
        top.slots[i].owner &= ~QOSPROF_SLOT_HAS_DUE;
    struct qosprof_frame *root = call(NULL, 0, &top, 41);
    struct qosprof_leaf_counters *leaf = (void *)&counters(root)->leaf;
    *leaf = (struct qosprof_leaf_counters){2, 40, 1000, 0, ~UINT64_C(10), 30};
    ((struct qosprof_loop_counters *)(leaf + 1))->invocations = 2;

    assert_outline("main:0 1/41/1 .g:8 2/40/40");
    cr_assert(context(1)->totals.calls.min == 10 && context(1)->totals.histogram->length == 0);
    cr_assert_eq(context(1)->loops[0].counters.invocations, 2);
}

Test(probes, nothing_counts_between_a_stop_and_a_start)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    open_loop(root);
    leave(call(root, 1, &f, 10));
    cr_assert(recording_stop(&catalog));
    leave(call(root, 1, &f, 100));
    count_leaf(root, 100);
    assert_outline("main:0 1/11/1 .f:1 1/10/10");

    recording_start();
    count_leaf(root, 1000);
    leave(call(root, 1, &f, 10000));
    assert_outline("main:0 1/11011/1 .f:1 2/10010/10010 .g:8 1/1000/1000");
    cr_assert_eq(context(0)->loops[0].counters.total, 11010);
    cr_assert(recording_stop(&catalog));
    assert_outline("main:0 1/11011/1 .f:1 2/10010/10010 .g:8 1/1000/1000");

    recording_reset();
    assert_outline("");
}

static const struct totals *region(size_t index)
{
    cr_assert_lt(index, snapshot.regions.count);
    return &((struct merged_region *)snapshot.regions.items[index])->totals;
}

Test(probes, regions_may_overlap_and_nest)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    __qosprof_region_end("a");
    __qosprof_region_begin("b");
    root->now += 10;
    __qosprof_region_begin("a");
    __qosprof_region_begin("b");
    leave(call(root, 1, &f, 100));
    __qosprof_region_end("b");
    __qosprof_region_end("b");
    root->now += 1000;
    __qosprof_region_end("a");
    __qosprof_region_begin("never ends");
    take();

    cr_assert_eq(snapshot.regions.count, 2);
    cr_assert(region(0)->calls.count == 1 && region(0)->total == 1100);
    cr_assert(region(1)->calls.count == 2 && region(1)->total == 110 &&
              region(1)->calls.sum == 210);
}

Test(probes, a_leaf_of_an_active_function_folds_into_it)
{
    struct qosprof_frame *root = call(NULL, 0, &g, 1);
    struct qosprof_frame *middle = call(root, 1, &f, 10);
    count_leaf(middle, 100);
    leave(middle);
    leave(root);

    assert_outline("g:0 2/111/101 .f:1 1/110/10");
    cr_assert_eq(snapshot.recursions.count, 1);
}

Test(probes, a_stale_reading_leaves_no_context_with_less_than_its_leaves)
{
    struct qosprof_frame *frame = call(call(NULL, 0, &top, 1), 1, &f, 0);
    count_leaf(frame, 100);
    frame->now -= 100;
    assert_outline("main:0 1/101/1 .f:1 1/100/0 ..g:8 1/100/100");
}

Test(probes, deep_recursion_folds_into_one_context)
{
    struct qosprof_frame *root = call(NULL, 0, &f, 1);
    for (struct qosprof_frame *frame = root; frame->now < 10000;)
        frame = call(frame, 3, &f, 1);
    leave(root);

    assert_outline("f:0 10000/10000/10000");
    cr_assert_eq(context(0)->totals.calls.sum, 10000 * 10001 / 2);
    cr_assert_eq(snapshot.recursions.count, 1);
}

Test(probes, mutual_recursion_counts_no_function_twice)
{
    struct qosprof_frame *outer = call(NULL, 0, &f, 1);
    struct qosprof_frame *middle = call(outer, 5, &g, 10);
    struct qosprof_frame *inner = call(middle, 6, &f, 100);
    leave(call(inner, 7, &g, 1000));
    leave(inner);
    leave(middle);
    leave(call(outer, 7, &g, 10000));
    leave(outer);

    assert_outline("f:0 2/11111/101 .g:5 2/1110/1010 .g:7 1/10000/10000");
    cr_assert_eq(snapshot.recursions.count, 2);
}

Test(probes, a_split_off_piece_is_no_call)
{
    struct qosprof_frame *root = call(NULL, 0, &f, 1);
    root->site = QOSPROF_SITE_SAME_CALL;
    struct qosprof_frame *piece = call(NULL, 0, &f, 10);
    leave(call(piece, 4, &g, 100));
    leave(piece);
    leave(call(NULL, 0, &top, 1000));
    leave(root);

    assert_outline("f:0 1/1111/11 .main:0 1/1000/1000 .g:4 1/100/100");
    cr_assert(snapshot.recursions.count == 0 && context(1)->site.detail == 0);
}

Test(probes, two_descriptors_of_one_function_share_a_context)
{
    static struct descriptor other_f;
    describe(&other_f, "f", 2, 103);
    struct qosprof_frame *outer = call(NULL, 0, &f, 5);
    struct qosprof_frame *inner = call(outer, 1, &other_f, 5);
    counters(outer)->loop.invocations = 1;
    counters(inner)->loop.invocations = 2;
    leave(inner);
    leave(outer);

    assert_outline("f:0 2/10/10");
    const struct merged_loop *loops = context(0)->loops;
    cr_assert(context(0)->loop_count == 2 && loops[0].id == 2 && loops[1].id == 3);
    cr_assert(loops[0].counters.invocations == 1 && loops[1].counters.invocations == 2);
}

Test(probes, a_descriptor_may_be_replaced_where_it_stood)
{
    struct descriptor slot = f;
    leave(call(NULL, 0, &slot, 1));
    slot = g;
    leave(call(NULL, 0, &slot, 2));
    memset(&slot, 0, sizeof slot);
    assert_outline("f:0 1/1/1 g:0 1/2/2");
}

Test(probes, a_jump_ends_the_calls_and_loops_that_it_leaves)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    struct qosprof_frame *left = call(root, 1, &f, 10);
    open_loop(root);
    open_loop(left);
    call(left, 2, &g, 100);
    __qosprof_resume(root);
    cr_assert_eq(root->now, 111);
    leave(left);
    __qosprof_leave(root, 1111);
    leave(call(NULL, 0, &top, 10000));

    assert_outline("main:0 2/11111/11001 .f:1 1/110/10 ..g:2 1/100/100");
    cr_assert_eq(context(0)->loops[0].counters.total, 1110);
    cr_assert_eq(context(1)->loops[0].counters.total, 100);
}

Test(probes, a_snapshot_counts_what_is_under_way_and_changes_nothing)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    open_loop(root);
    struct qosprof_frame *frame = call(root, 1, &f, 10);
    assert_outline("main:0 1/11/1 .f:1 1/10/10");
    cr_assert_eq(context(0)->loops[0].counters.total, 10);
    __qosprof_leave(frame, 21);
    assert_outline("main:0 1/21/1 .f:1 1/20/20");
}

Test(probes, a_forked_child_counts_only_its_own_part)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    open_loop(root);
    count_leaf(root, 5);
    leave(call(root, 1, &g, 10));
    leave(call(root, 2, &f, 100));
    recording_note_fork();
    leave(call(root, 2, &f, 1000));

    assert_outline("main:0 0/1000/0 .f:2 1/1000/1000");
    cr_assert_eq(context(0)->loops[0].counters.total, 1000);
}

Test(probes, many_contexts_are_found_again_without_more_memory)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);
    size_t held_bytes[2];

    errno = EDOM;
    for (int round = 0; round < 2; round++) {
        for (uint64_t line = 1; line <= 3000; line++)
            leave(call(root, line, &f, line));
        held_bytes[round] = threads_newest()->arena.held_bytes;
    }
    cr_assert_eq(errno, EDOM);
    cr_assert_eq(held_bytes[0], held_bytes[1]);
    take();
    cr_assert_eq(snapshot.contexts.count, 3001);
    for (size_t line = 1; line <= 3000; line++)
        cr_assert_eq(context(line)->totals.total, 2 * line);
}

static void *no_memory(size_t bytes)
{
    (void)bytes;
    return NULL;
}

Test(probes, without_memory_calls_are_dropped_and_counted)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);
    thread_acquire()->arena.acquire = no_memory;
    for (uint64_t line = 1; line <= 1000; line++) {
        struct qosprof_frame *frame = call(root, line, &f, 1);
        counters(frame)->loop.invocations++;
        leave(frame);
    }
    leave(root);
    take();

    uint64_t dropped = probes_take_dropped_calls();
    cr_assert_gt(dropped, 0);
    cr_assert_eq(snapshot.contexts.count - 1 + dropped, 1000);
}
