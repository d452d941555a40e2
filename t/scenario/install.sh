# shellcheck shell=bash
# make install, and the tree that it leaves.

# The tests have built everything, so "all" is taken as done.
install_into() {
    make -s -C "$ROOT" -o all BUILD="$BUILD" install "$@"
}

test_an_installed_tree_works_after_it_is_moved() {
    local tree="$PWD/moved, with spaces"
    install_into DESTDIR="$PWD/it's staged" PREFIX=/opt/qosprof
    mv "it's staged/opt/qosprof" "$tree"
    ln -s "$tree/bin/qcc" qcc
    cat >sum.c <<'EOF'
#include <stdio.h>
int main(void)
{
    int total = 0;
    for (int i = 0; i < 10; i++)
        total += i;
    printf("%d\n", total);
}
EOF
    ./qcc -v sum.c -o dynamic 2>said
    ./qcc -v -static sum.c -o static 2>>said
    ! grep -F "$BUILD/" said || fail "the installed wrapper uses the build folder"
    ldd dynamic >libraries
    expect_text libraries "$tree/lib/qosprof/lib/libqosprof.so"
    expect_equal "$(QOSPROF_PERFORATE=loop:1:0.5 ./dynamic)" 20
    expect_equal "$(QOSPROF_PERFORATE=loop:1:0.5 ./static)" 20
    "$tree/bin/qosprof" loops --json dynamic >loops.json
    expect_json loops.json '.loops[].name' main@1
}

test_installing_twice_leaves_one_tree_that_all_can_read() {
    umask 077
    install_into PREFIX="$PWD/tree"
    find tree | sort >first
    install_into PREFIX="$PWD/tree"
    find tree | sort | diff first -
    expect_equal "$(find tree ! -perm -o=r -o -name '*.o' -o -name '*.new')" ""
    expect_equal "$(readlink tree/bin/q++)" qcc
    cmp "$ROOT/LICENSE" tree/share/doc/qosprof/LICENSE
}

test_a_tree_that_cannot_serve_says_why() {
    echo 'int main(void) { return 0; }' >empty.c
    install_into PREFIX="$PWD/a:b"
    expect_status 1 a:b/bin/qcc empty.c
    expect_text err 'has a colon'
    rm a:b/lib/libqosprof.a
    expect_status 1 a:b/bin/qcc -static empty.c
    expect_text err "libqosprof.a' is missing"
}

test_other_software_under_the_prefix_stays_unseen() {
    install_into PREFIX="$PWD/tree"
    echo 'int main(void) { return 0; }' >empty.c
    echo 'not a library' >tree/lib/libm.so.6
    tree/bin/qcc empty.c -Wl,--no-as-needed -lm -o program
    ./program
    mkdir -p tree/include
    touch tree/include/other.h
    echo '#include <other.h>' >other.c
    expect_status 1 tree/bin/qcc -c other.c
    expect_text err 'other.h: No such file'
}

test_the_documented_command_installs() {
    echo "install:; \$(MAKE) -C '$ROOT' -o all BUILD='$BUILD' install" >Makefile
    HOME=$PWD run_documented "$ROOT/docs/building.md" Installing
    expect_status 0 .local/bin/qosprof --help
    cmp "$ROOT/docs/building.md" .local/share/doc/qosprof/docs/building.md
}
