# shellcheck shell=bash
# qosprof's help, and its agreement with the manual

commands() {
    qosprof --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

options_in_help() {
    qosprof "$1" --help | sed -nE '/^Options:/,$s/^  (-., |    )(--[a-z-]+).*/\1\2/p' |
        sed 's/^ *//; /--help$/d' | sort
}

# A command's options are table rows, in a page named after it or under a heading that names it.
# Those of acceptability models are listed once, for all the commands that take them.
# shellcheck disable=SC2016
options_in_manual() {
    {
        if [[ $1 == explore || $1 == judge ]]; then
            sed -n '/^## Options/,/^## /p' "$2/quality.md"
        fi
        # flow.md is about the library.
        if [[ -f $2/$1.md && $1 != flow ]]; then
            cat "$2/$1.md"
        else
            sed -sn "/^## .*qosprof $1/,/^## /p" "$2"/*.md
        fi
    } | sed -nE 's/`, `/, /; s/^\| `(-.)( [A-Z]+)?, (--[a-z-]+).*/\1, \3/p; s/^\| `(--[a-z-]+).*/\1/p' |
        sort -u
}

test_every_command_has_help_that_fits_a_terminal() {
    local command
    expect_equal "$(commands | head -n 4 | xargs)" 'loops record report explore'
    for command in $(commands); do
        expect_status 0 qosprof "$command" --help
        expect_text out "Usage: qosprof $command "
        expect_empty err
        expect_equal "$(awk 'length > 80' out)" "" "long lines of $command"
        qosprof help "$command" | cmp - out
    done
}

test_every_help_has_an_example_whose_options_exist() {
    local command option
    for command in '' $(commands); do
        qosprof ${command:+"$command"} --help >help
        sed -nE '/^Examples?:$/,/^$/p' help >examples
        expect_text examples "qosprof $command"
        [[ $command ]] || continue
        while read -r option; do
            grep -qE "^  ($option,|(-., |    )$option\b)" help || fail "$command has no $option"
        done < <(sed -nE "s/ (--|\|) .*//; s/.*qosprof $command / /p" examples |
            grep -oE ' --?[a-z][a-z-]*')
    done
}

test_a_near_miss_gets_a_suggestion_and_a_far_one_none() {
    local meant words
    while read -r meant words; do
        # shellcheck disable=SC2086
        expect_status 2 qosprof $words
        expect_equal "$(sed -n "s/.*did you mean '\(.*\)'?.*/\1/p" err)" "${meant#none}" "$words"
    done <<'EOF'
signatures signature
signatures sig
explore help expolre
record RECORD
report --report
--version version
--version --verison
none frobnicate
--max-loss explore --maxloss=0.1 true
--min-share report --min
--json report -json
--help report --hlep
none report -x
none report --frobnicate
EOF
}

test_help_and_manual_list_the_same_options() {
    local command
    for command in $(commands); do
        [[ $command == trial || $(options_in_help "$command") ]] ||
            fail "no options were found for $command"
        expect_equal "$(options_in_manual "$command" "$ROOT/docs")" "$(options_in_help "$command")" \
            "the manual's options for $command"
    done
}

test_commands_agree_on_top_all_percentages_and_standard_streams() {
    local samples=$ROOT/t/samples line command
    for line in "query $samples/database-1.db" "why $samples/profile-1-observed.json" \
        "outline $samples/database-1.db --by name --event=*" \
        "diff $samples/profile-1.json $samples/profile-1-observed.json"; do
        read -ra command <<<"$line"
        qosprof "${command[@]}" --all >all
        qosprof "${command[@]}" --top 0 | cmp - all
        (($(qosprof "${command[@]}" --top 1 | wc -c) < $(wc -c <all))) || fail "${command[0]} --top 1"
    done
    qosprof pick --max-loss 0.02 --json "$samples/explore-front-1.json" >plan.json
    qosprof pick --max-loss 2% -o - - <"$samples/explore-front-1.json" | cmp - plan.json
    [[ ! -e - ]] || fail "a file is called -"
}

test_the_commands_of_the_manual_give_a_report() {
    run_documented "$ROOT/docs/profiling.md"
    expect_documented_output "$ROOT/docs/profiling.md"
    expect_text out 'distance@1  match.c:9'
    expect_text out 'search #2 at line 31'
    expect_json work.json '.loops[] | select(.name == "search@1") | .iterations' $((48 * (16 + 256)))
}

test_a_mistake_gets_status_2_and_a_pointer_to_help() {
    expect_status 2 qosprof
    expect_text err 'Usage: qosprof COMMAND'
    expect_status 2 qosprof reprot
    expect_text err "unknown command 'reprot' (did you mean 'report'?); see \`qosprof --help\`"
    expect_status 2 qosprof report --jsno
    expect_text err "unknown option '--jsno' (did you mean '--json'?); see \`qosprof report --help\`"
    expect_status 2 qosprof report
    expect_text err 'name a profile'
    expect_status 2 qosprof report a b
    expect_status 2 qosprof loops
    expect_empty out
}

test_the_version_is_that_of_the_build() {
    expect_equal "$(qosprof --version)" "qosprof $(sed -n 's/^VERSION := //p' "$ROOT/GNUmakefile")"
}
