# shellcheck shell=bash
# The one part of `make bench` that does not depend on time, and the bench's own verdicts.

bench() {
    CALLS=100000000 ROUNDS=${ROUNDS:-2} "$ROOT/t/perf/bench" "$@"
}

test_profiling_memory_does_not_grow_with_the_number_of_calls() {
    expect_status 0 bench memory
    expect_text out ' met'
}

test_the_bench_fails_on_a_program_that_keeps_memory_for_each_call() {
    mkdir -p leaky/bin
    ln -s "$BUILD/obj" leaky/obj
    cat >leak.c <<'END'
#include <stdlib.h>
#include <string.h>
__attribute__((constructor)) static void leak(int argc, char **argv)
{
    size_t bytes = atol(argv[argc - 1]) / 16;
    memset(malloc(bytes), 1, bytes);
}
END
    gcc -fno-builtin -c leak.c
    printf '#!/bin/bash\nexec %q "$@" %q\n' "$BUILD/bin/qcc" "$PWD/leak.o" >leaky/bin/qcc
    chmod +x leaky/bin/qcc
    BUILD=$PWD/leaky ROUNDS=1 expect_status 1 bench memory
    expect_text out MISSED
}

test_the_bench_refuses_an_unknown_section_or_number_of_rounds() {
    expect_status 2 bench speed
    expect_text err "found 'speed', expected overhead"
    ROUNDS=0 expect_status 2 bench memory
    expect_text err "ROUNDS is '0'"
}

test_the_bench_names_a_profiler_that_is_missing() {
    mkdir bin
    ln -s /usr/bin/{bash,cut,dirname,env,gcc,lscpu,mktemp,nproc,realpath,rm,sed} bin
    expect_status 2 env PATH="$PWD/bin" "$ROOT/t/perf/bench" peers
    expect_text err "the section 'peers' needs gprof: scripts/packages install bench"
}
