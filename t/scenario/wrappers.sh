# shellcheck shell=bash
# The wrappers in place of GCC's own drivers.

# Both the plugin and the runtime went into the program.
expect_instrumented() {
    expect_equal "$("$1")" 45 "$1, asleep"
    expect_equal "$(QOSPROF_PERFORATE=loop:sum@1:0.5 "$1")" 20 "$1, perforated"
}

expect_same_as_gcc() {
    local status=0 expected=0
    gcc "$@" >expected.out 2>expected.err </dev/null || expected=$?
    qcc "$@" >found.out 2>found.err </dev/null || status=$?
    expect_equal "$status" "$expected" "status of $*"
    diff expected.out found.out
    # With -v, GCC prints the path that it was started by.
    diff <(grep -v ^COLLECT_GCC= expected.err) <(grep -v ^COLLECT_GCC= found.err)
}

# write_script PATH BODY
write_script() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

test_every_name_builds_an_instrumented_program() {
    write_sum
    for wrapper in qcc q++ qosprof-gcc qosprof-g++; do
        expect_status 0 "$wrapper" -O2 -Wall -Werror main.c sum.c -o "$wrapper.out"
        expect_empty err
        expect_instrumented "./$wrapper.out"
    done
    expect_equal "$(q++ --version | head -n 1)" "$(g++ --version | head -n 1)"
}

test_fortran_gets_the_plugin_and_the_runtime() {
    local wrapper
    write_sum_function
    cat >sums.f90 <<'EOF'
module sums
  use iso_c_binding
  interface
    integer(c_int) function total(n) bind(c, name='sum')
      import
      integer(c_int), value :: n
    end function
  end interface
end module
EOF
    printf '%s\n' 'use sums' "print '(i0)', total(COUNT)" end >main.F90
    mkdir modules
    qcc -c sum.c
    qfortran -fsyntax-only -J modules sums.f90
    for wrapper in qfortran qosprof-gfortran; do
        expect_status 0 "$wrapper" -O2 -Wall -Werror -DCOUNT=10 -I modules main.F90 sum.o -o program
        expect_empty err
        expect_instrumented ./program
    done
    qfortran -### -c sums.f90 2>said
    grep -q 'f951 .*-fplugin=' said || fail "the plugin is not loaded: $(cat said)"
    diff <(gfortran -cpp -E sums.f90) <(qfortran -cpp -E sums.f90)
    QOSPROF_FC=absent expect_status 1 qfortran -c sums.f90
    expect_text err "QOSPROF_FC is 'absent'"
}

test_queries_answer_as_gcc_does() {
    expect_same_as_gcc
    for query in -v --version -dumpversion -dumpmachine -print-search-dirs -print-prog-name=ld \
        --help=common -V -qversion -version; do
        expect_same_as_gcc "$query"
    done
}

test_mistakes_get_the_messages_of_gcc() {
    write_sum
    echo 'int f(void) { return x; }' >bad.c
    echo @self >self
    expect_same_as_gcc -c bad.c
    expect_same_as_gcc -c absent.c
    expect_same_as_gcc sum.c -o
    expect_same_as_gcc sum.c -Xlinker
    expect_same_as_gcc --no-such-option sum.c
    expect_same_as_gcc -c sum.c main.c -o both.o
    expect_status 1 qcc @self sum.c
    expect_text err 'gcc: error: too many @-files'
    expect_status 1 qcc @. sum.c
    expect_text err 'gcc: error: @-file refers to a directory'
}

test_preprocessing_and_dependencies_are_those_of_gcc() {
    write_sum
    expect_same_as_gcc -E main.c
    expect_same_as_gcc -M main.c
    expect_equal "$(diff <(gcc -dM -E - | sort) <(qcc -dM -E - | sort) | grep '^[<>]')" \
        '> #define __QOSPROF__ 1'
    expect_same_as_gcc -fsyntax-only main.c
    qcc -MMD -MF sum.deps -MT target -c sum.c
    expect_equal "$(cat sum.deps)" "target: sum.c"
}

