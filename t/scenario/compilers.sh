# shellcheck shell=bash
# More than one GCC in one tree. `make test-compilers` tests the others: see docs/compilers.md.

# Makes `both`: the built tree, with GCC 11's plugin too.
make_tree_for_both() {
    need_gcc_11
    mkdir both
    cp -a "$BUILD/bin" "$BUILD/lib" both
    ln -s "$BUILD"/{include,obj,share,t} both
    add_gcc_11_plugin both
}

# with_gcc_11 SCENARIO_FILE [PATTERN]
with_gcc_11() {
    make_tree_for_both
    BUILD=$PWD/both "$ROOT/t/compilers/with" gcc-11 "$ROOT/t/run" -k "${2-}" "$ROOT/t/scenario/$1.sh"
}

slowly_with_gcc_11() {
    slow
    with_gcc_11 "$@"
}

test_gcc_11_lists_the_same_loops() { slowly_with_gcc_11 loops; }
test_gcc_11_skips_the_same_iterations() { slowly_with_gcc_11 perforate; }
test_gcc_11_sleeps_as_the_plain_build() { slowly_with_gcc_11 asleep; }
test_gcc_11_counts_the_same_contexts() { slowly_with_gcc_11 contexts; }
test_gcc_11_leaps_to_the_same_results() { slowly_with_gcc_11 leaps; }
test_gcc_11_passes_the_differential_test() {
    slow
    DIFFERENTIAL_LEVELS=-O3 with_gcc_11 differential _behave_as_
}
test_gcc_11_handles_fortran() { with_gcc_11 fortran; }
test_gcc_11_copes_with_its_own_quirks() { with_gcc_11 versions; }

write_program() {
    write_sum_function
    echo 'int sum(int); int main(void) { return sum(10); }' >main.c
}

test_objects_of_two_versions_make_one_program() {
    make_tree_for_both
    write_program
    QOSPROF_CC=gcc-11 both/bin/qcc -O2 -c sum.c
    readelf -p .comment sum.o >comment
    expect_text comment ') 11.'
    qcc -O2 main.c sum.o -o program
    QOSPROF_PROFILE=raw.json QOSPROF_PERFORATE=loop:sum@1:0.5 expect_status 20 ./program
    qosprof report --all --json raw.json >report.json
    expect_json report.json '[.contexts[].path]' '[["main"],["main","sum"]]'
}

# Both names need quoting, for the shell and for make.
test_the_command_for_a_missing_plugin_supplies_it() {
    need_gcc_11
    write_program
    local tree="$PWD/it's a \$tree" compiler="./my \$gcc's"
    mkdir "$tree"
    cp -a "$BUILD/bin" "$BUILD/lib" "$tree"
    rm -rf "$tree"/lib/qosprof/plugins/*/11
    ln -s "$(command -v gcc-11)" "$compiler"
    QOSPROF_CC=$compiler expect_status 1 "$tree/bin/qcc" main.c sum.c -o program
    expect_text err 'no plugin for GCC 11'
    env -C "$ROOT" bash -c "$(sed 's/.*source, run: //' err) BUILD=\"\$0\"" \
        "$(realpath --relative-base="$ROOT" "$GCC_11_BUILD")"
    QOSPROF_CC=$compiler "$tree/bin/qcc" main.c sum.c -o program
    QOSPROF_PERFORATE=loop:sum@1:0.5 expect_status 20 ./program
}

# pretend NAME TARGET VERSION: a compiler that only answers questions.
pretend() {
    cat >"$1" <<EOF
#!/bin/sh
case \$1 in -dumpmachine) echo $2 ;; -dump*version) echo $3 ;; *) echo "\$@" ;; esac
EOF
    chmod +x "$1"
}

test_another_processor_gets_its_own_runtime_or_none() {
    mkdir tree
    cp -a "$BUILD/bin" "$BUILD/lib" tree
    pretend cross riscv64-linux-gnu 12.2.0
    touch main.o
    QOSPROF_CC=./cross expect_status 1 tree/bin/qcc main.o
    expect_text err "make install-plugin PLUGIN_GCC=$PWD/./cross PREFIX=$PWD/tree"
    local own=$PWD/tree/lib/qosprof/targets/riscv64-linux-gnu
    mkdir -p "$own" tree/lib/qosprof/plugins/riscv64-linux-gnu/12
    touch "$own"/libqosprof.{so,a} tree/lib/qosprof/plugins/riscv64-linux-gnu/12/qosprof.so
    QOSPROF_CC=./cross expect_status 0 tree/bin/qcc main.o
    expect_text out "$own/libqosprof.so"
    expect_text out "-rpath -Xlinker $own"
    QOSPROF_CC=./cross expect_status 0 tree/bin/qcc -static main.o
    expect_text out "$own/libqosprof.a"
}

test_make_says_what_a_compiler_lacks() {
    pretend old "$(gcc -dumpmachine)" 10.2.1
    pretend bare riscv64-linux-gnu 12.2.0
    local make=(make -C "$ROOT" plugin BUILD="$PWD/build")
    expect_status 2 "${make[@]}" PLUGIN_GCC="$PWD/absent"
    expect_text err 'expected a GCC to run'
    expect_status 2 "${make[@]}" PLUGIN_GCC="$PWD/old"
    expect_text err 'GCC 10.2.1; expected GCC 11 or later'
    expect_status 2 "${make[@]}" PLUGIN_GCC="$PWD/bare"
    expect_text err 'apt-get install gcc-12-plugin-dev-riscv64-linux-gnu'
}
