# shellcheck shell=bash
# Acceptability models, through qosprof judge and through a search. t/unit/explore has the readers.

# shellcheck source=t/scenario/explore-lib.sh
source "$ROOT/t/scenario/explore-lib.sh"

# judge STATUS ARGUMENT...
judge() {
    expect_status "$1" qosprof judge --json "${@:2}"
}

# expect_judge_refusal TEXT ARGUMENT...
expect_judge_refusal() {
    judge 2 "${@:2}"
    expect_text err "$1"
    expect_empty out
}

test_the_manual_shows_what_its_commands_print() {
    run_documented "$ROOT/docs/quality.md"
    sed -n '/^criterion /,/^Passes/p' "$ROOT/docs/quality.md" | diff - <(head -n 5 out)
    # 10 log10(255^2 / 110.5), which is 0.43 dB below the unperforated output's.
    expect_text out '27.6972 dB'
}

test_the_status_tells_a_pass_from_a_failure_and_from_a_mistake() {
    echo 100 >a
    echo 90 >b
    judge 0 a b
    expect_json out '[.passes, .loss, .bias, .compensated_loss < 1e-9]' '[true,0.1,0.1,true]'
    judge 1 --max-loss 0.09 a <(cat b)
    judge 0 --at-least -5 --better lower a b
    expect_judge_refusal 'expected two outputs' a
    expect_judge_refusal 'c: No such file' a c
    expect_judge_refusal "--metric: found 'db', expected numbers, exact, size, psnr," --metric db a b
    expect_judge_refusal '--json-path: it does not apply' --metric size --json-path .a a b
    expect_judge_refusal "--weights: found 'x'" --weights 1,x a b
    expect_judge_refusal '--criterion: mteric: found the unknown field' --criterion '{"mteric": "size"}' a b
    expect_judge_refusal 'expected a JSON object' --criterion size a b
    expect_judge_refusal 'found no PNG, JPEG' --metric psnr a b
    expect_judge_refusal 'expected a folder' --from stderr --criterion '{}' a b
}

test_a_metric_for_another_kind_of_file_names_the_right_one() {
    echo 'P2 1 1 255 100' >a.pgm
    printf 'RIFF\0\0\0\0WAVE' >a.wav
    printf 'RIFF\0\0\0\0WAVE.' >b.wav
    expect_judge_refusal 'found a WAV, expected a picture; the metric for sound is snr' --metric ssim a.wav a.wav
    expect_judge_refusal 'found a PGM, expected a WAV; the metrics for pictures are psnr' --metric snr a.pgm a.pgm
    expect_status 1 qosprof judge a.wav b.wav
    expect_words out 'give --metric psnr or ssim for a picture, snr for a sound'
}

test_a_figure_past_its_bound_has_four_digits_or_enough_to_show_that() {
    local option bound figure detail
    echo 35 >a
    while read -r option bound figure detail; do
        echo "$figure" >b
        judge 1 "$option" "$bound" a b
        expect_text out "$detail"
    done <<'END'
--at-least 35 15.643251 15.64 is below 35
--at-least 35 34.9999612 34.99996 is below 35
--at-least 34.997 34.99612 34.996 is below 34.997
--at-most 40 123456.78 123457 is above 40
--max-change 1 36.000012 a change of 1.00001 is over 1
--criterion {"max_loss":0.2} 42.0001 a loss of 20.0003% is over 20%
END
}

test_what_a_model_may_miss_is_said() {
    printf 'frames 1,2,3\nmean 3,14\nsteps 7\n' >a
    judge 0 --match mean a a
    expect_text out "line 2 of the output has '3,14'"
    judge 0 --match steps a a
    expect_json out .metric_caveat null
    judge 0 --match mean --decimal comma a a
    expect_json out '[.metric_caveat, .criteria[0].value]' '[null,3.14]'
    expect_status 0 qosprof judge --metric size --better lower a /dev/null
    expect_words out 'with no --validate, a corrupt file passes too'
}

# save_run FOLDER BID PROFIT RESIDUAL PIXEL
save_run() {
    mkdir -p "$1/output"
    printf '\357\273\277Prices\r\nname;Bid;ask\r\n"a; b";%s;2,5\r\n' "$2" >"$1/output/prices.csv"
    echo "{\"days\": [{\"profit\": $3}, {\"profit\": 1e3}]}" >"$1/stdout"
    echo "step 7: residual $4" >"$1/stderr"
    echo "P2 1 1 100 $5" | gzip >"$1/plot.pgm.gz"
}

