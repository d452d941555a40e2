# shellcheck shell=bash disable=SC2016
# Perforated programs that misbehave. Each is bounded, in case the limit under test fails.

# shellcheck source=t/scenario/explore-lib.sh
source "$ROOT/t/scenario/explore-lib.sh"

# `victim HOW` misbehaves in that way when, and only when, main's loop has skipped an iteration.
build_victim() {
    build victim <<'EOF'
#include <signal.h>
static void nap(void) {
    FILE *list = fopen(getenv("NAPPERS"), "a");
    fprintf(list, "%d\n", getpid());
    fclose(list);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    sleep(100);
    _exit(0);
}
static void misbehave(const char *how) {
    static char block[1 << 20];
    if (!strcmp(how, "memory")) {
        char *volatile memory = malloc(400 << 20);
        FILE *zeros = fopen("/dev/zero", "r");
        sink = fread(memory, 1, 400 << 20, zeros);
    }
    if (!strcmp(how, "disk"))
        for (int i = 0; i < 100; i++) fwrite(block, 1, sizeof block, stdout);
    if (!strcmp(how, "forks"))
        for (int i = 0; i < 200; i++) if (!fork()) nap();
    if (!strcmp(how, "daemon") && !fork()) { setsid(); nap(); }
    nap();
}
int main(int argc, char **argv) {
    int count = 0;
    for (int i = 0; i < N; i++) count += value(i) > 0;
    if (count < N) misbehave(argv[1]);
    puts("1");
}
EOF
    mkdir scratch notes
    touch notes/nappers
    export TMPDIR=$PWD/scratch NAPPERS=$PWD/notes/nappers
}

nothing_is_left() {
    [[ -z $(ls -A scratch) ]] || return 1
    [[ ! -s $NAPPERS ]] || ! ps -p "$(paste -sd, "$NAPPERS")" >/dev/null
}

both_trials_have_a_daemon() {
    (($(wc -l <"$NAPPERS") == 4))
}

wait_until() {
    for _ in {1..300}; do
        ! "$1" || return 0
        sleep 0.1
    done
    fail "waited in vain until $1"
}

# expect_stopped HOW 'VERDICT: DETAIL'
expect_stopped() {
    explore --json --strategy sample -- ./victim "$1"
    expect_json out '.individual[] | "\(.verdict): \(.detail)"' "$2"
    nothing_is_left || fail "the $1 trial left something behind"
}

test_a_trial_that_fills_memory_disk_or_the_process_table_is_stopped() {
    build_victim
    expect_stopped memory 'crash: ran past the memory limit'
    expect_stopped disk 'crash: wrote past the output limit'
    expect_stopped forks 'crash: started too many processes'
}

test_a_trial_that_waits_for_ever_is_a_hang_and_its_daemon_goes_with_it() {
    build_victim
    expect_stopped daemon 'hang: ran past the time limit'
    expect_equal "$(wc -l <"$NAPPERS")" 2 "processes that napped"
}

# interrupt_with SIGNAL STATUS
interrupt_with() {
    local pid status=0
    : >"$NAPPERS"
    echo earlier >report.json
    qosprof explore -j 2 -o report.json -- ./victim daemon >out 2>err &
    pid=$!
    wait_until both_trials_have_a_daemon
    kill "-$1" "$pid"
    wait "$pid" || status=$?
    expect_equal "$status" "$2" "status after SIG$1"
    expect_equal "$(cat report.json)" earlier
}

test_an_interrupted_search_leaves_nothing_behind() {
    build_victim
    interrupt_with INT 130
    nothing_is_left || fail "Ctrl-C left something behind"
    expect_text err interrupted
    interrupt_with TERM 143
    nothing_is_left || fail "SIGTERM left something behind"
    interrupt_with KILL 137
    wait_until nothing_is_left
}

has_started() {
    [[ -e started ]]
}

test_an_interrupted_search_with_no_journal_says_how_to_keep_one() {
    local pid
    qosprof explore -- sh -c 'touch started; sleep 100' 2>err &
    pid=$!
    wait_until has_started
    kill "$pid"
    wait "$pid" || true
    expect_text err 'with -o FILE, a search keeps its trials'
}

test_a_crash_or_a_hang_is_seen_through_a_script_that_hides_the_status() {
    build hidden <<'EOF'
int main(void) {
    volatile int a = 0, b = 0;
    puts("1");
    fflush(stdout);
    for (int i = 0; i < N; i++) a += value(i) > 0;
    for (int i = 0; i < N; i++) b += value(i) > 0;
    if (a < N) abort();
    while (b < N) {}
}
EOF
    explore --json --strategy sample -- sh -c './hidden | cat'
    expect_json out '[.individual[] | [.loop, .verdict]]' '[["main@2","hang"],["main@1","crash"]]'
}

