# Prints each line of each code block of Markdown pages, with tabs between:
#
#   PAGE  FIRST-LINE-NUMBER  HEADING  LANGUAGE  TEXT
#
# The language of an indented block is "indented", and of a bare fence "none".
function emit(text) {
    print FILENAME "\t" first "\t" heading "\t" language "\t" text
}

FNR == 1 { is_fenced = 0; follows_gap = 1; language = heading = "" }

/^ *```/ {
    is_fenced = !is_fenced
    first = FNR + 1
    margin = index($0, "`") - 1
    language = substr($0, margin + 4)
    language = !is_fenced ? "" : language == "" ? "none" : language
    next
}
is_fenced { emit(substr($0, margin + 1)); next }

/^$/ { follows_gap = 1; next }
/^    / && (follows_gap || language == "indented") {
    if (language != "indented")
        first = FNR
    language = "indented"
    emit(substr($0, 5))
    next
}
{ follows_gap = 0; language = "" }
sub(/^#+ /, "") { heading = $0 }
