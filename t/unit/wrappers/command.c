#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "wrappers/command.h"
#include "wrappers/options.h"

static struct command classify(const char *line)
{
    struct words words = {0};

    words_split(&words, line);
    struct command command = command_classify(&words);
    words_free(&words);
    return command;
}

/* expected names what is added: headers, plugin (plugin? if optional), then the kind of runtime. */
static void expect(const char *line, const char *expected)
{
    static const char *const plugins[] = {"", " plugin?", " plugin"};
    static const char *const runtimes[] = {"", " shared", " static", " other-abi"};
    struct command command = classify(line);
    char *found = format("%s%s%s", command.needs_headers ? " headers" : "", plugins[command.plugin],
                         runtimes[command.runtime]);

    cr_expect_str_eq(found + (*found != '\0'), expected, "'%s' gave '%s'", line, found);
    free(found);
    command_free(&command);
}

Test(command, queries_get_nothing)
{
    expect("", "");
    expect("-v", "");
    expect("-V", "");
    expect("-qversion", "");
    expect("--version a.c", "");
    expect("--vers a.c", "");
    expect("--help=warnings a.c", "");
    expect("-dumpmachine a.o", "");
    expect("-print-file-name=libc.so a.o", "");
    expect("-Wl,--version -x c /dev/null", "");
}

Test(command, preprocessing_does_not_insist_on_the_plugin)
{
    expect("-E a.c", "headers plugin?");
    expect("-c -MM a.c", "headers plugin?");
    expect("-dM -E -", "headers plugin?");
    expect("-fsyntax-only a.cc", "headers plugin?");
    expect("--preprocess a.c", "headers plugin?");
    expect("-c a.S", "headers");
}

Test(command, compiling_gets_no_runtime)
{
    expect("-c a.c", "headers plugin");
    expect("-S a.cpp -lm", "headers plugin");
    expect("-MD -MF a.d -c a.c", "headers plugin");
    expect("-c a.i", "plugin");
    expect("-c a.s", "");
    expect("-c a.m", "headers");
}

Test(command, fortran_gets_the_plugin_and_no_headers)
{
    expect("-c a.f", "plugin");
    expect("-c a.F08", "plugin");
    expect("-cpp -c a.f90", "plugin");
    expect("-c -x f95-cpp-input a.txt", "plugin");
    expect("a.f90 -J modules", "plugin shared");
    expect("-v -J a.f90 -fintrinsic-modules-path b.f90", "");
    expect("-fsyntax-only a.f90", "plugin?");
    expect("-cpp -M a.f90", "plugin?");
}

Test(command, a_precompiled_header_is_no_link)
{
    expect("a.h", "headers plugin");
    expect("-x c++-header a.c -o a.gch", "headers plugin");
    expect("a.h b.c", "headers plugin shared");
}

Test(command, a_language_holds_for_the_files_after_it)
{
    expect("-c -x c a.txt", "headers plugin");
    expect("-c -xc++ -", "headers plugin");
    expect("-c --language=c a.txt", "headers plugin");
    expect("-c a.s -x c", "");
    expect("-c -x assembler a.c", "");
    expect("-c -x assembler a.s -x none b.c", "headers plugin");
}

Test(command, a_value_is_neither_an_input_nor_an_option)
{
    expect("-v -o a.c", "");
    expect("-v -include a.c -I b.c -isystem c.c --param x=1 --sysroot d -z now", "");
    expect("a.c -o -c", "headers plugin shared");
    expect("a.o -Xlinker -E", "plugin? shared");
    expect("a.o -Xassembler --version", "plugin? shared");
}

Test(command, a_missing_value_is_left_for_gcc_to_report)
{
    expect("a.c -o", "");
    expect("a.c -x", "");
    expect("a.c -l", "");
}

Test(command, links_get_the_runtime_that_fits)
{
    expect("a.c", "headers plugin shared");
    expect("-lmain", "plugin? shared");
    expect("-shared -Wl,--whole-archive,liba.a", "plugin? shared");
    expect("-static a.o", "plugin? static");
    expect("-static-pie a.o", "plugin? static");
    expect("-static-libgcc -rdynamic a.o", "plugin? shared");
    expect("-m32 a.c", "headers other-abi");
    expect("-m32 -m64 a.c", "headers plugin shared");
}

Test(command, the_runtime_is_static_where_libc_is)
{
    expect("a.o -Wl,-Bstatic", "plugin? static");
    expect("a.o -Xlinker --static", "plugin? static");
    expect("a.o -Wl,-Bstatic -lz -Wl,-Bdynamic", "plugin? shared");
    expect("a.o -Wl,--push-state,-Bstatic,-lz,--pop-state", "plugin? shared");
    expect("a.o -Wl,-dn,--push-state,-dy,--pop-state", "plugin? static");
    expect("-nostdlib a.o -lc -Wl,-Bstatic -lgcc", "plugin? shared");
    expect("-nostdlib a.o -l:libc.a", "plugin? static");
    expect("-shared a.o -Wl,-Bstatic", "plugin? shared");
}

Test(command, linker_options_count_only_in_a_link)
{
    expect("-c a.c -Wl,--version", "headers plugin");
    expect("a.c -Wl,-version", "");
}

Test(command, partial_links_get_no_runtime)
{
    expect("-r a.o", "plugin?");
    expect("-Wl,-z,now,-r a.o", "plugin?");
    expect("-Xlinker --relocatable a.o", "plugin?");
    expect("-Wl,-rpath,/lib a.o", "plugin? shared");
}

Test(command, the_runtime_comes_only_with_libc)
{
    expect("-nostdlib a.o", "plugin?");
    expect("-nodefaultlibs a.o -lcrypt", "plugin?");
    expect("-shared -nostdlib a.o -lstdc++ -lc", "plugin? shared");
    expect("-static -nolibc a.o /lib/libc.a", "plugin? static");
}

Test(command, the_last_word_on_lto_decides)
{
    expect("-flto=auto a.o", "plugin shared");
    expect("-flto -fno-lto a.o", "shared");
    expect("-fno-lto -flto a.o", "plugin shared");
}

Test(command, our_own_options_are_taken_out)
{
    struct command command = classify("--qosprof-a=b,c x.c -o --qosprof-file --qosprof-d");

    cr_assert_eq(command.own_options.count, 2);
    cr_expect_str_eq(command.own_options.items[0], "a=b,c");
    cr_expect_str_eq(command.own_options.items[1], "d");
    cr_assert_eq(command.arguments.count, 3);
    cr_expect_str_eq(command.arguments.items[2], "--qosprof-file");
    command_free(&command);
}

Test(options, the_table_is_sorted)
{
    for (size_t i = 1; i < option_count; i++)
        cr_expect_lt(strcmp(options[i - 1].name, options[i].name), 0, "%s", options[i].name);
}
