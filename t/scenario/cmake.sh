# shellcheck shell=bash
# shellcheck disable=SC2016 # CMake's ${...} and $<...> are not the shell's
# The CMake package. Only PATH leads to it.

readonly halved=loop:sum@1:0.5

# write_project LANGUAGES, with the rest of CMakeLists.txt on standard input
write_project() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' "project(Test $1)" \
        'find_package(QoSProf REQUIRED)' "$(cat)" >CMakeLists.txt
    write_sum
}

write_one_program() {
    write_project C <<'EOF'
add_executable(program main.c sum.c)
qosprof_instrument(program)
EOF
}

# build [CMAKE_ARGUMENT]...: into the folder b, or $into, with no warning
build() {
    expect_status 0 cmake -B "${into:-b}" -Werror=dev -Werror=deprecated "$@"
    expect_empty err
    expect_status 0 cmake --build "${into:-b}"
    expect_empty err
}

expect_instrumented() {
    local program
    for program; do
        expect_equal "$("$program")" 45 "$program"
        expect_equal "$(QOSPROF_PERFORATE=$halved "$program")" 20 "$program, perforated"
    done
}

expect_plain() {
    expect_equal "$(QOSPROF_PERFORATE=$halved "$1")" 45 "$1"
    ! grep -qa __qosprof "$1" || fail "$1 has traces of QoSProf"
}

# expect_refusal TEXT [CMAKE_ARGUMENT]...: CMake wraps its messages, so err is joined into one line.
expect_refusal() {
    expect_status 1 cmake -B b "${@:2}"
    tr -s '\n ' ' ' <err >said
    expect_text said "$1"
}

# copy_tree FOLDER: puts a copy that a test may change first in PATH.
copy_tree() {
    "$ROOT/scripts/install" "$BUILD" staged
    mv staged "$1"
    PATH=$PWD/$1/bin:$PATH
}

plugin_in() {
    echo "$1/lib/qosprof/plugins/$(gcc -dumpmachine)/$(gcc -dumpversion)/qosprof.so"
}

# Each program but "plain" has an instrumented sum.
write_every_kind() {
    write_project C <<'EOF'
add_executable(plain main.c sum.c)
add_executable(own main.c)
qosprof_instrument(own)
target_sources(own PRIVATE sum.c)

foreach(kind STATIC SHARED OBJECT)
  add_library(sum_${kind} ${kind} sum.c)
  add_library(Test::${kind} ALIAS sum_${kind})
  qosprof_instrument(Test::${kind})
  add_executable(with_${kind} main.c)
  target_link_libraries(with_${kind} sum_${kind})
endforeach()

add_library(middle STATIC main.c)
target_link_libraries(middle PRIVATE sum_STATIC)
file(WRITE "${CMAKE_BINARY_DIR}/nothing.c" "int nothing;")
add_executable(indirect "${CMAKE_BINARY_DIR}/nothing.c")
target_link_libraries(indirect PRIVATE middle)

add_executable(takes_objects main.c $<TARGET_OBJECTS:sum_OBJECT>)
add_executable(static main.c)
target_link_libraries(static sum_STATIC -static)
add_executable(static_pie main.c)
target_link_libraries(static_pie sum_STATIC -static-pie)

add_library(sum_MODULE MODULE sum.c)
qosprof_instrument(sum_MODULE)
EOF
}

expect_every_kind() {
    expect_instrumented "$1"/{own,with_{STATIC,SHARED,OBJECT},indirect,takes_objects,static{,_pie}}
    expect_plain "$1/plain"
    ! readelf -d "$1"/static{,_pie} | grep -E 'NEEDED|PATH' || fail "a static program is not"
    readelf -d "$1/libsum_MODULE.so" >dynamic
    expect_text dynamic libqosprof.so.1
}

test_every_kind_of_target_builds_with_make() {
    write_every_kind
    build -G 'Unix Makefiles'
    expect_every_kind b
}

test_every_kind_of_target_builds_with_ninja_and_lto_from_a_moved_tree() {
    local into='the build' tree='moved, 100% (é)'
    copy_tree "$tree"
    write_every_kind
    build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    grep -qa gnu.lto "$into/libsum_STATIC.a" || fail "the build has no LTO"
    expect_every_kind "$into"
    ldd "$into/own" >libraries
    expect_text libraries "$PWD/$tree/lib/qosprof/lib/libqosprof.so"
    ! grep -rlF "$BUILD/lib" "$into" || fail "the moved tree uses the build folder"
}

