#include "t/unit/analysis/support.h"

#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/cautions.h"
#include "analysis/lib/profile/nesting.h"
#include "analysis/lib/profile/sites.h"
#include "analysis/lib/profile/summary.h"

static struct profile profile;

static void begin(void)
{
    profile = new_profile();
}

static void end(void)
{
    profile_free(&profile);
}

TestSuite(summary, .init = begin, .fini = end);
TestSuite(nesting, .init = begin, .fini = end);
TestSuite(sites, .init = begin, .fini = end);

static size_t call(size_t parent, const char *name, struct call_site site, uint64_t work)
{
    size_t function = 0;
    while (function < profile.function_count && strcmp(profile.functions[function].name, name) != 0)
        function++;
    if (function == profile.function_count)
        add_function(&profile, name, "a.c");
    return add_call(&profile, parent, function, site, work);
}

Test(summary, adds_up_contexts_but_counts_no_work_twice)
{
    size_t outer = add_loop(&profile, "f", 1, NO_INDEX);
    size_t inner = add_loop(&profile, "f", 2, outer);
    size_t first = call(NO_INDEX, "f", at(0), 100);
    struct summary summary;

    add_run(&profile, first, outer, 60);
    add_run(&profile, first, inner, 50);
    add_run(&profile, call(first, "f", in_loop(3, inner), 10), outer, 8);
    add_run(&profile, call(first, "f", at(5), 1), outer, 1);
    add_run(&profile, call(call(NO_INDEX, "thread", at(0), 1000), "f", at(9), 20), outer, 20);
    summary_compute(&profile, &summary);
    cr_expect_eq(summary.total, 1131);
    cr_expect_eq(summary.functions[0].count, 4);
    cr_expect_eq(summary.functions[0].self, 131);
    cr_expect_eq(summary.functions[0].total, 131);
    cr_expect_eq(summary.loops[outer].invocations, 4);
    cr_expect_eq(summary.loops[outer].total, 60 + 1 + 20);
    summary_free(&summary);
}

Test(summary, tags_namesakes_no_more_than_it_must)
{
    static const char *const files[] = {"x/a.c", "b.c", "b.c", "y/c.c", "x/c.c"};
    struct summary summary;

    for (size_t i = 0; i < COUNT_OF(files); i++)
        add_function(&profile, "f", files[i]);
    add_function(&profile, "g", "b.c");
    profile.functions[2].signature = 1;
    summary_compute(&profile, &summary);
    cr_expect_str_eq(summary.functions[0].name, "f~a.c");
    cr_expect_eq(strlen(summary.functions[1].name), strlen("f~b.c-123456"));
    cr_expect_str_neq(summary.functions[1].name, summary.functions[2].name);
    cr_expect_str_eq(summary.functions[3].name + strlen("f~c.c-123456"), "-2");
    cr_expect_str_eq(summary.functions[4].name + strlen("f~c.c-123456"), "-1");
    cr_expect_str_eq(summary.functions[5].name, "g");
    summary_free(&summary);
}

Test(summary, notices_time_that_the_work_cannot_explain)
{
    profile.cpu_ns = 1000000000;
    call(NO_INDEX, "main", at(0), 1000);
    cr_expect(profile_misses_most_time(&profile));
    call(0, "f", at(1), 1000000000);
    cr_expect_not(profile_misses_most_time(&profile));
}

static void expect_edges(const char *expected)
{
    struct nesting nesting;
    struct text text = {0};

    nesting_compute(&profile, &nesting);
    for (size_t i = 0; i < nesting.edge_count; i++) {
        const struct nesting_edge *edge = &nesting.edges[i];
        text_format(&text, "%s %c %s %d; ",
                    edge->outer == NO_INDEX ? "top" : profile.loops[edge->outer].name,
                    "scr"[edge->via], profile.loops[edge->inner].name, (int)edge->weight);
    }
    expect_owned(text_take(&text), expected);
    nesting_free(&nesting);
}

Test(nesting, follows_calls_through_functions_with_no_loop)
{
    size_t outer = add_loop(&profile, "main", 1, NO_INDEX);
    size_t inner = add_loop(&profile, "main", 2, outer);
    size_t leaf = add_loop(&profile, "leaf", 1, NO_INDEX);
    size_t root = call(NO_INDEX, "main", at(0), 1);

    add_run(&profile, root, outer, 90);
    add_run(&profile, root, inner, 80);
    add_run(&profile, call(call(root, "between", in_loop(3, inner), 1), "leaf", at(7), 1), leaf,
            30);
    add_run(&profile, call(root, "leaf", in_loop(4, inner), 1), leaf, 40);
    add_run(&profile, call(root, "leaf", at(9), 1), leaf, 5);
    expect_edges("main@1 s main@2 80; main@2 c leaf@1 70; top c main@1 90; top c leaf@1 5; ");
}

Test(nesting, has_the_cycles_that_recursion_makes)
{
    size_t walk = add_loop(&profile, "walk", 1, NO_INDEX);
    size_t before = add_loop(&profile, "before", 1, NO_INDEX);
    size_t root = call(NO_INDEX, "walk", at(0), 1);

    add_run(&profile, root, walk, 50);
    add_run(&profile, call(root, "before", at(1), 1), before, 9);
    add_recursion(&profile, call(root, "visit", in_loop(3, walk), 1), root, at(8));
    expect_edges("walk@1 r walk@1 0; walk@1 r before@1 0; top c walk@1 50; top c before@1 9; ");
}

Test(sites, are_numbered_in_source_order_across_all_contexts)
{
    static const struct site_number expected[] = {{1, 1}, {2, 2}, {1, 2}, {3, 3},
                                                  {1, 3}, {2, 3}, {3, 3}, {1, 1}};
    size_t root = call(NO_INDEX, "main", at(0), 1);
    size_t late = call(root, "f", at(20), 1);
    size_t early = call(root, "f", at(10), 1);

    call(late, "g", at(6), 1);
    call(early, "g", at(5), 1);
    call(early, "g", (struct call_site){.line = 5, .detail = 1, .loop = NO_INDEX}, 1);
    call(early, "g", at(6), 1);
    call(root, "g", at(30), 1);

    struct site_number *numbers = sites_number(&profile);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect(numbers[i].ordinal == expected[i].ordinal &&
                      numbers[i].count == expected[i].count,
                  "context %zu is %zu of %zu", i, numbers[i].ordinal, numbers[i].count);
    free(numbers);
}
