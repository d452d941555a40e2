#include <criterion/criterion.h>

#include "wrappers/compiler.h"

Test(words, are_split_as_gcc_splits_a_response_file)
{
    static const char *const expected[] = {"a", "b c", "d\"e", "f g", "", "-DX=y z", "it's", "h"};
    struct words words = {0};

    words_split(&words, " a\r\n'b c'\t'd\"e' f\\ g \"\" -DX=\"y z\" 'it\\'s' h\\");
    cr_assert_eq(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < words.count; i++)
        cr_expect_str_eq(words.items[i], expected[i]);
    cr_expect_null(words.items[words.count]);
    words_free(&words);
}

Test(identity, is_read_from_a_full_name)
{
    struct gcc_identity gcc;

    cr_assert(gcc_identity_from_name("x86_64-linux-gnu-gcc-12", &gcc));
    cr_expect_str_eq(gcc.target, "x86_64-linux-gnu");
    cr_expect_eq(gcc.major, 12);
    cr_assert(gcc_identity_from_name("aarch64-unknown-linux-gnu-g++-14.2.0", &gcc));
    cr_expect_str_eq(gcc.target, "aarch64-unknown-linux-gnu");
    cr_expect_eq(gcc.major, 14);
}

Test(identity, is_not_guessed_from_a_partial_name)
{
    static const char *const names[] = {
        "gcc",    "gcc-12", "my-gcc-12", "x86_64-linux-gnu-gcc", "x86_64-linux-gnu-gcc-ar-12",
        "ccache",
    };
    struct gcc_identity gcc;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_not(gcc_identity_from_name(names[i], &gcc), "%s", names[i]);
}