test_gcc_agrees_on_which_options_take_the_next_word() {
    local option count=0
    while read -r option; do
        gcc -### -c "$option" value.c 2>said || true
        ! grep -q 'cc1 .* -dumpbase value.c -dumpbase-ext .c ' said ||
            fail "gcc compiles the word after $option"
        count=$((count + 1))
    done < <(sed -n 's/^ *{"\(.*\)", .*FORM_SEPARATE.*/\1/p' "$ROOT/wrappers/options.c")
    ((count > 50)) || fail "found only $count options"
    gcc -### -c -MD value.c 2>said
    grep -q 'cc1 .* -dumpbase value.c -dumpbase-ext .c ' said
}

test_headers_of_the_tree_need_no_option_and_come_last() {
    mkdir tree mine
    cp -R "$BUILD"/{bin,lib} tree
    mkdir -p tree/lib/qosprof/include
    echo ours >tree/lib/qosprof/include/some.h
    echo mine >mine/some.h
    expect_equal "$(tree/bin/qcc -E -P - <<<'#include <some.h>')" ours
    expect_equal "$(tree/bin/qcc -E -P -idirafter mine - <<<'#include <some.h>')" mine
}

test_source_comes_from_standard_input() {
    write_sum
    qcc main.c -x c - -o program <sum.c
    expect_instrumented ./program
}

test_assembly_goes_through_unharmed() {
    write_sum
    qcc -S sum.c
    cp sum.s again.S
    expect_status 0 qcc -Werror -c sum.s again.S
    expect_empty err
    qcc main.c again.o -o program
    expect_instrumented ./program
}

test_response_files_are_read() {
    write_sum
    mv sum.c 'the sum.c'
    printf '%s\r\n' -c '"the sum.c"' @inner >outer
    echo '-o sum.o' >inner
    expect_status 0 qcc @outer
    expect_empty err
    echo 'main.c sum.o -static -o program' >outer
    qcc @outer
    expect_instrumented ./program
}

test_a_precompiled_header_is_made_and_used() {
    write_sum
    echo '#include <stdio.h>' >all.h
    qcc all.h
    expect_status 0 qcc -H -Winvalid-pch -Werror -include all.h main.c sum.c -o program
    expect_text err '! ./all.h.gch'
    expect_instrumented ./program
    expect_status 0 gcc -H -include all.h -c sum.c
    expect_text err 'x ./all.h.gch'
}

test_our_own_options_go_to_the_plugin() {
    write_sum
    echo "'--qosprof-second=a b' -DKEPT" >extra
    qcc -### --qosprof-first @extra -c sum.c 2>said
    expect_text said 'qosprof.so" -fplugin-arg-qosprof-first "-fplugin-arg-qosprof-second=a b"'
    expect_text said '-D KEPT'
    expect_status 0 qcc --qosprof-first --version
    expect_status 1 qcc --qosprof-=1 -c sum.c
    expect_text err 'expected --qosprof-NAME[=VALUE]'
}

test_every_kind_of_link_gets_the_runtime() {
    local options
    write_sum
    qcc -O2 -fPIE -ffunction-sections -c main.c sum.c
    for options in -pie -no-pie -static -static-pie -s -Wl,--as-needed -Wl,--gc-sections \
        -fuse-ld=gold '-static -Wl,--gc-sections' '-nodefaultlibs -lc' -fsanitize=address \
        '-static -nodefaultlibs -Wl,-(,-lc,-lgcc,-lgcc_eh,-)' \
        '-no-pie -static-libgcc -Wl,-Bstatic' '-static-pie -s -Wl,--gc-sections' \
        '-fuse-ld=gold -Wl,--gc-sections,--icf=all' -Wl,--gc-sections,-z,start-stop-gc \
        -Wl,--no-undefined,--fatal-warnings,--exclude-libs,ALL; do
        echo "linking with $options"
        # shellcheck disable=SC2086
        expect_status 0 qcc main.o sum.o $options -o program
        expect_empty err
        expect_instrumented ./program
    done
}

test_link_time_optimisation_keeps_the_loops() {
    write_sum
    qcc -O2 -flto -c main.c sum.c
    qcc -O2 -flto main.o sum.o -o asked
    expect_instrumented ./asked
    qcc main.o sum.o -o unasked
    expect_instrumented ./unasked
}

