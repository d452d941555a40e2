# shellcheck shell=bash
# The commands of docs/building.md, on a C library and a C++ program.

write_project() {
    write_sum_function
    cat >main.cc <<'EOF'
#include <cstdio>
extern "C" int sum(int n);
int main()
{
    for (int n = 10; n < 12; n++)
        std::printf("%d;", sum(n));
}
EOF
}

expect_perforated() {
    expect_equal "$("$1")" '45;55;'
    expect_equal "$(QOSPROF_PERFORATE=loop:sum@1:0.5,loop:main@1:0.5 "$1")" '20;'
}

write_makefile() {
    # shellcheck disable=SC2016
    echo 'program: main.o sum.o; $(CXX) $^ -o $@' >Makefile
}

test_make_builds_with_the_wrappers() {
    write_makefile
    write_project
    run_documented "$ROOT/docs/building.md" Make
    expect_perforated ./program
}

test_make_builds_through_ccache() {
    write_makefile
    export CCACHE_DIR=$PWD/store
    write_project
    run_documented "$ROOT/docs/building.md" ccache
    expect_perforated ./program
    ccache --print-stats >statistics
    expect_text statistics $'cache_miss\t2'
}

test_cmake_builds_with_the_wrappers() {
    cat >CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.16)
project(sum C CXX)
add_library(sum SHARED sum.c)
add_executable(program main.cc)
target_link_libraries(program sum)
target_precompile_headers(program PRIVATE <cstdio>)
set_target_properties(program PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS program sum)
EOF
    write_project
    run_documented "$ROOT/docs/building.md" CMake
    expect_perforated build-qosprof/program
    expect_text out 'The C compiler identification is GNU'
    expect_empty err
    # Installing rewrites the run path.
    cmake --install build-qosprof --prefix installed
    expect_perforated installed/bin/program
}

# With Ninja, CMake preprocesses Fortran in a step of its own.
test_cmake_builds_fortran_with_the_wrappers() {
    write_sum_function
    cat >main.F90 <<'EOF'
interface
  integer function total(n) bind(c, name='sum')
    integer, value :: n
  end function
end interface
print '(i0)', total(10)
end
EOF
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(sum C Fortran)' \
        'add_executable(program main.F90 sum.c)' >CMakeLists.txt
    CC=qcc FC=qfortran expect_status 0 cmake -G Ninja -B build
    expect_text out 'The Fortran compiler identification is GNU'
    cmake --build build
    expect_equal "$(build/program)" 45
    expect_equal "$(QOSPROF_PERFORATE=loop:sum@1:0.5 build/program)" 20
}

test_meson_builds_with_the_wrappers() {
    cat >meson.build <<'EOF'
project('sum', 'c', 'cpp', default_options: ['werror=true'])
executable('program', 'main.cc', link_with: shared_library('sum', 'sum.c'))
executable('whole', 'main.cc', 'sum.c', install: true)
EOF
    write_project
    run_documented "$ROOT/docs/building.md" Meson
    expect_perforated build-qosprof/program
    meson install -C build-qosprof --destdir "$PWD/installed"
    expect_perforated installed/usr/local/bin/whole
}

test_autotools_build_with_the_wrappers() {
    cat >configure.ac <<'EOF'
AC_INIT([sum], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
EOF
    cat >Makefile.am <<'EOF'
lib_LTLIBRARIES = libsum.la
libsum_la_SOURCES = sum.c
# This makes libtool link the library as C++, which it does under -nostdlib.
nodist_EXTRA_libsum_la_SOURCES = none.cc
bin_PROGRAMS = program
program_SOURCES = main.cc
program_LDADD = libsum.la
EOF
    autoreconf --install
    write_project
    run_documented "$ROOT/docs/building.md" Autotools
    expect_perforated ./program
}
