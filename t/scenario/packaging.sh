# shellcheck shell=bash
# The Debian package, pkg-config, man pages and bash completion. No package is really installed.

# expect_main_job TREE: with nothing else of QoSProf in PATH
expect_main_job() (
    PATH=$1/bin:${PATH#"$BUILD/bin:"}
    cd "$(mktemp -d "$PWD/job.XXXXXX")" || exit
    cp "$1"/share/doc/qosprof/examples/pkg-config/area.c .
    gcc -O2 area.c -o plain
    qcc -O2 area.c -o area
    ldd area >libraries
    expect_text libraries "$1/lib/qosprof/lib/libqosprof.so"
    expect_equal "$(./area)" "$(./plain)"

    qosprof record -o profile.json -- ./area
    qosprof report --json profile.json >report.json
    expect_json report.json '.loops[] | select(.name == "main@2") | .iterations' 80000
    qosprof explore --timed-pairs 0 --memcheck best -o plan.json -- ./area
    expect_json plan.json '.best | .speedup > 2 and .loss < 0.1' true
    QOSPROF_STRICT=1 QOSPROF_PLAN=plan.json qosprof record -o profile.json -- ./area
    qosprof report --json profile.json >report.json
    expect_json report.json '[.loops[].skipped] | add > 0' true

    write_sum_function
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(Job C)' \
        'find_package(QoSProf REQUIRED)' 'add_library(sum SHARED sum.c)' \
        'qosprof_instrument(sum)' >CMakeLists.txt
    cmake -B b -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    cmake --build b
    expect_text b/CMakeCache.txt "QoSProf_DIR:PATH=$1/lib/cmake/QoSProf"
    qosprof loops --json b/libsum.so >loops.json
    expect_json loops.json '.loops[].name' sum@1
)

# The files as they stand are committed to a scratch repository, so that it is they that are tested.
clone_into() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    git init -q --bare origin.git
    git --git-dir=origin.git --work-tree="$ROOT" add -A
    git --git-dir=origin.git --work-tree="$ROOT" -c user.name=test -c user.email=test@test.invalid \
        commit -qm 'All files'
    git clone -q "file://$PWD/origin.git" "$1"
}

# One unoptimised build serves both, since a build is most of the time that this takes.
test_a_clone_and_its_deb_do_the_main_job_once_the_checkout_is_deleted() {
    slow
    clone_into checkout
    DEB_BUILD_OPTIONS=noopt env -u BUILD make -s -C checkout deb
    make -s -C checkout BUILD=build/deb install PREFIX="$PWD/installed"
    expect_equal "$(git -C checkout status --porcelain)" "" "what the build left in the sources"
    dpkg-deb --extract checkout/build/qosprof_*.deb root
    rm -rf checkout origin.git

    ! grep -rlF "$PWD/checkout" installed root || fail "those files name the checkout"
    expect_main_job "$PWD/installed"
    expect_main_job "$PWD/root/usr"
}

test_the_deb_depends_on_its_gcc_and_libraries_and_holds_one_plugin() {
    local deb major release
    major=$(gcc -dumpversion) release=$(gcc -dumpfullversion)
    "$ROOT/scripts/install" "$BUILD" tree
    mkdir -p tree/lib/qosprof/{plugins/other-cpu/15,targets/other-cpu}
    touch tree/lib/qosprof/{plugins/other-cpu/15/qosprof.so,targets/other-cpu/libqosprof.so}
    deb=$("$ROOT/packaging/deb" tree .)

    dpkg-deb --field "$deb" Depends | sed 's/, /\n/g' >depends
    expect_equal "$(grep -cE '^(libc6|libjansson4|libelf1[^ ]*|libxml2|gcc)( |$)' depends)" 5
    expect_text depends "gcc-$major (>= $release)"
    expect_text depends "gcc-$major (<< ${release%.0}.1~)"
    dpkg-deb --contents "$deb" >contents
    expect_equal "$(grep -c '/qosprof\.so$' contents)" 1 plugins
    ! grep -E 'other-cpu|installed-files' contents || fail "those do not belong in the package"
    expect_equal "$(awk '{ print $2 }' contents | sort -u)" root/root
    lintian --fail-on error,warning "$deb"
}

