# shellcheck shell=bash
# --qosprof-bake in links and build systems.

# shellcheck source=t/scenario/bake-lib.sh
source "$ROOT/t/scenario/bake-lib.sh"

# ---- Links ----

expect_gone() {
    expect_status 1 bake -o refused "$@"
    expect_text err "cannot bake '$halved': 'refused' and its libraries hold no such loop (sum.c:4)"
    [[ ! -e refused ]] || fail "the refused program is still there"
}

test_a_loop_that_no_unit_holds_is_refused_by_the_link() {
    plan_for_sum
    gcc -c sum.c
    expect_gone main.c sum.o
    bake -c sum.c
    ar rc libsum.a sum.o
    echo 'int sum(int n) { return n * (n - 1) / 2; }' >formula.c
    expect_gone main.c formula.c libsum.a
    expect_gone -flto main.c formula.c
}

test_archives_partial_links_and_shared_libraries_may_hold_the_loops() {
    plan_for_sum
    mkdir lib
    bake -O2 -flto -c sum.c
    gcc -flto -o linked-by-gcc main.c sum.o
    bake -fPIC -c sum.c
    ar rc libsum.a sum.o
    echo 'main.c -L. -lsum' >arguments
    bake -s -Wl,--gc-sections -o archived @arguments
    bake -r -o part.o sum.o
    bake -o parted main.c part.o
    bake -shared -o lib/libinner.so sum.o
    echo 'int sum(int); int outer(int n) { return sum(n); }' >outer.c
    # shellcheck disable=SC2016
    bake -shared -fPIC -o lib/libouter.so outer.c -Llib -linner -Wl,-rpath,'$ORIGIN'
    bake -Dsum=outer -o indirect main.c lib/libouter.so
    expect_equal "$(./linked-by-gcc) $(./archived) $(./parted) $(./indirect)" '20 20 20 20'
    expect_status 1 bake --qosprof-bake-program='lib*.so' -shared -fPIC -o libempty.so outer.c
    expect_text err 'hold no such loop'
}

test_an_object_from_another_plan_is_refused_by_the_link() {
    plan_for_sum
    bake -c sum.c
    edit_plan '.best.perforate = ""'
    expect_status 1 bake main.c sum.o
    expect_text err "the loop at sum.c:4 was baked as '$halved', from another plan"
    bake main.c sum.c
    expect_equal "$(./a.out)" 45
}

test_a_link_that_lacks_the_option_says_so() {
    plan_for_sum
    bake -c main.c sum.c
    expect_status 0 qcc main.o sum.o
    expect_text err "'sum.o' has a baked plan, but this link lacks --qosprof-bake"
    expect_equal "$(./a.out) $(grep -c libtool err)" '20 0'
    cp sum.o old.o
    expect_status 0 qcc main.c sum.c -o old.o
    expect_empty err
    mkdir .libs
    mv sum.o .libs
    expect_status 0 qcc main.o .libs/sum.o
    expect_text err 'libtool links with the CC that configure was given'
}

test_the_tools_name_baking_as_a_cause_of_no_profile() {
    write_sum
    qcc "--qosprof-bake=$halved" main.c sum.c
    expect_status 125 qosprof record ./a.out
    expect_text err './a.out has a baked plan, and so no probes'
    expect_status 125 qosprof record sh -c ./a.out
    expect_text err 'a baked program writes none'
    expect_status 0 qosprof loops ./a.out
    expect_text err 'built with --qosprof-bake lists no loops'
    expect_status 2 qosprof explore ./a.out
    expect_text err 'if it is baked'
}

test_a_mistyped_name_gets_the_nearest_of_all_units() {
    write_sum
    sed 's/sum/sums/' sum.c >sums.c
    expect_status 1 qcc --qosprof-bake=loop:sum@2:0.5 sums.c main.c sum.c
    expect_text err "hold no such loop (did you mean 'sum@1'?)"
    expect_status 1 qcc --qosprof-bake=loop:product@1:0.5 main.c sum.c
    expect_text err 'hold no such loop; it has gone'
    expect_status 0 qcc "--qosprof-bake=$halved" sums.c main.c sum.c
    expect_empty err
}

test_the_other_programs_of_a_build_are_left_alone() {
    mkdir one two
    echo 'int main(void) { int s = 0; for (int i = 0; i < 10; i++) s += i; return s; }' >one/main.c
    sed 's/10/5/' one/main.c >two/main.c
    qcc -o instrumented one/main.c
    printf '#!/bin/sh\n./instrumented\nexit 0\n' >run && chmod +x run
    write_plan ./run loop:main@1:0.5
    expect_status 1 bake -o second two/main.c
    expect_text err --qosprof-bake-program=NAME
    bake --qosprof-bake-program=first -o first one/main.c
    bake --qosprof-bake-program=first -o second two/main.c
    expect_status 20 ./first
    expect_status 10 ./second
}

