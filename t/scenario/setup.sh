# shellcheck shell=bash
# Finding and installing packages, and .ci/run's verdict. Nothing real is installed: PATH holds only
# a few basic tools and stand-ins.

# stand_in NAME BODY
stand_in() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/bash\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# bare_machine UID
bare_machine() {
    local tool
    stand_in bin/id "echo $1"
    for tool in bash dirname env ln make tail; do
        ln -s "$(command -v "$tool")" bin/
    done
}

# It "installs" the lint tools.
add_apt() {
    # shellcheck disable=SC2016
    stand_in bin/apt-get 'echo "apt-get $*" >>calls
        for word; do [[ $word != @(clang-*|shellcheck) ]] || ln -s bash "bin/$word"; done'
}

on_it() {
    PATH=$PWD/bin "$@"
}

test_plain_make_names_what_is_missing_and_installs_nothing() {
    bare_machine 0
    add_apt
    expect_status 2 on_it make -C "$ROOT" BUILD="$PWD/build"
    expect_text err 'apt-get install gcc g++ '
    expect_text err libjansson-dev
    expect_text err gcc-12-plugin-dev
    [[ ! -e calls && ! -e $ROOT/calls && ! -e build ]] || fail "make did more than name them"
}

test_the_plugin_headers_are_named_for_the_compiler() {
    stand_in ./gcc-99 'echo 99.1.0'
    CC=./gcc-99 expect_status 1 "$ROOT/scripts/packages" check build
    expect_text err 'are missing: gcc-99-plugin-dev'
}

test_only_missing_packages_are_installed_and_they_are_announced() {
    bare_machine 0
    add_apt
    ln -s bash bin/clang-tidy
    expect_status 0 on_it "$ROOT/scripts/packages" install lint
    expect_text out 'with apt-get: clang-format shellcheck'
    expect_text calls 'install -y --no-install-recommends clang-format shellcheck'
    rm calls
    expect_status 0 on_it "$ROOT/scripts/packages" install lint
    expect_empty out
    expect_empty calls
}

test_other_users_install_through_sudo() {
    bare_machine 1000
    add_apt
    expect_status 1 on_it "$ROOT/scripts/packages" install lint
    expect_text err 'As root: apt-get install clang-format clang-tidy shellcheck'
    stand_in bin/sudo 'echo -n "sudo " >>calls; exec "$@"'
    expect_status 0 on_it "$ROOT/scripts/packages" install lint
    expect_equal "$(cut -d' ' -f1,2 calls | uniq)" 'sudo apt-get'
}

test_a_failed_installation_shows_what_apt_said() {
    bare_machine 0
    stand_in bin/apt-get 'echo "E: no network" >&2; exit 100'
    expect_status 1 on_it "$ROOT/scripts/packages" install lint
    expect_text err 'apt-get could not install them'
    expect_text err 'E: no network'
}

test_other_systems_are_told_the_names() {
    bare_machine 0
    expect_status 1 on_it "$ROOT/scripts/packages" install lint
    expect_text err 'are missing: clang-format clang-tidy shellcheck'
}

test_node_modules_are_installed_once_for_each_lock_file() {
    mkdir scripts
    cp "$ROOT"/scripts/packages{,.txt} scripts/
    echo 1 >package-lock.json
    stand_in bin/node true
    stand_in bin/npm 'echo "npm error: no network"; exit 1'
    PATH=$PWD/bin:$PATH
    expect_status 1 scripts/packages install node
    expect_text err 'npm error: no network'
    expect_status 1 scripts/packages check node
    expect_text err 'scripts/packages install node'

    stand_in bin/npm 'echo "$*" >>calls; mkdir -p node_modules'
    expect_status 0 scripts/packages install node
    expect_status 0 scripts/packages install node
    expect_status 0 scripts/packages check node
    expect_equal "$(grep -c '^ci .*--ignore-scripts' calls)" 1
    echo 2 >package-lock.json
    expect_status 0 scripts/packages install node
    expect_equal "$(wc -l <calls)" 2
}

test_the_lock_file_names_no_registry() {
    expect_json "$ROOT/package-lock.json" '[.packages[].resolved | values]' '[]'
}

# expect_ci LINT_STATUS TEST_SCRIPT STATUS LAST_LINE
expect_ci() {
    stand_in scripts/lint "echo linted; exit $1"
    stand_in bin/make "$2"
    PATH=$PWD/bin:$PATH expect_status "$3" .ci/run
    expect_equal "$(tail -n 1 out)" "$4"
}

test_ci_fails_for_any_failure_and_ends_with_the_count() {
    mkdir .ci
    cp "$ROOT/.ci/run" .ci/
    stand_in scripts/packages true
    expect_ci 0 'echo 5 passed, 0 failed' 0 '6 passed, 0 failed'
    expect_ci 2 'echo 5 passed, 0 failed' 1 '5 passed, 1 failed'
    expect_ci 0 'echo 3 passed, 2 failed; echo make: Error; exit 2' 1 '4 passed, 2 failed'
    expect_ci 0 'echo no compiler; exit 2' 1 '1 passed, 1 failed'
    expect_ci 0 'echo no count' 1 '1 passed, 1 failed'
    stand_in scripts/packages false
    expect_ci 0 'echo 5 passed, 0 failed' 1 '0 passed, 1 failed'
}

# make_in_build ARGUMENT...: what make would print goes in the file out.
make_in_build() {
    expect_status 0 make -C "$ROOT" --no-print-directory BUILD="$PWD/build" "$@"
}

test_other_flags_rebuild_but_neither_the_first_flags_nor_an_installation_does() {
    slow
    local object=$PWD/build/obj/runtime/plain/runtime/common/sort.o odd="-O1 -DNAME='\"a,b#\"'"
    local header
    header=$PWD/build/obj/plugin/$(gcc -dumpmachine)/$(gcc -dumpversion)/gcc-compat.h.gch
    mkdir -p build/obj
    make_in_build "$object" CFLAGS=-O0
    make_in_build "$object" CFLAGS=-O0
    expect_empty out
    make_in_build "$object" CFLAGS="$odd"
    expect_text out "$odd -fPIC"
    make_in_build --question "$object" CFLAGS="$odd" CXXFLAGS=-O0
    make_in_build --dry-run install
    expect_text out "$odd -fPIC"
    ! grep -qF -- "-o $object" out || fail "make install would compile with other flags"
    make_in_build --dry-run all
    expect_text out "-o $object"

    make_in_build "$header" CXX=true
    touch "$header"
    make_in_build "$header" CXX=true
    make_in_build "$header" CXX=true CXXFLAGS=-O0
    expect_text out '-O0 -x c++-header'
}
