#include <criterion/criterion.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/quality/metric.h"
#include "t/unit/explore/judging.h"

TestSuite(pickers, .timeout = 120);

/* `expected` is the numbers, or else part of the error. */
static void expect_picked(const char *criterion, const char *text, const char *expected)
{
    struct model model = model_of(criterion);
    struct span content = copy_of(text);
    struct text found = {0};
    struct number_series series;
    struct error error;

    bool ok = pick(&model.criteria->picker, content, NULL, &series, &error);
    text_append(&found, ok ? "" : error.message);
    for (size_t i = 0; ok && i < series.count; i++)
        text_format(&found, i ? " %.10g" : "%.10g", series.values[i]);
    cr_expect(ok ? strcmp(found.data, expected) == 0 : strstr(found.data, expected) != NULL,
              "%s in '%s': found '%s', expected '%s'", criterion, text, found.data, expected);
    free(found.data);
    free((void *)content.text);
    series_free(&series);
    model_free(&model);
}

static const char price[] = "{'column': 'price'}";
static const char comma_price[] = "{'column': 'price', 'decimal': 'comma'}";

Test(pickers, a_column_is_the_same_however_the_table_is_saved)
{
    static const char *const tables[] = {
        "id,price\n1,2.5\n2,-3e2\n",
        "\357\273\277Price;id\r\n2.5;1\r\n-3D+02;2",
        "id\tprice\r1\t2.5\r2\t-300\r",
        "Mean price\n\nprice\n2.5\n-300\n",
        "Mean price\nsep=;\n;;\nname;price;\n\"a;\"\"b\"\"\nc\";\"2.5\";\n\n#2; -300 \n;;\n",
        "# id price\n  1   2.5\n# a comment\n  2\t-300\n",
        "| id | price |\n|---|--:|\n| 1 | $2.5 |\n| 2 | (300) |\n",
        "id,price\n1,2.5\nid,price\n2,\342\210\222300\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        expect_picked(price, tables[i], "2.5 -300");
}

Test(pickers, columns_come_row_by_row_by_heading_or_by_number)
{
    expect_picked("{'column': ['b', 1]}", "a,b\n1,2\n3,4", "2 1 4 3");
    expect_picked("{'column': 2}", "Run 7 of 9\na;b\n1;2\n3;4\n", "2 4");
    expect_picked("{'column': 2}", "1 2 3\n4 5 6\n", "2 5");
    expect_picked("{'column': 1, 'decimal': 'comma'}", "1,5\n2,5\n", "1.5 2.5");
    expect_picked(price, "id,price\n1,\n2,NA\n3,4", "nan nan 4");
}

Test(pickers, a_comma_in_a_number_is_read_as_told_and_never_guessed)
{
    const char *german = "id;price\n1;1.234,5\n2;0,125\n3;1\302\240234,5e-1\n4;1.234\n";
    expect_picked(comma_price, german, "1234.5 0.125 123.45 1234");
    expect_picked(price, german, "line 2: found '1.234,5'; give --decimal comma");
    expect_picked("{'column': 'price', 'decimal': 'point'}", "a,price\n1,\"1,234.5\"", "1234.5");
    expect_picked("{'column': 'price', 'decimal': 'point'}", "a;price\n1;1,5", "found '1,5'");
    expect_picked(price, "id,price\n1,2,5\n", "line 2: found 3 cells in '1,2,5', expected 2");
    expect_picked("{'decimal': 'comma'}", "x = 3,14, y = 1.024,5; 1,5E-3 7 100",
                  "3.14 1024.5 0.0015 7 100");
}

Test(pickers, a_table_that_cannot_be_read_is_refused_with_the_place)
{
    expect_picked(price, "id,cost\n1,2\n", "no row has a column headed 'price'; the first line is");
    expect_picked(price, "price,price\n1,2\n", "several columns are headed 'price'");
    expect_picked(price, "id,price\n\"a\nb\",1\n2,about 3\n", "line 4: found 'about 3'");
    expect_picked(price, "id,price\n1,\"2\n", "line 2: a quote is never closed");
    expect_picked(price, "id price\n1 2\n3\n", "line 3: found 1 cell");
    expect_picked("{'column': 2}", "a,b\n1,oops\n2,3\n", "line 2: found 'oops'");
    expect_picked("{'column': 3}", "1,2\n", "there is no column 3: the rows have 2");
}

Test(pickers, a_pattern_picks_its_groups_or_else_its_lines)
{
    expect_picked("{'match': 'r=(\\\\S+)$'}", "t=9 r=1e-3\r\nr=-2\r\nt=4\r\n", "0.001 -2");
    expect_picked("{'match': '(\\\\d+)-(\\\\d+)'}", "1-2 and 3-4", "1 2 3 4");
    expect_picked("{'match': '^mean'}", "took 3 s\nmean 4 +- 5\n", "4 5");
    expect_picked("{'match': 'mean'}", "took 3 s\n", "the pattern picks no number");
}

Test(pickers, a_group_that_takes_only_part_of_a_number_is_refused)
{
    const char *plain = "{'match': 'r=-?([0-9.]+)'}";
    expect_picked(plain, "r=1.5e+20", "line 1: the group '1.5' is only part of a number");
    expect_picked(plain, "r=-1.5", "only part of a number");
    expect_picked(plain, "r=1,5", "stops at a comma between digits");
    expect_picked("{'match': 'r=(\\\\d+)'}", "r=1.5", "only part of a number");
    expect_picked("{'match': '(\\\\d+),', 'decimal': 'point'}", "1,5", "1");
    expect_ruin(judge_texts(plain, "r=1.5", "r=1.5e+20"), "only part of a number");
}

Test(pickers, a_path_picks_from_json_and_json_lines)
{
    const char *json = "{\"runs\": [{\"p\": 1.5, \"n\": \"x\"}, {\"p\": \"2e1\"}, {\"p\": null}],\n"
                       " \"a.b\": {\"z\": 99999999999999999999, \"y\": [7, \"8\"]}}";
    expect_picked("{'json_path': '.runs[].p'}", json, "1.5 20 nan");
    expect_picked("{'json_path': '$.runs[-3].*'}", json, "found 'x', expected one number");
    expect_picked("{'json_path': 'runs[1].p'}", json, "20");
    expect_picked("{'json_path': '[\\'a.b\\']'}", json, "7 1e+20");
    expect_picked("{'json_path': '.runs[*].q.r'}", json, "there is nothing at .runs[*].q,");
    expect_picked("{'json_path': '.p'}", "{\"p\": 1}\r\n{\"p\": 2}\r\n", "1 2");
    expect_picked("{'json_path': '.p'}", "{\"p\": 1}\n{\"p\": NaN}",
                  "line 2: found text that is not");
    expect_refusal("{'json_path': '.a[x]'}", BYTES("1"), "json_path: found '[x]', expected");
}

Test(pickers, an_output_that_has_swollen_is_a_loss_before_it_is_parsed)
{
    char *digits = xformat("%02000000d", 1);
    expect_ruin(judge_texts("{'match': '(\\\\d+) ms'}", "5 ms", digits), "line 1 has grown");
    expect_ruin(judge_texts("{'json_path': '.'}", "[5]", digits), "2000000 bytes of JSON");
    free(digits);
}

Test(pickers, damaged_text_always_gives_figures)
{
    expect_to_survive_damage(comma_price,
                             BYTES("T\n# n;price\n\"a\"\"\";1.234,5\r\nb;(2)\n--;--\n"));
    expect_to_survive_damage("{'column': 2}", BYTES("a b\n1 2e3\n\"3\" -4\n"));
    expect_to_survive_damage("{'match': 'a=(\\\\S*) (b)?'}", BYTES("a=1.5e3 \r\na=-2 \n"));
    expect_to_survive_damage("{'json_path': '.a[]'}", BYTES("{\"a\":[1,\"2\",{\"b\":[3]}]}"));
}