test_an_lto_object_links_with_a_wrapper_and_without() {
    local options
    write_sum
    for options in -O0 '-O2 -g' '-O3 -ffat-lto-objects'; do
        # shellcheck disable=SC2086
        qcc $options -flto -fchecking=2 -c main.c sum.c
        qcc -fchecking=2 main.o sum.o -o wrapped
        expect_instrumented ./wrapped
        gcc -fchecking=2 main.o sum.o -o plain
        expect_equal "$(./plain)" "$(./wrapped)" "with $options"
    done
}

test_a_library_works_in_a_plain_host() {
    write_sum
    qcc -shared -fPIC -Wl,--no-undefined sum.c -o libsum.so
    gcc main.c ./libsum.so -o program
    expect_instrumented ./program
}

test_a_library_linked_as_libtool_does_gets_the_runtime() {
    write_sum
    qcc -fPIC -c sum.c
    q++ -shared -nostdlib "$(gcc -print-file-name=crti.o)" "$(gcc -print-file-name=crtbeginS.o)" \
        sum.o -lstdc++ -lm -lc -lgcc_s "$(gcc -print-file-name=crtendS.o)" \
        "$(gcc -print-file-name=crtn.o)" -o libsum.so
    gcc main.c ./libsum.so -o program
    expect_instrumented ./program
}

test_partial_and_freestanding_links_get_no_runtime() {
    write_sum
    qcc -r sum.c -o partial.o
    expect_equal "$(nm partial.o | grep -c ' T __qosprof_attach')" 0
    qcc main.c partial.o -o program
    expect_instrumented ./program
    qcc -nostdlib -static -e sum sum.c -o bare
    expect_equal "$(nm bare | grep -c ' T __qosprof_attach')" 0
}

test_objects_link_under_plain_gcc() {
    write_sum
    qcc -c main.c sum.c
    gcc main.o sum.o -o program
    expect_equal "$(./program)" 45
}

test_the_run_path_of_the_user_comes_first() {
    write_sum
    qcc main.c sum.c -Wl,-rpath,/mine -o program
    readelf -d program >dynamic
    expect_text dynamic "[/mine:$BUILD/lib/qosprof/lib]"
}

run_path_of() {
    readelf -d "$1" | sed -n 's/.*RUNPATH.*\[\(.*\)\]/\1/p'
}

test_ld_run_path_counts_where_it_does_for_gcc() {
    local options plain
    write_sum
    qcc -c main.c sum.c
    for options in -fuse-ld=gold -Wl,-rpath=/given -Wl,-R,/ -Wl,-rpath-link,/other; do
        LD_RUN_PATH=/one:/two gcc "$options" main.o sum.o -o plain
        LD_RUN_PATH=/one:/two qcc "$options" main.o sum.o -o wrapped
        plain=$(run_path_of plain)
        expect_equal "$(run_path_of wrapped)" "${plain:+$plain:}$BUILD/lib/qosprof/lib" "$options"
    done
    expect_equal "$plain" /one:/two
}

test_the_compiler_can_be_named() {
    write_sum
    write_script 'my tools/cc' 'echo "$*" >>calls; exec gcc "$@"'
    QOSPROF_CC="$PWD/my tools/cc" qcc main.c sum.c -o program
    expect_instrumented ./program
    expect_text calls 'main.c sum.c -o program'
    QOSPROF_CXX='g++ -static' q++ main.c sum.c -o program
    expect_instrumented ./program
    expect_equal "$(readelf -d program | grep -c NEEDED)" 0
    QOSPROF_CC=absent expect_status 1 qcc -c sum.c
    expect_text err "QOSPROF_CC is 'absent'"
    QOSPROF_CC=qcc expect_status 1 qcc -c sum.c
    expect_text err 'other than this wrapper'
}

test_a_gcc_with_a_telling_name_is_run_once() {
    local target major
    target=$(gcc -dumpmachine)
    major=$(gcc -dumpversion | cut -d. -f1)
    write_sum
    write_script "usr/bin/$target-gcc-$major" 'echo run >>calls; exec gcc "$@"'
    mkdir -p "usr/lib/gcc/$target/$major"
    ln -s "$target-gcc-$major" usr/bin/mine
    QOSPROF_CC=usr/bin/mine qcc main.c sum.c -o program
    expect_equal "$(cat calls)" run
    expect_instrumented ./program
}