# ---- Build systems ----

test_the_test_programs_of_build_systems_link() {
    plan_for_sum
    local compiler="qcc --qosprof-bake=$PWD/plan.json"
    printf '%s\n' 'AC_INIT([sum], [1])' AC_PROG_CC 'AC_CHECK_FUNCS([puts])' >configure.ac
    autoconf
    expect_status 0 ./configure "CC=$compiler"
    expect_text out 'checking for puts... yes'
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(Sum C)' \
        'add_executable(program main.c sum.c)' >CMakeLists.txt
    CC=$compiler cmake -B by-cmake && cmake --build by-cmake
    printf '%s\n' "project('sum', 'c')" "executable('program', 'main.c', 'sum.c')" >meson.build
    CC=$compiler meson setup by-meson && meson compile -C by-meson
    expect_equal "$(by-cmake/program) $(by-meson/program)" '20 20'
}

test_the_plan_is_a_prerequisite() {
    plan_for_sum
    bake -MMD -MP -c sum.c
    expect_equal "$(xargs <sum.d)" 'sum.o: sum.c plan.json plan.json:'
    expect_equal "$(bake -MM sum.c)" 'sum.o: sum.c plan.json'
    write_fortran
    qfortran --qosprof-bake=plan.json -cpp -MD -c total.f90
    expect_text total.d plan.json
}

test_ccache_and_precompiled_headers_notice_a_changed_plan() {
    local rate expected
    plan_for_sum
    export CCACHE_DIR=$PWD/cache
    cp sum.c sum.h
    echo '#include "sum.h"' >user.c
    qcc --qosprof-bake=loop:other@1:0.5 sum.h
    while read -r rate expected; do
        edit_plan ".best.perforate = \"loop:sum@1:$rate\""
        ccache qosprof-gcc --qosprof-bake=plan.json -c sum.c -o front.o
        QOSPROF_CC='ccache gcc' bake -c sum.c -o behind.o
        bake -o front main.c front.o
        bake -o behind main.c behind.o
        bake -o precompiled main.c user.c
        expect_equal "$(./front) $(./behind) $(./precompiled)" "$expected $expected $expected"
    done <<<$'0.5 20\n0.75 12\n0.5 20'
    bake sum.h
    expect_status 0 bake -H -o precompiled main.c user.c
    expect_text err '! sum.h.gch'
    expect_equal "$(./precompiled)" 20
}

write_cmake_project() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(Sum C)' 'find_package(QoSProf REQUIRED)' \
        'add_library(sum sum.c)' 'add_executable(program main.c)' \
        'target_link_libraries(program sum)' "qosprof_instrument($1)" >CMakeLists.txt
}

test_cmake_builds_again_when_the_plan_changes_and_checks_its_links() {
    plan_for_sum
    write_cmake_project 'sum BAKE plan.json'
    cmake -G Ninja -B 'a build' -Werror=dev -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON \
        -DCMAKE_POLICY_DEFAULT_CMP0069=NEW
    cmake --build 'a build'
    expect_equal "$('a build/program')" 20
    expect_equal "$(readelf -d 'a build/program' | grep -c qosprof)" 0
    edit_plan '.best.perforate = "loop:sum@1:0.75"'
    cmake --build 'a build'
    expect_equal "$('a build/program')" 12
    edit_plan '.best.perforate = "loop:f::lambda#1::operator[]%2C@1:0.5"'
    expect_status 1 cmake --build 'a build'
    expect_text out "cannot bake 'loop:f::lambda#1::operator[]%2C@1:0.5': 'program' and"
    write_cmake_project 'sum BAKE plan.json BAKE_PROGRAMS other* BAKE_SEED 3'
    cmake --build 'a build'
    echo '[' >plan.json
    expect_status 1 cmake -B 'a build'
    expect_text err 'line 2, column 1: found the end of the file'
}

test_the_commands_in_the_manual_work() {
    write_sum
    sed -i 's/sum(10)/sum(300000)/' main.c
    sed -i 's/total += i;/total = (total + i) >> 1;/' sum.c
    echo 'int main(void) { return 0; }' >tool.c
    printf 'made: main.o sum.o\n\t%s\n' "\$(CC) -o \$@ \$^" >Makefile
    write_cmake_project 'sum program'
    run_documented "$ROOT/docs/shipping.md"
    local expected
    expected=$(QOSPROF_PLAN=plan.json ./program)
    [[ $expected != $(./program) ]] || fail "the plan changes nothing"
    expect_json plan.json '.candidates[0].fingerprint | length' 16
    expect_equal "$(./shipped) $(./made) $(release/program)" "$expected $expected $expected"
}
