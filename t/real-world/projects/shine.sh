# shellcheck shell=bash disable=SC2034 # ../run reads the variables
# A fixed-point MP3 encoder: autotools, with a shared library from libtool.

program=installed/bin/shineenc
busy_loop=shine_mdct_sub@1

build() {
    ./bootstrap
    ./configure --prefix="$PWD/installed"
    make install
}

make_inputs() {
    speech 1 -t 4 -ar 44100 -bitexact small.wav
    speech 10 -ar 44100 -ac 2 -bitexact large.wav
    convert -i small.wav -f s16le small.raw
}

encode_with() {
    encoder=("$1/$program" -q -b 64 "inputs/$2.wav" -)
}

# The filter banks of the encoder and the decoder together delay the sound by 1057 samples.
measure_distortion() {
    decode -f mp3 -i "$1" -f s16le | "$DISTORTION" s16 inputs/small.raw 1057
}
