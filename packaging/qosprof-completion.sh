# shellcheck shell=bash
# Bash completion for qosprof. Commands, options and their values are read from its --help.

_qosprof_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _qosprof_help [COMMAND]
_qosprof_help() {
    local program=${words[0]}
    "${program/#\~\//$HOME/}" "$@" --help 2>/dev/null
}

# Prints "OPTION [VALUE]" for each spelling of each option in a help text.
_qosprof_options() {
    sed -nE '/^Options:/,$ {
        s/^  (-.), (--[a-z-]+)( [A-Z][^ ]*)?.*/\1\3\n\2\3/p
        s/^      (--[a-z-]+)( [A-Z][^ ]*)?.*/\1\2/p
    }' <<<"$1"
}

# _qosprof_choices HELP OPTION: the values that the option's help lists, as in "what: a, b or c".
_qosprof_choices() {
    sed -E '1,/^Options:/d; s/^  (-., |    )--/@--/' <<<"$1" | tr -s ' \n' ' ' | tr @ '\n' |
        sed -n "s/^$2 //p" | sed -E 's/ *(\([^)]*\))? *$//; s/:EVENT/:/' | tr ';' '\n' |
        sed -nE 's/.*: ([a-z:-]+((,| or) [a-z:-]+)*)$/\1/p' | sed -E 's/,| or / /g'
}

# _qosprof_value HELP OPTION VALUE
_qosprof_value() {
    local choices
    choices=$(_qosprof_choices "$1" "$2")
    if [[ $choices ]]; then
        _qosprof_offer "$choices"
        return
    fi
    case "${words[1]} $2 $3" in
    'report --thread '* | 'export --thread '*) _qosprof_offer 'main thread others' ;;
    *' FOLDER') _filedir -d ;;
    *' FILE' | *' DATABASE' | *' INPUT' | *' --baseline '* | *' --remote-qosprof '*) _filedir ;;
    esac
}

# _qosprof_operand COMMAND [EARLIER OPERAND]...
_qosprof_operand() {
    case "$# $1 ${3-}" in
    '1 ctl ' | '1 top ')
        _qosprof_offer "$(sed -n 's|.* @qosprof/\([0-9]*\)/[0-9]*$|\1|p' /proc/net/unix 2>/dev/null)"
        ;;
    '2 ctl ')
        _qosprof_offer "$(_qosprof_help ctl | sed -n '/^Actions:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
        ;;
    '3 ctl perforate') _qosprof_offer off ;;
    '3 ctl snapshot') _filedir ;;
    *' ctl '* | *' top '*) ;;
    *) _filedir ;;
    esac
}

_qosprof_argument() {
    local help options option value i operands=()
    help=$(_qosprof_help "${words[1]}") || return
    options=$(_qosprof_options "$help")

    for ((i = 2; i <= cword; i++)); do
        option=${words[i]%%=*}
        value=$(awk -v option="$option" '$1 == option { print $2 }' <<<"$options")
        if [[ $value && ${words[i]} != *=* ]] && ((i < cword)); then
            ((++i < cword)) || _qosprof_value "$help" "$option" "$value"
        elif [[ $value && ${words[i]} == *=* ]]; then
            ((i < cword)) || cur=${cur#*=} _qosprof_value "$help" "$option" "$value"
        elif [[ ${help%%$'\n'*} == *COMMAND* && ${words[i]} != -* ]]; then
            _qosprof_command "$i"
            return
        elif [[ ${help%%$'\n'*} == *COMMAND* && ${words[i]} == -- ]] && ((i < cword)); then
            _qosprof_command $((i + 1))
            return
        elif ((i == cword)) && [[ $cur == -* ]]; then
            _qosprof_offer "$(cut -d' ' -f1 <<<"$options" | grep -e '^--')"
        elif ((i == cword)); then
            _qosprof_operand "${words[1]}" "${operands[@]}"
        elif [[ ${words[i]} != -* ]]; then
            operands+=("${words[i]}")
        fi
    done
}

# Completes the command that starts at words[$1]. COMP_WORDS is split at = and : as well.
_qosprof_command() {
    local before offset=0 seen=
    printf -v before %s "${words[@]:0:$1}"
    while ((${#seen} < ${#before})); do
        seen+=${COMP_WORDS[offset++]}
    done
    _command_offset "$offset"
}

_qosprof() {
    # shellcheck disable=SC2034 # _init_completion sets prev
    local cur prev words cword
    _init_completion -n = || return

    if ((cword == 1)) && [[ $cur == -* ]]; then
        _qosprof_offer '--help --version'
    elif ((cword == 1)) || [[ $cword == 2 && ${words[1]} == help ]]; then
        _qosprof_offer "$(_qosprof_help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p')"
    elif [[ ${words[1]} != @(help|-*) ]]; then
        _qosprof_argument
    fi
}

complete -F _qosprof qosprof
