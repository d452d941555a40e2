#include "t/unit/analysis/support.h"

#include <math.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"

Test(numbers, are_grouped_by_thousands)
{
    expect_owned(with_commas(0), "0");
    expect_owned(with_commas(999), "999");
    expect_owned(with_commas(1002003), "1,002,003");
    expect_owned(with_commas(UINT64_MAX), "18,446,744,073,709,551,615");
}

Test(numbers, keep_three_digits_across_each_rounding_boundary)
{
    expect_owned(with_prefix(0), "0");
    expect_owned(with_prefix(0.5), "0.50");
    expect_owned(with_prefix(12.54), "12.5");
    expect_owned(with_prefix(999), "999");
    expect_owned(with_prefix(999.6), "1.00k");
    expect_owned(with_prefix(9996), "10.0k");
    expect_owned(with_prefix(99960), "100k");
    expect_owned(with_prefix(999600), "1.00M");
    expect_owned(with_prefix((double)UINT64_MAX), "18.4E");
}

Test(printable, keeps_letters_and_escapes_what_steers_a_terminal)
{
    expect_owned(printable("größe"), "größe");
    expect_owned(printable("a\033[2J\n"), "a\\x1b[2J\\x0a");
    expect_owned(printable("\xc2\x9b"), "\\xc2\\x9b");
    expect_owned(printable("\xff \xc0\x80 \xe2\x82"), "\\xff \\xc0\\x80 \\xe2\\x82");
}

Test(shell, quotes_only_what_needs_it)
{
    expect_owned(shell_quote("loop:f@1~a.c:0.5"), "loop:f@1~a.c:0.5");
    expect_owned(shell_quote(""), "''");
    expect_owned(shell_quote("~x"), "'~x'");
    expect_owned(shell_quote("it's $x"), "'it'\\''s $x'");
    expect_owned(shell_quote("a\nb"), "$'a\\012b'");
    expect_owned(shell_join((char *[]){"a=b", "c=d", "e f", NULL}), "'a=b' c=d 'e f'");
}

Test(table, aligns_by_characters_and_drops_an_empty_column)
{
    static const struct column columns[] = {
        {"n", ALIGN_RIGHT}, {"", ALIGN_RIGHT}, {"name", ALIGN_LEFT}, {"note", ALIGN_LEFT}};
    static const char *const cells[] = {"1", "", "größer", "x", "100", "", "a\tb", ""};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    struct capture capture;

    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(&table, "%s", cells[i]);
    table_print(&table, capture_begin(&capture));
    expect_owned(capture_end(&capture), "  n  name    note\n"
                                        "  1  größer  x\n"
                                        "100  a\\x09b\n");
}

Test(table, stops_indenting_a_deep_tree)
{
    struct table table = {0};

    table_add_nested(&table, 2, "f");
    table_add_nested(&table, 100000, "g");
    cr_expect_str_eq(table.cells.items[0], "    f");
    cr_expect_str_eq(table.cells.items[1] + 48, "[100000] g");
    strings_free(&table.cells);
}

Test(paragraph, wraps_at_eighty_columns)
{
    struct capture capture;

    print_wrapped(capture_begin(&capture), 70, "abcd efghi jk");
    char *expected = xformat("abcd efghi\n%70sjk\n", "");
    expect_owned(capture_end(&capture), expected);
    free(expected);
}

Test(json, has_a_value_for_what_jansson_would_drop)
{
    expect_owned(json_encode(JSON_RECORD({"a", json_text("x\xffy")}, {"b", json_double(NAN)},
                                         {"c", json_double(-0.0)}, {"d", json_double(0.1)},
                                         {"e", json_count(UINT64_C(1) << 63)})),
                 "{\"a\": \"x\xef\xbf\xbdy\", \"b\": null, \"c\": 0.0, \"d\": 0.1, "
                 "\"e\": 9.22337203685478e18}");
}

Test(map, keeps_every_key_as_it_grows)
{
    struct map map = {0};
    size_t wrong = 0;

    for (size_t i = 0; i < 5000; i++)
        *map_at(&map, &i, sizeof i) = 2 * i;
    for (size_t i = 0; i < 6000; i++)
        wrong += map_get(&map, &i, sizeof i) != (i < 5000 ? 2 * i : NO_INDEX);
    cr_expect_eq(wrong, 0);
    cr_expect_eq(map_get(&map, "", 0), NO_INDEX);
    map_free(&map);
}
