# shellcheck shell=bash
# The QOSPROF_ variables, in programs built with qcc.

# main@1 prints the digits that it visits. idle@1 is never reached, list@1 has no trip count, and
# spin@1 has no test.
build_digits() {
    cat >digits.c <<'END'
#include <stdio.h>
struct node { struct node *next; };
void idle(int n) { for (int i = 0; i < n; i++) puts("idle"); }
void list(struct node *p) { for (; p; p = p->next) puts("node"); }
void spin(void) { for (;;) if (getchar() < 0) break; }
int main(void)
{
    for (int i = 0; i < 10; i++)
        printf("%d", i);
    return 3;
}
END
    qcc -O2 "$@" digits.c -o digits
}

# expect_line TEXT...: the file err is one line from the runtime, with each text in it.
expect_line() {
    local text
    expect_equal "$(grep -c '^qosprof: ' err)/$(wc -l <err)" 1/1 "lines in '$(cat err)'"
    for text; do
        expect_text err "$text"
    done
}

# expect_digits STATUS OUTPUT SETTING...
expect_digits() {
    expect_status "$1" env "${@:3}" ./digits
    expect_equal "$(cat out)" "$2" "output with ${*:3}"
}

test_the_manuals_example_prints_what_it_says() {
    run_documented "$ROOT/docs/environment.md"
    expect_equal "$(cat out)" "$(sed -n 's/.*\/sum  *# //p' documented.sh)"
    expect_empty err
    expect_json sum.json '.contexts[0].loops[0].iterations' 100
}

test_the_manual_lists_every_variable() {
    expect_equal "$(sed -n 's/^| .\(QOSPROF_[A-Z_]*\)=.*/\1/p' "$ROOT/docs/environment.md" | sort)" \
        "$(sed -n 's/^ *{"\(QOSPROF_[A-Z_]*\)".*/\1/p' "$ROOT/runtime/settings.c" | sort)"
}

test_without_a_variable_nothing_is_printed_or_written() {
    build_digits
    expect_digits 3 0123456789
    expect_empty err
    expect_digits 3 0123456789 QOSPROF_PROFILE= QOSPROF_PERFORATE= QOSPROF_STRICT=1
    expect_empty err
    expect_equal "$(find . -type f | sort | xargs)" './digits ./digits.c ./err ./out'
}

test_each_kind_of_selector_works_in_a_dynamic_and_a_static_program() {
    local link selector
    for link in -pie -static; do
        build_digits "$link"
        for selector in 4 main@1 main@1~digits.c digits.c:8; do
            expect_digits 3 02468 QOSPROF_STRICT=1 "QOSPROF_PERFORATE=loop:$selector:0.5"
            expect_empty err
        done
    done
}

test_a_malformed_entry_disables_them_all() {
    local entry
    build_digits
    for entry in loop:1:2 loop:1:0.5:smaple loop:1:0.5:scale:fill main@1:0.5; do
        expect_digits 3 0123456789 "QOSPROF_PERFORATE=loop:main@1:0.5,$entry"
        expect_line "'$entry'" 'no loop is perforated'
        expect_digits 125 '' QOSPROF_STRICT=1 "QOSPROF_PERFORATE=$entry"
    done
}

test_an_entry_that_does_nothing_gets_a_line_and_the_others_hold() {
    local entry strict cause
    build_digits
    while read -r entry strict cause; do
        expect_digits 3 02468 "QOSPROF_PERFORATE=$entry,loop:main@1:0.5"
        expect_line "'$entry'" "$cause"
        expect_digits "$strict" 02468 QOSPROF_STRICT=1 "QOSPROF_PERFORATE=$entry,loop:main@1:0.5"
    done <<'END'
loop:absent@1:0.5 125 matched no loop; 'qosprof loops'
loop:99:0.5 125 matched no loop; 'qosprof loops'
loop:lsit@1:0.5 125 matched no loop (did you mean 'list@1'?)
loop:IDLE@2:0.5 125 matched no loop (did you mean 'idle@1'?)
loop:spin:0.5 125 matched no loop (did you mean 'spin@1'?)
loop:idle@1:0.5 3 idle@1 (digits.c:3) never ran
loop:list@1:0.5:truncate 125 does not allow the strategy truncate: the test
loop:spin@1:0.5 125 is not perforable: the loop has no test
END
}

test_a_plan_perforates_and_an_entry_overrides_it() {
    build_digits
    printf '\xef\xbb\xbf{"format": "qosprof-explore", "version": 1,\r\n%s\r\n' \
        '"best": {"perforate": "loop:main@1:0.7:truncate"}}' >plan.json
    expect_digits 3 012 QOSPROF_PLAN=plan.json
    expect_empty err
    expect_digits 3 012 QOSPROF_PLAN=<(cat plan.json)
    expect_digits 3 0123456789 QOSPROF_PLAN=plan.json QOSPROF_PERFORATE=loop:main@1:0
    expect_empty err
    expect_digits 3 0123456789 QOSPROF_PLAN=digits.c QOSPROF_PERFORATE=loop:main@1:0.5
    expect_line QOSPROF_PLAN=digits.c 'line 1, column 1'
}

test_the_sample_report_is_a_plan() {
    build_digits
    expect_digits 3 02468 "QOSPROF_PLAN=$ROOT/t/samples/explore-1.json"
}

