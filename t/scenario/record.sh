# shellcheck shell=bash
# qosprof record

# build NAME BODY: a program whose main has the body, and may call work(n) to iterate n times.
build() {
    cat >"$1.c" <<EOF
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile sig_atomic_t sink, signals;
static void count_signal(int number) { signals++; }
static void work(int n) { for (int i = 0; i < n; i++) sink = i; }
int main(int argc, char **argv) { $2 }
EOF
    qcc -O1 "$1.c" -o "$1"
    mkdir -p scratch
    export TMPDIR=$PWD/scratch
}

# expect_loops PROFILE 'NAME INVOCATIONS ITERATIONS'
expect_loops() {
    qosprof report --json --all "$1" >report.json
    expect_json report.json '[.loops[] | select(.name | startswith("work@"))
        | .name, .invocations, .iterations] | join(" ")' "$2"
}

expect_no_scratch() {
    expect_equal "$(ls -A scratch)" "" "scratch files"
}

test_the_command_keeps_its_arguments_streams_and_status() {
    build echo 'work(7); printf("%s|%s|%c", argv[1], argv[2], getchar()); fputs("e", stderr); return 3;'
    expect_status 3 qosprof record -o p.json --clock work ./echo --help 'a b' <<<x
    expect_equal "$(cat out) $(cat err)" '--help|a b|x e'
    expect_loops p.json 'work@1 1 7'
    expect_no_scratch
}

test_report_finds_the_default_file() {
    build seven 'work(7);'
    expect_status 0 qosprof record ./seven
    expect_text err 'wrote qosprof-profile.json'
    expect_status 0 qosprof report
    expect_text out 'work@1'
}

test_forked_children_are_merged_and_nothing_counts_twice() {
    build forks 'work(1); if (!fork()) { work(20); if (!fork()) work(300); } wait(NULL);'
    expect_status 0 qosprof record -o p.json ./forks
    expect_loops p.json 'work@1 3 321'
    expect_json report.json '.functions[] | select(.name == "main") | .count' 1
    expect_json p.json .processes 3
    expect_equal "$(echo p.json*)" p.json
}

test_a_script_gives_one_report_whatever_the_order_of_its_programs() {
    build one 'work(atoi(argv[1]));'
    build two 'work(500);'
    qosprof record -o p.json -- sh -c './one 10 & ./one 30 & ./two; wait'
    expect_loops p.json 'work@1~one.c 2 40 work@1~two.c 1 500'
    qosprof record -o q.json -- sh -c './two; ./one 30; ./one 10'
    qosprof report --json --all q.json | cmp - report.json
}

test_the_environment_can_perforate_but_not_divert_the_profile() {
    build ten 'work(10);'
    mkdir '100%p'
    TMPDIR='100%p' QOSPROF_PROFILE=other.json QOSPROF_PERFORATE=loop:work@1:0.5 \
        qosprof record -o 'p%p.json' ./ten
    expect_loops 'p%p.json' 'work@1 1 5'
    expect_json report.json '.loops[0].skipped' 5
    [[ ! -e other.json ]] || fail "the inherited QOSPROF_PROFILE was used"
}

test_the_profile_can_go_down_a_pipe() {
    build ten 'work(10);'
    qosprof record -o - ./ten | expect_loops - 'work@1 1 10'
}

test_its_own_failures_have_the_statuses_of_env() {
    build mark 'fclose(fopen("ran", "w"));'
    expect_status 127 qosprof record ./absent
    expect_text err 'cannot run ./absent: No such file'
    expect_status 127 qosprof record mark
    expect_text err 'try ./mark'
    expect_status 126 qosprof record ./mark.c
    expect_status 125 qosprof record
    expect_status 125 qosprof record --outptu p.json ./mark
    expect_status 125 qosprof record --clock sundial ./mark
    expect_text err "found 'sundial', expected work"
    expect_status 125 qosprof record -o absent/p.json ./mark
    expect_text err 'absent/p.json: cannot write'
    expect_status 125 qosprof record -o mark ./mark
    expect_text err 'would replace the program'
    TMPDIR=absent expect_status 125 qosprof record ./mark
    [[ ! -e ran && ! -e qosprof-profile.json ]] || fail "the command ran"
    expect_no_scratch
}

