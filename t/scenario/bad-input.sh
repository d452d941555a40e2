# shellcheck shell=bash disable=SC2016
# Every reader, against files as people save them and files that are damaged.

# shellcheck source=t/scenario/explore-lib.sh
source "$ROOT/t/scenario/explore-lib.sh"

samples=$ROOT/t/samples

# SAMPLE|COMMAND, which reads the file `input`. Plans, and signatures for detection, are read by the
# program itself, which QOSPROF_STRICT ends with 125.
documents() {
    cat <<'END'
profile-1-observed.json|qosprof report --all --json input
profile-1-observed.json|qosprof why --json input
threads.json|qosprof report --by-thread --json input
profile-wall-1.json|qosprof merge - <input
model-1.json|qosprof merge input
explore-front-1.json|qosprof pick --max-loss 0.2 input
signatures-1.json|qosprof signatures --check input profile-1.json
model.json|qosprof judge --model input exact.csv fast.csv
requirements.json|qosprof deadlines -f input profile-wall-1.json
system-1.json|qosprof compose --json input model-1.json
graph-1.json|qosprof flow --json input
report-1.json|qosprof diff --json input profile-1.json
explore-front-1.json|qosprof diff --json input explore-1.json
budgets-1.json|qosprof diff --json --budgets input report-1.json profile-1.json
trial-1.json|rm -rf input.result && qosprof trial input && cat input.result/[012]
plan.json|QOSPROF_STRICT=1 QOSPROF_PLAN=input ./sum
END
}

# NAME|FILTER
savings() {
    cat <<'END'
a byte-order mark|printf '\xef\xbb\xbf'; cat
CRLF|sed 's/$/\r/'
PowerShell's >|printf '\xff\xfe'; sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16LE
big-endian UTF-16|printf '\xfe\xff'; iconv -f UTF-8 -t UTF-16BE
END
}

json_savings() {
    savings
    cat <<'END'
UTF-16 with no mark|iconv -f UTF-8 -t UTF-16LE
sorted keys|jq -S --tab .
reversed keys|jq -c 'walk(if type == "object" then to_entries | reverse | from_entries else . end)'
escapes|jq -a .
END
}

# FILTER@PATTERN of the message, after the file's name
damages() {
    cat <<'END'
jq -c . | head -c -20@(:1:|line 1, column )[0-9]+: found (JSON that is cut short|the end of the file)
jq . | sed '$d' | iconv -f UTF-8 -t UTF-16@[0-9]+: found (JSON that is cut short|the end of the file)
sed '3i <<<<<<< HEAD'@(:3:1|line 3, column 1): found (text that is not JSON|'<')
jq '.version = 99'@(found version|its version is) 99
jq '.format = "qosprof-loops"'@(found a list from .qosprof loops|its format is "qosprof-loops")
sed d@(found an empty file|it is empty)
iconv -f UTF-8 -t UTF-32@UTF-32
gzip@(found gzip data|binary)
END
}

