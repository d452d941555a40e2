# shellcheck shell=bash disable=SC2016
# qosprof model. Only two tests run the real Valgrind.

sources=$ROOT/t/model

build() {
    qcc -O2 "$sources"/{link,grid,main}.c -o program
}

# model [OPTION]... COMMAND...: leaves a quick model in out.
model() {
    expect_status 0 qosprof model --json --no-simulation --max-rounds 1 "$@"
}

# expect_of FUNCTION FILTER EXPECTED
expect_of() {
    expect_json out "def range: [.avg, .min, .max];
        .components[].functions[] | select(.name == \"$1\") | $2" "$3"
}

expect_interfaces() {
    expect_json out '[.components[] | .name + ": " + ([.functions[].name] | join(" "))] | join("; ")' "$1"
}

# refused TEXT [ARGUMENT]...
refused() {
    expect_status 2 qosprof model --no-simulation "${@:2}"
    expect_text err "$1"
    expect_empty out
}

test_known_memory_and_traffic_are_modelled_exactly() {
    build
    model -o saved.json --platform bench ./program 10 50 240
    cmp out saved.json
    expect_interfaces 'grid: grid_sum; link: link_receive link_send link_unused'
    expect_json out '[.platforms[].name]' '["bench"]'
    expect_of link_send '.memoryUsage | [.claimed, .released, .peak | range]' \
        '[[200,110,340],[100,10,240],[200,110,340]]'
    expect_of link_send '.networkUsage | [.sent, .received | range]' '[[100,10,240],[0,0,0]]'
    expect_of link_receive '[.networkUsage.received, .memoryUsage.claimed | range]' \
        '[[100,10,240],[0,0,0]]'
    expect_of link_send '.cpuUsage[0] | [.calls, .rounds, .saturated, .time.source, .time.min > 0]' \
        '[3,1,false,"timed",true]'
    expect_of link_unused .cpuUsage '[]'
    expect_text err '--max-rounds ended the rounds before saturation'
}

test_what_cannot_be_counted_is_null_with_a_reason() {
    build
    export LIBPFM_FORCE_PMU=perf
    model -f grid_sum --event instructions=sde:::No::such --event cycles=sde:::No::such \
        --event l1_misses=sde:::No::such ./program 10
    expect_text err 'no counter gives cycles: '
    expect_of grid_sum '.cpuUsage[0] | [.cycles, .cpi, .l1_misses, .instructions == .work]' \
        '[null,null,null,true]'
    expect_of grid_sum '.cpuUsage[0].reasons.instructions | test("work clock.*--no-simulation")' true
    expect_of grid_sum '.cpuUsage[0].reasons.cpi | length > 0' true
}

test_components_are_libraries_folders_files_and_patterns() {
    mkdir -p src/net
    cp "$sources/link.c" src/net
    qcc -O2 -shared -fPIC src/net/link.c -o liblink.so.1
    qcc -O2 -c "$sources/grid.c"
    ar rc libgrid.a grid.o
    qcc -O2 "$sources/main.c" libgrid.a "$PWD/liblink.so.1" -o program
    local link='link_receive link_send link_unused'

    model ./program 1
    expect_interfaces "grid: grid_sum; liblink: $link"
    model -c link -c libgrid.a -c src/net/ -c 'both=*_s*' -c both=link.c ./program 1
    expect_interfaces "both: grid_sum $link; libgrid: grid_sum; liblink: $link; net: $link"
    model -c a=liblink.so -c b=grid.c -f fill -f main ./program 1
    expect_interfaces 'a: fill; b: grid_sum; main: main'
    expect_of fill '.cpuUsage[0].calls' 2

    refused "found 'link_snd', expected a function that was built with qcc (did you mean 'link_send'?)" \
        -f link_snd ./program
    refused "(did you mean 'liblink'?)" -c liblnk ./program
    refused "'main.c' has no public function" -c main.c ./program
    refused 'no call of link_unused was seen' -f link_unused ./program 1
}

test_parameters_give_conditions_and_growth() {
    build
    model --param n=20,40,80,160 --intervals side=1..50,51..100 ./program '{n}'
    expect_of link_send '[.Condition[] | select(.parameter == "n") |
        [.intervalFrom, .intervalUpto, .networkUsage.sent.avg]]' \
        '[[20,20,20],[40,40,40],[80,80,80],[160,160,160]]'
    expect_of link_send '.growth[] | select(.figure == "claimed") |
        [.shape, (.constant, .factor | round), .error]' '["n",100,1,0]'
    expect_of grid_sum '[.growth[] | select(.figure == "work") | [.parameter, .shape, .error < 0.05]]' \
        '[["n","n^2",true],["side","n^2",true]]'
    expect_of grid_sum '[.Condition[] | select(.parameter == "side") |
        [.intervalFrom, .intervalUpto, .cpuUsage[0].calls]]' '[[1,50,2],[51,100,1]]'
    expect_text err 'calls that are in none of the given intervals: 1'

    model -f grid_sum --intervals 2 ./program {1..10}
    expect_of grid_sum '[.Condition[] | [.intervalFrom, .intervalUpto]]' '[[1,5],[6,10]]'

    echo 7 >a
    echo 70 >'b c'
    local inputs=(-f link_send --input a --input 'b c') command=(sh -c './program $(cat "$0")' '{input}')
    local sent='[.Condition[] | select(.parameter != "side") | [.parameter, .intervalFrom, .networkUsage.sent.avg]]'
    model "${inputs[@]}" "${command[@]}"
    expect_of link_send "$sent" '[["input_bytes",2,7],["input_bytes",3,70]]'
    model "${inputs[@]}" --param size=9,1 "${command[@]}"
    expect_of link_send "$sent" '[["size",1,70],["size",9,7]]'
}

