# Turns the --help of qosprof, or of one command, into the sections of a man page.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return (text ~ /^\./ ? "\\&" : "") text
}

# Moves between running text, "example" and "list", and starts a paragraph where one is due.
function enter(wanted) {
    if (mode == "example" && wanted != mode)
        print ".EE\n.RE"
    if (wanted == "example" && mode != wanted)
        print (mode == "heading" ? "" : ".PP\n") ".RS\n.EX"
    else if (wanted == "text" && (after_blank || mode != wanted) && mode != "heading")
        print ".PP"
    mode = wanted
    after_blank = 0
}

function heading(title) {
    enter("heading")
    print ".SH " toupper(title)
}

# "  -o, --output FILE     where to write": two spaces end the term.
function list_item(line,    gap, term) {
    sub(/^ +/, "", line)
    gap = index(line "  ", "  ")
    term = escaped(substr(line, 1, gap - 1))
    sub(/ [A-Z][^ ]*$/, "\\fI&", term)
    print ".TP\n\\fB" term "\\fR"
    line = substr(line, gap)
    sub(/^ +/, "", line)
    if (line != "")
        print escaped(line)
}

sub(/^Usage: /, "") {
    heading("Synopsis")
    print escaped($0)
    heading("Description")
    next
}

/^$/ {
    after_blank = 1
    next
}

/^[A-Z][a-z]*:$/ {
    heading(substr($0, 1, length($0) - 1))
    in_list = /^(Commands|Options|Environment):/
    next
}

in_list && /^(  [^ ]|      --)/ {
    enter("list")
    list_item($0)
    next
}

in_list && sub(/^ +/, "") {
    print escaped($0)
    next
}

{
    enter(sub(/^  /, "") ? "example" : "text")
    print escaped($0)
}

END {
    enter("heading")
}
