# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `perforation` of ./bench: perforating a loop, against editing its source.

readonly min_share=0.95 min_baked_share=0.95

# build_edited LABEL PROGRAM FILE SED_SCRIPT: FILE is the program's source or a header of it.
build_edited() {
    local folder=$1.source original=$programs/$3
    [[ -e $original ]] || original=$(gcc -M "$programs/$2.c" | grep -o "/[^ ]*/$3")
    mkdir -p "$folder/stb"
    cp "$programs/$2.c" "$folder"
    sed "$4" "$original" >"$folder/$3"
    ! cmp -s "$original" "$folder/$3" || fail "the edit '$4' does not fit $original"
    gcc -I"$folder" "${flags[@]}" -o "$1.gcc" "$folder/$2.c" -lm
}

# compare_with_edit PROGRAM LOOP FILE STRATEGY SED_SCRIPT
compare_with_edit() {
    local label=$1-$4 round
    build_both "$1"
    build_edited "$label" "$1" "$3" "$5"
    qcc "${flags[@]}" "--qosprof-bake=loop:$2:0.5:$4" -o "$label.baked" "$programs/$1.c" -lm
    for ((round = 0; round < rounds; round++)); do
        run "$label.plain" "./$1.gcc"
        run "$label.edited" "./$label.gcc"
        run "$label.perforated" QOSPROF_STRICT=1 "QOSPROF_PERFORATE=loop:$2:0.5:$4" "./$1.qcc"
        run "$label.baked" "./$label.baked"
    done
    expect_same_output "$label.edited" "$label.perforated"
    expect_same_output "$label.edited" "$label.baked"
    ! cmp -s "$label.plain.out" "$label.edited.out" || fail "the edit to $2 changes no output"
    add_row "$2 $4" "$label".{plain,edited,perforated,baked}
}

# Each edit is the one that a programmer would make: a doubled step or a halved bound.
section_perforation() {
    local loop place
    make_picture
    loop=(perlin stb_perlin_fbm_noise3@1 stb/stb_perlin.h)
    place='/^float stb_perlin_fbm_noise3(/,/^}/'
    compare_with_edit "${loop[@]}" sample "$place s/i++/i += 2/"
    compare_with_edit "${loop[@]}" truncate "$place s|< octaves|& - octaves / 2|"

    loop=(png-encode stbi_zlib_compress@4 stb/stb_image_write.h)
    place='/lazy matching/,+4'
    compare_with_edit "${loop[@]}" sample "$place s/++j/j += 2/"
    compare_with_edit "${loop[@]}" truncate "$place s|j < n|& - n / 2|"

    loop=(sad sad@1 sad.c)
    compare_with_edit "${loop[@]}" sample 's/row++/row += 2/; s/+= stride/+= 2 * stride/'
    compare_with_edit "${loop[@]}" truncate 's|row < SIDE|& / 2|'

    loop=(monte-carlo simulate@1 monte-carlo.c)
    compare_with_edit "${loop[@]}" sample 's/trial += step/trial += 2 * step/'
    compare_with_edit "${loop[@]}" truncate 's|trial <= last|& / 2|'

    loop=(blend blend@1 blend.c)
    compare_with_edit "${loop[@]}" sample 's/length; i++/length; i += 2/'
    compare_with_edit "${loop[@]}" truncate 's|i < length|& - length / 2|'

    loop=(energy energy@1 energy.c)
    compare_with_edit "${loop[@]}" sample 's/length; i++/length; i += 2/'
    compare_with_edit "${loop[@]}" truncate 's|i < length|& - length / 2|'

    loop=(fir fir@1 fir.c)
    compare_with_edit "${loop[@]}" sample 's/tap++/tap += 2/'
    compare_with_edit "${loop[@]}" truncate 's|tap < count|& - count / 2|'

    loop=(nearest nearest@1 nearest.c)
    compare_with_edit "${loop[@]}" sample 's/colour++/colour += 2/'
    compare_with_edit "${loop[@]}" truncate 's|colour < COLOURS|& / 2|'

    # shellcheck disable=SC2016
    table "Speedup at rate 0.5: the source edited, the qcc build perforated, and the plan baked" '
        BEGIN {
            min_share = '"$min_share"'
            min_baked_share = '"$min_baked_share"'
            printf "  %-24s %-9s %9s %7s %11s %6s %7s %7s %6s %7s\n", "loop", "strategy", "plain ms",
                "edited", "perforated", "share", ">= " 100 * min_share "%", "baked", "share",
                ">= " 100 * min_baked_share "%"
        }
        {
            printf "  %-24s %-9s %9.0f %6.2fx %10.2fx %5.0f%% %7s %6.2fx %5.0f%% %7s\n", $1, $2,
                $3 / 1e3, $3 / $4, $3 / $5, 100 * $4 / $5, verdict($4 / $5 >= min_share), $3 / $6,
                100 * $4 / $6, verdict($4 / $6 >= min_baked_share)
        }'
}
