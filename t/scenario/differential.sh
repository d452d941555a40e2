# shellcheck shell=bash
# The plugin against loops that are perforated in their source: see t/differential/compare.
# To try other programs:
#
#   DIFFERENTIAL_SEEDS="$(seq 100 150)" TEST_TIMEOUT=3600 t/run t/scenario/differential.sh

# compare_seeds LANGUAGE CASES DEFAULT_SEEDS [OPTION]
compare_seeds() {
    local seed
    for seed in ${DIFFERENTIAL_SEEDS:-$3}; do
        "$ROOT/t/differential/compare" "${@:4}" "$1" "$seed" 1 "$2"
    done
}

test_generated_c_loops_behave_as_if_perforated_in_the_source() {
    compare_seeds c 60 "1 2"
}

test_generated_cxx_loops_behave_as_if_perforated_in_the_source() {
    compare_seeds cc 50 3
}

test_generated_programs_have_no_undefined_behaviour() {
    compare_seeds c 60 1 --oracle-only
    compare_seeds cc 50 3 --oracle-only
}