test_a_missing_plugin_is_named() {
    write_sum
    # shellcheck disable=SC2016
    write_script ./future '[ "$1" = -dumpversion ] && echo 99.1.0 || exec gcc "$@"'
    QOSPROF_CC=./future expect_status 1 qcc -c sum.c
    expect_text err "no plugin for GCC 99 on $(gcc -dumpmachine)"
    expect_text err 'make install-plugin PLUGIN_GCC='
    QOSPROF_CC=./future expect_status 0 qcc -E sum.c
    write_script ./other 'echo "99 clang version 99"'
    QOSPROF_CC=./other expect_status 1 qcc -c sum.c
    expect_text err 'clang version 99; expected a GCC'
}

test_a_wrapper_that_stands_in_for_gcc_does_not_call_itself() {
    write_sum
    mkdir link cache
    ln -s "$BUILD/bin/qcc" link/gcc
    ln -s "$(command -v ccache)" cache/gcc
    write_script script/gcc 'exec qcc "$@"'
    export CCACHE_DIR=$PWD/store
    for folders in link script "cache:$PWD/link" "link:$PWD/cache"; do
        rm -f sum.o program
        PATH=$PWD/$folders:$PATH timeout 20 gcc -c sum.c
        PATH=$PWD/$folders:$PATH timeout 20 gcc main.c sum.o -o program
        expect_instrumented ./program
    done
}

test_ccache_works_on_either_side() {
    write_sum
    export CCACHE_DIR=$PWD/store
    ccache gcc -c sum.c
    for _ in miss hit; do
        QOSPROF_CC='ccache gcc' qcc -c sum.c -o inside.o
        ccache qosprof-gcc -c sum.c -o outside.o
    done
    expect_equal "$(ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 }
        END { print n }')" 2 hits
    for object in inside.o outside.o; do
        qcc main.c "$object" -o program
        expect_instrumented ./program
    done
}

cache_misses() {
    ccache --print-stats | awk '$1 == "cache_miss" { print $2 }'
}

test_ccache_in_front_notices_another_plugin_or_compiler() {
    write_sum
    mkdir tree
    cp -R "$BUILD"/{bin,lib} tree
    # ccache takes no short cut for a file that is new.
    find . -exec touch -h -d '1 hour ago' {} +
    export CCACHE_DIR=$PWD/store
    ccache tree/bin/qosprof-gcc -Wall -Wpedantic -Werror -MMD -c sum.c
    ccache tree/bin/qosprof-gcc -Wall -Wpedantic -Werror -MMD -c sum.c
    expect_equal "$(cache_misses)" 1
    expect_equal "$(cat sum.d)" "sum.o: sum.c"
    touch tree/lib/qosprof/plugins/*/*/qosprof.so
    ccache tree/bin/qosprof-gcc -Wall -Wpedantic -Werror -MMD -c sum.c
    expect_equal "$(cache_misses)" 2 "misses after a new plugin"
    QOSPROF_CC='gcc -O2' ccache tree/bin/qosprof-gcc -Wall -Wpedantic -Werror -MMD -c sum.c
    expect_equal "$(cache_misses)" 3 "misses after another compiler"
    expect_equal "$(ccache tree/bin/qosprof-gcc -E sum.c)" "$(gcc -E sum.c)"
}

test_ccache_behind_notices_another_plugin() {
    write_sum
    mkdir tree
    cp -R "$BUILD"/{bin,lib} tree
    find . -exec touch -h -d '1 hour ago' {} +
    export CCACHE_DIR=$PWD/store QOSPROF_CC='ccache gcc'
    tree/bin/qcc -c sum.c
    tree/bin/qcc -c sum.c
    expect_equal "$(cache_misses)" 1
    echo | tee -a tree/lib/qosprof/plugins/*/*/qosprof.so
    tree/bin/qcc -c sum.c
    expect_equal "$(cache_misses)" 2 "misses after a new plugin"
}

