# shellcheck shell=bash
# What the scenarios of --qosprof-bake share.

readonly halved=loop:sum@1:0.5

# write_plan PROGRAM ENTRIES: plan.json, with a row for each of the program's loops.
write_plan() {
    QOSPROF_PROFILE=profile.json "$1" >/dev/null
    jq --arg entries "$2" '{format: "qosprof-explore", version: 1, best: {perforate: $entries},
        candidates: [.loops[] | {loop: .name, file, line, fingerprint}]}' profile.json >plan.json
}

plan_for_sum() {
    write_sum
    qcc -o instrumented main.c sum.c
    write_plan ./instrumented "$halved"
}

edit_plan() {
    jq "$1" plan.json >edited.json
    mv edited.json plan.json
}

bake() {
    qcc --qosprof-bake=plan.json "$@"
}

# expect_baked_alike WRAPPER ENTRIES ARGUMENT...: as ./instrumented does under those entries.
expect_baked_alike() {
    "$1" -fchecking=2 "--qosprof-bake=$2" -o baked "${@:3}"
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=$2 ./instrumented >expected
    ./baked >found
    cmp -s expected found || fail "$*: $(diff expected found | head -n 6)"
    ! ./instrumented | cmp -s - found || fail "$2 changes nothing"
}

# for_all_loops SETTING: entries for each loop of ./instrumented, outside main, that allows it.
for_all_loops() {
    qosprof loops --json ./instrumented | jq -r --arg setting "$1" '
        ($setting | split(":")) as [$rate, $strategy, $repair]
        | [.loops[] | select(.function | test("^(main|MAIN__)$") | not)
           | select(.strategies | index($strategy))
           | select($repair == null or (.repairs | index($repair))) | "loop:\(.name):\($setting)"]
        | join(",")'
}

write_fortran() {
    cat >total.f90 <<'EOF'
subroutine total(n, s)
  integer :: n, s, i, j
  do i = 1, n  ! rows
    do j = n, 1, -2
      s = mod(s * 3 + i + j, 100003)
    end do
  end do
  !$omp parallel do reduction(+:s)
  do i = 1, 100
    s = s + i * i
  end do
end
integer :: s = 0
call total(21, s)
print *, s
end
EOF
}
