# shellcheck shell=bash
# The plans that --qosprof-bake refuses: those that are bad, and those that the source has outgrown.

# shellcheck source=t/scenario/bake-lib.sh
source "$ROOT/t/scenario/bake-lib.sh"

# ---- Changed loops ----

test_comments_layout_and_edits_elsewhere_are_no_change() {
    plan_for_sum
    printf '\357\273\277' >sum.c
    sed 's/$/\r/' >>sum.c <<'EOF'
/* Don't { */
static int before(int n) { while (n > 9) n--; return n; }
int sum(int n) { int total = before(0); for (int i=0;  // }
         i<n;
         i ++)
    {
	total /* ; */ += \
i;
    }
    return total; }
EOF
    expect_status 0 bake -O3 -save-temps -o baked main.c sum.c
    expect_empty err
    expect_equal "$(./baked)" 20
    mv sum.c moved.c
    bake -o baked main.c moved.c
    expect_equal "$(./baked)" 20
}

test_a_changed_loop_is_refused_when_it_is_compiled() {
    local edit
    plan_for_sum
    cp sum.c original.c
    for edit in 's/+= i/+= 2 * i/' 's/i < n/i <= n/' 's/total += i;/{ & total++; }/' \
        's/^    for/    while (n > 99) n--;\n&/'; do
        sed "$edit" original.c >sum.c
        LC_ALL=C expect_status 1 bake -c sum.c
        expect_text err sum.c:4:
        expect_text err "error: cannot bake '$halved': the loop has changed since the plan"
    done
}

fingerprints() {
    "$1" -w "${@:2}" -o printed
    QOSPROF_PROFILE=profile.json ./printed >/dev/null
    jq -r '.loops[] | "\(.line)-\(.last_line) \(.fingerprint)"' profile.json
}

test_a_fingerprint_covers_the_loop_statement_and_no_more() {
    cat >loops.cc <<'EOF'
#include <cassert>
#define EACH(i, n) for (int i = 0; i < n; i++)
int main(int n, char **) {
    int all[] = {1'000, '}'};
    EACH(j, n) { assert(j < 9);
    }
    do n--;
    while (n > 5);
    for (int one :
         all)
        if (one) { n += sizeof R"x(}")x"; n++; }
        else n += sizeof "\"}";
#if 1
    while (n > 0) {
#else
    while (n < 0) {
#endif
#if 0
        it's {
#endif
        n--;
    }
#ifdef AFTER
#endif
}
EOF
    fingerprints q++ loops.cc >first
    expect_equal "$(cut -d ' ' -f 1 first | xargs)" '5-6 7-8 9-12 14-22'
    sed -i '1s/^/\n/' loops.cc
    fingerprints q++ -O3 -DNDEBUG loops.cc >second
    expect_equal "$(cut -d ' ' -f 2 second)" "$(cut -d ' ' -f 2 first)"
}

test_a_fortran_loop_has_one_fingerprint_in_either_form() {
    cat >free.f90 <<'EOF'
s = 0; do i = 1, 3; dot = 1; s = s + dot; end do
do 10 i = 1, & ! it's
  & 3
  do 10 j = 1, 2
10 s = s + j
print *, s
end
EOF
    cat >fixed.f <<'EOF'
      S = 0
      DO I = 1, 3
C     END DO
        DOT = 1
        S = S +
     &      DOT
      ENDDO
      DO 10 I=1,3
      DO 10 J=1,2
   10 S=S+J
      END
EOF
    fingerprints qfortran free.f90 >first
    fingerprints qfortran -O2 fixed.f >second
    expect_equal "$(cut -d ' ' -f 1 second | xargs)" '2-7 8-10 9-10'
    expect_equal "$(cut -d ' ' -f 2 first)" "$(cut -d ' ' -f 2 second)"
    write_plan ./printed "loop:$(jq -r '.loops[0].name' profile.json):0.5"
    sed -i 's/DOT = 1/DOT = 2/' fixed.f
    expect_status 1 qfortran -w --qosprof-bake=plan.json -c fixed.f
    expect_text err 'the loop has changed'
}

test_a_plan_of_the_first_release_is_checked_as_far_as_it_can_be() {
    local plan=--qosprof-bake=$ROOT/t/samples/explore-1.json
    printf 'int main(void) { int s = 0; for (int i = 0; i < 10; i++) s += i; return s; }' >pair.c
    expect_status 0 qcc "$plan" -Werror -o baked pair.c
    expect_text err 'whose loop was on line 17; the plan has no fingerprint'
    expect_status 20 ./baked
    mv pair.c other.c
    expect_status 1 qcc "$plan" -o baked other.c
    expect_text err "the loop (pair.c:17) has changed or gone; 'baked' has another of that name, at other.c:1"
}

# ---- What cannot be baked ----

test_what_a_loop_does_not_allow_is_refused_with_the_reason() {
    echo 'int length(char *p) { int n = 0; for (; *p; p++) n++; return n; }' >length.c
    LC_ALL=C expect_status 1 qcc --qosprof-bake=loop:length@1:0.5:truncate -c length.c
    expect_text err "cannot bake 'loop:length@1:0.5:truncate': the loop does not allow the strategy truncate: "
    expect_status 1 qcc --qosprof-bake=loop:length@1:0.5:fill -c length.c
    expect_text err 'does not allow the repair fill: '
    expect_status 1 qcc --qosprof-bake=loop:length@1:0.5 --qosprof-exclude-file='*' -c length.c
    expect_text err '(excluded)'
}

test_bad_plans_and_options_get_clear_errors() {
    local option message
    plan_for_sum
    echo '{"format": x}' >broken.json
    jq '.candidates[0].fingerprint = 7' plan.json >number.json
    jq '.seed = -1' plan.json >seed.json
    while IFS='|' read -r option message; do
        # shellcheck disable=SC2086
        expect_status 1 qcc $option -c sum.c
        expect_text err "$message"
    done <<'EOF'
--qosprof-bake=missing.json|--qosprof-bake=missing.json: No such file or directory; give an absolute path
--qosprof-bake=broken.json|line 1, column 12: found 'x', expected a JSON value
--qosprof-bake=profile.json|expected "qosprof-explore"
--qosprof-bake=number.json|the fingerprint of sum@1 is 7; expected 16 hexadecimal digits
--qosprof-bake=seed.json|its seed is -1; expected a whole number
--qosprof-bake|has no value
--qosprof-bake=loop:sum@1:1.5|'loop:sum@1:1.5': the rate '1.5' is above 1
--qosprof-bake=loop:1:0.5|'loop:1:0.5': a loop has no number until the program is linked
--qosprof-bake=loop:f@1~a.c-3fa2c1-2:0.5|only their order in the program
--qosprof-bake=plan.json --qosprof-bake-seed=x|is 'x'; expected a whole number
--qosprof-bake-seed=1|expected --qosprof-bake=PLAN too
--qosprof-bake=plan.json -m32|only for the compiler's default ABI
EOF
    { printf '\357\273\277' && sed 's/$/\r/' plan.json; } >'saved by hand.json'
    qcc '--qosprof-bake=saved by hand.json' -o baked main.c sum.c
    expect_equal "$(./baked)" 20
}