set_up_documents() {
    cp "$samples"/*.json .
    write_sum
    qcc -O2 main.c sum.c -o sum
    jq '.by_thread = [{kind: "main", name: "é", threads, functions, contexts, recursions}]' \
        profile-1.json >threads.json
    jq '.best.perforate = "loop:sum@1:0.5"' explore-1.json >plan.json
    jq '.requirements |= [.[0], "9% of request within 370µs"]' requirements-1.json >requirements.json
    jq '.criteria = [{column: "prix €"}] | del(.validators)' quality-1.json >model.json
    printf 'n,prix €\n1,100\n2,200\n' >exact.csv
    printf 'n,prix €\n1,101\n2,200\n' >fast.csv
}

# expect_same_after SAVINGS SAMPLE COMMAND
expect_same_after() {
    local name filter
    cp "$2" input
    expect_status 0 bash -c "$3" </dev/null
    [[ -s out ]] || fail "$3 prints nothing"
    mv out expected
    while IFS='|' read -r name filter; do
        bash -c "$filter" <"$2" >input
        expect_status 0 bash -c "$3" </dev/null
        cmp -s out expected || fail "with $name, $3 prints: $(head -c 500 out)"
    done < <("$1")
}

test_a_document_reads_the_same_however_it_was_saved() {
    local sample command
    set_up_documents
    while IFS='|' read -r sample command; do
        expect_same_after json_savings "$sample" "$command"
    done < <(documents)
}

test_a_damaged_document_is_refused_with_the_file_the_place_and_the_cause() {
    local sample command filter pattern status
    set_up_documents
    while IFS='|' read -r sample command; do
        [[ $command == QOSPROF_STRICT* ]] && status=125 || status=2
        while IFS='@' read -r filter pattern; do
            bash -c "$filter" <"$sample" >input
            expect_status "$status" bash -c "$command" </dev/null
            expect_empty out
            grep -qE "^qosprof: .*(input|/dev/stdin).*$pattern" err ||
                fail "after $filter, $command says: $(cat err)"
        done < <(damages)
    done < <(documents)
}

test_a_fault_inside_a_long_array_has_its_line_and_column() {
    jq '.by_thread = [{kind: "main", threads, functions, contexts, recursions}]' \
        "$samples/profile-1.json" >whole.json
    local line
    line=$(grep -n '"squares"' whole.json | tail -n 1 | cut -d : -f 1)
    sed "${line}s/:/=/" whole.json >input
    expect_status 2 qosprof report input
    expect_text err "input: by_thread[0].contexts: line $line, column 20: found text that is not JSON"
    head -n "$line" whole.json >input
    expect_status 2 qosprof report input
    expect_text err "input:$((line + 1)):0: found JSON that is cut short"
}

test_numbers_are_picked_the_same_however_the_output_was_saved() {
    local sample options
    printf 'n,prix\n1,100\n2,200\n' >table
    echo '{"runs": [{"price": 100}, {"price": 200}]}' >document
    while IFS='|' read -r sample options; do
        sed s/100/101/ "$sample" >changed
        expect_same_after savings "$sample" "qosprof judge $options input changed"
        expect_same_after savings changed "qosprof judge $options $sample input"
        grep -qE 'loss of 0\.[0-9]+%' out || fail "$options: $(cat out)"
    done <<'END'
table|--decimal point
table|--column prix
table|--decimal point --match '^\d,(\d+)$'
document|--json-path '.runs[].price'
END
}

journal_savings() {
    savings
    echo 'jq|jq -S .'
}

test_a_journal_is_resumed_however_it_was_saved_and_can_be_added_to() {
    local name filter search=(qosprof explore --timed-pairs 0 --memcheck none --strategy sample)
    build_pair
    expect_status 0 "${search[@]}" --journal whole -- ./pair
    while IFS='|' read -r name filter; do
        head -n -1 whole | bash -c "$filter" >input
        expect_status 0 "${search[@]}" --journal input -- ./pair </dev/null
        expect_words err "which holds $(($(wc -l <whole) - 2)) finished trials"
        expect_equal "$(jq -c .key input | sort)" "$(jq -c .key whole | sort)" "keys after $name"
    done < <(journal_savings)
}

test_a_damaged_picture_sound_or_program_is_refused_with_the_file_and_the_cause() {
    local sample command pattern
    write_sum
    qcc -O2 main.c sum.c -o sum
    printf 'P5\r\n# saved\r\n2 2\r\n255\nabcd' >grey.pgm
    printf 'YUV4MPEG2 W2 H2 F25:1 C420\nFRAME\nabcdef' >clip.y4m
    printf 'RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0data\4\0\0\0abcd' \
        >sound.wav
    while IFS='|' read -r sample command pattern; do
        cp "$sample" input
        expect_status 0 bash -c "$command"
        head -c "$(($(wc -c <"$sample") * 19 / 20))" "$sample" >input
        truncate -s '<2000' input
        expect_status 2 bash -c "$command"
        grep -qE "input.*$pattern" err || fail "$sample cut short: $(cat err)"
        cp "$samples/profile-1.json" input
        expect_status 2 bash -c "$command"
        grep -qE 'input: .*found ' err || fail "JSON for $sample: $(cat err)"
    done <<'END'
grey.pgm|qosprof judge --metric psnr input grey.pgm|frame 1 has 2 bytes of 4
clip.y4m|qosprof judge --metric psnr input clip.y4m|frame 1 has 4 bytes of 6
sound.wav|qosprof judge --metric snr input sound.wav|the data has 1 bytes of 4
sum|qosprof loops ./input|cut short
END
}
