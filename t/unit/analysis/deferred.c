#include "t/unit/analysis/support.h"

#include "analysis/lib/base/deferred.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "runtime/common/encoding.h"

TestSuite(deferred, .init = enter_scratch, .fini = leave_scratch);

static const char document[] =
    "{\"contexts\": [\n {\"a\": \"]\\\"\"},\n {\"\u00e9\": [1, {}]}\n],\n"
    "\"by_thread\": [\n {\"contexts\": [ ]},\n {\"contexts\": [{}, {\"a\": true}], \"b\": 2}\n],\n"
    "\"c\": {\"contexts\": [3]}, \"observations\": [{}]\n}";

/* Its line is 0 if there is none. */
static struct syntax_fault first_fault(const char *text)
{
    struct syntax_fault fault = {0};
    json_t *value = deferred_parse(span_of(text), DEFER_THREADS, &fault);

    deferred_check(value, &fault);
    json_decref(value);
    return fault;
}

Test(deferred, leaves_only_the_long_arrays_as_text)
{
    struct syntax_fault fault;
    json_t *value = deferred_parse(span_of(document), DEFER_THREADS, &fault);

    cr_expect(is_deferred(json_object_get(value, "contexts")));
    cr_expect(is_deferred(json_object_get(value, "by_thread")));
    cr_expect(is_deferred(json_object_get(value, "observations")));
    cr_expect(json_is_array(json_object_get(json_object_get(value, "c"), "contexts")));
    cr_expect_str_eq(json_kind(json_object_get(value, "contexts")), "an array");
    cr_expect_eq(first_fault(document).line, 0);
    json_decref(value);
}

Test(deferred, finds_a_text_cut_anywhere_to_be_cut_where_it_ends)
{
    for (size_t length = 1; length < strlen(document); length++) {
        char *text = xstrndup(document, length);
        struct syntax_fault fault = first_fault(text);
        json_error_t whole;

        cr_assert_null(json_loads(text, 0, &whole));
        cr_expect_eq(fault.line, (size_t)whole.line, "%s", text);
        cr_expect_eq(fault.column, (size_t)whole.column, "%s", text);
        EXPECT_CONTAINS(fault.found, text[length - 1] == '\xc3' ? "not UTF-8" : "cut short");
        free(text);
    }
}

Test(deferred, puts_any_wrong_byte_on_the_line_where_jansson_does)
{
    for (size_t at = 0; at < strlen(document); at++) {
        for (const char *byte = "\"[]{},: x\\"; *byte; byte++) {
            char *text = xstrdup(document);
            json_error_t whole;
            text[at] = *byte;
            json_t *value = json_loads(text, JSON_DECODE_ANY, &whole);

            cr_expect_eq(first_fault(text).line, value ? 0 : (size_t)whole.line, "%s", text);
            json_decref(value);
            free(text);
        }
    }
}

Test(deferred, gives_other_formats_their_arrays_whole)
{
    struct error error;

    write_text("d", "{\"contexts\": [1, 2], \"format\": \"qosprof-explore\", \"version\": 1}");
    json_t *value = document_load("d", "qosprof-explore", 1, &error);
    cr_expect_eq(json_array_size(json_object_get(value, "contexts")), 2);
    json_decref(value);
}

Test(deferred, utf16_gives_the_same_text_in_either_order)
{
    static const char little[] = "\xff\xfe{\0\xe9\0\xac\x20\x3d\xd8\x00\xde\x3d\xd8.\0!";
    char swapped[sizeof little] = {0};

    for (size_t i = 0; i + 2 < sizeof little; i++)
        swapped[i ^ 1] = little[i];
    for (int is_big = 0; is_big < 2; is_big++) {
        struct span bytes = {is_big ? swapped : little, sizeof little - 1};
        char out[2 * sizeof little] = {0};
        cr_assert(utf16_is_likely(bytes));
        cr_expect_leq(utf16_convert(bytes, out), UTF16_ROOM(bytes));
        cr_expect_str_eq(out, "\ufeff{\u00e9\u20ac\U0001f600\ufffd.");
    }
    cr_expect_not(utf16_is_likely((struct span){"\xff\xfe\0\0{\0\0\0", 8}));
    cr_expect_not(utf16_is_likely((struct span){"{\0\0\0", 4}));
}