test_a_command_that_writes_a_fixed_file_runs_one_at_a_time_and_leaves_it_right() {
    build_mean
    seq 1000 >numbers
    explore -- sh -c 'mkdir lock && ./mean numbers result && sleep 0.05 && cat result && rmdir lock'
    expect_words err 'seems to write result, so trials will overwrite that file, and will run one at a time'
    expect_equal "$(grep -c crash out)" 0
    expect_equal "$(cat result)" 500.500000
}

test_a_trial_that_spoils_the_commands_input_voids_the_search() {
    build_mean
    seq 1000 >numbers
    expect_refusal 'a trial may have changed a file' --timed-pairs 0 -- \
        sh -c './mean <numbers; [ -z "$QOSPROF_PERFORATE" ] || echo 7 >>numbers'
}

test_what_the_kernel_randomises_is_the_same_in_every_trial() {
    build leftovers <<'EOF'
#include <sys/auxv.h>
int main(void) {
    unsigned *canary = (unsigned *)getauxval(AT_RANDOM);
    int count = 0;
    for (int i = 0; i < N; i++) count += value(i) > 0;
    printf("%lu\n", count == N ? 1 : canary[1] + (unsigned long)canary % 1000000007);
}
EOF
    setarch -R true || skip "this system does not let address randomisation be turned off"
    explore -o first.json -- ./leftovers
    explore --json -- ./leftovers
    expect_json first.json '[.individual[].loss > 1e6]' '[true,true]'
    expect_json out '[.individual[].loss]' "$(jq -c '[.individual[].loss]' first.json)"
}

test_memory_errors_go_unchecked_if_the_program_has_one_of_its_own() {
    build sloppy <<'EOF'
int main(void) {
    volatile char *unset = malloc(1 << 20);
    for (int i = 0; i < N; i++) sink = value(i);
    printf("%d\n", unset[5000]);
}
EOF
    explore -o report.json -- ./sloppy
    expect_words out 'memory errors went unchecked'
    expect_json report.json '[.memory_checked, .outcome]' '[false,"found"]'
}

# memcheck PERFORATE COMMAND...: one trial under Valgrind, which knows the errors in known.json.
# Leaves its result in result.json.
memcheck() {
    command -v valgrind >/dev/null || skip 'Valgrind is not installed'
    [[ -e known.json ]] || echo null >known.json
    rm -rf job.result
    jq --arg release "$(qosprof --version | cut -d' ' -f2)" --arg perforate "$1" \
        --arg path "${FAR_PATH-$PATH}" --slurpfile known known.json \
        '.release = $release | .kind = "memcheck" | .command = $ARGS.positional |
         .perforate = $perforate | .known_errors = $known[0] | .environment = ["PATH=" + $path]' \
        "$ROOT/t/samples/trial-1.json" --args -- "${@:2}" >job
    qosprof trial job
    cp job.result/result.json .
}

test_memcheck_tells_a_new_error_from_an_old_one_behind_a_script_and_stops_there() {
    build leaky -g <<'EOF'
int main(void) {
    int *cells = malloc(8 * sizeof *cells);
    sink = ((volatile int *)cells)[8];
    for (int i = 0; i < 8; i++) cells[i] = value(i);
    if (cells[1] == 77 || cells[6] == 77) puts("77");
    if (!access("nap", F_OK)) sleep(100);
}
EOF
    local errors='.memcheck.errors | map(.kind + " in " + .place) | join("; ")'
    memcheck '' ./leaky
    expect_json result.json "$errors" 'invalid read in main (leaky.c:15)'
    jq .memcheck result.json >known.json
    memcheck loop:main@1:0.125:truncate ./leaky
    expect_json result.json '[.end, .memcheck]' "$(jq -c '["exited", .]' known.json)"
    touch nap
    SECONDS=0
    memcheck loop:main@1:0.5:truncate sh -c './leaky; true'
    ((SECONDS < 100)) || fail 'it ran on past the new error'
    expect_json result.json '[.end, .memcheck.unchecked]' '["cut-short",null]'
    expect_json result.json "$errors" \
        'invalid read in main (leaky.c:15); use of uninitialised memory in main (leaky.c:17)'
}

test_memcheck_says_why_a_program_went_unchecked() {
    echo 'int main(void) { return 0; }' >empty.c
    qcc -static empty.c -o static
    memcheck '' sh -c './static; true'
    expect_json result.json .memcheck.unchecked 'Valgrind cannot watch the heap of a static program'
    expect_json result.json .memcheck.errors '[]'
    qcc -fsanitize=address empty.c -o sanitized
    memcheck '' ./sanitized
    expect_text result.json 'built with a sanitizer'
    memcheck '' false
    expect_text result.json 'under Valgrind, the command ended with status 1'
    FAR_PATH=/absent memcheck '' ./static
    expect_text result.json 'Valgrind is not installed'
    [[ $(uname -m) == x86_64 ]] || return 0
    echo 'int main(void) { __asm__("vpxorq %zmm0, %zmm0, %zmm0"); }' >wide.c
    qcc wide.c -o wide
    memcheck '' ./wide
    expect_text result.json 'AVX-512'
}
