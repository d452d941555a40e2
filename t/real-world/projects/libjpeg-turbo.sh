# shellcheck shell=bash disable=SC2034 # ../run reads the variables
# The JPEG library, with its assembly off: CMake, shared and static, with a test suite of its own.

program=cmake-build/cjpeg-static
busy_loop=jpeg_fdct_islow@1

build() {
    cmake -B cmake-build -DCMAKE_BUILD_TYPE=Release -DWITH_SIMD=0
    make -C cmake-build
}

# The tests share files, so they run one at a time. Most compare an image's MD5 with a known one.
run_own_tests() {
    ctest --test-dir cmake-build --no-tests=error
}

make_inputs() {
    convert -i "$PHOTO" small.ppm
    convert -loop 1 -i "$PHOTO" -vf tile=10x10 -frames:v 1 large.ppm
    convert -i small.ppm -pix_fmt rgb24 -f rawvideo small.raw
}

encode_with() {
    encoder=("$1/$program" -quality 85 -optimize "inputs/$2.ppm")
}

measure_distortion() {
    decode -f mjpeg -i "$1" -pix_fmt rgb24 -f rawvideo | "$DISTORTION" u8 inputs/small.raw 0
}