test_every_run_gets_the_piped_input() {
    build
    echo 30 50 | model -f link_send xargs ./program
    expect_of link_send '[.cpuUsage[0].calls, .networkUsage.sent.avg, .cpuUsage[0].time.source]' \
        '[2,40,"timed"]'
}

# Events that no machine has, so that it is simulated wherever the test runs.
readonly uncounted=(--event={instructions,l1_misses,l2_misses,l3_misses}"=sde:::No::such")

test_simulated_instructions_are_those_of_the_plain_build() {
    command -v valgrind >/dev/null || skip "there is no valgrind"
    build
    gcc -O2 -I"$ROOT/runtime/include" "$sources"/{link,grid,main}.c -o plain
    valgrind -q --tool=callgrind --toggle-collect=grid_sum --callgrind-out-file=plain.out \
        ./plain 200 >/dev/null
    local expected
    expected=$(sed -n 's/^totals: //p' plain.out)

    expect_status 0 qosprof model --json --max-rounds 1 --time-budget 1000 "${uncounted[@]}" \
        -f grid_sum ./program 200
    expect_of grid_sum ".cpuUsage[0].instructions | [.source, (.avg / $expected - 1 | fabs < 0.05)]" \
        '["simulated",true]'
    [[ $(jq '.platforms[0] | .l2_bytes and .line_bytes == 64' out) == true ]] || return 0
    # 40,000 cells are written once, and their 2,500 lines were in no cache.
    expect_of grid_sum '[.cpuUsage[0] | .l1_misses, .l2_misses | .avg / 100 | floor]' '[25,25]'
    expect_of grid_sum '.busUsage[0] | [(.misses.avg / 100 | floor), .bytes.avg / (.misses.avg + .writes.avg)]' \
        '[25,64]'
}

