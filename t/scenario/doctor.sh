# shellcheck shell=bash
# qosprof doctor, through the real PAPI library, with software-defined events a, b and c.

# doctor [OPTION]...: leaves the report in out.
doctor() {
    cat >events.c <<'EOF'
#include <sde_lib.h>
static long long count;
__attribute__((constructor)) static void start(void)
{
    papi_handle_t library = papi_sde_init("Test");
    for (const char *name = "a\0b\0c\0"; *name; name += 2)
        papi_sde_register_counter(library, name, PAPI_SDE_DELTA, PAPI_SDE_long_long, &count);
}
EOF
    [[ -e libevents.so ]] || gcc -shared -fPIC events.c -o libevents.so -lsde
    expect_status 0 env LD_PRELOAD="$PWD/libevents.so" LD_LIBRARY_PATH="$PWD" \
        LIBPFM_FORCE_PMU=perf qosprof doctor --json "$@"
}

readonly three=(--event instructions=sde:::Test::a --event cycles=sde:::Test::b
    --event L1_misses=sde:::Test::c)

test_an_event_that_counts_is_taken_and_one_that_does_not_has_a_reason() {
    doctor "${three[@]}" --event l2_misses=sde:::Test::a --event l3_misses=sde:::Test::misspelt
    expect_json out '[.counters[:5][] | [.event, .run]]' \
        '[["sde:::Test::a",1],["sde:::Test::b",1],["sde:::Test::c",1],["sde:::Test::a",1],[null,null]]'
    expect_json out '.counters[4].reason' 'sde:::Test::misspelt: Event does not exist'
    expect_json out '.counters[7].reason | test("^PAPI_L3_TCW(, |: .*; )PAPI_L3_DCW: ")' true
    ! command -v valgrind >/dev/null || expect_json out '.advice[-1] | test("simulate")' true
    expect_json out '.advice | any(test("These count.*Test::a"))' true
}

test_events_that_do_not_fit_together_get_another_run() {
    gcc -shared -fPIC -DLIMIT=2 "$ROOT/t/model/few-counters.c" -o limit.so -lpapi
    mv limit.so libpapi.so
    doctor "${three[@]}" --event l2_misses=sde:::Test::b
    expect_json out '[.counters[:4][].run]' '[1,1,2,1]'
}

test_what_is_missing_is_named_with_its_remedy() {
    gcc -shared -xc /dev/null -o libpapi.so
    expect_status 0 env LD_LIBRARY_PATH="$PWD" PATH=/nowhere "$BUILD/bin/qosprof" doctor --json
    expect_json out '[.counters[].reason] | unique' '["PAPI cannot be used"]'
    expect_json out '.advice[0] | test("libpapi-dev.*lacks PAPI_library_init")' true
    expect_json out '[.valgrind, (.advice[-1] | test("Install Valgrind.*simulate"))]' '[null,true]'
}

test_a_mistaken_choice_is_refused() {
    expect_status 2 qosprof doctor --event cycles
    expect_text err "--event: found 'cycles', expected METRIC=EVENT"
    expect_status 2 qosprof doctor --event cycle=PAPI_TOT_CYC
    expect_text err "found the metric 'cycle', expected one of instructions, cycles, l1_misses"
    expect_status 2 qosprof doctor cycles
    expect_empty out
}

test_the_manuals_commands_describe_this_machine() {
    run_documented "$ROOT/docs/doctor.md"
    expect_text out "\"threads\": $(getconf _NPROCESSORS_ONLN),"
}