test_a_program_that_waits_for_its_plan_can_be_stopped() {
    build_digits
    mkfifo plan
    expect_status 124 timeout -k 20 0.2 env QOSPROF_PLAN=plan ./digits
}

test_random_repeats_with_its_seed_at_every_level() {
    local level seed
    export QOSPROF_PERFORATE=loop:main@1:0.5:random
    for level in 0 3; do
        build_digits "-O$level"
        for seed in '' 0 1 2; do
            expect_status 3 env "QOSPROF_SEED=$seed" ./digits
            echo "$(cat out)." >>"seeds-$level"
        done
    done
    cmp seeds-0 seeds-3
    expect_equal "$(uniq -c seeds-0 | awk '{ printf $1 }')" 211 'runs with equal output'
}

test_an_unknown_clock_is_said_to_be_unavailable() {
    build_digits
    expect_digits 3 0123456789 QOSPROF_PROFILE=p.json QOSPROF_CLOCK=sundial
    expect_line QOSPROF_CLOCK=sundial 'no such clock'
    expect_json p.json .clock work
}

test_a_profile_that_cannot_be_written_harms_nothing() {
    build_digits
    expect_digits 3 0123456789 QOSPROF_PROFILE=absent/p.json
    expect_line absent/p.json 'No such file or directory'
    echo earlier >p.json
    expect_status 3 bash -c 'ulimit -f 1; QOSPROF_PROFILE=p.json exec ./digits'
    expect_line p.json 'File too large'
    expect_equal "$(cat p.json; find . -name '*.tmp')" earlier
}

test_the_work_limit_stops_a_spinning_loop_or_recursion() {
    cat >hang.c <<'END'
volatile int stop;
__attribute__((noinline)) void branch(int n) { if (n && !stop) { branch(n - 1); branch(n - 1); stop = 0; } }
int main(int count, char **words)
{
    if (count > 1)
        branch(60);
    while (!stop)
        continue;
}
END
    qcc -O2 hang.c -o hang
    local argument
    export QOSPROF_WORK_LIMIT=100000
    for argument in '' recurse; do
        expect_status 124 env QOSPROF_PROFILE=p.json ./hang $argument
        expect_line QOSPROF_WORK_LIMIT=100000
        expect_json p.json '[.ended, (.contexts[0].total / 1000 | floor)]' '["work-limit",100]'
    done
    expect_status 124 ./hang
    build_digits
    expect_digits 3 0123456789
}

test_the_work_limit_stops_loops_that_only_seem_to_end() {
    cat >hang.c <<'END'
#include <limits.h>
volatile int stop;
char text[256] = "x";
static void walk(int n, int step) { for (int i = 0; i < n; i += step) stop = 0; }
int main(int count, char **words)
{
    long steps = 0;
    unsigned char place = 0;
    switch (*words[1]) {
    case 'l': while (steps < LONG_MAX && !stop) steps++; break;
    case 'r': while (text[place] != 'y') place++, stop = 0; break;
    case 'c': for (char *p = text; p[-steps] == 'x'; p++, steps++) stop = 0; break;
    case 'n': for (; place != count - 1; place += 2) stop = 0; break;
    case 'b': for (; place < 150 * count; place++) stop = 0; break;
    case 'z': for (; steps < count; steps += count - 2) stop = 0; break;
    case 'i': for (unsigned i = 0; i <= count - 3U; i++) stop = 0; break;
    case 'o': for (unsigned i = 0; i < count - 3U; i += 2) stop = 0; break;
    case 's': for (unsigned char i = 0; i != 10; i += 4) stop = 0; break;
    case 'f': walk(count, 0); break;
    case 'w': for (unsigned long i = 0; i <= count - 3UL; i++) stop = 0; break;
    }
    return steps + place;
}
END
    qcc -O2 hang.c -o hang
    local shape
    for shape in long-bound ring cancelling never-equal byte zero-step inclusive overshoot folded wide short; do
        expect_status 124 env QOSPROF_WORK_LIMIT=100000 timeout -s KILL 20 ./hang $shape
    done
}

test_loops_that_end_by_themselves_have_no_check_of_the_limit() {
    cat >ends.c <<'END'
void scale(float *v, long n) { for (long i = 0; i < n; i++) v[i] *= 2; }
int find(const short *v, int x) { int i = 0; while (v[i] < x) i++; return i; }
int match(char *a, char *b, int n) { int i = 0; while (i < n && a[i] == b[i]) i++; return i; }
END
    echo 'void wait(volatile int *p) { while (*p) continue; }' >waits.c
    qcc -O2 --qosprof-only=profiling -S ends.c waits.c
    expect_equal "$(grep -l __qosprof_overrun ends.s waits.s)" waits.s 'files with a check'
}

test_a_set_group_id_program_ignores_every_variable() {
    build_digits -static
    chgrp 65534 digits 2>/dev/null || skip 'giving a file to another group needs root'
    ! findmnt -no OPTIONS -T . | grep -q nosuid || skip 'the folder is mounted nosuid'
    ! grep -q 'NoNewPrivs:.1' /proc/self/status || skip 'this process cannot gain privileges'
    chmod g+s digits
    expect_digits 3 0123456789 QOSPROF_PERFORATE=loop:main@1:0.5 QOSPROF_PROFILE=p.json \
        QOSPROF_SEED=x QOSPROF_STRICT=1
    expect_empty err
    [[ ! -e p.json ]] || fail 'a profile was written'
}
