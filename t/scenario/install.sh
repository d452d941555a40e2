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

test_the_documented_commands_install_and_uninstall() {
    echo "install uninstall:; \$(MAKE) -C '$ROOT' -o all BUILD='$BUILD' \$@" >Makefile
    HOME=$PWD run_documented "$ROOT/docs/installing.md" Installing
    expect_status 0 .local/bin/qosprof --help
    cmp "$ROOT/docs/installing.md" .local/share/doc/qosprof/docs/installing.md
    (cd .local/share/doc/qosprof && ls docs/holding.svg examples/{ci/work.yml,pricer/{model.json,train-1.txt}})
    HOME=$PWD run_documented "$ROOT/docs/installing.md" Uninstalling
    [[ ! -e .local ]] || fail "something is left: $(find .local)"
}

uninstall_from() {
    make -s -C "$ROOT" BUILD="$PWD/nothing-built" uninstall "$@"
}

test_uninstalling_leaves_exactly_what_others_put_there() {
    local tree="it's staged/opt"
    mkdir -p "$tree"/{bin,include,share/man/man1}
    touch "$tree"/{bin/other,share/man/man1/qosprof-notes.1}
    find "$tree" >expected
    install_into DESTDIR="$PWD/it's staged" PREFIX=/opt
    install_into DESTDIR="$PWD/it's staged" PREFIX=/opt
    touch "$tree/lib/pkgconfig/later.pc"
    printf '%s\n' "$tree"/lib{,/pkgconfig{,/later.pc}} >>expected
    mkdir -p "$tree/lib/qosprof"/{plugins/other-cpu/15,targets/other-cpu}
    touch "$tree/lib/qosprof"/{plugins/other-cpu/15/qosprof.so,targets/other-cpu/libqosprof.a}

    uninstall_from DESTDIR="$PWD/it's staged" PREFIX=/opt
    expect_equal "$(find "$tree" | sort)" "$(sort expected)"
    expect_status 2 uninstall_from DESTDIR="$PWD/it's staged" PREFIX=/opt
    expect_text err 'has put no QoSProf in'
}

test_installing_removes_what_only_an_older_version_had() {
    install_into PREFIX="$PWD/tree"
    find tree | sort >expected
    mkdir tree/lib/qosprof/old
    touch tree/lib/qosprof/old/file
    printf '%s\n' lib/qosprof/old/{,file} >>tree/lib/qosprof/installed-files
    install_into PREFIX="$PWD/tree"
    find tree | sort | diff expected -
}

test_an_installation_that_failed_can_be_removed() {
    mkdir -p tree/share
    touch tree/share/doc
    expect_status 2 install_into PREFIX="$PWD/tree"
    [[ -e tree/bin/qcc ]] || fail "it failed too early to tell"
    uninstall_from PREFIX="$PWD/tree"
    expect_equal "$(find tree | paste -sd' ')" 'tree tree/share tree/share/doc'
}

test_a_damaged_manifest_removes_nothing() {
    install_into PREFIX="$PWD/tree"
    touch precious
    echo ../precious >>tree/lib/qosprof/installed-files
    expect_status 2 uninstall_from PREFIX="$PWD/tree"
    expect_text err "found '../precious', expected a path inside the tree"
    ls precious tree/bin/qcc
}
