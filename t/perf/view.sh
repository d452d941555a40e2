# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `view` of ./bench: the time line costs by its pixels, not by its events.

readonly max_view_growth=1.5

# time_view ROUNDS: of call-tree, with 4,095 calls in each.
time_view() {
    QOSPROF_TRACE=tree.trace ./call-tree.qcc 12 "$1" >/dev/null
    qosprof import tree.trace -o tree.db >import.log 2>&1 || fail "$(cat import.log)"
    node "$root/t/perf/view.mjs" tree.db "$rounds"
    rm tree.trace tree.db
}

section_view() {
    local few many
    needs node
    build_both call-tree
    few=$(time_view 750)
    many=$(time_view 7500)
    echo "$few $many" >rows
    # shellcheck disable=SC2016
    table "A time line of 1,200 pixels and 13 rows, at its slowest zoom: the mean" '{
        printf "  %-20s %6.0f ms\n", "3 million calls", $1
        printf "  %-20s %6.0f ms  %.2f times as long, at most %s  %s\n", "30 million calls", $2,
            $2 / $1, most = '$max_view_growth', verdict($2 / $1 <= most)
    }'
}
