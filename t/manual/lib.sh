# shellcheck shell=bash
# Running the manual's commands, and comparing what they print. See docs/developing.md.

# documented PAGE LANGUAGE [HEADING]: prints those blocks of a Markdown page, or of one section.
documented() {
    awk -f "$ROOT/t/manual/blocks.awk" "$1" | awk -F '\t' -v language="$2" -v heading="${3-}" '
        $4 == language && (heading == "" || $3 == heading) {
            if (language == "text" && first != $2)
                print "..."
            first = $2
            sub(/^[^\t]*\t[^\t]*\t[^\t]*\t[^\t]*\t/, "")
            print
        }'
}

# A server would run for ever, so it is stopped once it has printed its address.
until_it_serves() {
    local address
    read -r address < <(exec "$@")
    kill $!
    echo "$address"
}

# [EDIT=SED-SCRIPT] run_documented "$ROOT/PAGE" [HEADING]: runs the ```sh blocks, and leaves their
# output in the files out and err. EDIT is for making them quicker. t/manual/inventory reads these
# calls, so make them in the test itself, with no variable but ROOT.
run_documented() {
    documented "$1" sh "${2-}" | sed -e "${EDIT-}" -e 's/^qosprof view /until_it_serves &/' \
        >documented.sh
    [[ -s documented.sh ]] || fail "$1 has no commands${2:+ under $2}"
    expect_status 0 bash -euo pipefail -c "$(declare -f until_it_serves); source ./documented.sh"
}

# The words on one line, with N for each figure. Digits in a name, as in sad@2 or a.c:7, stay.
without_figures() {
    tr -s ' \n' ' ' | sed -E 's/(^|[ (<])[-+~]?[0-9]([0-9.,]*[0-9])?[kMG]?/\1N/g; s/^ | $//g'
}

# expect_documented_output PAGE [HEADING]: the file out has the ```text blocks, in their order. Figures
# vary with the compiler, so only the words must agree. A line of three dots stands for any lines.
expect_documented_output() {
    local rest piece count=0
    rest=" $(without_figures <out) "
    while IFS= read -r -d '' piece; do
        piece=$(without_figures <<<"$piece")
        [[ $piece ]] || continue
        [[ $rest == *" $piece "* ]] || fail "$1 shows '$piece', which is not in: $(cat out)"
        rest=" ${rest#*" $piece "}"
        count=$((count + 1))
    done < <(documented "$1" text "${2-}" | sed 's/^\.\.\.$/\x00/' && printf '\0')
    ((count > 0)) || fail "$1 shows no output${2:+ under $2}"
}
