# shellcheck shell=bash disable=SC2034 # ../run reads the variables
# The H.264 encoder, with its assembly off: a configure script of its own.

program=x264
busy_loop=x264_8_me_search_ref@1

build() {
    ./configure --bit-depth=8 --disable-{asm,opencl,avs,swscale,lavf,ffms,gpac,lsmash}
    make
}

make_inputs() {
    clip 24 large.y4m
    convert -i large.y4m -frames:v 6 -s qcif small.y4m
    convert -i small.y4m -f rawvideo small.raw
}

encode_with() {
    encoder=("$1/$program" --quiet --no-progress --threads 1 --crf 24 -o - "inputs/$2.y4m")
}

measure_distortion() {
    decode -f h264 -i "$1" -f rawvideo | "$DISTORTION" u8 inputs/small.raw 0
}
