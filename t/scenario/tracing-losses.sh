# shellcheck shell=bash
# shellcheck disable=SC2119
# What a trace keeps through crashes, damage, a flight recorder and a full disk.

# shellcheck source=t/scenario/tracing-lib.sh
source "$ROOT/t/scenario/tracing-lib.sh"

test_a_crash_or_a_kill_keeps_every_event() {
    build
    ulimit -c 0
    local signal minimum
    for signal in 11 9; do
        for minimum in 0 1000s; do
            status=$((128 + signal)) trace QOSPROF_TRACE_MIN_DURATION=$minimum ./subject long_run $signal
            expect_nothing_amiss
            expect_cut_calls 'main 0 2 long_run 1 2 die 2 2 wait_for_ever 0 2'
            expect_answer "SELECT name FROM events WHERE kind = 'mark' ORDER BY start" 'early last'
            expect_events_in_all "$([[ $minimum == 0 ]] && echo 800009 || echo 7)"
        done
    done
}

test_buffers_that_a_kill_left_are_missed_replaced_and_recorded() {
    build
    status=137 trace ./subject long_run 9
    if [[ -e t.trace.buffers ]]; then
        expect_text import.out 'the last events come from its buffers'
        load t.trace*
        expect_events_in_all 800009
        expect_status 2 qosprof import - -o no.db <t.trace.buffers
        expect_text err 'keep it beside its trace'
    fi
    cp t.trace alone.trace
    load alone.trace
    expect_text import.out "each thread's last events are missing"
    expect_answer "SELECT count(*), count(value) FROM events WHERE kind = 'lost'" '1 0'

    trace ./subject events
    expect_equal "$(echo t.trace*)" t.trace
    echo mine >t.trace.buffers
    trace ./subject events
    expect_nothing_amiss
    expect_equal "$(<t.trace.buffers)" mine
}

test_a_file_that_is_cut_keeps_every_whole_event_and_counts_the_rest() {
    build
    trace ./subject many 5000
    local size kept before=-1
    for size in 200 1000 1031 1062 1093 60000 70000 $(($(wc -c <t.trace) - 1)); do
        head -c "$size" t.trace >cut.trace
        load cut.trace
        expect_text import.out 'cut short'
        expect_events_in_all 40006
        kept=$(ask "SELECT 40006 - CAST(total(value) AS INTEGER) FROM events WHERE kind = 'lost'")
        ((kept > before)) || fail "$size bytes keep $kept events, and fewer kept $before"
        before=$kept
    done
    expect_equal "$kept" 40006
    cat cut.trace t.trace >joined.trace
    load joined.trace
    expect_events_in_all 80012
}

# overwrite FILE OFFSET TEXT
overwrite() {
    printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_damage_costs_its_chunk_and_other_versions_are_refused() {
    build
    trace ./subject many 15000
    overwrite t.trace 1000 damage
    load
    expect_answer 'SELECT kind FROM problems' malformed
    expect_events_in_all 120006
    expect_answer "SELECT value < 33000 FROM events WHERE kind = 'lost'" 1
    expect_answer "SELECT DISTINCT name, depth FROM events WHERE kind = 'call' ORDER BY 2" \
        'main 0 many 1 repeat 2 outer 3 inner 4 leaf 5'

    overwrite t.trace 8 '\2'
    expect_status 2 qosprof import t.trace -o t.db
    expect_text err 'found a trace of version 2, expected version 1'
    head -c 100 t.trace >short.trace
    expect_status 2 qosprof import short.trace -o t.db
    expect_text err 'found 100 bytes'
}

test_a_flight_recorder_keeps_the_end_with_names_and_depths() {
    build
    local signal
    for signal in 0 9; do
        status=$((signal ? 137 : 0)) trace QOSPROF_TRACE_KEEP_MIB=1 ./subject long_run $signal
        (($(wc -c <t.trace) <= (1 << 20) + 2 * 65536)) || fail 'the file is too large'
        expect_text import.out 'kept only the end'
        expect_answer 'SELECT count(*) FROM problems' 0
        expect_events_in_all $((signal ? 800009 : 800013))
        expect_answer "SELECT count(*) > 50000, min(depth), max(depth) FROM events WHERE name = 'leaf'" '1 5 5'
        expect_answer "SELECT name FROM events WHERE kind = 'mark'" last
        expect_answer "SELECT flags & 1 FROM events WHERE name = 'all'" 1
        expect_answer "SELECT count(DISTINCT start) FROM events WHERE flags & 1 OR kind = 'lost'" 1
    done
    expect_cut_calls 'main 0 3 long_run 1 3 repeat 2 1 die 2 2 wait_for_ever 0 3' 'depth < 3'
    trace QOSPROF_TRACE_KEEP_MIB=1 ./subject deep 10000
    expect_answer "SELECT DISTINCT depth FROM events WHERE name = 'leaf'" 10006
}

test_a_flight_recorder_keeps_the_last_moments_of_many_threads() {
    build
    status=143 trace QOSPROF_TRACE_KEEP_MIB=1 ./subject crowd 40
    expect_answer 'SELECT count(*) FROM problems' 0
    expect_answer "SELECT name FROM events WHERE kind = 'mark'" last
    expect_answer "SELECT count(*) FROM events WHERE name = 'work_for_ever'" 40
    expect_answer "SELECT count(*) > 50000 FROM events WHERE name = 'leaf'" 1
}

test_deep_calls_that_are_still_young_at_exit_are_kept_or_counted() {
    build
    trace QOSPROF_TRACE_MIN_DURATION=1000s ./subject divers 100
    expect_answer "SELECT count(*) FROM events WHERE kind = 'call' GROUP BY tid != pid ORDER BY 1" '64 102'
    expect_answer "SELECT CAST(value AS INTEGER) FROM events WHERE kind = 'lost'" 37
}

test_a_trace_that_cannot_be_written_costs_one_line_and_counts_its_loss() {
    build
    local recovers
    for recovers in 1 0; do
        trace ./subject short_of_room $recovers
        expect_text err 'File too large'
        expect_equal "$(wc -l <err)" 1
        expect_events_in_all 320010
        expect_answer "SELECT CAST(sum(value) AS INTEGER) FROM events WHERE kind = 'lost'" \
            "$(grep -oP 'lacks \K\d+' err)"
        expect_answer "SELECT DISTINCT depth FROM events WHERE name = 'leaf'" 5
    done
    expect_status 0 env QOSPROF_TRACE=t.trace ./subject cutter 0 t.trace
    expect_text err 'was cut, removed or replaced'
    expect_empty t.trace

    local file
    for file in absent/t.trace /dev/null; do
        expect_status 0 env QOSPROF_TRACE=$file ./subject events
        expect_text err 'no trace is written'
        expect_status 125 env QOSPROF_STRICT=1 QOSPROF_TRACE=$file ./subject events
    done
    expect_status 0 env QOSPROF_TRACE=same QOSPROF_PROFILE=same ./subject events
    expect_text err 'names the same file'
}

test_a_full_disk_does_not_harm_the_program() {
    build
    unshare -rm true 2>/dev/null || skip 'there are no user namespaces'
    mkdir small
    local size
    for size in 16k 256k; do
        expect_status 0 unshare -rm sh -c "mount -t tmpfs -o size=$size none small &&
            QOSPROF_TRACE=small/t.trace ./subject many 20000 && cp small/t.trace ."
        expect_text err 'No space left on device'
        load
        expect_events_in_all 160006
    done
}

test_a_program_may_close_every_descriptor() {
    build
    trace ./subject closer
    expect_nothing_amiss
    expect_empty own
    expect_events_in_all 160008
}
