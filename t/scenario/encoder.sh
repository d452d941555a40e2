# shellcheck shell=bash
# examples/encoder under the plain compiler: the figures that it prints can be believed.

build_encoder() {
    cp "$ROOT"/examples/encoder/{Makefile,*.[ch]} .
    make -s CFLAGS='-O1 -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover=all' \
        LDFLAGS=-fsanitize=undefined
}

# write_clip WIDTH HEIGHT SHIFT: four frames of grey, seeded texture that moves SHIFT pixels a frame.
write_clip() {
    awk -v width="$1" -v height="$2" -v shift="$3" 'BEGIN {
        for (i = 0; i < 8192; i++)
            texture[i] = 40 + (state = (state * 75 + 74) % 65537) % 80
        printf "YUV4MPEG2 W%d H%d F25:1 Ip A1:1 C420jpeg\n", width, height
        for (frame = 0; frame < 4; frame++) {
            print "FRAME"
            for (i = 0; i < width * height; i++)
                printf "%c", texture[(int(i / width) * 256 + i % width + frame * shift) % 8192]
            for (i = 0; i < 2 * int((width + 1) / 2) * int((height + 1) / 2); i++)
                printf "%c", 120
        }
    }'
}

figure() {
    awk -v name="$1:" '$1 == name { print $2 }' out
}

# psnr CLIP CLIP SAMPLES
psnr() {
    { cmp -l "$1" "$2" || true; } | awk -v samples="$3" '
        function value(octal) { return int(octal / 100) * 64 + int(octal / 10) % 10 * 8 + octal % 10 }
        { squares += (value($2) - value($3)) ^ 2 }
        END { printf "%.3f", 10 * log(255 * 255 * samples / squares) / log(10) }'
}

test_the_figures_are_those_of_the_stream() {
    local found samples=$((4 * (45 * 27 + 2 * 23 * 14)))
    build_encoder
    write_clip 45 27 3 >odd.y4m
    expect_status 0 ./encode odd.y4m odd.qvid
    ./decode odd.qvid decoded.y4m
    expect_equal "$(figure size)" "$(wc -c <odd.qvid)"
    expect_equal "$(figure PSNR)" "$(psnr odd.y4m decoded.y4m "$samples")"
    [[ $(figure PSNR) == 3[3-9].* ]] || fail "PSNR is $(figure PSNR) dB"

    # The search finds a shift within its range, and cannot find one beyond it.
    write_clip 128 32 3 | ./encode - >out
    found=$(figure size)
    write_clip 128 32 60 | ./encode - >out
    ((2 * found < $(figure size))) || fail "$found bytes with the motion, $(figure size) without"

    ./decode "$ROOT/t/samples/encoder-1.qvid" sample.y4m
    expect_equal "$(psnr odd.y4m sample.y4m "$samples")" 35.523 "the sample's PSNR"
}

# expect_refusal MESSAGE: of the clip on standard input.
expect_refusal() {
    expect_status 2 ./encode - kept.qvid
    expect_text err "$1"
    expect_equal "$(cat kept.qvid*)" kept
}

test_bad_input_is_named_and_spoils_no_file() {
    build_encoder
    write_clip 16 16 1 >clip.y4m
    echo kept >kept.qvid
    expect_refusal 'found an empty file' </dev/null
    expect_refusal 'frame 2 is cut short' < <(head -c 500 clip.y4m)
    expect_refusal 'found only a header' < <(head -n 1 clip.y4m)
    expect_refusal 'found CR LF' < <(sed 's/$/\r/' clip.y4m)
    expect_refusal 'found a byte-order mark' < <(printf '\xef\xbb\xbf' && cat clip.y4m)
    expect_refusal 'found C444' < <(sed 1s/C420jpeg/C444/ clip.y4m)
    expect_refusal 'found W99999' < <(sed 1s/W16/W99999/ clip.y4m)
    expect_refusal 'found no size' < <(sed '1s/ H16//' clip.y4m)
    expect_status 2 ./decode clip.y4m decoded.y4m
    expect_text err 'expected QVID'
    ./encode clip.y4m clip.qvid
    expect_status 2 ./decode <(head -c -1 clip.qvid) decoded.y4m
    expect_text err 'a packet is cut short'
    [[ ! -e decoded.y4m ]] || fail "half a clip was left"
}
