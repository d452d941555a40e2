# shellcheck shell=bash
# The plugin against loops that are perforated in their source: see t/differential/README.md.

compare() {
    "$ROOT/t/differential/compare" "$@"
}

test_generated_c_loops_behave_as_if_perforated_in_the_source() {
    compare c 1 1 30
}

test_generated_cxx_loops_behave_as_if_perforated_in_the_source() {
    compare cc 2 1 15
}

test_generated_cxx_loops_behave_the_same_under_lto() {
    DIFFERENTIAL_LEVELS='-O0 -O2' DIFFERENTIAL_FLAGS=-flto compare cc 3 16 20
}

test_generated_programs_have_no_undefined_behaviour() {
    compare --oracle-only c 1 1 30
    compare --oracle-only cc 2 1 15
}

# expect_noticed SED_SCRIPT MESSAGE: an oracle with other rules disagrees with the plugin.
expect_noticed() {
    DIFFERENTIAL_FAULT=$1 expect_status 1 compare c 1 1 "${cases:-6}"
    expect_text err "$2"
}

test_the_comparison_notices_each_kind_of_wrong_rule() {
    slow
    export DIFFERENTIAL_LEVELS=-O0
    compare c 1 1 6
    local output='the output differs' profile='the profile (calls or invocations'
    expect_noticed 's/k + 1) > share_of(loop, k)/k + 2) > share_of(loop, k + 1)/' "$output"
    expect_noticed 's/k >= n - share_of/k > n - share_of/' "$output"
    expect_noticed 's/k < share_of/k <= share_of/' "$output"
    expect_noticed '/if (skip_iteration/ s/ v[0-9]* += /& 0 * /g' "$output"
    expect_noticed 's/iterations += !skip/iterations++/' "$profile"
    expect_noticed 's/find_loop(function)->invocations++/find_loop(function)->invocations += 2/' \
        "$profile"
    expect_noticed '/^f001@1 / s/ .*/ - -/' 'f001@1 wrong: offers'
}

test_the_comparison_notices_each_kind_of_wrong_repair() {
    slow
    export DIFFERENTIAL_LEVELS=-O0
    local output='the output differs' cases=20
    expect_noticed 's/twice + (twice < 0 ? -ran : ran)/twice/' "$output"
    expect_noticed 's/k, repair->last_run/k, repair->first_run/' "$output"
    expect_noticed 's/k < repair->first_run/k < 0/' "$output"
    expect_noticed 's/ -,fill$/ -/' 'wrong: repairs are not'
}
