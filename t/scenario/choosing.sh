# shellcheck shell=bash
# Options and annotations that say what is instrumented

write_project() {
    mkdir -p vendor
    cat >vendor/crc.h <<'EOF'
__attribute__((noinline)) static int crc(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += i;
    return sum;
}
EOF
    cat >main.c <<'EOF'
#include <stdio.h>
#include "vendor/crc.h"
static inline int twice(int x) { return 2 * x; }
__attribute__((noinline)) static int sum(int n)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        total += twice(i);
    return total;
}
int main(int argc, char **argv) { printf("%d %d\n", sum(9 + argc), crc(9 + argc)); }
EOF
}

# calls PROGRAM: "name:count" for each function.
calls() {
    qosprof record -o profile.json -- "$1" >/dev/null
    qosprof report --all --json profile.json |
        jq -r '[.functions[] | "\(.name):\(.count)"] | sort | join(" ")'
}

test_patterns_leave_out_files_and_functions() {
    local option
    write_project
    for option in exclude-file={'vendor/*','*.h',crc.h} exclude-function={crc,'c?[a-c]'} \
        include-file=main.c; do
        qcc -O2 "--qosprof-$option" main.c -o program
        expect_equal "$(loop_reasons ./program)" 'crc@1:excluded sum@1:' "$option"
        expect_equal "$(calls ./program)" 'main:1 sum:1' "$option"
    done
    expect_equal "$(nm program | grep -c 'crc.*\.p[er]' || true)" 0 'twins of crc'
    QOSPROF_PERFORATE=loop:crc@1:0.5,loop:sum@1:0.5 expect_status 0 ./program
    expect_equal "$(cat out)" '40 45'
    expect_text err 'left it out'

    qcc -O2 --qosprof-include-function={crc,sum} --qosprof-exclude-function=sum main.c -o program
    expect_equal "$(loop_reasons ./program)" 'crc@1: sum@1:excluded'
    expect_equal "$(calls ./program)" 'crc:1'
    qcc -O2 --qosprof-exclude-file=rc.h main.c -o program
    expect_equal "$(loop_reasons ./program)" 'crc@1: sum@1:'
}

test_choices_last_into_an_lto_link() {
    write_project
    qcc -O2 -flto --qosprof-exclude-function=crc --qosprof-context=twice -c main.c
    qcc main.o -o program
    expect_equal "$(calls ./program)" 'main:1 sum:1 twice:10'
}

test_a_build_can_be_for_profiling_or_for_perforation_alone() {
    write_project
    qcc -O2 --qosprof-only=profiling main.c -o program
    expect_equal "$(loop_reasons ./program)" 'crc@1:excluded sum@1:excluded'
    expect_equal "$(calls ./program)" 'crc:1 main:1 sum:1'
    expect_json profile.json '[.contexts[].loops[]?.iterations] | add' 20
    expect_equal "$(nm program | grep -c perforated || true)" 0

    qcc -O2 --qosprof-only=perforation main.c -o program
    expect_equal "$(QOSPROF_PERFORATE=loop:sum@1:0.5 ./program)" '40 45'
    expect_equal "$(nm program | grep -c profiled || true)" 0
    QOSPROF_PERFORATE=loop:sum@1:0.5 QOSPROF_PROFILE=profile.json expect_status 0 ./program
    expect_equal "$(cat out)" '40 45'
    qosprof report profile.json >report.txt
    expect_text report.txt only=perforation
    qosprof explore -- ./program >report.txt 2>&1 || true
    expect_text report.txt only=perforation
}

test_options_make_functions_exact_or_contexts() {
    write_project
    qcc -O2 --qosprof-exact=crc --qosprof-context='tw*' main.c -o program
    expect_equal "$(loop_reasons ./program)" 'crc@1:exact sum@1:'
    expect_equal "$(calls ./program)" 'crc:1 main:1 sum:1 twice:10'
}

test_library_loops_are_listed_on_request() {
    cat >main.cc <<'EOF'
#include <cstdio>
#include <numeric>
int main(int argc, char **)
{
    int values[] = {argc, 2, 4, 8};
    std::printf("%d\n", std::accumulate(values, values + 4, 0));
}
EOF
    q++ -O2 main.cc -o program
    expect_equal "$(loop_reasons ./program)" ''
    q++ -O2 --qosprof-library-loops main.cc -o program
    expect_equal "$(QOSPROF_PERFORATE=loop:std::accumulate@1:0.5 ./program)" 5
}

