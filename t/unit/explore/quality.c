#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/pick/commas.h"
#include "analysis/lib/pick/scanner.h"
#include "t/unit/explore/judging.h"

TestSuite(quality, .timeout = 60);

static struct assessment compare(const char *metric, const char *reference, const char *output)
{
    char *criterion = xformat("{'metric': '%s'}", metric);
    struct assessment assessment = judge_texts(criterion, reference, output);
    free(criterion);
    return assessment;
}

static void expect_numbers(const char *text, const char *expected)
{
    struct scanner scanner = scanner_start(copy_of(text));
    char found[200] = "";
    for (double value = 0; scanner_next(&scanner, &value);)
        snprintf(found + strlen(found), sizeof found - strlen(found), *found ? " %g" : "%g", value);
    cr_expect_str_eq(found, expected, "in '%.80s': found '%s', expected '%s'", text, found,
                     expected);
    free((void *)scanner.text.text);
}

static void expect_caveat(const char *text, const char *part)
{
    struct span content = copy_of(text);
    char *caveat = commas_caveat(content);
    cr_expect(part ? caveat && strstr(caveat, part) : !caveat, "for '%s': %s", text,
              caveat ? caveat : "no caveat");
    free(caveat);
    free((void *)content.text);
}

Test(quality, numbers_are_read_in_every_usual_spelling)
{
    expect_numbers("1 -2 +3 .5 6. 007", "1 -2 3 0.5 6 7");
    expect_numbers("1e3 2.5E-02 1.5D+03 0x1p-1 0x10", "1000 0.025 1500 0.5 16");
    expect_numbers("nan inf -Infinity NaN", "nan inf -inf nan");
    expect_numbers("\xe2\x88\x92"
                   "4.5",
                   "-4.5");
}

Test(quality, separators_line_ends_and_colours_do_not_matter)
{
    expect_numbers("\xef\xbb\xbf"
                   "1,2;3\t4|5\r\n\"6\"\r7",
                   "1 2 3 4 5 6 7");
    expect_numbers("{\"a\":[1.5,-2],\"b\":3}", "1.5 -2 3");
    expect_numbers("\033[1;32m42\033[0m", "42");
    expect_numbers("mean=-3.5 (12%) $9 range 10-20.", "-3.5 12 9 10 20");
}

Test(quality, a_unit_leaves_a_number_a_number_but_a_word_does_not)
{
    expect_numbers("12ms 3.5dB 2x 5e", "12 3.5 2 5");
    expect_numbers("x264 frame_2 640x480 info nanoseconds 3fa9c0de77 1234567a", "");
}

Test(quality, an_endless_run_of_digits_is_a_word)
{
    char *digits = xformat("%0100000d 5", 1);
    expect_numbers(digits, "5");
    free(digits);
}

Test(quality, loss_is_the_mean_relative_change_and_bias_keeps_the_sign)
{
    expect_figures(compare("numbers", "100 200", "90 220"), 0.1, 0);
    expect_figures(compare("numbers", "100 200", "50 200"), 0.25, 0.25);
    expect_figures(compare("numbers", "-10", "-12"), 0.2, -0.2);
    expect_figures(compare("numbers", "1.50", "15e-1"), 0, 0);
}

Test(quality, a_zero_costs_nothing_if_it_stays_and_all_its_weight_if_it_changes)
{
    expect_figures(compare("numbers", "0 0 10 10", "0 -0.0 10 8"), 0.05, 0.05);
    expect_figures(compare("numbers", "0 10", "3 10"), 0.5, -0.5);
}

Test(quality, a_nan_or_an_infinity_that_comes_or_goes_is_a_total_loss)
{
    expect_figures(compare("numbers", "nan inf 10 1", "-nan inf 8 1"), 0.05, 0.05);
    expect_figures(compare("numbers", "1 1 1 1", "1 1 1 inf"), 1, 0);
    expect_figures(compare("numbers", "nan 1", "1 1"), 1, 0);
    cr_expect_str_eq(compare("numbers", "1 2", "1 -nan").detail, "number 2 is nan instead of 2");
}

