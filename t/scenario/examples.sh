# shellcheck shell=bash disable=SC2016
# The pricer, the tracker and the annealer: their answers can be believed.

# make_example NAME ARGUMENT...: built with QoSProf's compilers.
make_example() {
    local flags='-O2 -Wall -Wextra -Werror'
    cp "$ROOT/examples/$1"/* .
    make -s clean
    make -s CC=qcc CXX=q++ FC=qfortran CFLAGS="$flags" CXXFLAGS="$flags" FFLAGS="$flags" "${@:2}"
}

# expect_near ACTUAL EXPECTED TOLERANCE WHAT
expect_near() {
    awk -v a="$1" -v b="$2" -v t="$3" 'BEGIN { exit !(a != "" && (a - b) ^ 2 <= t ^ 2) }' ||
        fail "$4: got '$1', expected $2 within $3"
}

# The tests shrink the inputs of the READMEs too.
readonly short_search='s/qosprof explore/& --timed-pairs 0 --memcheck none --rate 0.5 -o plan.json/'

price_of() {
    awk -v name="$1" '$1 == name { print $2 }' out
}

# Each tolerance is three standard errors. The first two prices are Black and Scholes's. With a
# strike of nearly 0, an Asian call is worth the discounted mean of the forward prices. Observed
# once, a lookback call struck at the spot is a European one.
test_the_pricer_agrees_with_closed_forms() {
    command -v gfortran >/dev/null || skip 'gfortran is not installed'
    make_example pricer
    cat >book <<'EOF'
call european call 100 100 0.05 0.2 1 12
put european put 100 100 0.05 0.2 1 1
mean asian call 100 0.000001 0.05 0.2 1 2
best lookback call 100 100 0.05 0.2 1 1
EOF
    expect_status 0 ./pricer book
    expect_near "$(price_of call)" 10.4506 0.22 call
    expect_near "$(price_of put)" 5.5735 0.13 put
    expect_near "$(price_of mean)" 98.7655 0.24 mean
    expect_near "$(price_of best)" 10.4506 0.22 best

    { printf '\xef\xbb\xbf' && sed 's/$/\r/' book; } >saved
    ./pricer saved | cmp - out
    echo 'a european call 100 100 0,05 0,2 1 1' >>book
    expect_status 2 ./pricer book
    expect_text err 'book:5: expected NAME'

    sed -i '3,$d; s/[0-9]*$/4/' ./*-?.txt
    EDIT=$short_search run_documented "$ROOT/examples/pricer/README.md"
}

test_the_tracker_stays_within_a_pixel_of_the_true_track() {
    make_example tracker tracker held-out-1.pgm
    expect_status 0 ./tracker held-out-1.pgm
    expect_equal "$(wc -l <out)" 250 frames
    expect_near "$(paste out held-out-1.pgm.truth | awk '
        { for (i = 1; i <= 6; i++) sum += ($i - $(i + 6)) ^ 2 } END { print sqrt(sum / NR / 3) }')" \
        0 1 'distance from the truth'
    head -c 20000 held-out-1.pgm >cut.pgm
    expect_status 2 ./tracker cut.pgm
    expect_text err 'cut.pgm: expected whole PGM images'

    make -s
    truncate --size $((4 * (15 + 128 * 128))) ./*-?.pgm
    EDIT=$short_search run_documented "$ROOT/examples/tracker/README.md"
    expect_json plan.json .outcome found
}

test_the_annealer_finds_a_small_optimum_and_comes_near_a_large_one() {
    make_example annealer
    ./make-netlist 4 100 1 >small.net
    expect_equal "$(./annealer small.net)" 'wire length 24'
    local wires=$(($(wc -l <train-1.net) - 1))
    expect_near "$(./annealer train-1.net | cut -d' ' -f3)" $((wires * 14 / 10)) \
        $((wires * 4 / 10)) 'wire length'
    echo '3 16' >>small.net
    expect_status 2 ./annealer small.net
    expect_text err 'small.net: at byte'

    for name in ./*-?.net; do
        ./make-netlist 4 100 1 >"$name"
    done
    EDIT=$short_search run_documented "$ROOT/examples/annealer/README.md"
    expect_json plan.json .outcome found
}