test_a_run_with_no_profile_says_why_and_leaves_the_earlier_one() {
    build abrupt 'work(1); if (argc > 1) raise(SIGKILL); syscall(SYS_exit_group, 0);'
    echo earlier >p.json
    expect_status 125 qosprof record -o p.json true
    expect_text err 'true is not built with qcc'
    expect_status 4 qosprof record -o p.json sh -c 'exit 4'
    expect_status 125 qosprof record -o p.json ./abrupt
    expect_text err 'ends by _exit'
    expect_status 137 qosprof record -o p.json ./abrupt kill
    expect_text err 'a signal ended ./abrupt (Killed)'
    expect_equal "$(cat p.json)" earlier
    expect_no_scratch
}

test_profiles_that_cannot_be_saved_are_kept() {
    build ten 'work(10);'
    mkdir gone
    expect_status 125 qosprof record -o gone/p.json sh -c './ten; rmdir gone'
    expect_text err "kept in $TMPDIR/qosprof-"
    expect_loops scratch/qosprof-*/profile.* 'work@1 1 10'
}

build_sleeper() {
    build sleeper 'signal(SIGTERM, count_signal); signal(SIGINT, count_signal); alarm(60);
        fclose(fopen("ready", "w")); while (!signals) usleep(1000);
        usleep(100000); work(signals); return 9;'
}

await_sleeper() {
    timeout 60 sh -c 'until [ -e ready ]; do sleep 0.02; done'
    rm ready
}

test_a_signal_to_record_reaches_the_command() {
    local signal status
    build_sleeper
    for signal in TERM:9 HUP:129; do
        env --default-signal=HUP qosprof record -o "${signal%:*}.json" ./sleeper &
        await_sleeper
        kill -s "${signal%:*}" $!
        wait $! && status=0 || status=$?
        expect_equal "$status" "${signal#*:}" "the status after $signal"
    done
    expect_loops TERM.json 'work@1 1 1'
    expect_no_scratch
}

test_ctrl_c_reaches_the_command_once_and_the_profile_is_written() {
    build_sleeper
    { await_sleeper && printf '\003'; } |
        expect_status 9 script -qec 'exec qosprof record -o p.json ./sleeper' /dev/null
    expect_loops p.json 'work@1 1 1'
}

test_the_command_inherits_the_signal_dispositions_of_the_caller() {
    local caller=(env "--ignore-signal=HUP,CHLD" --block-signal=USR1)
    build masks 'work(1); if (fork() == 0) execlp("grep", "grep", "^Sig[BI]", "/proc/self/status", NULL);
        wait(NULL); return 5;'
    expect_status 5 "${caller[@]}" ./masks
    mv out expected
    expect_text expected SigIgn
    expect_status 5 "${caller[@]}" qosprof record -o p.json ./masks
    cmp out expected
}

test_the_threads_of_a_forking_program_have_their_names() {
    cat >family.c <<'EOF'
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
__attribute__((noipa)) static void rename_child(void) { prctl(PR_SET_NAME, "child"); }
int main(int argc, char **argv)
{
    if (argc > 1 && fork() == 0)
        rename_child();
    wait(0);
}
EOF
    qcc family.c -o family
    qosprof record -o one.json -- ./family
    qosprof record -o two.json -- ./family fork
    expect_status 0 qosprof report --json --by-thread one.json
    expect_json out '[.by_thread[].name]' '["family"]'
    qosprof merge one.json two.json | expect_status 0 qosprof report --json --by-thread -
    expect_json out '[.by_thread[].name]' '["child","family","family"]'
}