test_a_simulation_names_the_calls_that_it_lacks() {
    command -v valgrind >/dev/null || skip "there is no valgrind"
    cat >main.c <<'END'
#include <setjmp.h>
static jmp_buf back;
static volatile int sink;
void busy(int i) { sink = i; }
void caller(void) { for (int i = 0; i < 120000; i++) busy(i); }
void leaver(int i) { if (i) longjmp(back, 1); }
static inline __attribute__((always_inline)) void spin(int n) { while (n--) sink = n; }
int main(int argc, char **argv) { spin(99 * argc); caller(); leaver(!argc); if (!setjmp(back)) leaver(argc); }
END
    qcc -O2 -fno-inline main.c -o program
    local quick=(qosprof model --json --max-rounds 1 --time-budget 0.01 "${uncounted[@]}")
    expect_status 0 "${quick[@]}" ./program
    expect_text err 'busy has too many calls to simulate'
    expect_text err '--time-budget 5.'
    expect_of busy '.cpuUsage[0] | [.instructions.source, .l1_misses, (.reasons.instructions | test("too many"))]' \
        '["work",null,true]'
    expect_of caller '.cpuUsage[0].instructions | [.source, (.avg / 120000 | . > 5 and . < 9)]' \
        '["simulated",true]'
    expect_of leaver '.cpuUsage[0].reasons.instructions | test("longjmp")' true

    expect_status 0 "${quick[@]}" -f busy -f spin ./program
    expect_equal "$(grep -c simulating err)" 0
    expect_of busy '.cpuUsage[0].reasons.instructions | test("too many")' true
    expect_of spin '.cpuUsage[0].reasons.instructions | test("inlined") and (test("too many") | not)' true
}

test_a_valgrind_that_fails_or_is_missing_leaves_the_work_clock() {
    build
    mkdir bin
    local quick=("$BUILD/bin/qosprof" model --json --max-rounds 1 "${uncounted[@]}" -f grid_sum)
    expect_status 0 env PATH="$PWD/bin" "${quick[@]}" ./program 9
    expect_of grid_sum '.cpuUsage[0] | [.instructions.source,
        (.reasons.instructions | test("Valgrind is not installed"))]' '["work",true]'

    printf '#!/bin/sh\nkill -ILL $$\n' >bin/valgrind
    chmod +x bin/valgrind
    expect_status 0 env PATH="$PWD/bin" "${quick[@]}" ./program 9
    expect_text err SIGILL
    expect_of grid_sum '.cpuUsage[0] | [.instructions.source, .l1_misses,
        (.reasons.instructions | test("instruction that it lacks"))]' '["work",null,true]'
}

# spend(n) adds n, 3n, 5n and 7n to the events a, b, c and d.
build_counted() {
    cat >events.c <<'END'
#include <sde_lib.h>
static long long counts[4];
void tick(int n) { for (int i = 0; i < 4; i++) counts[i] += (2 * i + 1) * n; }
__attribute__((constructor)) static void start(void)
{
    papi_handle_t library = papi_sde_init("Test");
    for (int i = 0; i < 4; i++)
        papi_sde_register_counter(library, "a\0b\0c\0d" + 2 * i, PAPI_SDE_DELTA,
                                  PAPI_SDE_long_long, &counts[i]);
}
END
    echo 'void tick(int); void spend(int n) { tick(n); tick(0); }' >spend.c
    echo 'void spend(int), tick(int); int main(void) { spend(10); tick(99); spend(30); }' >main.c
    gcc -shared -fPIC events.c -o libevents.so -lsde
    qcc -O2 spend.c main.c "$PWD/libevents.so" -o program
}

# Leaves a model in out, and each run's events in `events`.
count() {
    : >runs
    expect_status 0 env LD_PRELOAD="$PWD/libevents.so" LD_LIBRARY_PATH="$PWD" LIBPFM_FORCE_PMU=perf \
        qosprof model --json --max-rounds 2 --event instructions=sde:::Test::a \
        --event cycles=sde:::Test::b --event={l2,l3}_misses=sde:::Test::c \
        --event={l2,l3}_writes=sde:::Test::d \
        sh -c 'echo $QOSPROF_METER_MODE $QOSPROF_METER_EVENTS >>runs; exec ./program'
    expect_of spend '.cpuUsage[0] | [.instructions, .cycles, .l2_misses, .l2_writes | range]' \
        '[[20,10,30],[60,30,90],[100,50,150],[140,70,210]]'
    expect_of spend '.cpuUsage[0] | [.instructions.source, .cpi.source, .cpi.avg]' '["papi","papi",3]'
    sed -n 's/sde:::Test:://g; s/^papi //p; /simulate/p' runs | paste -sd, >events
}

