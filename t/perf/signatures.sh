# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `signatures` of ./bench. The paper's two passes over 10 million events, a call and a
# return being one each, took 354 s.

readonly max_signatures_s=3.54 max_context_growth=1.5

# expect_tree SIGNATURES LEAF_CALLS: the chains must cover every call of a leaf.
expect_tree() {
    local counted
    counted=$(jq '[.signatures[] | select(.chain[-1] == "level_1").count] | add' "$1")
    ((counted >= $2)) || fail "the signatures of $1 have $counted calls of level_1, not $2"
}

time_ten_million_events() {
    local depth=10 repeats=4888 round
    build_as call-tree pg gcc -pg
    for ((round = 0; round < rounds && round < 3; round++)); do
        run events.record qosprof record -o events.json ./call-tree.qcc $depth $repeats
        run events.signatures qosprof signatures --json events.json
        run events.trace uftrace record --no-event --no-libcall -d uftrace.data ./call-tree.pg \
            $depth $repeats
        run events.report uftrace report -d uftrace.data
        rm -r uftrace.data
    done
    local leaves=$((repeats << (depth - 1)))
    expect_same_output events.record events.trace
    expect_calls events.json level_1 $leaves
    expect_tree events.signatures.out $leaves
    grep -q " $leaves  *level_1\$" events.report.out || fail "uftrace did not count $leaves calls"
    add_row $((2 * repeats * ((1 << depth) - 1))) events.{record,signatures,trace,report}
    # shellcheck disable=SC2016
    table "Recording and analysing calls and returns" '{
        ours = ($2 + $3) / 1e6
        theirs = ($4 + $5) / 1e6
        row = "  %-24s %8.2f %10.2f %8.2f\n"
        printf "  %-24s %8s %10s %8s\n", $1 " events", "record s", "analyse s", "both s"
        printf row, "qosprof signatures", $2 / 1e6, $3 / 1e6, ours
        printf row, "uftrace report", $4 / 1e6, $5 / 1e6, theirs
        printf "  %-44s %8s\n", "under " (most = '$max_signatures_s') " s", verdict(ours < most)
        printf "  %-44s %8s\n", sprintf("%.3f of uftrace, under 1", ours / theirs),
            verdict(ours < theirs)
    }'
}

# Observations are left out: their size hardly grows with the tree, and would hide growth of the rest.
time_many_contexts() {
    local depth contexts
    for depth in 17 20; do
        run tree.record QOSPROF_PROFILE=tree.json QOSPROF_MEMORY_MIB=4096 QOSPROF_OBSERVE=0 \
            ./call-tree.qcc $depth 5
        contexts=$(grep -c '"parent": *[0-9]*, *"function"' tree.json || true)
        ((contexts == (1 << depth) - 1)) || fail "a tree of depth $depth has $contexts contexts"
        run tree.$depth qosprof signatures --min-share 0 --json tree.json
        echo "$contexts $(grep -c '"chain"' tree.$depth.out) $(least tree.$depth)" \
            "$(least tree.$depth 2)" >>rows
        rm tree.json tree.$depth.out
    done
    # shellcheck disable=SC2016
    table "Signatures of large trees, with every context significant" '
        BEGIN {
            printf "  %-10s %10s %8s %9s %13s %14s\n", "contexts", "signatures", "s", "peak MiB",
                "us a context", "KiB a context"
        }
        {
            printf "  %-10d %10d %8.1f %9.0f %13.1f %14.2f\n", $1, $2, $3 / 1e6, $4 / 1024,
                us[NR] = $3 / $1, kib[NR] = $4 / $1
        }
        END {
            most = '$max_context_growth'
            printf "  %-40s %13.2f %14.2f\n", "growth", us[2] / us[1], kib[2] / kib[1]
            printf "  %-40s %13s %14s\n", "at most", most, most
            printf "  %-40s %13s %14s\n", "", verdict(us[2] / us[1] <= most),
                verdict(kib[2] / kib[1] <= most)
        }'
}

section_signatures() {
    needs uftrace
    build_both call-tree
    time_ten_million_events
    time_many_contexts
}