Test(quality, a_changed_count_is_a_total_loss)
{
    expect_figures(compare("numbers", "1 2 3", "1 2"), 1, 0);
    expect_figures(compare("numbers", "1 2", "1 2 3"), 1, 0);
    cr_expect_str_eq(compare("numbers", "1 2 3", "").detail, "0 numbers instead of 3");
}

Test(quality, the_loss_stays_finite)
{
    struct assessment quality = compare("numbers", "1e-320 1e308", "1e308 -1e308");
    cr_expect(isfinite(quality.loss) && isfinite(quality.bias));
    cr_expect_gt(quality.loss, 1e6);
}

Test(quality, changed_words_are_mentioned)
{
    cr_expect_str_eq(compare("numbers", "ok 5", "bad 5").detail, "the words changed too");
    cr_expect_str_empty(compare("numbers", "ok   5", "ok 5.1").detail);
}

Test(quality, exact_allows_no_change_and_size_looks_only_at_the_length)
{
    expect_figures(compare("exact", "abc", "abc"), 0, 0);
    expect_figures(compare("exact", "abc", "abd"), 1, 0);
    expect_figures(compare("exact", "abc", "ab"), 1, 0);
    expect_figures(compare("size", "abcd", "wxyz"), 0, 0);
    expect_figures(compare("size", "abcd", "abcde"), 0.25, -0.25);
    expect_figures(compare("size", "abcd", "ab"), 0.5, 0.5);
}

static void expect_fallback(struct span reference, const char *cause)
{
    struct model model = model_of("{'metric': 'numbers'}");
    struct trial_result run = {.output = reference};
    struct error error;
    reference_free(reference_prepare(&model, NULL, NULL, &run, &error));
    cr_expect_str_eq(model_metric_name(&model), *cause ? "exact" : "numbers");
    cr_expect_str_eq(model.fallback ? model.fallback : "", cause);
    model_free(&model);
}

Test(quality, output_without_numbers_falls_back_on_exact_with_the_cause)
{
    expect_fallback(BYTES("sum 5"), "");
    expect_fallback(BYTES("hello"), "the output has no numbers");
    expect_fallback(BYTES("P5 1 1\n\0"), "the output is binary");
    expect_fallback(BYTES("\377\3765\0\2\0\1\0"), "the output is binary");
}

Test(quality, a_comma_that_may_be_inside_a_number_gets_a_caveat)
{
    expect_caveat("a;b\n3,14;2,72", "line 2 of the output has '3,14'");
    expect_caveat("total 1,234,567.", "'1,234,567'");
    expect_caveat("1.024,5", "'1.024,5'");
    expect_caveat("1,024.5", "'1,024.5'");
    expect_caveat("1,2,3\n4,\"-1,024.5\",6", "line 2 of the output has '1,024.5'");
    expect_caveat("1,2,3\n4.5,6.5\n7, 8,", NULL);
    expect_caveat("a,1.5e-3,7\nb,2.25,0", NULL);
    expect_caveat("{\"sizes\":[1200,35000]}", NULL);
}

/* Seeded. */
Test(quality, a_plain_decimal_is_read_exactly_as_strtod_reads_it)
{
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        double number = (rand_r(&seed) - RAND_MAX / 2.0) / (1 + rand_r(&seed) % 1000);
        char *text = xformat("%.*f\n", round % 14, number);
        struct scanner scanner = scanner_start((struct span){text, strlen(text)});
        if (!scanner_next(&scanner, &number) || number != strtod(text, NULL))
            cr_assert_fail("read %.17g from %s", number, text);
        free(text);
    }
}

/* Seeded. Under the sanitizers it also shows that no text makes the scanner stray. */
Test(quality, any_text_has_no_loss_against_itself)
{
    static const char alphabet[] = "0123456789+-.,eEdxpnaif \n\033[\xe2\x88\x92";
    unsigned seed = 1;
    for (int round = 0; round < 5000; round++) {
        char text[24] = "";
        for (int i = rand_r(&seed) % (int)sizeof text - 1; i >= 0; i--)
            text[i] = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
        if (*text)
            cr_assert_eq(compare("numbers", text, text).loss, 0, "for '%s'", text);
    }
}