test_counters_are_read_through_papi_and_split_over_runs() {
    build_counted
    count
    expect_equal "$(cat events)" 'a b c d,a b c d'
    expect_of spend '.cpuUsage[0].cpi | range' '[3,3,3]'
    if [[ $(jq '.platforms[0] | .l2_bytes and .line_bytes == 64' out) == true ]]; then
        expect_of spend '.busUsage[0] | [.misses.avg, .writes.avg, (.bytes | range)]' \
            "[100,140,[$((240 * 64)),$((120 * 64)),$((360 * 64))]]"
    fi

    gcc -shared -fPIC -DLIMIT=2 "$sources/few-counters.c" -o limit.so -lpapi
    mv limit.so libpapi.so
    count
    expect_equal "$(cat events)" 'a b,c d,a b,c d'

    rm libpapi.so
    gcc -shared -fPIC -DLIMIT=1 "$sources/few-counters.c" -o limit.so -lpapi
    mv limit.so libpapi.so
    count
    expect_of spend '.cpuUsage[0] | [(.cpi | range), (.reasons.cpi | test("bounds"))]' '[[3,1,9],true]'
}

test_fpic_lets_the_public_functions_of_one_file_be_measured() {
    echo 'void *malloc(unsigned long), *volatile kept; void make(int n) { kept = malloc(n); }
        int main(int argc, char **argv) { make(70 * argc); }' >main.c
    qcc -O2 main.c -o program
    qosprof model --no-simulation --max-rounds 1 ./program 2>err || true
    expect_text err -fPIC
    qcc -O2 -fPIC main.c -o program
    expect_status 0 qosprof model --json --no-simulation --max-rounds 1 ./program
    expect_of make .memoryUsage.claimed.avg 70
}

test_an_inlined_function_is_not_given_the_cost_of_its_probes() {
    cat >main.c <<'END'
static volatile int sink;
static void spin(int n) { for (int i = 0; i < n; i++) sink = i; }
int main(int argc, char **argv) { spin(1000 * argc); }
END
    qcc -O2 main.c -o program
    model ./program
    expect_of spin '.cpuUsage[0] | [.calls, .instructions.source, (.reasons.time | test("probes"))]' \
        '[1,"work",true]'
}

test_a_time_that_the_clock_cannot_resolve_gets_a_caution() {
    echo 'volatile int sink; void tiny(void) { sink = 1; }
        int main(void) { for (int i = 0; i < 999; i++) tiny(); }' >main.c
    qcc -O2 -fno-inline main.c -o program
    expect_status 0 qosprof model -o - --no-simulation --max-rounds 1 ./program
    [[ ! -e - ]] || fail "-o - made a file"
    expect_of tiny '.cpuUsage[0] | (.time.avg < 100) == (.reasons.time // "" | test("under 100 ns"))' true
    expect_of tiny '.cpuUsage[0] | .cpu_time.min > 0 or (.reasons.cpu_time | test("clock"))' true
}

test_work_that_is_left_to_another_thread_gets_a_caution() {
    cat >main.c <<'END'
#include <pthread.h>
static volatile int sink;
static void *spin(void *unused) { for (int i = 0; i < 999; i++) sink = i; return 0; }
__attribute__((noinline)) void delegate(void)
{
    pthread_t helper;
    pthread_create(&helper, 0, spin, 0);
    pthread_join(helper, 0);
}
int main(void) { delegate(); }
END
    qcc -O2 -pthread main.c -o program
    model ./program
    expect_of delegate '.cpuUsage[0] | [.work.avg < 999, (.reasons.cpu_time | test("others worked"))]' \
        '[true,true]'
}