test_a_target_may_mix_languages_that_are_enabled_later() {
    write_project C <<'EOF'
add_subdirectory(mixed)
EOF
    mkdir mixed
    cat >mixed/CMakeLists.txt <<'EOF'
add_executable(program ../sum.c)
qosprof_instrument(program)
enable_language(CXX Fortran ASM)
target_sources(program PRIVATE main.cc triple.f90 note.S)
EOF
    cat >mixed/main.cc <<'EOF'
#include <cstdio>
extern "C" int sum(int), triple(int);
int main()
{
    for (int n = 10; n < 12; n++)
        std::printf("%d;", triple(sum(n)));
}
EOF
    cat >mixed/triple.f90 <<'EOF'
integer(c_int) function triple(n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  triple = 3 * n
end function
EOF
    echo '.section .note.GNU-stack,"",%progbits' >mixed/note.S
    build -G Ninja
    expect_equal "$(b/mixed/program)" '135;165;'
    expect_equal "$(QOSPROF_PERFORATE=$halved,loop:main@1:0.5 b/mixed/program)" '60;'
    qosprof record -o profile.json -- b/mixed/program
    qosprof report --all --json profile.json >report.json
    expect_json report.json '.functions[] | select(.name == "triple") | .count' 2
}

test_a_precompiled_header_and_a_wrapper_do_no_harm() {
    write_project C <<'EOF'
add_executable(program main.c sum.c)
target_precompile_headers(program PRIVATE twice.h)
qosprof_instrument(program)
EOF
    echo 'static inline int twice(int n) { int r = 0; while (n--) r += 2; return r; }' >twice.h
    sed -i 's/sum(10)/sum(twice(5))/' main.c
    build -G Ninja
    expect_instrumented b/program
    into='with $wrapper' build -G Ninja -DCMAKE_C_COMPILER=qcc
    expect_instrumented 'with $wrapper/program'
}

# How the loops of b/NAME fare, in the order of the source.
reasons_in() {
    qosprof loops --json "b/$1" | jq -r '[.loops[] | .reason // "fine"] | join(" ")'
}

test_each_keyword_reaches_the_plugin() {
    write_project CXX <<'EOF'
function(variant name)
  add_executable(${name} loops.cc)
  qosprof_instrument(${name} ${ARGN})
endfunction()
variant(only ONLY profiling)
variant(include_files INCLUDE_FILES "no such, file" *.h)
variant(exclude_files EXCLUDE_FILES [a-m]alf.h)
variant(include_functions INCLUDE_FUNCTIONS main "Box::operator>")
variant(exclude_functions EXCLUDE_FUNCTIONS half)
qosprof_instrument(exclude_functions EXACT_FUNCTIONS main)
variant(contexts CONTEXTS twice LIBRARY_LOOPS)
EOF
    echo 'int half(int n) { int r = 0; for (int i = 0; i < n; i += 2) r++; return r; }' >half.h
    cat >loops.cc <<'EOF'
#include <numeric>
#include "half.h"
struct Box {
    int operator>(int n) { int r = 0; for (int i = 0; i < n; i++) r += i; return r; }
};
static int twice(int n) { return 2 * n; }
int main(int argc, char **)
{
    int values[4] = {};
    for (int i = 0; i < 4; i++)
        values[i] = twice(half(i + argc)) + (Box() > i);
    return std::accumulate(values, values + 4, 0) == 0;
}
EOF
    build -DCMAKE_BUILD_TYPE=Release
    expect_equal "$(reasons_in only)" 'excluded excluded excluded'
    expect_equal "$(reasons_in include_files)" 'fine excluded excluded'
    expect_equal "$(reasons_in exclude_files)" 'excluded fine fine'
    expect_equal "$(reasons_in include_functions)" 'excluded fine fine'
    expect_equal "$(reasons_in exclude_functions)" 'excluded fine exact'
    qosprof record -o profile.json -- b/contexts
    qosprof report --all --json profile.json >report.json
    expect_json report.json '.functions[] | select(.name == "twice") | .count' 4
    expect_json report.json '.loops[] | select(.name == "std::accumulate@1") | .iterations' 4
}

test_clang_tidy_can_read_the_flags_and_gcc_says_nothing_of_them() {
    command -v clang-tidy >/dev/null || skip "there is no clang-tidy"
    write_one_program
    echo 'qosprof_instrument(program CONTEXTS sum)' >>CMakeLists.txt
    build -G Ninja -DCMAKE_C_FLAGS='-Wall -Werror' -DCMAKE_C_CLANG_TIDY=clang-tidy
    expect_instrumented b/program
    echo 'static int unused;' >>sum.c
    cmake -B b -DCMAKE_C_FLAGS=-Wall -DCMAKE_C_CLANG_TIDY=
    cmake --build b >out
    expect_text out Wunused-variable
    ! grep unrecognized out || fail "GCC saw a flag that is meant for clang"
}

test_ccache_has_no_object_for_a_new_plugin() {
    export CCACHE_DIR=$PWD/cache
    copy_tree tree
    write_one_program
    build -G Ninja -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_C_FLAGS=-O2
    cmake --build b --clean-first
    replace_file "$(plugin_in tree)" new
    cmake --build b
    expect_equal "$(ccache --print-stats | grep -E '^(cache_miss|direct_cache_hit)\s' | xargs)" \
        'cache_miss 4 direct_cache_hit 2'
    expect_instrumented b/program
}

test_the_option_switches_it_off_and_on() {
    write_one_program
    printf '%s\n' 'target_link_libraries(program QoSProf::runtime)' 'add_library(other sum.c)' \
        'target_link_libraries(other QoSProf::headers)' >>CMakeLists.txt
    sed -i '1i #include <qosprof.h>\nQOSPROF_CONTEXT' sum.c
    build -DQOSPROF_INSTRUMENT=OFF
    expect_plain b/program
    ! ldd b/program | grep qosprof || fail "the runtime is linked"
    build -DQOSPROF_INSTRUMENT=ON
    expect_instrumented b/program
}

# With an old date, as a package manager would leave it.
replace_file() {
    { cat "$1" && printf '%s' "$2"; } >replacement
    touch -d 2001-01-01 replacement
    mv replacement "$1"
}

test_a_new_plugin_compiles_again_and_a_new_runtime_links_again() {
    local generator round=0
    copy_tree tree
    write_one_program
    for generator in Ninja 'Unix Makefiles'; do
        rm -rf b
        build -G "$generator" -DCMAKE_EXE_LINKER_FLAGS=-static
        cmake --build b >out
        expect_equal "$(grep -cE 'Building|Linking|Configuring' out)" 0 "$generator's idle steps"

        replace_file "$(plugin_in tree)" $((++round))
        cmake --build b >out
        expect_equal "$(grep -c 'Building C' out)" 2 "$generator's compilations"

        cp tree/lib/libqosprof.a runtime.a
        echo "$round" >extra
        ar r runtime.a extra
        replace_file runtime.a '' && mv runtime.a tree/lib/libqosprof.a
        cmake --build b >out
        expect_equal "$(grep -oE '(Building|Linking) C' out)" 'Linking C' "$generator's steps"
        expect_instrumented b/program
    done
}

test_an_installed_project_runs_and_exports_nothing_of_qosprof() {
    write_project C <<'EOF'
add_library(sum STATIC sum.c)
add_library(shared SHARED sum.c)
add_executable(program main.c)
target_link_libraries(program PRIVATE shared sum)
qosprof_instrument(sum shared program)
set_property(TARGET program PROPERTY INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS sum shared program EXPORT Sum)
install(EXPORT Sum FILE SumConfig.cmake DESTINATION lib/cmake/Sum)
EOF
    build -G Ninja -DCMAKE_INSTALL_PREFIX="$PWD/installed"
    cmake --install b
    rm -r b
    expect_instrumented installed/bin/program
    ! grep -riE 'qosprof|specs' installed/lib/cmake || fail "the export set names QoSProf"

    write_project C <<'EOF'
find_package(Sum REQUIRED)
add_executable(asleep main.c)
target_link_libraries(asleep sum)
add_executable(awake main.c)
target_link_libraries(awake sum QoSProf::runtime)
EOF
    build -G Ninja -DCMAKE_PREFIX_PATH="$PWD/installed"
    expect_equal "$(b/asleep)" 45
    expect_instrumented b/awake
}

test_a_compiler_without_a_plugin_is_told_the_command() {
    copy_tree 'a tree'
    write_one_program
    rm "$(plugin_in 'a tree')"
    expect_refusal "is GCC $(gcc -dumpversion) for $(gcc -dumpmachine), and its plugin is missing"
    expect_text said -DQOSPROF_INSTRUMENT=OFF
    (cd "$ROOT" && eval "$(grep 'make install-plugin' "$OLDPWD/err") -s -o plugin BUILD=\"\$BUILD\"")
    build
    expect_instrumented b/program

    echo 'not a plugin' >"$(plugin_in 'a tree')"
    expect_refusal 'cannot load its plugin'
    cp "$(plugin_in "$BUILD")" "$(plugin_in 'a tree')"
    rm 'a tree/lib/libqosprof.a'
    expect_refusal 'its runtime is missing'
}

test_another_gcc_gets_its_own_plugin_and_a_target_its_own_runtime() {
    local own
    copy_tree tree
    add_gcc_11_plugin tree
    own=$PWD/tree/lib/qosprof/targets/$(gcc -dumpmachine)
    mkdir -p "$own"
    mv tree/lib/libqosprof.* "$own"
    write_one_program
    build -G Ninja -DCMAKE_C_COMPILER=gcc-11
    expect_instrumented b/program
    ldd b/program >libraries
    expect_text libraries "$own/libqosprof.so"
}

test_another_abi_is_refused() {
    [[ $(gcc -m32 -print-multi-directory) == 32 ]] || skip "this GCC has no -m32"
    write_one_program
    expect_refusal "is set to the ABI '32'" -DCMAKE_C_FLAGS=-m32 \
        -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY
}

test_clang_is_refused_only_where_it_would_compile_instrumented_code() {
    command -v clang++ >/dev/null || skip "there is no clang++"
    write_one_program
    sed -i 's/Test C/Test C CXX/' CMakeLists.txt
    build -G Ninja -DCMAKE_CXX_COMPILER=clang++
    expect_instrumented b/program

    echo 'int more;' >more.cc
    echo 'target_sources(program PRIVATE $<$<BOOL:1>:more.cc>)' >>CMakeLists.txt
    expect_refusal 'qosprof_instrument(program): The CXX compiler'
    expect_text said 'is Clang'
    expect_text said 'expected a GCC'
    build -DQOSPROF_INSTRUMENT=OFF
    expect_plain b/program
}

test_a_wrong_call_says_what_was_expected() {
    local arguments text
    while IFS='|' read -r arguments text; do
        write_project C <<EOF
add_executable(program main.c sum.c)
add_library(interface INTERFACE)
qosprof_instrument($arguments)
EOF
        expect_refusal "$text"
    done <<'EOF'
|found no target
program ONLI profiling|found 'ONLI'; expected a target or a keyword
program ONLY both|found ONLY 'both'; expected profiling or perforation
program CONTEXTS|CONTEXTS needs a value
interface|compiles nothing for 'interface'
QoSProf::qosprof|compiles nothing for 'QoSProf::qosprof'
EOF
}

# expect_versions VERSION REQUEST=FOUND...
expect_versions() {
    local case
    mkdir -p package
    touch package/QoSProfConfig.cmake
    sed "s/@VERSION@/$1/" "$ROOT/cmake-modules/QoSProfConfigVersion.cmake" \
        >package/QoSProfConfigVersion.cmake
    for case in "${@:2}"; do
        echo "find_package(QoSProf ${case%=*} QUIET NO_DEFAULT_PATH PATHS \"$PWD/package\")
            message(\${QoSProf_FOUND})" >ask.cmake
        expect_equal "$(cmake -P ask.cmake 2>&1)" "${case#*=}" "$1 for '${case%=*}'"
    done
}

test_a_version_serves_requests_of_its_series() {
    expect_versions 0.3.2 =1 0.3=1 0.3.2=1 0.3.3=0 0.2=0 0.4=0 1=0 '0.3.2 EXACT=1' '0.3 EXACT=0' \
        0.1...0.4=1 0.1...0.3.2=1 '0.1...<0.3.2=0' 0.4...1=0
    expect_versions 2.1.0 2=1 2.0=1 2.2=0 1.9=0
    write_project NONE <<<'message("${QoSProf_VERSION}")'
    expect_status 0 cmake -B b
    expect_equal "qosprof $(cat err)" "$(qosprof --version)"
}

test_the_example_builds_reports_and_is_searched() {
    cp "$ROOT"/examples/cmake/*.* .
    EDIT='s/qosprof explore/& --timed-pairs 0 --memcheck none -o plan.json/' \
        run_documented "$ROOT/examples/cmake/README.md"
    expect_text out 'price@1'
    expect_json plan.json '[.individual[] | select(.perforate | endswith(":0.5:sample")) |
        select(.loop | test("^price|mean_of_path")) | [(.loop | .[-7:]), .verdict]] | sort' \
        '[["_path@1","high-loss"],["price@1","perforatable"]]'
}
