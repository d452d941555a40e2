# shellcheck shell=bash
# The calls that a process has callgrind simulate for `qosprof model`.

# shellcheck source=t/meter/lib.sh
source "$ROOT/t/meter/lib.sh"

# simulate COMMAND...: calls.json has an array of the simulated calls of each function.
simulate() {
    local options
    command -v valgrind >/dev/null || skip 'there is no valgrind'
    mapfile -t options < <("$BUILD/t/simulate" "$PWD/readings" --options)
    measure simulate valgrind "${options[@]}" --I1=32768,8,64 --D1=32768,8,64 \
        --LL=1048576,16,64 "$@"
    "$BUILD/t/simulate" readings | jq -s --slurpfile listed listed.json '
        ($listed[0] | map({key: .id, value: .name}) | from_entries) as $names |
        group_by(.id) | map({key: $names[.[0].id], value: .}) | from_entries' >calls.json
}

# plain_instructions FUNCTION: what callgrind counts in all its calls, in ./plain.
plain_instructions() {
    callgrind_annotate --inclusive=yes --threshold=100 --show-percs=no plain.out |
        awk -v name=":$1" 'substr($2, length($2) - length(name) + 1) == name { print $1 }' | tr -d ,
}

test_simulated_instructions_are_within_5_percent_of_the_plain_builds() {
    local name plain
    gcc -O2 -Wl,-z,now -I"$BUILD/include" "$fixtures"/costs{,-main}.c -o plain
    qcc -O2 -Wl,-z,now "$fixtures"/costs{,-main}.c -o program
    choose .is_public ./program
    simulate ./program
    valgrind -q --tool=callgrind --callgrind-out-file=plain.out ./plain
    for name in tiny sum leafy nested recursive spiky clear; do
        plain=$(plain_instructions "$name")
        jq -c ".$name | {name: \"$name\", plain: $plain, calls: map(.weight) | add,
            simulated: map(.weight * .instructions) | add, is_probed: any(.is_probed)}" calls.json |
            tee one.json
        expect_json one.json '(.simulated / .plain - 1 | fabs) < 0.05 and (.is_probed | not)' true
        expect_json one.json .calls "$(jq ".$name.calls" got.json)"
    done
    expect_json calls.json '.spiky | length < 1500' true
    # Each line that it writes is new to the cache, but for the first hundred of the second call.
    expect_json calls.json '.clear | map([.parameters.bytes, (.misses / 100 | round)])' \
        '[[6400,1],[1048576,163]]'
}

test_unoptimised_code_is_simulated_as_in_the_plain_build() {
    echo 'long sum(int n) { long s = 0; for (int i = 0; i < n; i++) s += i ^ n; return s; }
        int main(void) { return !sum(1000); }' >main.c
    gcc main.c -o plain
    qcc main.c -o program
    choose .is_public ./program
    simulate ./program
    valgrind -q --tool=callgrind --callgrind-out-file=plain.out ./plain
    expect_json calls.json ".sum[0].instructions / $(plain_instructions sum) - 1 | fabs < 0.01" true
}

test_a_simulation_follows_threads_forks_and_execs() {
    write_endings
    simulate ./program
    expect_json calls.json '.step | map(.weight) | add' 4006
    expect_json calls.json '.step | map(.instructions) | min > 4 and max < 40' true
    expect_json calls.json '[.leap, .quit, .down | length]' '[2,1,2]'
    expect_json calls.json '[.many, .step, .down | any(.is_probed)]' '[true,false,false]'
}

test_a_call_that_switches_fibres_is_flagged_in_a_simulation() {
    slow
    write_fibres
    simulate ./program
    expect_json calls.json '[.serve, .down, .stuck, .rest | any(.is_probed)]' '[true,true,true,false]'
}

test_a_stripped_programs_simulation_is_flagged_where_it_is_unsure() {
    qcc -O2 -s "$fixtures"/costs{,-main}.c -o program
    choose '.name == "tiny" or .name == "clear"' ./program
    simulate ./program
    expect_json calls.json '[.tiny[0], .clear[1] | .is_probed]' '[true,false]'
}