test_the_sample_model_reads_each_of_its_sources() {
    local model=$ROOT/t/samples/quality-1.json
    save_run exact 1.000,0 50 1e-5 50
    save_run fast 920 48 9e-4 51
    judge 0 --model "$model" exact fast
    expect_json out '[.criteria[] | [.name, (.loss * 1000 | round)]]' \
        '[["prices",60],["profit",20],["residual",89000],["plot",10]]'
    expect_json out '[.loss, .criteria[3].value]' '[0.03,40]'
    diff <(jq -S .model out) <(jq -S . "$model")
    local rounded='walk(if type == "number" then . * 1e9 | round else . end)'
    diff <(jq "$rounded" out) <(jq "$rounded" "$ROOT/t/samples/judge-1.json")

    judge 1 --model "$model" --max-loss 0.02 exact fast
    save_run worse 1000 50 2e-3 50
    judge 1 --model "$model" exact worse
    expect_json out '[.loss, .detail]' '[0,"residual: 0.002 is above 0.001"]'
    echo junk >fast/plot.pgm.gz
    judge 1 --model "$model" exact fast
    expect_json out '[.valid, .loss]' '[false,1]'
    expect_text out 'the validator ended with status 1: gzip: '
}

test_a_mistake_in_a_model_file_is_named_with_its_place() {
    echo 1 >a
    jq '.criteria[2].atmost = 1' "$ROOT/t/samples/quality-1.json" >m.json
    expect_judge_refusal 'm.json: criteria[2].atmost: found the unknown field' --model m.json a a
    jq '.version = 2' "$ROOT/t/samples/quality-1.json" >m.json
    expect_judge_refusal 'found version 2' --model m.json a a
    expect_judge_refusal 'expected an acceptability model' --model "$ROOT/t/samples/explore-1.json" a a
}

# shellcheck disable=SC2016
test_a_decoder_may_print_or_write_and_sees_the_suffix() {
    echo 10 | gzip >a.gz
    echo 11 | gzip >b.gz
    for decoder in 'gzip -dc' 'gzip -dc {output} >{decoded}.txt; echo 7' \
        'case {output} in *.gz) zcat {output} ;; esac' 'case {output}.z in *[0-9].z) zcat {output}.z ;; esac'; do
        judge 0 --decode "$decoder" a.gz b.gz
        expect_json out .loss 0.1
    done
    echo junk >b.gz
    judge 1 --decode 'gzip -dc {output}' a.gz b.gz
    expect_json out .detail 'the decoder ended with status 1: gzip: given0.gz: not in gzip format'
    expect_judge_refusal 'on the unperforated output: the decoder ended' --decode zcat b.gz a.gz
    expect_judge_refusal 'the decoder printed nothing' --decode true a.gz a.gz
}

test_a_decoder_that_runs_away_on_a_corrupt_output_is_stopped() {
    echo 10 >a
    echo corrupt >b
    judge 1 --decode 'grep 10 || cat /dev/zero' a b
    expect_json out .loss 1
    expect_text out 'the decoder wrote past the output limit'
}

test_a_measuring_command_gives_a_distance_or_a_score() {
    printf 'a\nb\nc\nd\n' >a
    printf 'a\nb\nc\n' >b
    judge 0 --measure 'diff {reference} {output} | awk "/^</ { n++ } END { print n / 100 }"' a b
    expect_json out '[.loss, .criteria[0].name]' '[0.01,"command"]'
    judge 1 --measure 'wc -l' a b
    expect_json out '[.loss, .criteria[0].value]' '[0.25,3]'
    judge 0 --measure 'wc -l' --better lower a b
    expect_judge_refusal 'printed 3 numbers, expected one' --measure wc a b
    judge 1 --measure wc --match '(\d+)$' a b
    expect_json out .loss 0.25
}

# shellcheck disable=SC2016
test_paths_stay_text_in_a_models_commands() {
    local name='a "b" $(touch ran) `touch ran`;'\''{output}.$(touch ran)'
    echo 5 >"$name"
    judge 0 --input "$name" --metric exact --against '{input}' --decode 'cat "{output}"' \
        --validate "cmp {input} {output} && cmp '{input}' \"{input}\"" "$name" "$name"
    [[ ! -e ran ]] || fail 'a name was run as a command'
}

test_against_the_input_the_loss_is_the_fall_in_decibels() {
    echo 'P2 1 1 1000 500' >in.pgm
    echo 'P2 1 1 1000 501' >60dB.pgm
    echo 'P2 1 1 1000 490' >40dB.pgm
    judge 1 --metric psnr --against in.pgm 60dB.pgm 40dB.pgm
    expect_json out '[(.loss * 3000 | round), .detail]' '[1000,"40.00 dB"]'
    judge 0 --metric psnr --against in.pgm 40dB.pgm 60dB.pgm
    expect_json out '[.loss, .bias]' '[0,-0.5]'
    judge 0 --metric psnr --against in.pgm --max-change 20 60dB.pgm 40dB.pgm
    judge 1 --metric psnr --against in.pgm --max-change 19.9 60dB.pgm 40dB.pgm
    judge 1 --metric psnr --against in.pgm in.pgm 60dB.pgm
    expect_json out .loss 1
    expect_judge_refusal '40 dB is below 45' --metric psnr --against in.pgm --at-least 45 40dB.pgm in.pgm
    expect_judge_refusal 'nothing like in.pgm' --metric exact --against in.pgm 40dB.pgm in.pgm
}

