# shellcheck shell=bash
# The includes run one way:
#
#   plugin -> ABI headers <- runtime;  analysis/cmd -> analysis/lib -> runtime/common <- runtime
#   analysis/lib -> runtime/sdf <- runtime/flow
#
# Baking reads plans as the runtime does, so that part of the plugin and of the wrappers may use
# runtime/common too.

shopt -s extglob

# may_include FILE HEADER
may_include() {
    case $1:$2 in
    plugin/*:plugin/* | plugin/*:runtime/include/qosprof-@(abi|reasons).h) ;;
    plugin/bake*:runtime/common/*) ;;
    wrappers/*:wrappers/* | wrappers/bake*:runtime/@(common|include)/*) ;;
    runtime/include/*:runtime/include/*) ;;
    runtime/include/*) return 1 ;;
    runtime/common/*:runtime/@(common|include)/*) ;;
    runtime/common/*) return 1 ;;
    runtime/sdf/*:runtime/@(sdf|common)/*) ;;
    runtime/sdf/*) return 1 ;;
    runtime/*:runtime/*) ;;
    analysis/*:analysis/lib/* | analysis/*:runtime/@(common|include|sdf)/*) ;;
    analysis/lib/*) return 1 ;;
    analysis/*:analysis/*) ;;
    *) return 1 ;;
    esac
}

# Prints "FILE HEADER" for each include, in the tree at $1, that goes against the arrows.
wrong_includes() (
    cd "$1" || exit
    grep -rHE '^\s*#\s*include' --include='*.[ch]' --include='*.cc' plugin runtime analysis wrappers |
        sed -E 's/:[^"<]*["<]([^">]*).*/ \1/' | while read -r file name; do
        for header in "${file%/*}/$name" "$name" "runtime/include/$name"; do
            [[ -f $header ]] || continue
            header=$(realpath --relative-to=. "$header")
            may_include "$file" "$header" || echo "$file $header"
            break
        done
    done
)

test_includes_run_one_way() {
    expect_equal "$(wrong_includes "$ROOT")" ""
}

test_an_include_against_the_arrows_is_noticed() {
    mkdir -p plugin runtime/common analysis/{cmd,lib} wrappers
    touch runtime/tree.h runtime/common/entry.h analysis/cmd/command.h
    echo '#include "runtime/tree.h"' >plugin/pass.cc
    echo '#include "../tree.h"' >runtime/common/entry.c
    printf '#include <%s>\n' analysis/cmd/command.h runtime/common/entry.h >analysis/lib/load.c
    expect_equal "$(wrong_includes . | sort)" "analysis/lib/load.c analysis/cmd/command.h
plugin/pass.cc runtime/tree.h
runtime/common/entry.c runtime/tree.h"
}

test_the_runtime_needs_only_libc() {
    expect_equal "$(readelf -d "$BUILD/lib/libqosprof.so" |
        sed -n '/ld-linux/d; s/.*NEEDED.*\[\(.*\)\]/\1/p')" libc.so.6
}

test_analysis_does_not_link_the_runtime() {
    nm "$BUILD/bin/qosprof" >symbols
    expect_text symbols ' T main'
    expect_equal "$(grep -c __qosprof_ symbols)" 0
}

# The linker takes the first from an archive, and says nothing.
test_no_two_files_of_analysis_define_one_name() {
    local commands
    mapfile -t commands < <(cd "$ROOT" && printf '%s\n' analysis/cmd/*.c)
    (cd "$BUILD/obj/analysis/plain" && nm -g --defined-only libanalysis.a "${commands[@]/%.c/.o}") |
        awk 'NF == 3 { print $3 }' | sort >names
    expect_text names profile_load
    expect_equal "$(uniq -d names)" ""
}