test_code_generation_options_keep_the_loops() {
    local options
    write_sum
    for options in --coverage -fopenmp -ffast-math -fsanitize=undefined -fsanitize=address \
        -fsanitize=thread -pg -fstack-protector-all -save-temps -pipe -fsanitize=leak \
        -fcompare-debug -gsplit-dwarf -masm=intel -mcmodel=large -fsplit-stack \
        -finstrument-functions -fvisibility=hidden; do
        echo "building with $options"
        expect_status 0 qcc -O2 -g -Wall -Wextra -Werror "$options" main.c sum.c -o program
        expect_empty err
        # ThreadSanitizer cannot start under every kernel's address randomisation.
        [[ $options == *thread ]] || expect_instrumented ./program
    done
}

test_warnings_are_those_of_gcc() {
    local level
    cat >warned.c <<'EOF'
int last(int n, unsigned limit)
{
    int found, unused, cells[4];
    for (int i = 0; i < limit; i++)
        if (i % n == 3)
            found = i;
    for (int i = 0; i <= 4; i++)
        cells[i] = n * i;
    return found + cells[n];
}
EOF
    for level in -O0 -O2; do
        expect_same_as_gcc "$level" -Wall -Wextra -c warned.c
        expect_same_as_gcc "$level" -Wall -Wextra -Werror -c warned.c
    done
    expect_same_as_gcc -O2 -Wall -c warned.c
    expect_text found.err '[-Wmaybe-uninitialized]'
    expect_text found.err '[-Waggressive-loop-optimizations]'
}

test_gcov_counts_the_lines_as_in_the_plain_build() {
    local compiler
    write_sum
    for compiler in gcc qcc; do
        "$compiler" --coverage main.c sum.c -o program
        ./program
        gcov --stdout program-sum.gcda >"$compiler.lines"
        rm ./*.gcda
    done
    diff gcc.lines qcc.lines
    expect_text qcc.lines '10:    5:'
}

test_a_build_can_be_guided_by_a_profile() {
    write_sum
    qcc -O2 -fprofile-generate main.c sum.c -o program
    ./program
    expect_status 0 qcc -O2 -Wall -Werror -fprofile-use main.c sum.c -o program
    expect_empty err
    expect_instrumented ./program
}

test_a_library_may_hide_its_symbols_and_be_stripped() {
    local linker
    write_sum
    echo '{ global: sum; local: *; };' >exports
    for linker in bfd gold; do
        qcc -O2 -shared -fPIC -ffunction-sections -fdata-sections "-fuse-ld=$linker" sum.c \
            -Wl,--version-script=exports,--gc-sections,--no-undefined,-Bsymbolic -o libsum.so
        strip libsum.so
        gcc main.c ./libsum.so -o program
        expect_instrumented ./program
        qosprof loops --json ./libsum.so >loops.json
        expect_json loops.json '[.loops[].name]' '["sum@1"]'
    done
}

test_a_library_exports_no_more_than_its_plain_build() {
    local compiler
    write_sum
    for compiler in gcc qcc; do
        "$compiler" -O2 -shared -fPIC sum.c -o libsum.so
        expect_equal "$(nm -D --defined-only --format=just-symbols libsum.so)" sum "$compiler"
    done
}

test_a_library_works_when_a_plain_host_opens_it() {
    write_sum
    cat >host.c <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    void *library = dlopen("./libsum.so", RTLD_NOW);
    int (*sum)(int) = (int (*)(int))dlsym(library, "sum");
    printf("%d\n", sum(10));
    return dlclose(library);
}
EOF
    qcc -shared -fPIC sum.c -o libsum.so
    gcc host.c -o program
    expect_instrumented ./program
}

# The kernel also gives each run of the compiler other addresses.
test_builds_are_reproducible() {
    local command folder
    write_sum
    mkdir -p one another/deeper
    cp ./*.c one
    cp ./*.c another/deeper
    touch -d '2001-02-03' one/*
    for command in qcc 'q++ -flto' 'qcc -static'; do
        for folder in "$PWD/one" "$PWD/another/deeper"; do
            (cd "$folder" && $command -O2 -g -ffile-prefix-map="$folder=." "$folder"/*.c -o program)
        done
        cmp one/program another/deeper/program
    done
}