test_cxx_overloads_and_classes_are_told_apart() {
    cat >codec.cc <<'END'
#define KEPT __attribute__((noinline))
char *volatile kept;
namespace codec {
class Frame {
    KEPT void hide(int n);
public:
    KEPT void grow(int n);
    KEPT void grow(double n);
};
void Frame::hide(int n) { kept = new char[n]; }
void Frame::grow(int n) { hide(n); }
void Frame::grow(double n) { hide(2 * n); delete[] kept; }
}
int main(int argc, char **) { codec::Frame().grow(10 * argc); codec::Frame().grow(20.0 * argc); }
END
    q++ -O2 codec.cc -o program
    model -c codec::Frame ./program
    expect_interfaces 'codec::Frame: codec::Frame::grow(double) codec::Frame::grow(int)'
    expect_of 'codec::Frame::grow(double)' '.memoryUsage | [.claimed.avg, .released.avg]' '[40,40]'
    model -f 'grow(int)' ./program
    expect_of 'codec::Frame::grow(int)' '.memoryUsage | [.claimed.avg, .released.avg]' '[10,0]'
}

test_fortran_procedures_are_modelled() {
    command -v gfortran >/dev/null || skip "there is no gfortran"
    cat >field.f90 <<'END'
subroutine relax(n, total)
  integer :: n, i
  real(8) :: total
  real(8), allocatable :: cells(:)
  allocate (cells(n))
  do i = 1, n
    cells(i) = i
  end do
  total = sum(cells)
end subroutine
END
    printf 'real(8) :: total\ncall relax(100, total)\nprint *, total\nend\n' >main.f90
    qfortran -O1 field.f90 main.f90 -o program
    model ./program
    expect_interfaces 'field: relax'
    expect_of relax '.memoryUsage | [.claimed.avg, .released.avg]' '[800,800]'
}

test_a_command_that_fails_hangs_or_is_interrupted_leaves_nothing() {
    build
    mkdir tmp
    export TMPDIR=$PWD/tmp
    echo earlier >saved.json
    refused 'the command with n=2 ended with status 3' -o saved.json --param n=1,2 \
        sh -c './program 1; [ {n} = 1 ] || { echo broken >&2; exit 3; }'
    expect_text err '    broken'
    refused 'did not end in 0.1 s (see --timeout)' -o saved.json --timeout 0.1 sleep 100
    refused 'ran no code that was built with qcc' -o saved.json true
    refused 'cannot run ./absent: No such file' -o saved.json ./absent
    refused "found 'saved.json', which is a JSON file" --html saved.json ./absent
    refused 'it is not in PATH; try ./program' -o saved.json program
    refused 'absent/saved.json' -o absent/saved.json touch ran
    refused program -o program ./program 1
    [[ ! -e ran ]] || fail "the command ran though its model could not be saved"

    qosprof model -o saved.json sh -c 'echo $$ >started; exec sleep 100' 2>err &
    local status=0 modeller=$!
    until [[ -s started ]]; do sleep 0.05; done
    kill "$modeller"
    wait "$modeller" || status=$?
    expect_equal "$status" 143
    expect_text err 'no model was written'
    ! kill -0 "$(cat started)" 2>/dev/null || fail "the command is still running"
    expect_equal "$(cat saved.json; ls -A tmp)" earlier
}

test_mistaken_options_are_refused_before_any_run() {
    refused 'name a command'
    refused "found 'x' among the values of n, expected a number" --param n=1,x echo '{n}'
    refused 'expected {n} in the command' --param n=1,2 echo
    refused 'found n twice' --param n=1 --param n=2 echo '{n}'
    refused 'more than 1000 combinations' --param={a,b,c}="$(seq -s, 11)" echo '{a}{b}{c}'
    refused 'expected {input} in the command' --input a echo
    refused "found '5..9', expected an interval above 5" --intervals n=1..5,5..9 echo
    refused "found '1-5', expected FROM..UPTO" --intervals n=1-5 echo
    refused "found the metric 'cycle'" --event cycle=x echo
    refused 'expected 1 or more' --max-rounds 0 echo
}

test_the_manuals_commands_give_a_model() {
    run_documented "$ROOT/docs/model.md"
    expect_text out 'codec: median'
    grep -qE '^  claimed +0.0% +4 n$' out || fail "no curve of memory: $(cat out)"
}