test_the_deb_is_the_same_whenever_and_wherever_it_is_packed() {
    slow
    export SOURCE_DATE_EPOCH=1700000000
    "$ROOT/scripts/install" "$BUILD" 'other tree'
    "$ROOT/packaging/deb" "$BUILD" first
    (umask 077 && TZ=Asia/Tokyo "$ROOT/packaging/deb" 'other tree' second)
    cmp first/*.deb second/*.deb
    SOURCE_DATE_EPOCH=yesterday expect_status 1 "$ROOT/packaging/deb" "$BUILD" third
    expect_text err 'expected seconds since 1970'
}

test_pkg_config_serves_a_moved_tree_with_lto_and_static_links() {
    local package link
    "$ROOT/scripts/install" "$BUILD" staged
    mv staged 'moved tree'
    export PKG_CONFIG_PATH="$PWD/moved tree/lib/pkgconfig"
    expect_equal "qosprof $(pkg-config --modversion qosprof)" "$(qosprof --version)"
    write_sum_function
    echo 'int sum(int); int main(void) { return sum(10); }' >main.c
    while read -r package link; do
        eval "gcc -O2 $link -c sum.c main.c $(pkg-config --cflags "$package")"
        eval "gcc -O2 $link sum.o main.o $(pkg-config --libs "$package")"
        expect_status 45 ./a.out
        QOSPROF_PERFORATE=loop:sum@1:0.5 expect_status 20 ./a.out
    done <<'EOF'
qosprof-static -static
qosprof-static -static-pie
qosprof -Wl,--as-needed
qosprof -flto
EOF
    ldd a.out >libraries
    expect_text libraries "$PWD/moved tree/"
}

test_meson_takes_qosprof_as_a_dependency() {
    write_sum_function
    echo 'int sum(int); int main(void) { return sum(10); }' >main.c
    # shellcheck disable=SC2016
    { echo "project('sum', 'c')" && documented "$ROOT/docs/cmake.md" meson; } >meson.build
    PKG_CONFIG_PATH=$BUILD/lib/pkgconfig meson setup b
    ninja -C b
    QOSPROF_PERFORATE=loop:sum@1:0.5 expect_status 20 b/program
}

test_the_pkg_config_example_builds_and_is_searched() {
    cp "$ROOT"/examples/pkg-config/{Makefile,area.c} .
    EDIT='s/qosprof explore/& --timed-pairs 0 --memcheck none -o plan.json/' \
        run_documented "$ROOT/examples/pkg-config/README.md"
    expect_json plan.json '.individual[] | select(.perforate == "loop:main@2:0.5:sample") |
        .verdict' perforatable
}

commands() {
    qosprof --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

man_page() {
    groff -man -Tascii -P-cbou -rHY=0 -rLL=200n -ww "$BUILD/share/man/man1/$1.1"
}

test_every_program_has_a_man_page_that_groff_accepts() {
    local name
    for name in $(ls "$BUILD/bin") $(commands | sed 's/^/qosprof-/'); do
        expect_status 0 man_page "$name"
        expect_empty err
        sed -n '/^NAME/{n;p}' out >names
        expect_text names "$name"
        expect_text out "$(qosprof --version)"
    done
    man_page qosprof >page
    expect_text page QOSPROF_PERFORATE=ENTRY
}

# The words of a text, less the headings and quotes that only a help or only a man page has.
words() {
    sed -E 's/^Usage: //; /^[A-Za-z]*:$/d; /^[A-Z]*$/d; s/`//g' | tr -s ' \n' '\n' | sed '/^$/d'
}

test_a_man_page_says_word_for_word_what_help_says() {
    local command
    for command in $(commands); do
        diff <(qosprof "$command" --help | words) \
            <(man_page "qosprof-$command" | sed -n '/^SEE ALSO/q; /^SYNOPSIS/,$p' | words)
    done
}

# offers LINE: what bash offers at the end of the line. It splits words at = as readline does.
# shellcheck disable=SC2016
offers() {
    XDG_DATA_DIRS=$BUILD/share:/usr/share COMP_LINE=$1 bash --norc -c '
        source /usr/share/bash-completion/bash_completion
        compopt() { :; }
        read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }"
        [[ $COMP_LINE != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_POINT=${#COMP_LINE}
        _completion_loader "$COMP_WORDS"
        read -r _ _ function _ < <(complete -p "$COMP_WORDS")
        "$function" "$COMP_WORDS"
        printf "%s\n" "${COMPREPLY[@]}"' | sort -u | paste -sd' '
}

test_bash_completes_commands_options_values_and_files() {
    local line expected
    touch profile.json
    expect_equal "$(offers 'qosprof ')" "$(commands | sort | xargs)"
    while IFS='|' read -r line expected; do
        expect_equal "$(offers "$line")" "$expected" "after '$line'"
    done <<'EOF'
qosprof rec|record
qosprof --v|--version
qosprof help expl|explore
qosprof report --js|--json
qosprof report --json pro|profile.json
qosprof report --min-share pro|
qosprof explore --strategy tr|truncate truncate-start
qosprof explore --strategy=ra|random
qosprof explore --rate=0.5 -j 2 --max-l|--max-loss
qosprof record -o pro|profile.json
qosprof record --clock=work -- qosprof-gfor|qosprof-gfortran
qosprof record -o x qosprof lo|loops
qosprof ctl 1 st|start status stop
qosprof ctl --timeout 2 1 perforate |off
qosprof ctl 1 snapshot pro|profile.json
qosprof top 1 pro|
qosprof nonsense --|
qcc --qosprof-on|--qosprof-only=perforation --qosprof-only=profiling
q++ --qosprof-only=pro|profiling
qosprof-gcc -fsanitize=undef|undefined
qfortran -c pro|profile.json
EOF
}

# shellcheck disable=SC2016
test_the_wrappers_options_are_the_same_in_manual_man_page_completion_and_cmake() {
    local option
    grep -oE '^\| `--qosprof-[a-z-]+' "$ROOT/docs/choosing.md" | cut -c4- | sort -u >expected
    expect_text expected --qosprof-only
    man_page qcc | grep -oE -e '--qosprof-[a-z-]+' | sort -u | diff expected -
    offers 'qcc --qosprof-' | grep -oE -e '--qosprof-[a-z-]+' | sort -u | diff expected -
    grep '^|' "$ROOT/docs/cmake.md" | grep -oE -e '--qosprof-[a-z-]+' | sort -u | diff expected -
    for option in $(offers 'qcc --qosprof-'); do
        case $option in
        --qosprof-bake*) qcc "${option}1" --qosprof-bake=loop:f@1:0.5 -fsyntax-only -x c /dev/null ;;
        *) qcc "${option/%=/=pattern}" -fsyntax-only -x c /dev/null ;;
        esac
    done
}

test_bash_offers_the_values_that_help_names() {
    local line expected
    while IFS='|' read -r line expected; do
        expect_equal "$(offers "qosprof $line ")" "$expected" "after '$line'"
    done <<'EOF'
explore --strategy|random sample truncate truncate-start
judge --metric|command exact numbers psnr size snr ssim
explore --order|arithmetic geometric harmonic loss speed
record --clock|cpu papi: wall work
export --to|aadl callgrind chrome csv folded marte marte-profile speedscope xml
import --format|babeltrace chrome csv ftrace perf qosprof
query --from|
flow --clock|
EOF
}
