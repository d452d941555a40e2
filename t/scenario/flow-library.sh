# shellcheck shell=bash
# The dataflow library: its executor, and the ways to build with it.

readonly programs=$BUILD/t/flow smoothed='1 3 6 9.5'
export TSAN_OPTIONS=atexit_sleep_ms=0

need_program() {
    [[ -x $programs/$1 ]] || skip "there is no $programs/$1; make check builds it"
}

# expect_random PROGRAM FIRST_SEED COUNT
expect_random() {
    need_program "$1"
    expect_status 0 "$programs/$1" "${@:2}"
    expect_empty err
    expect_json out 'map(. > 10) | all' true
}

# expect_case NAME [PREFIX...]: under each sanitizer
expect_case() {
    local program
    for program in cases-{sanitized,threads}; do
        need_program "$program"
        expect_status 0 timeout 60 "${@:2}" "$programs/$program" "$1"
        expect_empty out
        expect_empty err
    done
}

# shellcheck disable=SC2016
write_example() {
    documented "$ROOT/docs/flow.md" c >smooth.c
}

expect_smoothed() {
    expect_equal "$("$@" | xargs)" "$smoothed" "$*"
}

test_random_graphs_match_the_oracle_however_they_are_steered() {
    expect_random random 1 400
}

test_random_graphs_have_no_race() {
    expect_random random-threads 1001 60
}

test_random_graphs_have_no_memory_error() {
    expect_random random-sanitized 2001 100
}

