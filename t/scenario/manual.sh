# shellcheck shell=bash disable=SC2016
# The manual as a whole: its first pages are true, its commands are run, and its links lead somewhere.

pages() {
    (cd "$ROOT" && printf '%s\n' README.md docs/*.md examples/*/README.md)
}

copy_tutorial() {
    mkdir -p examples/tutorial
    cp "$ROOT"/examples/tutorial/{Makefile,render.c} examples/tutorial
}

test_the_readme_shows_what_its_commands_print() {
    copy_tutorial
    EDIT='s/^qosprof explore/& --rate 0.25 --rate 0.5 --strategy sample --memcheck none --timed-pairs 0/' \
        run_documented "$ROOT/README.md"
    expect_documented_output "$ROOT/README.md"
    expect_text out http://127.0.0.1:
    cd examples/tutorial || exit
    expect_status 0 qosprof judge --metric psnr --at-least 35 film.pgm fast.pgm
    expect_status 1 cmp film.pgm fast.pgm
}

test_the_tutorial_shows_what_its_commands_print() {
    slow
    copy_tutorial
    run_documented "$ROOT/docs/tutorial.md"
    expect_documented_output "$ROOT/docs/tutorial.md"
}

test_the_baseline_of_the_ci_example_is_a_report() {
    write_sum
    qcc main.c sum.c -o encode
    run_documented "$ROOT/examples/ci/README.md"
    expect_json work.json '[.format, .loops[0].iterations]' '["qosprof-report",10]'
}

test_the_manuals_view_starts() {
    printf 'time_ms,name,value\n1,received,1\n2,shown,1\n' >run.csv
    qosprof import run.csv -o run.db
    run_documented "$ROOT/docs/view.md"
    expect_text out http://127.0.0.1:
}

test_the_manuals_models_are_merged() {
    jq '.platforms[0].cpu = "Another"' "$ROOT/t/samples/model-1.json" >board.json
    cp "$ROOT/t/samples/model-1.json" desktop.json
    run_documented "$ROOT/docs/model-format.md"
    expect_json decoder.json '.platforms | map(.name) | index("desktop (2)") != null' true
}

# ---- Guards ----

unrun_blocks() {
    "$ROOT/t/manual/inventory" >"$1"
    grep -E '^(NOT-RUN|STALE)' "$1" | cut -f 1,2 || true
}

test_every_block_of_commands_is_run_or_has_a_reason() {
    local list=$PWD/inventory
    expect_equal "$(cd "$ROOT" && unrun_blocks "$list")" '' 'blocks that break docs/developing.md#the-manual'
    grep -q '^test	README.md' "$list" || fail "the README's commands were not found"
}

test_a_block_that_no_test_runs_is_noticed() {
    mkdir -p docs examples/a t/{scenario,compilers,manual}
    touch README.md examples/a/README.md t/compilers/none.sh
    printf '%s\n' '# Run' '```sh' 'true' '```' '# Forgotten' '```sh' 'true' '```' '' \
        '    A=1 qosprof report' '' 'Text' '```shell' 'sudo true' '```' '```shell' 'ls' '```' '' \
        '    qosprof report [OPTION]...' >docs/a.md
    printf '%s() {\n    %s "$ROOT/docs/a.md" %s\n}\n' test_a run_documented Run unused run_documented '' \
        >t/scenario/a.sh
    printf '%s\n' 'docs/a.md | sudo | root' 'docs/a.md | gone | root' >t/manual/exempt.txt
    expect_equal "$(unrun_blocks inventory | xargs)" \
        'NOT-RUN docs/a.md:7 NOT-RUN docs/a.md:10 NOT-RUN docs/a.md:17 STALE docs/a.md'
}

test_output_that_differs_in_more_than_figures_is_noticed() {
    printf '%s\n' '```text' '12.5%  1,024  sad@1' '...' 'done' '```' >page.md
    printf '%s\n' '9.1% 2.4k sad@1' 'more' 'done' >out
    expect_documented_output page.md
    sed -i s/sad@1/sad@2/ out
    ! (expect_documented_output page.md) || fail "another loop's name passed"
    printf '%s\n' 'done' '9.1% 2.4k sad@1' >out
    ! (expect_documented_output page.md) || fail "another order passed"
}

# This reaches the commands in running text and in exempt blocks too.
test_every_command_and_option_that_the_manual_names_exists() {
    local command option
    while read -r command option; do
        [[ -e $command.help ]] || qosprof "$command" --help >"$command.help"
        [[ ! $option ]] || grep -qE "^  ($option,|(-., |    )$option( |$))" "$command.help" ||
            fail "qosprof $command has no $option"
    done < <(cd "$ROOT" && pages | xargs grep -ohE '(^ *|`|&& |\| )qosprof [a-z]+( [^`|&#]*|`|$)' |
        sed -E "s/.*qosprof ([a-z]+)\`?/\1/; s/ -- .*//; s/'[^']*'|\"[^\"]*\"//g" |
        awk '{ print $1; for (i = 2; i <= NF; i++) if (sub(/=.*|$/, "", $i) && $i ~ /^--?[a-z]/) print $1, $i }' |
        sort -u)
    [[ -s explore.help ]] || fail "no command was found"
}

test_every_link_leads_somewhere_and_every_page_is_in_the_readme() {
    local page target file anchor here=$PWD
    cd "$ROOT" || exit
    # As GitHub makes a heading's anchor.
    pages | xargs grep -E '^#+ ' | sed -E 's/:#+ /\t/' | awk -F '\t' '
        { anchor = tolower($2); gsub(/[^a-z0-9 _-]/, "", anchor); gsub(/ /, "-", anchor)
          sub(/.*\//, "", $1); print $1 "#" anchor }' >"$here/anchors"
    while IFS=: read -r page target; do
        file=${target%%#*} anchor=${target#"$file"}
        [[ $page == */* && $file ]] && file=${page%/*}/$file
        [[ -e ${file:=$page} ]] || fail "$page links to $target, which is not there"
        [[ ! $anchor ]] || echo "${file##*/}$anchor" >>"$here/wanted"
    done < <(pages | xargs grep -oE '\]\([^):]+\)' | sed -E 's/:\]\((.*)\)/:\1/' | sort -u)
    expect_equal "$(grep -vxFf "$here/anchors" "$here/wanted")" '' 'links to missing headings'
    for page in $(pages | sed 1d); do
        [[ $(<README.md) == *"]($page"* ]] || fail "the README does not link to $page"
    done
}
