# shellcheck shell=bash
# Objects that an earlier release compiled, under today's runtime.

test_an_object_of_version_3_is_listed_profiled_and_perforated() {
    [[ $(gcc -dumpmachine) == x86_64* ]] || skip 'the sample is for x86-64'
    cat >main.c <<'END'
#include <stdio.h>
int old(int n);
void fresh(int n) { printf("%d ", n); }
int main(void) { printf("%d\n", old(4)); }
END
    qcc -O2 main.c "$ROOT/t/samples/object-3-x86_64.s" -o program
    qosprof loops --json ./program >loops.json
    expect_json loops.json '[.loops[].name]' '["sum@1","old@1"]'
    expect_equal "$(./program)" '0 1 2 3 32' 'asleep'
    expect_equal "$(QOSPROF_PERFORATE=loop:old@1:0.5,loop:sum@1:0.5:truncate ./program)" '0 2 16' \
        'perforated'
    local clock
    for clock in work wall; do
        QOSPROF_CLOCK=$clock QOSPROF_PROFILE=raw.json ./program >/dev/null
        qosprof report --all --json raw.json >report.json
        expect_json report.json '[.functions[] | "\(.name)=\(.count)"] | sort' \
            '["fresh=4","main=1","old=1","sum=1"]'
        expect_json report.json '[.loops[].iterations] | sort' '[4,16]'
    done
}