# Each line is a file of the executor, and an edit that breaks it.
test_random_graphs_expose_a_broken_executor() {
    local file edit objects status
    slow
    need_program random
    while read -r file edit; do
        sed "$edit" "$ROOT/runtime/flow/$file.c" >broken.c
        ! cmp -s broken.c "$ROOT/runtime/flow/$file.c" || fail "$edit does not change $file.c"
        mapfile -t objects < <(find "$BUILD"/obj/runtime/plain/runtime/flow -maxdepth 1 -name '*.o' ! -name "$file.o")
        gcc -O1 -D_GNU_SOURCE -I"$ROOT" broken.c "${objects[@]}" -pthread -o broken \
            "$BUILD"/obj/runtime/plain/{t/flow/{random,random-graph,oracle},runtime/{sdf/*,common/{arena,table,text}}}.o
        status=0
        ./broken 1 400 3 >out 2>err || status=$?
        ((status != 0)) || fail "nothing noticed $edit in $file.c"
        echo "$edit: $(head -n 1 err)"
    done <<'EOF'
component s/fifo_prepare_read(&ports\[i\], cursors\[i\]);/;/
component s/tokens_per_batch_step \* batch;/tokens_per_batch_step * batch + channel->produce;/
component s/if (!atomic_compare_exchange_strong(&actor->holder, &nobody, worker))/if (actor->holder = worker, nobody)/
component s/actor->fired = fired + count;/actor->fired = fired + count + (count < 2 \&\& fired == 99);/
component s/is_final && count == 0/is_final \&\& tokens < 2 * port->channel->consume \&\& (count = 0, 1)/
component s/if (port->peer->has_ended)$/if (0)/
component s/^    wake_peers(worker, actor);//
component s/if (owner != worker->index)/if (0)/
ending s/if (has_endless_input(actor))/if (0)/
reach s/ || flow->actors\[i\]->is_finite)/)/
steer s/while (flow->actors\[i\]->holder &&/while (0 \&\&/
EOF
}

test_a_partial_last_iteration_runs_as_far_as_it_can() {
    expect_case leftovers
}

test_a_bad_graph_is_refused_by_its_channel() {
    expect_case bad_graphs
}

test_a_bad_call_sticks_before_the_start_and_is_harmless_after_it() {
    expect_case bad_calls
}

test_the_largest_graph_runs_and_a_larger_is_refused() {
    expect_case limit
}

test_an_actors_failure_ends_the_run() {
    expect_case failure
}

test_stop_drains_and_cancel_does_not() {
    expect_case stopping
}

test_each_allowed_cpu_gets_one_pinned_worker() {
    expect_case pinning
    expect_case pinning taskset -c "$(sed -nE 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)"
}

test_the_first_mapping_follows_the_estimates() {
    expect_case mapping
}

test_two_stages_fire_at_once() {
    expect_case pipelining
}

test_a_moved_actor_finishes_its_firing_on_the_new_cpu() {
    expect_case lending
}

test_idle_workers_sleep() {
    expect_case sleeping
}

test_a_worker_gives_up_spinning_when_its_waits_are_long() {
    expect_case ringing
}

test_a_paced_source_waits_and_says_what_it_lost() {
    expect_case pacing
}

test_components_are_timed_only_when_asked() {
    expect_case timing
    expect_case brief_timing
}

test_the_manuals_example_builds_in_every_way() {
    local command
    write_example
    export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
    run_documented "$ROOT/docs/flow.md"
    expect_equal "$(xargs <out)" "$smoothed"
    expect_smoothed ./plain
    expect_equal "$(readelf -d plain | grep -c 'libqosprof\.so')" 0
    while read -r command; do
        eval "$command -Wall -Wextra -Wpedantic -Werror"
        expect_smoothed ./a.out
    done <<'EOF'
q++ -std=c++11 -x c++ smooth.c
qcc -std=c11 -static smooth.c
gcc -static smooth.c $(pkg-config --static --cflags --libs qosprof-flow)
EOF
}

test_a_program_that_does_not_call_it_does_not_get_it() {
    write_sum
    qcc sum.c main.c -Wl,--no-as-needed -o shared
    qcc sum.c main.c -static -o static
    expect_equal "$({ readelf -d shared && nm static; } | grep -c 'qosprof.flow')" 0
}

test_it_needs_only_libc_and_exports_only_its_header() {
    expect_equal "$(readelf -d "$BUILD/lib/libqosprof-flow.so" |
        sed -n '/ld-linux/d; s/.*NEEDED.*\[\(.*\)\]/\1/p')" libc.so.6
    gcc -E -P "$BUILD/include/qosprof-flow.h" | grep -oP '\bqosprof_\w+(?=\()' |
        grep -Fxf - <(nm -Dj --defined-only "$BUILD/lib/libqosprof-flow.so") >declared
    expect_text declared qosprof_flow_create
    nm -Dj --defined-only "$BUILD/lib/libqosprof-flow.so" | diff declared -
    nm -gj --defined-only "$BUILD/lib/libqosprof-flow.a" | grep -v '^$\|:$' | diff declared -
}

test_cmake_has_targets_for_it_in_a_moved_tree() {
    write_example
    "$ROOT/scripts/install" "$BUILD" staged
    mv staged 'moved tree'
    cat >CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.19)
project(Smooth C)
find_package(QoSProf REQUIRED)
add_executable(shared smooth.c)
target_link_libraries(shared PRIVATE QoSProf::flow)
add_executable(archived smooth.c)
target_link_libraries(archived PRIVATE QoSProf::flow_static)
qosprof_instrument(archived)
EOF
    cmake -B b -DCMAKE_PREFIX_PATH="$PWD/moved tree"
    cmake --build b
    expect_smoothed b/shared
    expect_smoothed b/archived
    ldd b/shared b/archived >libraries
    expect_equal "$(grep -c "libqosprof-flow.* => $PWD/moved tree/" libraries)" 1
}

test_actors_are_profiled_traced_perforated_and_baked() {
    write_example
    qcc -O2 smooth.c -o smooth
    expect_smoothed qosprof record -o profile.json --trace run.trace -- ./smooth
    qosprof report --all --json profile.json >report.json
    expect_json report.json '[.functions[] | select(.name | test("ramp|smooth")).count]' '[4,4]'
    qosprof import run.trace -o run.db
    qosprof export run.trace --to chrome >trace.json
    expect_text trace.json '"smooth"'

    expect_equal "$(QOSPROF_PERFORATE=loop:smooth@1:0.5 ./smooth | xargs)" '0.5 1.25 2.625 4.3125'
    qcc -O2 --qosprof-bake=loop:smooth@1:0.5 smooth.c -o baked
    expect_equal "$(./baked | xargs)" '0.5 1.25 2.625 4.3125'
    expect_equal "$(readelf -d baked | grep -c qosprof)" 0
}

test_a_program_writes_the_graph_that_qosprof_flow_reads() {
    write_example
    sed -i 's/^    int status = .*/    qosprof_flow_cost(flow, b, 2500);\n    int status = puts(qosprof_flow_json(flow)) < 0;/
        s/"print", print/"\\"p\\\\\\n\\xff\\u00e9", print/' smooth.c
    qcc smooth.c
    ./a.out >graph.json
    expect_json graph.json '[.actors[1].time, .channels[1].require, .channels[2].initial]' '["2500ns",1000,1]'
    qosprof flow --json graph.json >schedule.json
    expect_json schedule.json '.repetitions | [.ramp, .smooth, .["\"p\\\n\ufffd\u00e9"]]' '[2,3,3]'
}
