# shellcheck shell=bash disable=SC2034 # ../run reads the variables
# The GSM 06.10 speech codec: plain Make.

program=bin/toast
busy_loop=Calculation_of_the_LTP_parameters@1

build() {
    # The Makefile is not safe in parallel. The run path keeps an installed libgsm out.
    make -j1 CC="$CC -ansi -pedantic -fPIC" LDFLAGS="-Wl,-rpath,$PWD/lib"
}

make_inputs() {
    speech 1 -ar 8000 -f s16le small.raw
    speech 60 -ar 8000 -f s16le large.raw
}

encode_with() {
    encoder=("$1/$program" -l -c "inputs/$2.raw")
}

measure_distortion() {
    decode -f gsm -i "$1" -f s16le | "$DISTORTION" s16 inputs/small.raw 0
}
