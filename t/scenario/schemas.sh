# shellcheck shell=bash
# The JSON Schemas. names.sh checks every command's real output against them.

readonly samples=("$ROOT"/t/samples/{*.json,*.jsonl,*/*.json})

# check STATUS PROGRAM FILE...
check() {
    need_node
    local status=0
    node "$ROOT/t/schemas/$2.mjs" "${@:3}" >out 2>err || status=$?
    [[ $status == "$1" ]] || fail "$2.mjs ended with $status, expected $1: $(cat err)"
}

test_every_sample_fits_its_schema_and_every_schema_has_a_sample() {
    check 0 validate "${samples[@]}"
    expect_equal "$(xargs <out)" "$(basename -s .schema.json "$ROOT"/schemas/*.json | sort | xargs)"
}

test_a_value_of_another_type_is_rejected_and_a_new_field_is_not() {
    check 0 mutate "${samples[@]}"
    (($(cat out) > 700)) || fail "only $(cat out) fields were changed"
}

test_wrong_documents_are_rejected() {
    local sample change message n=0
    while IFS=';' read -r sample change message; do
        ((++n))
        jq "$change" "$ROOT/t/samples/$sample-1.json" >"$n.json"
        echo "^$n.json: .*$message" >>expected
    done <<'EOF'
report;del(.total);required property 'total'
report;.version = 2;there is no schemas/qosprof-report-2
report;.format = "qosprof-profile";required property
report;.functions[0].count = -1;/functions/0/count must be >= 0
report;.contexts[0].total = 1.5;must be integer
report;.functions[0].unlisted = 1;additionalProperty":"unlisted
profile;.contexts[0].sum = "1e3";must match pattern
profile;del(.contexts[0].site.loop);required property 'loop'
explore;.individual[0].rate = 1.5;must be <= 1
explore;.individual[0].verdict = "unlisted";allowed values
explore;del(.best.perforate);required property 'perforate'
quality;.criteria = [];fewer than 1
quality;.criteria[0].column = 0;must be >= 1
judge;.model.combine = "best";qosprof-quality-1: /combine
requirements;.confidence = 2;must be < 1
signatures;.signatures[0].kind = "middle";allowed values
EOF
    check 1 validate [0-9]*.json
    while read -r message; do
        grep -q "$message" err || fail "nothing matches $message: $(cat err)"
    done <expected
}

# Other tools' formats are theirs to describe. A page's data is private to it, and the meter's
# readings never outlive `qosprof model`.
test_the_sources_write_no_format_or_field_that_the_schemas_lack() {
    local sources
    mapfile -t sources < <(cd "$ROOT" && find analysis runtime wrappers -name '*.[ch]' \
        ! -path '*sarif*' ! -path '*html*' ! -path '*/lib/view/*' ! -path '*/meter/*' \
        -printf "$ROOT/%p\n")
    check 0 sources "${sources[@]}"
    (($(cat out) > 500)) || fail "only $(cat out) names were found"

    cat >new.c <<'EOF'
#define NEW_FORMAT "qosprof-new"
printer_member(printer, "novel", json_null());
JSON_RECORD({"name", json_text("")}, {"second", json_count(2)});
EOF
    check 1 sources new.c
    expect_equal "$(awk '{ print $NF }' err | sort | xargs)" 'novel qosprof-new second'
}

test_the_schemas_are_installed_and_the_manual_lists_them() {
    local name
    "$ROOT/scripts/install" "$BUILD" tree
    diff -r "$ROOT/schemas" tree/share/qosprof/schemas
    for name in "$ROOT"/schemas/*; do
        expect_text "$ROOT/docs/formats.md" "(../schemas/${name##*/})"
    done
}
