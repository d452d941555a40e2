#include "t/unit/analysis/support.h"

#include "analysis/lib/export/identifiers.h"
#include "analysis/lib/export/model.h"

static void expect_identifiers(char **names, size_t count, const char *expected)
{
    struct strings identifiers = identifiers_of(&(struct strings){names, count});
    struct text joined = {0};

    for (size_t i = 0; i < identifiers.count; i++)
        text_format(&joined, "%s%s", i ? " " : "", identifiers.items[i]);
    cr_expect_str_eq(joined.data, expected);
    free(joined.data);
    strings_free(&identifiers);
}

#define EXPECT(expected, ...)                                                                      \
    expect_identifiers((char *[]){__VA_ARGS__}, sizeof(char *[]){__VA_ARGS__} / sizeof(char *),    \
                       expected)

/* Users' own models refer to these, so no release may change them. */
Test(identifiers, do_not_change)
{
    EXPECT("decode Frame_2 operator_new", "decode", "Frame_2", "operator_new");
    EXPECT("Vec_operator_plus_5cbdb5", "Vec::operator+");
    EXPECT("A_int_operator_call_int_fc3303 operator_less_less_equal_e8be60",
           "A<int>::operator()(int)", "operator<<=");
    EXPECT("End_6ef430 x_7b4930 x3d_8ca6f7 x_27a7c1", "End", "_x", "3d", "\xe7\xac\xa6");
}

Test(identifiers, depend_on_others_only_if_they_would_clash)
{
    EXPECT("Vec_operator_plus Vec_operator_plus_5cbdb5", "Vec_operator_plus", "Vec::operator+");
    EXPECT("Foo_e09851 foo", "Foo", "foo");
    EXPECT("foo Foo_e09851", "foo", "Foo");
    EXPECT("Vec_operator_plus_5cbdb5_2 Vec_operator_plus_5cbdb5", "Vec::operator+",
           "Vec_operator_plus_5cbdb5");
}

Test(decimals, have_no_exponent_and_no_negative_zero)
{
    cr_expect_str_eq(decimal_of(-0.0).text, "0");
    cr_expect_str_eq(decimal_of(0.1 + 0.2).text, "0.3");
    cr_expect_str_eq(decimal_of(-1.25e-7).text, "-0.000000125");
    cr_expect_str_eq(decimal_of(1e15).text, "1000000000000000");
    cr_expect_eq(strlen(decimal_of(-1.7e308).text), 310);
    cr_expect_eq(strlen(decimal_of(-5e-324).text), 341);
}