test_a_bad_option_is_named_with_what_was_expected() {
    write_sum_function
    export LC_ALL=C
    expect_status 1 qcc --qosprof-only=both -c sum.c
    expect_text err "'--qosprof-only' has the value 'both', expected 'profiling' or 'perforation'"
    expect_status 1 qcc --qosprof-exclude-file -c sum.c
    expect_text err 'expected a pattern'
    expect_status 1 qcc --qosprof-exclude=sum -c sum.c
    expect_text err "unrecognized option '--qosprof-exclude', expected one of context,"
}

write_annotated() {
    cat >"$1" <<'EOF'
#include <qosprof.h>
#include <stdio.h>
QOSPROF_CONTEXT static int twice(int x) { return 2 * x; }
QOSPROF_EXACT static int whole(int n);
static int whole(int n) { int i, sum = 0; for (i = 0; i < n; i++) sum += i; return sum; }
int main(void)
{
    int row, column, at = 0, sum = 0;
    for (row = 0; row < 4; row++) {
        QOSPROF_LOOP_NAME(rows);
        for (column = 0; column < 3; column++) {
            QOSPROF_LOOP_EXACT;
            QOSPROF_LOOP_NAME(columns);
            sum += twice(at++);
        }
    }
    printf("%d %d %d\n", at, sum, whole(4));
    return 0;
}
EOF
}

test_annotations_name_loops_and_keep_them_exact() {
    local build
    write_annotated main.c
    write_annotated main.cc
    for build in 'qcc -O2 -std=c89 main.c' 'q++ -O0 -std=c++98 main.cc'; do
        $build -Wall -Wextra -pedantic -Werror -o program
        expect_equal "$(loop_reasons ./program)" 'whole@1:exact main@rows: main@columns:exact'
        expect_equal "$(QOSPROF_PERFORATE=loop:main@rows:0.5 ./program)" '12 48 6'
        expect_equal "$(QOSPROF_PERFORATE=loop:main@1:0.5 ./program)" '12 48 6'
        expect_equal "$(calls ./program)" 'main:1 twice:12 whole:1'
    done
    qosprof record -o profile.json -- sh -c './program; ./program' >/dev/null
    qosprof report --all --json profile.json >report.json
    expect_json report.json '.loops[] | select(.name == "main@columns") | .iterations' 24
}

test_annotations_work_in_templates_and_lambdas() {
    cat >main.cc <<'EOF'
#include <qosprof.h>
template <typename T> constexpr T sum(T n)
{
    T total = 0;
    for (T i = 0; i < n; i++) { QOSPROF_LOOP_NAME(terms); QOSPROF_LOOP_EXACT; total += i; }
    return total;
}
QOSPROF_EXACT int main(int argc, char **)
{
    return [&] { while (argc < 3) argc++; return sum(argc) - sum<long>(argc); }();
}
EOF
    q++ -O2 main.cc -o program
    expect_equal "$(loop_reasons ./program)" 'sum@terms:exact main::lambda#1@1:exact'
}

test_annotated_code_builds_with_plain_gcc() {
    write_annotated main.c
    gcc -std=c89 -Wall -Wextra -pedantic -Werror -I"$ROOT/runtime/include" main.c -o program
    expect_equal "$(./program)" '12 132 6'
}

# expect_refused BODY MESSAGE
expect_refused() {
    printf '#include <qosprof.h>\nvoid f(int n) { %s }\n' "$1" >bad.c
    LC_ALL=C expect_status 1 qcc -c bad.c
    expect_text err bad.c:2:
    expect_text err "$2"
}

test_a_misplaced_annotation_is_an_error() {
    expect_refused 'QOSPROF_LOOP_EXACT; while (n--);' 'outside any loop'
    expect_refused 'while (n--) { QOSPROF_LOOP_NAME(a:1); }' "is 'a:1', expected an identifier"
    expect_refused 'while (n--) { QOSPROF_LOOP_NAME(a); QOSPROF_LOOP_NAME(b); }' "named 'a' already"
    expect_refused 'while (n--) QOSPROF_LOOP_NAME(a); while (n++) QOSPROF_LOOP_NAME(a);' \
        'another loop'
    expect_refused 'QOSPROF_EXACT int i;' 'expected a function'
}

test_the_manual_on_choosing_is_true() {
    run_documented "$ROOT/docs/choosing.md"
    expect_text out main@fill
    expect_text out exact
    expect_empty err
}