# FFmpeg 5's vector code for SSIM miscounts some widths, so its plain C is the witness.
test_psnr_and_ssim_agree_with_ffmpeg() {
    command -v ffmpeg >/dev/null || skip 'ffmpeg is not installed'
    local format metric theirs
    for format in yuv420p yuv422p10le; do
        ffmpeg -v error -y -f lavfi -i testsrc2=s=88x72:d=0.1 -pix_fmt $format -strict -1 a.y4m \
            -vf gblur,noise=alls=9 -pix_fmt $format -strict -1 b.y4m
        for metric in psnr ssim; do
            theirs=$(ffmpeg -cpuflags 0 -i a.y4m -i b.y4m -lavfi $metric -f null - 2>&1 |
                sed -nE 's/.* (average|All):([0-9.]+).*/\2/p')
            judge 0 --metric $metric --max-loss 1 a.y4m b.y4m
            expect_json out ".criteria[0].value - $theirs | fabs < 1e-4" true
        done
    done
}

# Its one loop gives a mean, which survives sampling, and a count, which does not.
build_reporter() {
    build reporter <<'END'
int main(int argc, char **argv) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < N; i++) { sum += value(i); count++; }
    printf("{\"mean\": %f, \"count\": %d, \"pid\": %d}\n", sum / count, count, getpid());
    fprintf(stderr, "%d steps\r\nmean: %e\r\n", count, sum / count);
    for (int i = 1; i < argc; i++) fprintf(fopen(argv[i], "w"), "count;mean\n%d;%f\n", count, sum / count);
}
END
}

# expect_verdict VERDICT ARGUMENT...
expect_verdict() {
    explore --json --strategy sample "${@:2}"
    expect_json out '.individual[0].verdict' "$1"
}

test_a_search_judges_what_the_model_picks_from_any_source() {
    build_reporter
    expect_verdict perforatable --json-path .mean -- ./reporter
    expect_verdict perforatable --from stderr --match 'mean: (\S+)' -- ./reporter
    expect_verdict perforatable --from '{output}.b' --column mean -- ./reporter '{output}.a' '{output}.b'
    expect_verdict high-loss --from result.csv --column count -- ./reporter result.csv
    expect_json out '.individual[0] | [.loss, .bias, .compensated_loss]' '[0.5,0.5,0]'
    expect_refusal 'the command wrote no result.csv' --from result.csv -- ./reporter
}

test_a_search_keeps_what_breaks_a_condition_off_its_front() {
    build_reporter
    expect_verdict high-loss --json-path .mean \
        --criterion '{"name": "count", "json_path": ".count", "at_least": 15000}' -- ./reporter
    expect_json out '.individual[0] | [.loss < 0.01, .detail, .criteria[1].value]' \
        '[true,"count: 10000 is below 15000",10000]'
    expect_json out '[.best.perforate, ([.front[] | select(.perforate != "")] | length)]' '["",0]'
}

# expect_row PROGRAM LINE VERDICT DETAIL: of the loop on that line of stb_image_write.h.
expect_row() {
    jq -r "first(.individual[] | select(.line == $2)) | .verdict, .detail" "$1.json" >row
    expect_equal "$(head -n 1 row)" "$3" "the verdict on line $2"
    expect_text row "$4"
}

# These loops leave a file that is no larger, and a status of 0.
test_a_decoding_validator_rejects_the_silent_corruptions_of_stb() {
    local stb=$ROOT/examples/stb program
    gcc -O1 -c "$stb/judge.c"
    awk 'BEGIN { print "P6 48 48 255"
        for (i = 0; i < 48 * 48 * 3; i++) printf "%c", 32 + int(i / 9) % 16 * 4 + (rand() < 0.3) * rand() * 20
    }' >photo.ppm
    for program in png jpeg; do
        qcc -O1 "$stb/$program.c" judge.o -lstb -lpng -lm -o $program
    done
    local size=(--strategy sample --metric size --better lower --input photo.ppm)

    explore -o png.json "${size[@]}" -- ./png '{input}' '{output}'
    expect_json png.json '[.individual[] | select(.line == 862 or .line == 1067) | .loss]' '[0,0]'
    explore -o png.json "${size[@]}" \
        --validate 'qosprof judge --metric psnr --max-loss 0 {input} {output}' -- ./png '{input}' '{output}'
    expect_row png 1067 high-loss 'CRC error'
    expect_row png 862 high-loss 'the validator ended with status 1'
    explore -o jpeg.json "${size[@]}" \
        --validate 'qosprof judge --metric psnr {input} {output}' -- ./jpeg '{input}' '{output}'
    expect_row jpeg 1344 high-loss 'the validator ended with status 1'
}
