# shellcheck shell=bash
# Fortran's do loops

write_loops() {
    cat >loops.f90 <<'EOF'
module kernels
  implicit none
contains
  subroutine show(i)
    integer :: i
    write (*, '(i0, 1x)', advance='no') i
  end subroutine
  subroutine plain(n)
    integer :: n, i
    do i = 1, n
      call show(i)
    end do
    call show(i)
  end subroutine
  subroutine down(n)
    integer :: n, i
    do 10 i = n, 1, -1
      call show(i)
10  continue
  end subroutine
  subroutine stepped(n, step)
    integer :: n, step, i
    do i = 0, n * step - 1, step
      call show(i)
    end do
  end subroutine
  subroutine while_loop(n)
    integer :: n, i
    i = 0
    do while (i < n)
      i = i + 1
      call show(i + 0)
    end do
  end subroutine
  subroutine early(n)
    integer :: n, i, j, at
    at = 0
    outer: do i = 1, n
      at = at + 10
      if (i == 3) cycle
      do j = 1, 2
        if (i == 7) exit outer
        if (j == 2) cycle outer
        call show(at + j)
      end do
    end do outer
  end subroutine
  subroutine concurrent(n)
    integer :: n, i, a(n)
    a = 0
    do concurrent (i = 1:n)
      a(i) = i
    end do
    call show(sum(a))
  end subroutine
  subroutine others(n)
    integer :: n, i
    real :: a(n, n), b(n, n)
    a = reshape([(real(i), i = 1, n * n)], [n, n])
    b = matmul(a, a)
    forall (i = 1:n) b(i, i) = 0
    where (b > 9) b = maxloc(a(:, 1), 1)
    write (*, '(*(i0, 1x))', advance='no') (int(b(i, 1)), i = 1, 2)
    do
      if (n > 0) exit
    end do
  end subroutine
end module
program demo
  use kernels
  call plain(8); print '()'
  call down(8); print '()'
  call stepped(8, 3); print '()'
  call while_loop(8); print '()'
  call early(8); print '()'
  call concurrent(8); print '()'
  call others(8); print '()'
  call inner; print '()'
contains
  subroutine inner
    do k = 1, 4
      call show(k)
    end do
  end subroutine
end program
EOF
}

# perforated SETTING: the output with the first loop of each procedure so perforated.
perforated() {
    local name entries=loop:inner@1:$1
    for name in plain down stepped while_loop early concurrent; do
        entries+=,loop:$name@1:$1
    done
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=$entries ./program | sed 's/ *$//' | paste -sd '|'
}

test_do_loops_are_listed_and_perforated_alike_at_every_level() {
    local level
    write_loops
    gfortran -w loops.f90 -o plain
    for level in -O0 '-O1 -fcheck=all' -O2 '-O3 -flto' -Os; do
        # shellcheck disable=SC2086
        qfortran $level -w -fchecking=2 loops.f90 -o program
        expect_equal "$(./program)" "$(./plain)" "asleep at $level"
        expect_equal "$(qosprof loops --json ./program |
            jq -r '[.loops[] | "\(.name):\(.line):\(.reason // "")"]
                | join(" ")')" \
            "plain@1:10: down@1:17: stepped@1:23: while_loop@1:30: early@1:38: early@2:41:\
 concurrent@1:51: others@1:64:no-test inner@1:81:" "loops at $level"
        expect_equal "$(perforated 0.5)" \
            '1 3 5 7 9|8 6 4 2|0 6 12 18|1 3 5 7|11 51|16|0 8|1 3' "sample at $level"
        expect_equal "$(perforated 0.5:truncate)" \
            '1 2 3 4 9|8 7 6 5|0 3 6 9|1 2 3 4|11 21 41|10|0 8|1 2' "truncate at $level"
        expect_equal "$(perforated 0.5:truncate-start)" \
            '5 6 7 8 9|4 3 2 1|12 15 18 21|5 6 7 8|51 61|26|0 8|3 4' "truncate-start at $level"
    done
}

test_fortran_is_profiled() {
    write_loops
    qfortran -O2 -w loops.f90 -o program
    qosprof record -o profile.json -- ./program >profiled
    ./program | cmp - profiled
    qosprof report --all --json profile.json >report.json
    expect_json report.json '[.loops[] | select(.name | test("early|stepped"))
        | "\(.name) \(.invocations) \(.iterations)"] | sort | join(",")' \
        'early@1 1 7,early@2 6 11,stepped@1 1 8'
    expect_json report.json '.functions[] | select(.name == "down") | .count' 1
}

test_procedures_of_one_name_in_two_modules_are_told_apart() {
    local module
    for module in a b; do
        printf '%s\n' "module $module" contains 'subroutine Step()' 'do i = 1, 2' 'end do' \
            'end subroutine' 'end module'
    done >two.f90
    echo end >>two.f90
    qfortran two.f90 -o program
    qosprof loops --json ./program >loops.json
    expect_json loops.json '[.loops[].name | select(test("^step@1~two.f90-[0-9a-f]{6}$"))]
        | unique | length' 2
}

test_fortran_warnings_are_those_of_gfortran() {
    write_loops
    expect_equal "$(qfortran -O2 -Wall -Wextra -c loops.f90 2>&1)" \
        "$(gfortran -O2 -Wall -Wextra -c loops.f90 2>&1)"
}

test_openmp_do_loops_skip_the_same_iterations_on_any_threads() {
    cat >shared.f90 <<'EOF'
program shared
  integer :: i, a(12), b(12)
  a = 0
  b = 0
  !$omp parallel do schedule(dynamic)
  do i = 1, 12
    if (i == 5) cycle
    a(i) = 1
  end do
  !$omp parallel do lastprivate(i)
  do i = 12, 1, -2
    b(i) = 1
  end do
  print '(12i1, 1x, 12i1, 1x, i0)', a, b, i
end program
EOF
    qfortran -O2 -fopenmp -fchecking=2 shared.f90 -o program
    export OMP_NUM_THREADS=3
    expect_equal "$(./program)" '111101111111 010101010101 0'
    expect_equal "$(QOSPROF_PERFORATE=loop:shared@1:0.5,loop:shared@2:0.5:truncate ./program)" \
        '101000101010 000000010101 0'
}
