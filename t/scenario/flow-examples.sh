# shellcheck shell=bash
# examples/dataflow

readonly sound=/usr/share/sounds/sound-icons/xylofon.wav

# enter_example HEADING
enter_example() {
    mkdir dataflow encoder
    cp "$ROOT/examples/encoder"/{Makefile,*.[ch]} encoder
    cp "$ROOT/examples/dataflow"/{Makefile,*.[ch]} dataflow
    export CFLAGS='-O0 -Wall -Wextra -Werror'
    if [[ $1 == Video ]]; then
        make -s -C encoder CC=cc make-clip
        encoder/make-clip "$("$ROOT/scripts/photo" "$BUILD")" dataflow/clip.y4m 2
    fi
    cd dataflow || exit
}

test_the_filter_bank_gives_the_sound_back() {
    [[ -e $sound ]] || skip "sound-icons is not installed"
    enter_example Sound
    run_documented "$ROOT/examples/dataflow/README.md" Sound
    grep checksum out >sums
    expect_equal "$(awk '/^SNR/ { print $2 }' out | xargs)" '56.7 47.6 56.7'
    expect_text err '1000000.0 required'
    expect_text err 'bottleneck   combine takes'
    expect_status 0 qosprof judge --metric snr --at-least 56 "$sound" exact.wav
    expect_status 0 ./filterbank --workers 5 --batch 3 "$sound"
    expect_text out "$(head -n 1 sums)"
    expect_text out '37141 samples'
    head -c 1000 "$sound" >cut.wav
    expect_status 2 ./filterbank cut.wav
    expect_text err 'cut.wav: found 478 samples'
}

test_the_video_is_the_same_on_any_number_of_workers() {
    enter_example Video
    run_documented "$ROOT/examples/dataflow/README.md" Video
    grep checksum out >sums
    expect_equal "$(sort -u sums | grep -c '^2 frames')" 2
    expect_status 0 ./video --workers 3 --batch 2 clip.y4m again.y4m
    cmp exact.y4m again.y4m
    # It is the same picture, but not a copy.
    expect_status 0 qosprof judge --metric psnr --at-least 25 clip.y4m exact.y4m
    expect_status 1 qosprof judge --metric psnr --at-least 50 clip.y4m exact.y4m
}
