# shellcheck shell=bash
# What every scenario can use. A scenario file defines functions named test_<claim>. t/run calls
# each in an empty scratch folder, under `set -euo pipefail`, with the built tools first in PATH,
# ROOT naming the checkout and BUILD the build folder.

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

skip() {
    printf '%s\n' "$*" >&2
    exit 77
}

# slow: leaves the test to `make test-all`, so that `make test` fits in CI's 20 minutes.
slow() {
    [[ ${SLOW_TESTS-} ]] || skip "it is slow: make test-all runs it"
}

# need_node: skips the test unless Node and the packages of package.json are installed.
need_node() {
    "$ROOT/scripts/packages" check node 2>/dev/null || skip "run: scripts/packages install node"
}

# need_browser: the same, and Chromium too. Exports its path as CHROMIUM, unless that is set.
need_browser() {
    need_node
    CHROMIUM=$(command -v "${CHROMIUM:-chromium}") || skip "there is no chromium"
    export CHROMIUM
}

# need_gcc_11: skips the test unless there is a GCC 11, and its plugin in the folder GCC_11_BUILD.
need_gcc_11() {
    GCC_11_BUILD=$BUILD/t/gcc-11
    command -v gcc-11 >/dev/null || skip "there is no gcc-11"
    [[ -d $GCC_11_BUILD/lib ]] || skip "GCC 11 has no plugin here; make check builds it"
}

# add_gcc_11_plugin TREE: to a copy of the built tree.
add_gcc_11_plugin() {
    need_gcc_11
    "$ROOT/scripts/install-plugin" "$GCC_11_BUILD" "$1" "$(gcc-11 -dumpmachine)" 11
}

# expect_equal ACTUAL EXPECTED [WHAT]
expect_equal() {
    [[ $1 == "$2" ]] || fail "${3:-value}: got '$1', expected '$2'"
}

# expect_status STATUS COMMAND...: leaves the command's output in the files out and err.
expect_status() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$expected" ]] || fail "$* ended with $status, expected $expected: $(cat err)"
}

# expect_text FILE TEXT
expect_text() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 2000 "$1")"
}

expect_empty() {
    [[ ! -s $1 ]] || fail "$1 is not empty: $(head -c 2000 "$1")"
}

# expect_json FILE FILTER EXPECTED: the jq filter's compact, raw output is EXPECTED.
expect_json() {
    expect_equal "$(jq -cr "$2" "$1")" "$3" "$2"
}

# loop_reasons PROGRAM: "name:reason" for each loop, in the order of their numbers.
loop_reasons() {
    qosprof loops --json "$1" | jq -r '[.loops[] | "\(.name):\(.reason // "")"] | join(" ")'
}

# shellcheck source=t/manual/lib.sh
source "$ROOT/t/manual/lib.sh"

# sum(10) is 45, and 20 with every other iteration of sum@1 skipped.
write_sum_function() {
    cat >sum.c <<'EOF'
int sum(int n)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        total += i;
    return total;
}
EOF
}

# The same, with a main.c that prints sum(10).
write_sum() {
    write_sum_function
    cat >main.c <<'EOF'
#include <stdio.h>
int sum(int n);
int main(void)
{
    printf("%d\n", sum(10));
}
EOF
}
